"""Turns what the user wants said about the reader into words for them: "I miss her" to "you"."""

import calendar
import re
from itertools import islice, product

from assistant.conversation.statements import as_sentence
from models.perplexity import Perplexity

# Where there are two, a language model picks the one that reads better.
FORMS = {
    "her": ("you", "your"),
    "him": ("you",),
    "his": ("your",),
    "she": ("you",),
    "he": ("you",),
    "she's": ("you're", "you've"),
    "he's": ("you're", "you've"),
    "she'll": ("you'll",),
    "he'll": ("you'll",),
    "she'd": ("you'd",),
    "he'd": ("you'd",),
}
# Only when the request itself calls the reader "them".
PLURAL_FORMS = {"they": ("you",), "them": ("you",), "their": ("your",), "they're": ("you're",)}
AFTER_YOU = {"is": "are", "was": "were", "has": "have", "does": "do", "isn't": "aren't"}
AFTER_YOU |= {"wasn't": "weren't", "hasn't": "haven't", "doesn't": "don't"}
TYPED = {"i": "I", "im": "I'm", "ive": "I've", "ill": "I'll", "i'm": "I'm", "i'll": "I'll"}
TYPED |= {"i've": "I've", "i'd": "I'd", "hes": "he's", "shes": "she's", "theyre": "they're"}
TYPED |= {"id": "I'd", "dont": "don't", "cant": "can't", "wont": "won't", "u": "you"}
TYPED |= {day.lower(): day for day in calendar.day_name}
# After these, "he" or "her" is not the reader.
SOMEONE_ELSE = re.compile(
    r"\b(?:my|our|the|your|dad|mum|mom|nan|gran\w*|aunt\w*|uncle|(?-i:(?<=\w )[A-Z][a-z]+))\b"
    r".*\b(?:s?he|him|his|her)\b",
    re.IGNORECASE,
)
INDIRECT = (["if"], ["whether"], ["how"])
MOST_WORDINGS = 16


def addressed(words: str, request: str, perplexity: Perplexity) -> str:
    """Words that the user put in quote marks are kept as they are."""
    if re.search(rf"[\"“']{re.escape(words)}", request):
        return as_sentence(words)
    words = _as_request(words, request)
    pieces = re.split(r"([\w']+)", words.replace("’", "'").removeprefix("that "))
    # "ill" is "I'll" only where a sentence starts.
    pieces = [TYPED.get(p.lower(), p) if p != "ill" or n == 1 else p for n, p in enumerate(pieces)]
    asking = re.search(r"\bask\b", request, re.IGNORECASE) and pieces[1:2] in INDIRECT
    pieces = ["", "I wondered ", *pieces[1:]] if asking else pieces
    plural = re.search(r"\b(?:tell|ask|remind|let) them\b|\bthey (?:can|may)\b", request.lower())
    forms = FORMS | (PLURAL_FORMS if plural else {})
    if SOMEONE_ELSE.search(words):
        return as_sentence("".join(pieces))
    choices: list[tuple[str, ...]] = []
    for place, piece in enumerate(pieces):
        follows_you = place > 1 and pieces[place - 2].lower() in ("he", "she")
        if follows_you:
            choices.append((AFTER_YOU.get(piece, re.sub(r"(?<=[^s])s$", "", piece)),))
        else:
            choices.append(forms.get(piece.lower(), (piece,)))
    wordings = [as_sentence("".join(each)) for each in islice(product(*choices), MOST_WORDINGS)]
    if len(wordings) == 1:
        return wordings[0]
    return min(zip(perplexity.of(wordings), wordings, strict=True))[1]


def _as_request(words: str, request: str) -> str:
    """After "tell them", "not to click it" is "Please don't click it"."""
    bare = re.sub(r"^(?:not )?to ", "", words)
    order = re.search(rf"\b(not )?to {re.escape(bare)}", request)
    asks = re.search(r"\b(?:tell|ask|remind|warn|urge|get)\w*\b", request, re.IGNORECASE)
    if order and asks:
        return f"Please don't {bare}" if order[1] else f"Please {bare}"
    return words
