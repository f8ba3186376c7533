"""Words the draft, the reaction frames and the picture's findings."""

from collections.abc import Sequence

from assistant.answer.parts import DraftCard, FramesCard, Line, PictureCard, Suggestion, Suggestions
from assistant.answer.phrases import technique_effect
from assistant.answer.verdicts import listed, quoted
from tools.frames.record import Frames, Technique
from tools.misinfocorrect.length import LIMITS, length
from tools.misinfocorrect.record import Style
from tools.pictures.record import ImageReport

DRAFT_TITLES: dict[Style, str] = {
    "family": "A message you could send",
    "friend": "A reply you could send",
    "x": "A reply for X",
    "bluesky": "A reply for Bluesky",
    "mastodon": "A reply for Mastodon",
    "note": "A Community Note",
    "moderator": "A moderator notice",
}


def draft_card(text: str, style: Style, title: str | None = None) -> DraftCard:
    return DraftCard(
        title=title or DRAFT_TITLES[style],
        text=text,
        style=style,
        length=length(text, style),
        limit=LIMITS.get(style),
    )


def suggest(*labels: str) -> Suggestions:
    return Suggestions(options=[Suggestion(label=label, message=label) for label in labels])


def frames_card(frames: Frames, post: str, possible: Sequence[Technique] = ()) -> FramesCard:
    """`possible` are techniques of which there are only weak signs."""
    estimates = {
        "The writer implies that": frames.writer_intent,
        "Readers may": frames.reader_perception,
        "They may then": frames.reader_action,
    }
    lines = [Line(lead=lead, text=_sentence(texts)) for lead, texts in estimates.items() if texts]
    lines += [_technique_line(each.name, each) for each in frames.techniques]
    lines += [_technique_line(f"perhaps {each.name}", each) for each in possible]
    starts = [(post.find(each.words), len(each.words)) for each in frames.techniques]
    return FramesCard(
        lines=lines,
        spread=frames.spread,
        post=post,
        marks=sorted({(start, start + size) for start, size in starts if start >= 0}),
        caveat="A model's estimates from the wording, not measurements. They say nothing about "
        "whether the post is true.",
    )


def _technique_line(name: str, technique: Technique) -> Line:
    text = f"“{technique.words}”. {technique_effect(technique.name)}"
    return Line(lead=f"{name[:1].upper()}{name[1:]}:", text=text)


def picture_card(image: ImageReport, picture: str | None) -> PictureCard:
    lines = [Line(text=text) for text in image.explanation.splitlines() if text.strip()]
    return PictureCard(
        picture=picture, lines=[*lines, *sighting_lines(image), *search_lines(image)[:1]]
    )


def sighting_lines(image: ImageReport) -> list[Line]:
    return [
        Line(
            lead="Filed with this picture:" if sighting.same_picture else "Perhaps related:",
            text=quoted(sighting.claim),
            url=sighting.url,
            link_text=f"{sighting.publisher}, {sighting.rating or 'no rating'}",
        )
        for sighting in image.sightings
    ]


def search_lines(image: ImageReport) -> list[Line]:
    wording = "Look for earlier copies yourself:"
    return [
        Line(text="Or:" if place else wording, url=search.url, link_text=search.name)
        for place, search in enumerate(image.reverse_search)
    ]


def _sentence(texts: Sequence[str]) -> str:
    return listed([text.rstrip(".") for text in texts[:2]]) + "."
