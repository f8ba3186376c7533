"""Lists the words and the phrases that the example replies use whatever the topic."""

import json
from collections import Counter, defaultdict
from typing import get_args

from tools.misinfocorrect import words
from tools.misinfocorrect.grounds import CHECKER, Finding
from tools.misinfocorrect.mood import Mood
from tools.misinfocorrect.wording import PHRASEBOOK, Wording, has_placeholder, phrases
from training.replies.corrections import Correction
from training.replies.examples import Case, of_kind

MIN_POSTS = 2
USUAL = 0.3  # A phrase suits a mood where it is at least this share as common as in any other.
# Too intimate or patronising for some readers, or cruel under some posts, such as a death hoax.
LEFT_OUT = {
    *("love", "my friend", "I care about you", "so please don't feel bad"),
    *("I know you'd want to have it right", "and I know you'd want to have it right"),
    *("I know you wouldn't want to mislead anyone", "I wish it were real too"),
    *("I hope that puts your mind at ease", "and sadly [story]"),
    *("I can see why it caught your eye", "I know how confusing all this can be"),
    *("I'm afraid [story]", "I am afraid [story]"),
}


def write_everyday_words(written: list[Case]) -> None:
    counts: Counter[str] = Counter()
    for case in written:
        given = words.vocabulary([case.post, case.claim or "", case.reason])
        counts.update(words.vocabulary(reply.text for reply in case.replies) - given)
    common = {word for word, count in counts.items() if count >= MIN_POSTS}
    everyday = filter(str.isalpha, common | words.vocabulary(of_kind("aside")))
    words.EVERYDAY.write_text("\n".join(sorted(everyday)) + "\n", "utf-8")
    words.everyday.cache_clear()


def write_phrasebook(examples: list[Correction]) -> None:
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    kind_words: dict[str, set[str]] = defaultdict(set)
    personal: set[str] = set()
    for example in examples:
        grounds, said = example.grounds, set()
        for manner, text in example.replies:
            wording = Wording.parse(text)
            for sentence in wording.without(wording.facts(grounds)).sentences:
                said.update(phrases(sentence))
                if manner.voice != "moderator":
                    personal.update(phrases(sentence))
            closing = set(wording.pleasantries(grounds)) - {wording.sentences[0]}
            kind_words[f"{manner.voice} {manner.tone}"] |= closing
        for phrase in said - LEFT_OUT:
            uses[phrase].update((grounds.finding, example.mood))
    # A request not to pass a post on suits it whatever its mood.
    requests = _said_in(kind_words, "firm") - _said_in(kind_words, "plain", "warm", "casual")
    posts: Counter[str] = Counter(example.mood for example in examples)
    suits = {
        phrase: _suits(phrase, counts, posts, phrase in requests)
        for phrase, counts in sorted(uses.items())
        if sum(counts[mood] for mood in posts) >= MIN_POSTS
    }
    closings = {
        manner: sorted(each for each in sentences if set(phrases(each)) <= set(suits))
        for manner, sentences in sorted(kind_words.items())
    }
    book = {"phrases": suits, "closings": closings, "official": sorted(set(suits) - personal)}
    PHRASEBOOK.write_text(json.dumps(book, indent=1) + "\n", "utf-8")


def _said_in(kind_words: dict[str, set[str]], *tones: str) -> set[str]:
    said = (each for manner in kind_words if manner.endswith(tones) for each in kind_words[manner])
    return {phrase for sentence in said for phrase in phrases(sentence)}


def _suits(phrase: str, counts: Counter[str], posts: Counter[str], any_mood: bool) -> str:
    rates = {mood: counts[mood] / posts[mood] for mood in get_args(Mood)}
    moods = [mood for mood, rate in rates.items() if rate >= USUAL * max(rates.values())]
    findings = [finding for finding in get_args(Finding) if counts[finding] or CHECKER in phrase]
    if any_mood or {"plain", "anger"} <= set(moods) or has_placeholder(phrase):
        moods = list(rates)
    return " ".join([*findings, *moods])
