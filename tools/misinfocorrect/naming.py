"""Names the claim that was checked, in words that can be shown to be all of it.

A paraphrase that loses one word ("abandoned", "staff") corrects a claim that nobody made.
"""

from dataclasses import dataclass

import regex

from models.perplexity import Perplexity
from tools.misinfocorrect import words
from tools.misinfocorrect.grounds import Grounds

SUBJECT_WORDS = 15  # Past this, a reader loses the sentence before its verb comes.
NAMED_WORDS, QUOTED_WORDS = 30, 45
_NOT_A_CLAIM = regex.compile(
    r"^(?:Says?|Said|Claimed|Quote[sd]|Suggest(?:s|ed)|Shows|Implie[sd]|Accuse[sd]|Attributes) "
    r"|^(?:\S+ ){0,3}[Cc]laims? |^(?:[Oo]n|[Oo]f) [^,]+$|\?"
    r"|^(?:S?[Hh]e|His|Her|It|This|That|They|Did|Was|Has)\b"
)
_UNTIDY = regex.compile(r"[…\[;:@]|\.\.\.|\p{Lu}{3,} \p{Lu}{2,}|\p{Lu}{7}")
_CAPTION = regex.compile(
    r"(?:Photo(?:graph)?|Picture|Video|Image|Clip|Map|Letter|E-?mail|Account|Article|Report|Study)"
    r" \w+s\b"
)


@dataclass(frozen=True)
class Name:
    text: str
    can_lead: bool = False  # Whether it reads well before a verb, and not only after one.

    @property
    def runs_on(self) -> bool:
        """Whether an "and" after it would be read as part of it."""
        return not self.text.endswith("”")


def quoted(grounds: Grounds) -> Name | None:
    """The checker's own words, which need no grammar of ours. A summary is never quoted."""
    claim = regex.sub(r"\[([\w -]+)\]", r"\1", _claim(grounds))  # An editor's insertions.
    # Inner marks mostly show which words were the speaker's, and would clutter a quotation.
    meant = regex.search(r'^"[^"]+" \p{Ll}|said, "', claim)
    claim = nested(claim) if meant else claim.replace('"', "")
    # An untidy claim is quoted only where a reply cannot do without it.
    needed = grounds.finding == "true" or not grounds.is_whole_post
    quotable = _is_tidy(claim) or (needed and _is_claim(claim))
    if not (grounds.claim_is_checkers and quotable):
        return None
    whose = f"{grounds.speaker}'s claim" if grounds.speaker else "the claim"
    return Name(f"{whose} “{_unended(claim)}”")


def nested(text: str) -> str:
    """With single quotation marks, to go inside double ones."""
    return regex.sub(r'["“]([^"“”]*)["”]', r"‘\1’", text)


def name_of(text: str) -> Name:
    plain = not regex.search(r'[,"]| (?:is|are|was|were|ha[sd]|have|can|will|to)$', text)
    return Name(text, plain and len(text.split()) <= SUBJECT_WORDS)


class Namer:
    def __init__(self, perplexity: Perplexity) -> None:
        self._perplexity = perplexity

    def of(self, grounds: Grounds) -> Name | None:
        """A plain statement follows "the claim that"; any other claim is quoted."""
        statement = statement_of(grounds)
        if not statement:
            return quoted(grounds)
        first, _, rest = statement.partition(" ")
        is_common = rest[:1].islower() and _is_written(first.lower(), grounds)
        if is_common or first.lower() in ("a", "an", "the"):
            first = first.lower()
        elif first[1:].islower() and not _is_written(first, grounds):
            # Only a language model can tell "Apple is…" from "Apples are…" and "Apple falls…".
            context = " ".join(rest.split()[:3])
            firsts = (first, first.lower(), _with_article(first))
            ways = [f"He said that {way} {context}" for way in firsts]
            capital, small, with_article = map(sum, self._perplexity.token_scores(ways))
            if with_article > max(capital, small) and (headline := quoted(grounds)):
                return headline
            first = first.lower() if small > capital else first
        return name_of(f"the claim that {first} {rest}")


def _is_written(word: str, grounds: Grounds) -> bool:
    """Whether the post or the reason has it so in mid-sentence, and gives names their capitals."""
    within = rf"[^.!?] {regex.escape(word)}\b"
    texts = (grounds.post, grounds.reason or "")
    return any(
        regex.search(within, text) and regex.search(r"\p{Ll} \p{Lu}\p{Ll}", text) for text in texts
    )


def _claim(grounds: Grounds) -> str:
    claim = grounds.claim.removeprefix(f"{grounds.speaker}: ")
    claim = regex.sub("[“”]", '"', claim)
    # Some archives lost a mark at one end or both.
    claim = '"' * bool(regex.match(r'[^"]*[^"\s(]"', claim)) + claim
    return claim + '"' * (claim.count('"') % 2)


def _is_claim(claim: str) -> bool:
    """Whether it asserts something by itself, unlike "Suggests that…"."""
    return 1 < len(claim.split()) <= QUOTED_WORDS and not _NOT_A_CLAIM.search(claim)


def _is_tidy(claim: str) -> bool:
    """One short sentence, with no cuts or shouting."""
    brief = len(words.sentences(claim)) == 1 and len(claim.split()) <= NAMED_WORDS
    return brief and _is_claim(claim) and not _UNTIDY.search(claim)


def statement_of(grounds: Grounds) -> str | None:
    """The claim, if it can follow "that". Headlines and quotations often lack a verb."""
    claim = regex.sub(r"^Quotes (.+?) as saying\b", r"\1 said", _claim(grounds))
    long_words = regex.findall(r"\b\p{L}{4,}", claim)
    if (
        grounds.speaker
        or claim.startswith('"')
        or not _is_tidy(claim.replace('"', ""))
        or not claim.rstrip("\"'’").endswith(".")
        or all(word[0].isupper() for word in long_words)
    ):
        return None
    return _unended(_with_article(claim) if _CAPTION.match(claim) else claim)


def _with_article(text: str) -> str:
    return f"{'an' if text[0] in 'AEIO' else 'a'} {text[0].lower()}{text[1:]}"


def _unended(claim: str) -> str:
    return regex.sub(r"""(?<!\.\p{Lu}| Jr| Inc)[.!,]+(?=["'’]*$)""", "", claim)
