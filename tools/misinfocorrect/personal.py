"""The personal words around a correction, written from what the user asked for.

"Ask how his knee is" becomes "How is your knee?". The model never sees the post.
"""

import regex
from pydantic import BaseModel

from models.cache import WEIGHTS
from models.seq2seq import Seq2Seq
from prompts import render
from tools.misinfocorrect import words

TACT_ADAPTER = WEIGHTS / "reply-tact.safetensors"
REQUEST_WORDS = 70
MAX_TOKENS = 64
MARKS = {
    "greeting": "Top:",
    "care": "Care:",
    "opening": "Start:",
    "closing": "End:",
    "signature": "Name:",
    "source": "From:",
}
NOTHING = "none"
# "A reply for Bluesky" reads just like "a reply for Maya".
_PLATFORM = regex.compile(
    r"(?i)\b(?:bluesky|bsky|mastodon|twitter|x|threads|facebook|instagram|insta|tiktok|reddit"
    r"|whatsapp|telegram|signal|messenger|discord|slack|teams|nextdoor|linkedin|youtube)\b"
)


class PersonalWords(BaseModel):
    greeting: str = ""
    # One word for what the reader needs, such as "worried". Code replaces it with a line:
    # given a free hand, the model would pass on what the user said of the reader in confidence.
    care: str = ""
    opening: str = ""
    closing: str = ""
    signature: str = ""
    source: str = ""  # Whose words the user supplied as evidence: "the council".

    def __bool__(self) -> bool:
        return any(self.model_dump().values())

    def as_written(self) -> str:
        """As the model writes them."""
        parts = (f"{MARKS[part]} {text}" for part, text in self.model_dump().items() if text)
        return " ".join(parts) or NOTHING

    @classmethod
    def parse(cls, written: str) -> "PersonalWords":
        _, *pieces = regex.split(f"({'|'.join(MARKS.values())})", written)
        found = dict(zip(pieces[::2], pieces[1::2], strict=True))
        return cls(**{part: found.get(mark, "").strip() for part, mark in MARKS.items()})


def prompt(request: str, moderator: bool) -> str:
    # A wish is more often at the end of a long message than at its start.
    request = " ".join(request.split()[-REQUEST_WORDS:])
    return render("reply_personal", request=request, moderator=moderator)


class PersonalWriter:
    def __init__(self, model: Seq2Seq) -> None:
        self._model = model

    def write(self, request: str, moderator: bool = False, part: str = "") -> PersonalWords:
        """Nothing for a request about the draft's form alone, unless a `part` is demanded."""
        mark = MARKS.get(part, "")
        ((written,),) = self._model.search(
            [prompt(request, moderator)], [mark] if mark else None, beams=1, max_tokens=MAX_TOKENS
        )
        parts = PersonalWords.parse(f"{mark} {written.text}" * written.finished).model_dump()
        if _PLATFORM.search(parts["greeting"]):
            parts["greeting"] = ""
        return PersonalWords(**{part: _as_given(text, request) for part, text in parts.items()})


def _as_given(text: str, request: str) -> str:
    """Less each sentence with a name, figure or link that the request lacks."""
    typed = regex.findall(r"\p{L}{3,}", request)

    def is_given(word: str) -> bool:  # As "thurs" gives "Thursday".
        return any(word.lower().startswith(each.lower()) for each in typed)

    invented = [
        sentence
        for sentence in words.sentences(text)
        if not all(map(is_given, words.strangers(sentence, [request])))
    ]
    for sentence in invented:
        text = text.replace(sentence, "")
    for word in typed:  # The model cannot write every accent.
        if not word.isascii():
            text = regex.sub(rf"(?i)(?<=\b\w){words.unaccented(word)[1:]}\b", word[1:], text)
    return " ".join(text.split())
