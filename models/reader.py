"""Untuned flan-t5-base, which was taught to say when a passage does not answer a question."""

from collections.abc import Sequence
from pathlib import Path

from models.seq2seq import Seq2Seq
from prompts import render

NO_ANSWER = "unanswerable"


class Reader(Seq2Seq):
    def __init__(self, cache: Path) -> None:
        super().__init__(cache, adapter=None)

    def answers(self, question: str, passages: Sequence[str]) -> list[float]:
        """For each passage, the chance that it answers the question."""
        prompts = [render("reader", passage=each, question=question) for each in passages]
        return [1 - chance for chance in self.chances(prompts, NO_ANSWER)]
