"""Writer intent, reader perception and reader action, from T5 (the paper's section 4)."""

from collections.abc import Sequence
from itertools import pairwise

from models.cache import WEIGHTS
from models.seq2seq import Generated, Seq2Seq
from prompts import render
from tools.frames.passage import Passage
from tools.misinfocorrect import words

ADAPTER = WEIGHTS / "frames.safetensors"
# Each dimension's control token opens the output, so that in training one reading of the post
# serves all three. They are ordinary words, whose meaning the backbone already knows.
CONTROLS = {"writer_intent": "implies", "reader_perception": "feel", "reader_action": "may"}
MASK = "_"  # In masked training. T5 has no <mask>, and its sentinels ask it to fill the gap.
BEAMS = 3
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


def usable(candidates: Sequence[Generated], post: str) -> list[str]:
    """Whole phrases that do not stutter, or bring in a name, figure or link of their own."""
    kept = []
    for candidate in candidates:
        text = candidate.text.strip(" .")
        content = [stem for stem in words.stems(text) if stem not in words.FUNCTION_WORDS]
        stutters = len(set(content)) < len(content)
        invents = words.strangers(f"that {text}", [post])
        whole = candidate.finished and MASK not in text
        if whole and content and not stutters and not invents:
            kept.append(text)
    return kept


class Implications:
    def __init__(self, model: Seq2Seq) -> None:
        self._model = model

    def infer(self, texts: Sequence[Passage], topics: Sequence[str]) -> list[dict[str, list[str]]]:
        """For each text, the best usable phrase of each dimension, if it has one."""
        sources = [source(text.spoken, topic) for text, topic in zip(texts, topics, strict=True)]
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
        for text in texts:
            intents, feelings, actions = (usable(next(beams), text.post) for _ in CONTROLS)
            intents.sort(key=lambda intent: is_copy(intent, text.plain))
            best = intents[:1], [f"feel {feeling}" for feeling in feelings[:1]], actions[:1]
            inferred.append(dict(zip(CONTROLS, best, strict=True)))
        return inferred
