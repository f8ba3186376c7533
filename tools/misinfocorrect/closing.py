"""Ends a reply with kind words that the example replies use for such a post, in such a manner."""

import zlib
from dataclasses import replace
from itertools import pairwise

from tools.misinfocorrect import words
from tools.misinfocorrect.grounds import Grounds
from tools.misinfocorrect.policy import Manner
from tools.misinfocorrect.wording import Wording, is_familiar, phrasebook

KIND_SENTENCES = {"short": 0, "medium": 1, "long": 2}
EVERYDAY_MANNERS = ("family warm", "friend plain", "moderator plain")


def with_closing(wording: Wording, grounds: Grounds, manner: Manner) -> Wording:
    if manner.voice == "note" or (manner.voice, manner.tone) == ("public", "plain"):
        return wording
    suited = [
        sentence
        for sentence in phrasebook()["closings"].get(f"{manner.voice} {manner.tone}", [])
        if is_familiar(sentence, manner.finding, manner.mood)
    ]
    suited.sort(key=lambda each: (_is_bland(each, manner), chance(f"{wording} {each}")))
    for sentence in suited:
        if len(wording.pleasantries(grounds)) >= KIND_SENTENCES[manner.size]:
            break
        if not any(_word_pairs(sentence) & _word_pairs(each) for each in wording.sentences):
            wording = replace(wording, sentences=(*wording.sentences, sentence))
    return wording


def _is_bland(sentence: str, manner: Manner) -> bool:
    """Whether it would do as well without the tone that was asked for, or for any other post."""
    if manner.tone in ("firm", "casual", "formal"):
        return any(sentence in phrasebook()["closings"][each] for each in EVERYDAY_MANNERS)
    if manner.finding == "scam":
        return is_familiar(sentence, "misleading", manner.mood)
    return is_familiar(sentence, "false", "plain")


def chance(text: str) -> float:
    """From 0 to 1, and always the same for the same text."""
    return zlib.crc32(text.encode()) / 2**32


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(words.stems(text)))
