"""Has a vision-language model say what a photo shows, and keeps only what is safe to repeat."""

import re
from collections.abc import Sequence
from typing import Protocol

import torch
from PIL import Image

import prompts
from models.lazy import lazy
from models.lvlm import Lvlm
from models.prompt_learner import FrozenLvlm, PromptLearner
from tools.mdrum.detector import Examination

MAX_TOKENS = 28
OPENING = "The photo shows"
ANSWERS = {False: " Yes, the news is real.", True: " No, the news is fake."}
JUDGEMENTS = (
    "real fake authentic genuine true false edit manipulat photoshop alter doctor swap deepfake "
    "forge tamper unedited unaltered hoax generated original named called headline"
)
_JUDGEMENT = re.compile(rf"\b({'|'.join(JUDGEMENTS.split())})")
# Capitals mark names and places, and digits dates; quotes and markup come from the picture.
_PLAIN = re.compile(r"(?:[a-z]+(?:[-'’][a-z]+)*,?(?: |$))+")
_CLAUSE = re.compile(r",| (?:and|at|in|on|with|of|near|beside|before|behind|that|who|next to) ")


class Reasoner(Protocol):
    def describe(self, photo: Image.Image, examination: Examination, clues: Sequence[str]) -> str:
        """The model's own words, which may be wrong."""


class BuiltInReasoner:
    """SmolVLM, with learned prompts that carry the detector's features to it."""

    @lazy
    def _lvlm(self) -> FrozenLvlm:
        return FrozenLvlm()

    @lazy
    def _learner(self) -> PromptLearner:
        return PromptLearner.load()

    @torch.no_grad()
    def describe(self, photo: Image.Image, examination: Examination, clues: Sequence[str]) -> str:
        lvlm = self._lvlm
        turn = [
            lvlm.question(lvlm.view(photo), prompts.render("picture_question")),
            self._learner(examination.prediction, examination.inputs.image)[0],
            # The first step of the reasoning is given, so it cannot go against the findings.
            lvlm.answer(f"{ANSWERS[bool(clues)]} {OPENING}"),
        ]
        return OPENING + lvlm.finish_sentence(torch.cat(turn), MAX_TOKENS)


class PromptedReasoner:
    """Any other model gets the findings as text."""

    def __init__(self, lvlm: Lvlm) -> None:
        self._lvlm = lvlm

    def describe(self, photo: Image.Image, examination: Examination, clues: Sequence[str]) -> str:
        small = photo.copy()
        small.thumbnail((768, 768))
        prompt = prompts.render("picture_description", clues=clues)
        return self._lvlm.ask(small, prompt, 2 * MAX_TOKENS)


def safe_description(written: str) -> str | None:
    """The longest opening clauses of the first sentence that name nothing and judge nothing."""
    sentence, stop, _ = " ".join(written.split()).partition(".")
    content = re.sub(r"^(The|This) (photo|image|picture) (shows|depicts) ", "", sentence)
    content = re.sub(r"^(An?|Two|Three|Several) ", lambda word: word[0].lower(), content)
    if _JUDGEMENT.search(content.lower()):
        return None
    ends = [clause.start() for clause in _CLAUSE.finditer(content)] + [len(content)] * bool(stop)
    for end in reversed(ends):
        kept = content[:end].removesuffix(" in front").rstrip(",")
        if _PLAIN.fullmatch(kept) and len(kept.split()) >= 2:
            return kept
    return None
