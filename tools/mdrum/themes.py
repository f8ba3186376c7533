"""Puts into words why a headline does or does not go with a photo. It decides nothing.

A *sight* is something that news photos often show, such as "a courtroom". None is a person's name.
"""

from functools import cache
from pathlib import Path

from models.cache import WEIGHTS
from models.head import Head
from models.text_network import Floats
from tools.pictures.record import Themes

SUBJECTS = WEIGHTS / "mdrum-subjects.safetensors"
SHOWN = WEIGHTS / "mdrum-sights-shown.safetensors"
IMPLIED = WEIGHTS / "mdrum-sights-implied.safetensors"
UNNAMED, SURE = "other", 0.6
# Sights are scored in standard deviations above the usual news photo or headline.
ABSENT, HINTED, LIKELY, PLAIN = 1, 2, 3, 3.6


@cache
def _head(file: Path) -> Head:
    return Head(file)


def themes(image: Floats, text: Floats) -> Themes:
    """From the SigLIP embeddings of a photo and its headline."""
    (chances,) = _head(SUBJECTS).probabilities(text[None])
    subject = max(chances, key=chances.__getitem__)
    names = _head(SHOWN).labels
    shown, implied = _head(SHOWN).outputs(image), _head(IMPLIED).outputs(text)

    def strongest(scores: Floats, bar: float) -> str | None:
        return names[scores.argmax()] if scores.max() > bar else None

    return Themes(
        subject=subject if chances[subject] > SURE and subject != UNNAMED else None,
        shown=strongest(shown, PLAIN),
        shared=strongest(shown * (implied > HINTED), LIKELY),
        lacking=strongest(implied * (shown < ABSENT), PLAIN),
    )
