"""Counts a reply's length as each platform does."""

import unicodedata

import regex

from tools.misinfocorrect.record import Style

LIMITS: dict[Style, int] = {"x": 280, "note": 280, "bluesky": 300, "mastodon": 500}
LINK_LENGTH = 23
_END = r"(?<![.,;:!?'\"”’\]]|(?<!\(\S*)\))"  # Punctuation after a link is not part of it.
LINK = regex.compile(rf"https?://\S+{_END}", regex.IGNORECASE)
# X also turns a bare address, such as the publisher FactCheck.org, into a link.
ANY_LINK = regex.compile(
    rf"{LINK.pattern}|(?<![\w@.-])(?:[a-z\d-]+\.)+(?:com|org|net|gov|edu|int|info|news|io|co|uk|au"
    rf"|ca|de|eu|fr|at|ly|me|tv|xyz)\b(?:/\S*)?{_END}",
    regex.IGNORECASE,
)
_GRAPHEME = regex.compile(r"\X")
_EMOJI_SEQUENCE = regex.compile(
    r"\p{RI}{2}|[#*\d]\ufe0f?\u20e3"
    r"|\p{ExtPict}(?:[\ufe0f\p{EMod}\U000e0020-\U000e007f]|\u200d\p{ExtPict})+"
)
_LIGHT = regex.compile(r"[\u0000-\u10ff\u2000-\u200d\u2010-\u201f\u2032-\u2037]")


def length(text: str, style: Style) -> int:
    if style in ("x", "note"):
        words, links = (ANY_LINK if style == "x" else LINK).subn("", text)
        words, emoji = _EMOJI_SEQUENCE.subn("", unicodedata.normalize("NFC", words))
        weight = 2 * (emoji + len(words)) - len(_LIGHT.findall(words))
        return weight + (LINK_LENGTH * links if style == "x" else 0)
    if style == "mastodon":
        text = LINK.sub("x" * LINK_LENGTH, text)
    return len(_GRAPHEME.findall(text))


def fits(text: str, style: Style) -> bool:
    return style not in LIMITS or length(text, style) <= LIMITS[style]
