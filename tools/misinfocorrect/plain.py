"""Replies built from the record alone: the fallback, and the request for a source."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, get_args

import regex

from tools.misinfocorrect.grounds import Grounds, tidy
from tools.misinfocorrect.length import fits
from tools.misinfocorrect.policy import VOICES, Voice
from tools.misinfocorrect.record import Choices, Reply, ReplyRequest, Size, Style, Tone

QUOTED_WORDS = 30
LABEL_WORDS = 10
AGREEMENT = "That part checks out."
SHORTEST = "This needs a correction."


@cache
def _phrases() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))


def opening(voice: Voice, tone: Tone) -> str:
    if voice == "note":
        return ""
    return _phrases()["opening"]["private" if voice in ("family", "friend") else voice][tone]


def source_request(request: ReplyRequest, choices: Choices) -> Reply | None:
    """All that an unverified post gets. A Community Note cannot be a question, so it gets none."""
    if request.style == "note" or not any(each.verdict == "unverified" for each in request.claims):
        return None
    by_tone = _phrases()["asking"]["moderator" if request.style == "moderator" else "private"]
    asking = by_tone.get(choices.tone, by_tone["plain"])[get_args(Size).index(choices.size)]
    text = " ".join([asking, *choices.added])
    return Reply(
        text=text if fits(text, request.style) else asking, style=request.style, choices=choices
    )


def labelled(grounds: Grounds, wordings: list[str]) -> list[str]:
    """Each says which of a post's claims it is about."""
    return [f"On “{tidy(grounds.post, LABEL_WORDS).rstrip('.!')}”: {each}" for each in wordings]


def corrections(grounds: Grounds) -> list[str]:
    """Bare corrections, fullest first. A reason is used whole, as half of one can mislead."""
    ruling = _ruling(grounds)
    if grounds.reason:
        reason = ended(grounds.reason)
        if grounds.finding == "true" or not grounds.checker:
            return [f"{ruling} {reason}", ruling]
        return [f"{reason} {grounds.checker} rated this claim {grounds.rating}.", reason, ruling]
    if not grounds.checker:
        return [ruling]
    # A summary is never put in quotation marks, and a long claim is never cut.
    claim = regex.sub(r"""["“”]|(?<!\.\p{Lu})[.!]+["”]?$""", "", grounds.claim.rstrip('"”'))
    if grounds.claim_is_checkers and len(claim.split()) <= QUOTED_WORDS:
        return [
            f"{grounds.checker} checked the claim “{claim}” and rated it {grounds.rating}.",
            ruling,
        ]
    return [ruling]


def replies(grounds: Grounds, style: Style, choices: Choices) -> list[str]:
    """Whole replies, from the one that suits `choices` down to the shortest."""
    voice = VOICES[style]
    start = "" if choices.size == "short" else opening(voice, choices.tone)
    end = "" if choices.size == "short" else _phrases()["closing"].get(voice, "")
    framed = [
        " ".join(filter(None, parts))
        for correction in corrections(grounds)
        for parts in ((start, correction, end), (correction,))
    ]
    return list(dict.fromkeys(framed))


def _ruling(grounds: Grounds) -> str:
    if grounds.finding == "true":
        checker = grounds.checker
        return f"{checker} checked this and found the opposite." if checker else "This isn't right."
    if grounds.checker:
        return f"{grounds.checker} checked this claim and rated it {grounds.rating}."
    return f"This is {grounds.rating}."


def ended(sentence: str) -> str:
    return sentence if sentence.rstrip("\"”’')")[-1:] in ".!?…" else f"{sentence}."
