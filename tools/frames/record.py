"""What the frames tool estimates about a post. None of it sets or sways a verdict."""

from typing import Literal

from pydantic import BaseModel

Label = Literal["real", "misinfo"]


class Technique(BaseModel):
    """A persuasion technique or fallacy, and the words of the post that carry it."""

    name: str
    words: str


class Frames(BaseModel):
    topic: str
    writer_intent: list[str]  # Each completes "The writer implies that …".
    reader_perception: list[str]  # Each completes "Readers may …": "feel worried".
    reader_action: list[str]  # Each completes "Readers may …": "warn their friends".
    spread: float  # From 1 to 5.
    perceived_label: Label
    predicted_label: Label  # A signal of style, never shown as a verdict.
    techniques: list[Technique] = []
