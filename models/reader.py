"""Untuned flan-t5-base, which was taught to say when a passage does not answer a question."""

import math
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
        words = self._model.vocabulary
        prompts = [render("reader", passage=each, question=question) for each in passages]
        results = self._model.translator.score_batch(
            [words.tokens(words.source_ids(prompt)) for prompt in prompts],
            [words.tokens(words.ids(NO_ANSWER))] * len(prompts),
        )
        return [1 - math.exp(sum(result.log_probs)) for result in results]
