"""Lists the words and the small talk that the example replies use whatever the topic."""

import json
from collections import Counter
from typing import get_args

from tools.misinfocorrect import words
from tools.misinfocorrect.policy import Voice
from tools.misinfocorrect.polish import SMALL_TALK, has_substance
from training.replies.examples import Case, of_kind

MIN_POSTS = 2
# These suit some posts and would be cruel or absurd under others, or rule on the claim.
SELECTIVE = words.vocabulary(
    [
        "fun funny love lovely ha haha great glad cute cool amazing wild nice wish good relief",
        "scary frightening alarming awful creepy gross yikes ugh upsetting worry moved reassuring",
        "reassurance real really true right partly part half happened photo picture video quote",
        "warning tip warn safe joke satire scam hoax fake myth credit send",
    ]
)
PERSONAL = words.vocabulary(["I we you your please"])


def everyday_words(written: list[Case]) -> set[str]:
    counts: Counter[str] = Counter()
    for case in written:
        given = words.vocabulary([case.post, case.claim or "", case.reason])
        counts.update(words.vocabulary(reply.text for reply in case.replies) - given)
    common = {word for word, count in counts.items() if count >= MIN_POSTS}
    return {word for word in common | words.vocabulary(of_kind("aside")) if word.isalpha()}


def small_talk(written: list[Case], voice: Voice) -> list[str]:
    counts: Counter[str] = Counter()
    for case in written:
        counts.update(
            {
                clause.lower().rstrip(".!?,")
                for reply in case.replies
                if reply.voice == voice
                for sentence in words.sentences(reply.text)
                for clause in words.clauses(sentence)
                if not has_substance(clause, case.grounds(reply.uses_reason))
                and PERSONAL & set(words.stems(clause))
                and not SELECTIVE & set(words.stems(clause))
            }
        )
    return sorted(clause for clause, count in counts.items() if count >= MIN_POSTS)


def write_word_lists(written: list[Case]) -> None:
    words.EVERYDAY.write_text("\n".join(sorted(everyday_words(written))) + "\n", "utf-8")
    words.everyday.cache_clear()
    by_voice = {voice: small_talk(written, voice) for voice in get_args(Voice)}
    SMALL_TALK.write_text(json.dumps(by_voice, indent=1) + "\n", "utf-8")
