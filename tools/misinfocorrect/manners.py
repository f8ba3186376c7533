"""Finds the parts of the user's own words that would sting, and takes them out."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from models.seq2seq import Seq2Seq
from prompts import render
from tools.misinfocorrect import words

IS_RUDE, IS_CIVIL = "yes", "no"
RUDE = 0.5
# What stands beside a sting is often its other half, so there the benefit of the doubt is gone.
RUDE_BESIDE_A_STING = 0.3
PIECE_END = regex.compile(r"(?<=[,;:])\s+|\s+[—–-]\s+")
# Said calmly, the model lets this pass; but no fact-check shows what a poster knew or meant.
CHARGE_OF_LYING = regex.compile(
    r"(?i)\b(?:you|s?he|author|poster|op)\b[^.!?]{0,40}"
    r"\b(?:lying(?! (?:in|on|down|awake|around)\b)|a liar)"
)


@dataclass(frozen=True)
class Sifted:
    civil: list[str]  # Sentences, or what is left of them.
    stings: list[str]


def prompt(text: str) -> str:
    return render("reply_rude", text=text)


def _charges_with_lying(text: str) -> bool:
    charge = CHARGE_OF_LYING.search(text)
    return charge is not None and words.NEGATIONS.isdisjoint(words.stems(text[: charge.end()]))


class Manners:
    def __init__(self, model: Seq2Seq) -> None:
        self._model = model

    def rudeness(self, texts: Sequence[str]) -> list[float]:
        chances = self._model.chances([prompt(text) for text in texts], IS_RUDE)
        return [
            1.0 if _charges_with_lying(text) else chance
            for text, chance in zip(texts, chances, strict=True)
        ]

    def sift(self, text: str) -> Sifted:
        said = words.sentences(text)
        chances = self.rudeness(said)
        if max(chances, default=0) < RUDE:
            return Sifted(said, [])
        civil, stings = [], []
        for sentence, chance in zip(said, chances, strict=True):
            kept, cut = (sentence, "") if chance < RUDE_BESIDE_A_STING else self._parted(sentence)
            civil += [kept] * bool(kept)
            stings += [cut.rstrip(",;:.")] * bool(cut)
        return Sifted(civil, stings)

    def _parted(self, sentence: str) -> tuple[str, str]:
        """The clauses that are civil, both apart and together, and the others."""
        pieces = PIECE_END.split(sentence)
        chances = dict(zip(pieces, self.rudeness(pieces), strict=True))
        kept = [piece for piece in pieces if chances[piece] < RUDE_BESIDE_A_STING]
        rest = " ".join(kept).rstrip(",;:")
        # A name or an "honestly" is no sentence by itself.
        if len(rest.split()) < 3 or self.rudeness([rest])[0] >= RUDE_BESIDE_A_STING:
            return "", sentence
        cut = " ".join(piece for piece in pieces if piece not in kept)
        return words.as_sentence(rest), cut
