"""Decides whether a text can fairly be compared with a photo."""

import re

from tools.verdict.language import FOREIGN_LEAD, foreign_lead

WORDS = range(4, 41)
# "My aunt sent me this" and "is it real?" say nothing of what the photo should show.
_REMARK = re.compile(r"\b(I|I['’]m|me|my)\b|\b(this|it|that|photo|picture|image)\b[^.!]*\?", re.I)


def is_headline(text: str) -> bool:
    """The false-alarm rate was measured on English news headlines, and holds only for those."""
    return (
        len(text.split()) in WORDS
        and not _REMARK.search(text)
        and foreign_lead(text) <= FOREIGN_LEAD
    )
