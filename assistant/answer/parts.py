"""The parts of an answer. Every string is plain, untrusted text, which a renderer must escape."""

from typing import Annotated, Literal
from urllib.parse import quote, urlsplit

from pydantic import BaseModel, BeforeValidator, Field

from tools.verdict.record import Verdict


def web_link(url: str | None) -> str | None:
    """The address if it is http(s), with no character that could end a link or an attribute."""
    try:
        address = urlsplit(url or "")
    except ValueError:
        return None
    if url and address.scheme in ("http", "https") and address.netloc:
        return quote(url.strip(), safe="%/:?#@!&+,;=~*")
    return None


Link = Annotated[str | None, BeforeValidator(web_link)]


class Line(BaseModel):
    """A paragraph: `lead` in bold, then `text`, then a link to `url` that reads `link_text`."""

    kind: Literal["line"] = "line"
    text: str = ""
    lead: str | None = None
    url: Link = None
    link_text: str = "link"
    quiet: bool = False  # Small print.
    verdict: Verdict | None = None  # Set where the line stands for a whole report.


class Headline(BaseModel):
    kind: Literal["headline"] = "headline"
    verdict: Verdict
    title: str  # Names the verdict in words: "False, says Snopes."
    reason: str | None = None
    credit: str | None = None  # Whose words the reason is.
    claim: str | None = None  # The post's own sentence, when it makes several claims.


class Alert(BaseModel):
    kind: Literal["alert"] = "alert"
    level: Literal["emergency", "harm", "problem"]
    text: str


class Items(BaseModel):
    kind: Literal["items"] = "items"
    title: str | None = None
    lines: list[Line]


class Quote(BaseModel):
    """Someone else's words, such as the text read in a picture."""

    kind: Literal["quote"] = "quote"
    title: str
    text: str


class SourceCard(BaseModel):
    publisher: str
    url: Link
    date: str | None
    rating: str  # The publisher's own words, or "no rating".
    tone: Literal["false", "mixed", "true", "scam", "unrated"]
    checked: str  # A whole phrase: the claim as quoted, or marked as Postcheck's summary.
    remark: str | None = None  # "added by you", "the post denies this claim".


class Sources(BaseModel):
    kind: Literal["sources"] = "sources"
    title: str | None = None
    cards: list[SourceCard]


class DraftCard(BaseModel):
    """Text to copy and send."""

    kind: Literal["draft"] = "draft"
    title: str
    text: str
    style: str
    length: int  # As the style's platform counts it.
    limit: int | None


class FramesCard(BaseModel):
    """Estimates of how a post works on its readers."""

    kind: Literal["frames"] = "frames"
    lines: list[Line]
    spread: float  # From 1 to 5.
    post: str
    marks: list[tuple[int, int]] = []  # Where in `post` the persuasive words start and end.
    caveat: str


class PictureCard(BaseModel):
    kind: Literal["picture"] = "picture"
    picture: str | None  # The picture with its boxes, as an id for `Store.picture`.
    lines: list[Line]


class FileCard(BaseModel):
    """Text in a file format, to copy or to save under `name`."""

    kind: Literal["file"] = "file"
    name: str
    text: str


class Suggestion(BaseModel):
    label: str
    message: str  # Sent as the user's next message.


class Suggestions(BaseModel):
    kind: Literal["suggestions"] = "suggestions"
    options: list[Suggestion]


class Fold(BaseModel):
    """Details that stay closed until asked for."""

    kind: Literal["fold"] = "fold"
    title: str
    parts: "list[Part]"


Part = Annotated[
    Line
    | Headline
    | Alert
    | Items
    | Quote
    | Sources
    | DraftCard
    | FramesCard
    | PictureCard
    | FileCard
    | Suggestions
    | Fold,
    Field(discriminator="kind"),
]
Fold.model_rebuild()
