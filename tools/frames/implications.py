"""Writer intent, reader perception and reader action, from T5 (the paper's section 4)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from models.cache import WEIGHTS
from models.embedder import Embedder
from models.seq2seq import Generated, Seq2Seq
from prompts import render
from tools.frames.passage import Passage
from tools.misinfocorrect import words
from tools.verdict.judge import Judge
from tools.verdict.sentences import plain

ADAPTER = WEIGHTS / "frames.safetensors"
# Each dimension's control token opens the output, so that in training one reading of the post
# serves all three. They are ordinary words, whose meaning the backbone already knows.
CONTROLS = {"writer_intent": "implies", "reader_perception": "feel", "reader_action": "may"}
MASK = "_"  # In masked training. T5 has no <mask>, and its sentinels ask it to fill the gap.
BEAMS = 5
RELEVANCE = 2.0  # The weight of likeness to the post, set on the development examples.
MOST_JUDGED = 3
ASSERTED = 0.5
DENIED = 0.3
MAX_TOKENS = 20
COPIED = 0.8  # The paper's limit on the overlap of word pairs.


def source(text: str, topic: str) -> str:
    return render("frame", text=text, topic=topic)


def is_copy(text: str, post: str) -> bool:
    """Whether nearly every word pair is the post's own."""
    pairs, posted = (_pairs(words.stems(each)) for each in (text, post))
    return bool(pairs) and len(pairs & posted) >= COPIED * len(pairs)


def _pairs(stems: list[str]) -> set[tuple[str, str]]:
    return set(pairwise(stems))


def usable(candidates: Sequence[Generated], post: str) -> list[Generated]:
    """Whole phrases that do not stutter, or bring in a name, figure or link of their own."""
    kept = []
    for candidate in candidates:
        text = candidate.text.strip(" .")
        content = [stem for stem in words.stems(text) if stem not in words.FUNCTION_WORDS]
        stutters = len(set(content)) < len(content)
        invents = words.strangers(f"that {text}", [post])
        whole = candidate.finished and MASK not in text
        if whole and content and not stutters and not invents:
            kept.append(replace(candidate, text=text))
    return kept


@dataclass(frozen=True)
class Gist:
    """The part of a post that is framed."""

    text: Passage
    rebuts: bool  # It denies or debunks something.


class Implications:
    def __init__(self, model: Seq2Seq, embedder: Embedder, judge: Judge) -> None:
        self._model = model
        self._embedder = embedder
        self._judge = judge

    def infer(self, gists: Sequence[Gist], topics: Sequence[str]) -> list[dict[str, list[str]]]:
        """For each post, the best usable phrase of each dimension, if it has one."""
        sources = [source(gist.text.spoken, t) for gist, t in zip(gists, topics, strict=True)]
        beams = iter(
            self._model.search(
                [each for each in sources for _ in CONTROLS],
                [*CONTROLS.values()] * len(sources),
                count=BEAMS,
                beams=BEAMS,
                max_tokens=MAX_TOKENS,
            )
        )
        inferred = []
        for gist in gists:
            intents, feelings, actions = (usable(next(beams), gist.text.post) for _ in CONTROLS)
            best = (
                self._intent(gist, intents),
                [f"feel {feeling.text}" for feeling in feelings[:1]],
                [action.text for action in actions[:1]],
            )
            inferred.append(dict(zip(CONTROLS, best, strict=True)))
        return inferred

    def _intent(self, gist: Gist, candidates: Sequence[Generated]) -> list[str]:
        """One that the judge finds in the post, or else one that it does not find denied.

        T5 often drops a "not". A post that rebuts something therefore gets only the first kind:
        anything else could put the hoax in the mouth of its debunker.
        """
        undenied = []
        for intent in self._ranked(gist.text.plain, candidates)[:MOST_JUDGED]:
            [judgement] = self._judge.judge([(gist.text.plain, plain(intent))])
            if judgement.asserts >= ASSERTED:
                return [intent]
            if judgement.denies < DENIED:
                undenied.append(intent)
        return [] if gist.rebuts else undenied[:1]

    def _ranked(self, post: str, candidates: Sequence[Generated]) -> list[str]:
        """Likely and relevant ones first, and copies last."""
        vectors = self._embedder.embed([post, *(each.text for each in candidates)])
        scores = {
            each.text: each.log_probability + RELEVANCE * float(vector @ vectors[0])
            for each, vector in zip(candidates, vectors[1:], strict=True)
        }
        return sorted(scores, key=lambda text: (is_copy(text, post), -scores[text]))
