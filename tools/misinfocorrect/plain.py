"""Replies built from the record alone: the fallback, and the request for a source."""

from typing import get_args

from tools.misinfocorrect import naming
from tools.misinfocorrect.composition import Composition, credit
from tools.misinfocorrect.grounds import Grounds, tidy
from tools.misinfocorrect.length import fits
from tools.misinfocorrect.phrasebook import phrases
from tools.misinfocorrect.phrasing import Phrasing
from tools.misinfocorrect.policy import Manner
from tools.misinfocorrect.record import Choices, Reply, ReplyRequest, Size, Style, Tone
from tools.misinfocorrect.voices import VOICES
from tools.misinfocorrect.wording import Wording
from tools.misinfocorrect.words import ended

LABEL_WORDS = 10
SHORTEST = "This needs a correction."


def source_request(request: ReplyRequest, choices: Choices) -> Reply | None:
    """All that an unverified post gets. A Community Note cannot be a question, so it gets none."""
    if request.style == "note" or not any(each.verdict == "unverified" for each in request.claims):
        return None
    voice = "moderator" if request.style == "moderator" else "private"
    asking = phrases("asking", voice, choices.tone)[get_args(Size).index(choices.size)]
    text = " ".join([asking, *choices.added])
    return Reply(
        text=text if fits(text, request.style) else asking, style=request.style, choices=choices
    )


def around(style: Style, tone: Tone) -> tuple[str, str]:
    """The words before and after the lines of a reply to several claims."""
    greeting, opening, closing = (
        "".join(phrases(table, VOICES[style], tone)[:1])
        for table in ("greeting", "opening", "closing")
    )
    return f"{greeting} {opening}".strip(), closing


def labelled(grounds: Grounds, wordings: list[str]) -> list[str]:
    """Each says which of a post's claims it is about."""
    return [f"On “{tidy(grounds.post, LABEL_WORDS).rstrip('.!')}”: {each}" for each in wordings]


def agreements(grounds: Grounds, style: Style) -> list[str]:
    """For a claim that holds, in a post with others that do not."""
    name = naming.quoted(grounds)
    opening = "One part is accurate." if style == "note" else "You're right on one point."
    named = [f"{opening} {credit(grounds, name)}"] if name and grounds.checker else []
    return [*named, *labelled(grounds, ["That part checks out."])]


def corrections(grounds: Grounds, named: bool = False) -> list[str]:
    """Bare corrections, fullest first. Unless `named`, they follow words that name the claim."""
    named = named or grounds.finding == "true"
    ruling = credit(grounds, naming.quoted(grounds) if named else None)
    if not grounds.reason:
        return [ruling]
    reason = ended(grounds.reason)
    return [f"{reason} {ruling}" if grounds.checker else f"{ruling} {reason}", reason, ruling]


def replies(grounds: Grounds, style: Style, choices: Choices) -> list[str]:
    """Whole replies, from the one that suits `choices` down to the shortest."""
    manner = Manner(VOICES[style], choices.tone, choices.size, "claim", "plain", grounds.finding)
    phrasing = Phrasing(Wording(), manner, grounds.post, choices.version)
    return [*Composition(grounds, phrasing, naming.quoted(grounds)).ways(), credit(grounds)]
