"""Has a vision-language model say what a photo shows."""

from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np
import torch
from PIL import Image

import prompts
from models.lazy import lazy
from models.lvlm import Lvlm
from models.prompt_learner import PromptLearner
from models.siglip import Siglip
from models.smolvlm import SmolVlm
from tools.mdrum.description import Description, safe_summary, safe_words
from tools.mdrum.detector import Examination

MAX_TOKENS, DETAIL_TOKENS = 32, 22
OPENING = "The photo shows"
ANSWERS = {False: " Yes, the news is real.", True: " No, the news is fake."}
DETAIL_OPENINGS = ("", " The background")
WORD_BONUS = 0.0005  # In SigLIP's similarity: of two true endings, the longer says more.


class Reasoner(Protocol):
    def describe(
        self, photo: Image.Image, examination: Examination, clues: Sequence[str]
    ) -> Description:
        """The model's own words, which may be wrong."""


class BuiltInReasoner:
    """SmolVLM, with learned prompts that carry the detector's features to it.

    So small a model invents things, so SigLIP checks each clause against the photo.
    """

    def __init__(self, lvlm: SmolVlm, siglip: Siglip) -> None:
        self._lvlm = lvlm
        self._siglip = siglip

    @lazy
    def _learner(self) -> PromptLearner:
        return PromptLearner.load()

    @torch.no_grad()
    def describe(
        self, photo: Image.Image, examination: Examination, clues: Sequence[str]
    ) -> Description:
        def likest(known: str, endings: Iterable[str]) -> tuple[float, str]:
            scored = [
                (float(self._siglip.read(known + words) @ image[0].numpy()), words)
                for words in filter(None, map(safe_words, endings))
            ]
            return max(scored, key=_with_word_bonus, default=(-1.0, ""))

        lvlm, image = self._lvlm, examination.inputs.image
        seen = lvlm.read(lvlm.question(lvlm.view(photo), ""))
        turn = [
            lvlm.embed(lvlm.ids(prompts.render("picture_question"))),
            self._learner(examination.prediction, image)[0].numpy(),
            # The first step of the reasoning is given, so it cannot go against the findings.
            lvlm.answer(f"{ANSWERS[bool(clues)]} {OPENING}"),
        ]
        endings = lvlm.endings(np.vstack(turn), seen, MAX_TOKENS)
        # A name may come before the first point where the model would stop.
        best, summary = likest("", {safe_summary(f"{ending}.") or "" for ending in endings})
        if not summary:
            return Description(None)
        details: list[str] = []
        asked = lvlm.read(lvlm.embed(lvlm.ids(prompts.render("picture_details"))), seen)
        for opening in DETAIL_OPENINGS:
            known = " ".join([f"{summary}.", *details])
            if opening.strip() and opening in known:
                continue
            endings = lvlm.endings(
                lvlm.answer(f" {OPENING} {known}{opening}"), asked, DETAIL_TOKENS
            )
            likeness, detail = likest(f"{known} ", (opening + ending for ending in endings))
            if likeness > best:
                best = likeness
                details.append(f"{detail.capitalize()}.")
        return Description(summary, tuple(details))


def _with_word_bonus(scored: tuple[float, str]) -> float:
    return scored[0] + WORD_BONUS * len(scored[1].split())


class PromptedReasoner:
    """Any other model gets the findings as text."""

    def __init__(self, lvlm: Lvlm) -> None:
        self._lvlm = lvlm

    def describe(
        self, photo: Image.Image, examination: Examination, clues: Sequence[str]
    ) -> Description:
        small = photo.copy()
        small.thumbnail((768, 768))
        prompt = prompts.render("picture_description", clues=clues)
        return Description(safe_summary(self._lvlm.ask(small, prompt, 2 * MAX_TOKENS)))
