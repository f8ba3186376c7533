"""Trims a candidate's improvised small talk, and adds what its style calls for.

The policy is sure-footed with the reason but not with pleasantries ("What a fun post!" under a
death hoax). So it keeps only those that the example replies use for several different posts.
"""

import json
from functools import cache
from pathlib import Path

import regex

from tools.misinfocorrect import plain, words
from tools.misinfocorrect.grounds import CHECKER, RATING, Grounds
from tools.misinfocorrect.policy import Voice
from tools.misinfocorrect.record import Size, Tone

SMALL_TALK = Path(__file__).with_name("small-talk.json")  # Written by training.replies.rewards.
NAMING = ("the claim", "this claim")
_LINKING_WORD = regex.compile(r"^(?:But|And|So),? (?=\[checker\])")
_BEFORE_CHECKER = regex.compile(r"^[^\[]*, (?=\[checker\])")
RULING = f"{CHECKER} rated the claim {RATING}."


@cache
def _familiar(voice: Voice) -> set[tuple[str, ...]]:
    return {tuple(words.stems(each)) for each in json.loads(SMALL_TALK.read_text("utf-8"))[voice]}


def has_substance(clause: str, grounds: Grounds) -> bool:
    if CHECKER in clause or RATING in clause:
        return True
    if not grounds.reason:
        return clause.lower().startswith(NAMING)
    said = set(words.stems(clause)) - words.FUNCTION_WORDS
    drawn = said & words.vocabulary([grounds.reason])
    topical = bool(drawn - words.everyday()) or len(drawn - words.NEGATIONS) > 1
    return topical and 2 * len(drawn) >= len(said)


def polished(text: str, grounds: Grounds, voice: Voice, tone: Tone, size: Size) -> list[str]:
    """Ways to send the candidate, fullest first. Each must still pass the gate."""
    sentences = [kept for each in words.sentences(text) if (kept := _trimmed(each, grounds, voice))]
    solid = [place for place, each in enumerate(sentences) if has_substance(each, grounds)]
    if not solid:
        return []
    bare, full = " ".join(sentences), list(sentences)
    if size != "short":
        if grounds.checker and CHECKER not in bare and grounds.finding != "true":
            full.insert(solid[-1] + 1, RULING)
        if solid[-1] == len(sentences) - 1 and (voice == "moderator" or size == "long"):
            full.append(plain.closing(voice))
    opens = solid[0] > 0 or not has_substance(words.clauses(bare)[0], grounds)
    if not opens and (tone != "plain" or (voice == "friend" and size != "short")):
        full.insert(0, plain.opening(voice, tone, size))
    return list(dict.fromkeys([" ".join(filter(None, full)), bare]))


def _trimmed(sentence: str, grounds: Grounds, voice: Voice) -> str:
    """The sentence, less any unfamiliar small talk at its start or end."""
    if grounds.reason and words.quotes(sentence, [grounds.reason]):
        return sentence
    sentence = _LINKING_WORD.sub("", sentence)
    if not grounds.reason and not sentence.lower().startswith(NAMING):
        sentence = _BEFORE_CHECKER.sub("", sentence)
    sentence = sentence[:1].upper() + sentence[1:]
    clauses = words.clauses(sentence)
    solid = [each for each in clauses if has_substance(each, grounds)]
    strange = [
        c for c in clauses if c not in solid and tuple(words.stems(c)) not in _familiar(voice)
    ]
    if not strange or not solid:
        return "" if strange else sentence
    start = sentence.index(solid[0])
    middle = sentence[start : sentence.index(solid[-1], start) + len(solid[-1])]
    return plain.ended(middle[0].upper() + middle[1:])
