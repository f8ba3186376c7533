"""Finds the claims in a post, and the passage around each that shows the writer's stance."""

from dataclasses import dataclass

from models.cache import WEIGHTS
from models.embedder import Embedder
from models.text_classifier import TextClassifier
from models.text_network import Floats
from tools.verdict.sentences import Sentence, joined

PASSAGE_WORDS = 65
SURE = 0.8
DROP_BAR = 0.9  # A sentence that is dropped can never be matched.


@dataclass(frozen=True)
class Outline:
    """A post's sentences, less its forwarding chatter and the user's own framing."""

    sentences: list[Sentence]
    kinds: list[dict[str, float]]
    vectors: Floats

    @property
    def is_short(self) -> bool:
        return sum(sentence.words for sentence in self.sentences) <= PASSAGE_WORDS

    @property
    def is_vague(self) -> bool:
        text = joined(self.sentences)
        words = len(text.split())
        return words < 3 or (words < 7 and all(kind["vague"] > SURE for kind in self.kinds))

    @property
    def main_place(self) -> int:
        """The sentence likeliest to make a claim."""
        return max(range(len(self.kinds)), key=lambda place: self.kinds[place]["claim"])

    def claims(self, at_least: float) -> list[int]:
        return [place for place, kind in enumerate(self.kinds) if kind["claim"] >= at_least]

    def passage(self, place: int) -> str:
        """The sentence with as much context as the judge can read.

        A rebuttal that opens or closes the post comes first: it may be all that tells a warning
        from the hoax that it quotes.
        """
        last = len(self.sentences) - 1
        ends = dict.fromkeys(end for end in (0, last, 1, last - 1) if 0 <= end <= last)
        rebuttals = [end for end in ends if self.kinds[end]["rebuttal"] > 0.3]
        reach = range(last + 1) if self.is_short else range(place - 2, place + 3)
        nearby = sorted((p for p in reach if 0 <= p <= last), key=lambda p: abs(p - place + 0.1))
        chosen, words = {place}, self.sentences[place].words
        for other in dict.fromkeys([*rebuttals, *nearby]):
            more = self.sentences[other].words
            room = PASSAGE_WORDS + (15 if other in rebuttals else 0)
            if other not in chosen and words + more <= room:
                chosen.add(other)
                words += more
        return joined([self.sentences[other] for other in sorted(chosen)])


class ClaimFinder:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._classifier = TextClassifier(embedder, WEIGHTS / "sentence-kinds.safetensors")

    def outline(self, sentences: list[Sentence]) -> Outline:
        texts = [sentence.plain for sentence in sentences]
        vectors = self._embedder.embed(texts)
        kinds = self._classifier.probabilities(texts, vectors)
        kept = [p for p, kind in enumerate(kinds) if kind["chatter"] + kind["framing"] < DROP_BAR]
        return Outline([sentences[p] for p in kept], [kinds[p] for p in kept], vectors[kept])
