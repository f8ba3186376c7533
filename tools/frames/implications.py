"""Writer intent, reader perception and reader action, from T5 (the paper's section 4)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from models.cache import WEIGHTS
from models.seq2seq import Generated, Seq2Seq
from prompts import render
from tools.frames.estimates import CORPUS_TOPICS
from tools.frames.passage import Passage
from tools.frames.precedents import Precedent, Precedents
from tools.frames.support import Entailment
from tools.misinfocorrect import words

ADAPTER = WEIGHTS / "frames.safetensors"
# Each dimension's control token opens the output, so that in training one reading of the post
# serves all three. They are ordinary words, whose meaning the backbone already knows.
CONTROLS = {"writer_intent": "implies", "reader_perception": "feel", "reader_action": "may"}
MASK = "_"  # In masked training. T5 has no <mask>, and its sentinels ask it to fill the gap.
INTENT_BEAMS = 6
REACTION_BEAMS = 3
MAX_TOKENS = 18
# Set on the development posts.
PLAINLY, LIKELY = 0.7, 0.15  # How probably the post entails an intent.
CONTRADICTED = 0.3
CONFIDENT = -0.5  # T5's mean log-probability.
FLUENCY = 5  # Its weight beside the log-odds of entailment against contradiction.
COPIED = 0.8  # The paper's limit on the overlap of word pairs.

# T5 can swap victim and culprit, which about these groups makes a slur. Only precedents name them.
GROUPS = words.vocabulary(
    [
        "black white Asian African Arab Latino Hispanic indigenous Roma gypsy slave race racial "
        "Jew Jewish Muslim Islam Christian Catholic Hindu Sikh synagogue mosque caste "
        "migrant immigrant refugee asylum foreigner gay lesbian trans transgender disabled"
    ]
)


def source(text: str, topic: str) -> str:
    return render("frame", text=text, topic=topic)


def is_copy(text: str, post: str) -> bool:
    """Whether nearly every word pair is the post's own."""
    pairs, posted = (_pairs(words.stems(each)) for each in (text, post))
    return bool(pairs) and len(pairs & posted) >= COPIED * len(pairs)


def _pairs(stems: list[str]) -> set[tuple[str, str]]:
    return set(pairwise(stems))


def usable(candidates: Sequence[Generated], post: str) -> list[Generated]:
    """Whole phrases that do not stutter, speak of a group, or bring in a name, figure or link."""
    kept = []
    for candidate in candidates:
        text = candidate.text.strip(" .")
        content = [stem for stem in words.stems(text) if stem not in words.FUNCTION_WORDS]
        stutters = len(set(content)) < len(content)
        invents = words.strangers(f"that {text}", [post])
        names_group = not GROUPS.isdisjoint(content)
        whole = candidate.finished and MASK not in text
        if whole and content and not (stutters or invents or names_group):
            kept.append(replace(candidate, text=text))
    return kept


@dataclass(frozen=True)
class Gist:
    """The part of a post that is framed."""

    text: Passage
    rebuts: bool  # It denies or debunks something.


@dataclass(frozen=True)
class Phrases:
    writer_intent: list[str]
    reader_perception: list[str]
    reader_action: list[str]

    @classmethod
    def borrowed(cls, precedent: Precedent) -> "Phrases":
        return cls([precedent.intent], [precedent.feeling], [precedent.action])


class Implications:
    """T5 and the precedents propose, and entailment decides: alone, each often misreads a post."""

    def __init__(self, model: Seq2Seq, precedents: Precedents, entailment: Entailment) -> None:
        self._model = model
        self._precedents = precedents
        self._entailment = entailment

    def infer(self, gists: Sequence[Gist], topics: Sequence[str]) -> list[Phrases]:
        close = self._precedents.find([gist.text for gist in gists])
        found = {
            place: Phrases.borrowed(precedent)
            for place, precedent in enumerate(close)
            if precedent and self._takes_same_side(gists[place], precedent)
        }
        new = [place for place in range(len(gists)) if place not in found]
        sources = [source(gists[place].text.spoken, topics[place]) for place in new]
        intents = self._search(sources, "writer_intent", INTENT_BEAMS)
        reactions = self._search(sources, "reader_perception", REACTION_BEAMS)
        for place, implied, felt in zip(new, intents, reactions, strict=True):
            gist = gists[place]
            intent = self._intent(gist, topics[place], usable(implied, gist.text.post))
            found[place] = Phrases(intent, *self._reaction(usable(felt, gist.text.post)))
        return [found[place] for place in range(len(gists))]

    def _search(self, sources: Sequence[str], dimension: str, beams: int) -> list[list[Generated]]:
        prefixes = [CONTROLS[dimension]] * len(sources)
        return self._model.search(sources, prefixes, beams, beams, MAX_TOKENS)

    def _takes_same_side(self, gist: Gist, precedent: Precedent) -> bool:
        """A hoax and its correction are close in every other way."""
        if gist.rebuts and precedent.gold != "real":
            return False
        support = self._entailment.support(gist.text.plain, precedent.intent)
        return support.contradicted < CONTRADICTED

    def _intent(self, gist: Gist, topic: str, candidates: Sequence[Generated]) -> list[str]:
        """One that the post bears out or that T5 is sure of. None is better than a wrong one.

        T5 often drops a "not", so a rebuttal needs more: it could give a debunker the hoax.
        """
        # On these topics T5 has learned from people what a story insinuates ("she died after the
        # jab"), which no entailment shows.
        insinuates = topic in CORPUS_TOPICS and words.NEGATIONS.isdisjoint(
            words.stems(gist.text.plain)
        )
        scores = {}
        for candidate in candidates:
            if is_copy(candidate.text, gist.text.post):
                continue
            support = self._entailment.support(gist.text.plain, candidate.text)
            plainly = support.entailed >= PLAINLY
            likely = support.entailed >= LIKELY or candidate.log_probability >= CONFIDENT
            hinted = insinuates and support.contradicted < CONTRADICTED
            if plainly or (not gist.rebuts and (hinted or (likely and support.odds > 1))):
                fluency = FLUENCY * candidate.log_probability
                scores[candidate.text] = math.log(support.odds) + fluency
            if plainly:
                break
        return sorted(scores, key=lambda text: -scores[text])[:1]

    def _reaction(self, candidates: Sequence[Generated]) -> tuple[list[str], list[str]]:
        """T5 writes "sad may follow the news". A pair that is known to go together comes first."""
        _, feel, may = CONTROLS.values()
        halves = (each.text.partition(f" {may} ") for each in candidates)
        pairs = [(f"{feel} {feeling}", action) for feeling, _, action in halves if action]
        best = sorted(pairs, key=lambda pair: pair not in self._precedents.reactions)[:1]
        return [feeling for feeling, _ in best], [action for _, action in best]
