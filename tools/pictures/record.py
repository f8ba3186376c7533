"""What the picture tools say about one picture."""

from typing import Literal

from pydantic import BaseModel

Finding = Literal[
    "face_edited",
    "mismatch",
    "text_altered",
    "entity_replaced",
    "ai_declared",
    "credentials_broken",
    "seen_before",
]
Strength = Literal["weak", "moderate", "strong"]
Credentials = Literal["ai_declared", "broken", "intact", "absent"]
HeadlineFit = Literal["fits", "unclear", "mismatch", "not_checked"]
Box = tuple[int, int, int, int]  # Left, top, right, bottom, in pixels of the upright picture.


class Face(BaseModel):
    box: Box
    edited: float | None  # None for a face too small to judge.
    flagged: bool = False
    unclear: bool = False  # Too unusual to clear, and not enough so for a finding.
    place: str = ""  # Such as "on the left".
    traces: str = ""  # Where a flagged or unclear face looks changed, such as "around the mouth".


class Clue(BaseModel):
    """The grounds of one finding."""

    finding: Finding
    text: str
    strength: Strength
    false_alarm_rate: float | None = None  # Share of untouched pictures that get this finding.


class Themes(BaseModel):
    """What a photo and its headline are about. Each is None when unsure."""

    subject: str | None = None  # Of the headline, such as "sport".
    shown: str | None = None  # The plainest sight in the photo, such as "a stadium".
    shared: str | None = None  # One in the photo that the headline leads one to expect.
    lacking: str | None = None  # One that the headline leads one to expect, and the photo lacks.


class Sighting(BaseModel):
    """A fact-check that was filed with this very picture, or that describes one like it."""

    check_id: str
    url: str
    publisher: str
    rating: str
    claim: str
    same_picture: bool


class SearchLink(BaseModel):
    """A reverse image search that the user can open; Postcheck sends it nothing."""

    name: str
    url: str


class ImageReport(BaseModel):
    text: str = ""  # The post or headline that was read in the picture.
    faces: list[Face] = []
    mismatch: float | None = None  # None without both a photo and a headline.
    findings: list[Finding] = []
    explanation: str = ""  # Plain text, whole in itself: findings, content, headline, limits.
    clues: list[Clue] = []
    description: str | None = None  # What the photo shows; set by the slower `explain` step.
    details: list[str] = []  # Further sentences on the same.
    headline_fit: HeadlineFit = "not_checked"
    themes: Themes = Themes()
    outmatched: float | None = None  # The share of unrelated headlines that suit the photo better.
    photo_box: Box | None = None  # None when the picture holds only text.
    credentials: Credentials = "absent"
    metadata: list[str] = []  # Sentences on what the file says about itself.
    sightings: list[Sighting] = []
    reverse_search: list[SearchLink] = []
