"""The check that all generated text passes: does the evidence back each of its sentences?

A sentence fails if it has a figure, name or link that was not given, or if a clause of it states
a fact that the evidence does not entail. Greetings, sympathy and advice need no evidence.
"""

from collections.abc import Iterator, Sequence

import regex

from models.cache import WEIGHTS
from models.embedder import Embedder
from models.text_classifier import TextClassifier
from tools.misinfocorrect import words
from tools.misinfocorrect.grounds import Grounds
from tools.misinfocorrect.length import LINK
from tools.verdict.judge import Judge
from tools.verdict.sentences import plain

FACT_HEAD = WEIGHTS / "reply-facts.safetensors"
STATES_A_FACT = 0.3
ENTAILED = 0.7
LIKELY = 0.5
PASSAGE_WORDS = 70  # The judge reads 128 tokens, passage and statement together.
PASSAGES_TRIED = 2
# A verdict reads like small talk, so these always need evidence.
_CONFIRMS = regex.compile(
    r"(?:\b(?:is|was|are|as|it)|['’](?:s|re)) (?:\w+ly |all |indeed )?"
    r"(?:true|correct|accurate|right(?! to| that))\b|\brated\b(?!.*\[rating\])|\bchecks out\b",
    regex.IGNORECASE,
)
_REFUTES = regex.compile(
    r"\b(?:false|untrue|fake|hoax|myth|scam|wrong|misleading|debunked)\b"
    r"|(?:\bnot|n['’]t) (?:true|correct|accurate|right|real)\b",
    regex.IGNORECASE,
)
_CREDIT = regex.compile(
    r"^.*?\[checker\] (?:also )?(?:\w+ (?:out )?that|found|says|said|reported|explains|notes)\b"
    r"(?: that)?|,? ?(?:according to|per|says|as) \[checker\][^,]*,?",
    regex.IGNORECASE,
)
_HEDGES = words.vocabulary(["doubt deny claim rumor rumour if unless sometimes"])
_LEAD_IN = regex.compile(
    r"(?:[\w'’]+ ?){1,4}, |(?:I|we|the good news|(?:it )?turns)\b[^,]{0,40}? (?:and|that|out) ",
    regex.IGNORECASE,
)


class Faithfulness:
    def __init__(self, embedder: Embedder, judge: Judge) -> None:
        self._clause_kinds = TextClassifier(embedder, FACT_HEAD)
        self._judge = judge

    def unsupported(
        self, text: str, evidence: str | Sequence[str], mentionable: Sequence[str] = ()
    ) -> list[str]:
        """The sentences of `text` that `evidence` does not back.

        Never pass the post as evidence: pass it as `mentionable`, whose names and figures may be
        used but whose claims back nothing.
        """
        passages = [evidence] if isinstance(evidence, str) else evidence
        return list(self.each_unsupported(text, passages, mentionable))

    def each_unsupported(
        self, text: str, evidence: Sequence[str], mentionable: Sequence[str], refuted: bool = False
    ) -> Iterator[str]:
        """As `unsupported`, lazily. If the post is `refuted`, saying so needs no more evidence."""
        given = [*evidence, *mentionable]
        sentences = words.sentences(text)
        for sentence in sentences:
            if words.strangers(sentence, given) or (
                (facts := self.facts_in(sentence, given, refuted))
                and not self.entails(evidence, facts)
            ):
                yield sentence
        # Splitting skips lines with no letters, such as a bare figure or link.
        for piece in set(text.split()) - {word for each in sentences for word in each.split()}:
            if words.strangers(piece, given):
                yield piece

    def is_fact(self, clause: str) -> bool:
        """Whether it states one, rightly or not."""
        return self._clause_kinds.probabilities([clause])[0]["fact"] >= STATES_A_FACT

    def facts_in(self, sentence: str, given: Sequence[str], refuted: bool = False) -> str:
        """The clauses of a sentence that need evidence, less lead-ins like "I checked and"."""
        known = words.vocabulary(given) | words.everyday()

        def needs_evidence(clause: str) -> bool:
            return bool(
                self.is_fact(clause)
                or words.stems(clause)[0] not in known  # Perhaps a name, capital or no capital.
                or _CONFIRMS.search(clause)
                or (not refuted and _REFUTES.search(clause))
            )

        if words.quotes(sentence, given) and needs_evidence(sentence):
            return sentence
        facts = []
        for clause in filter(needs_evidence, words.clauses(LINK.sub("", sentence))):
            clause = _CREDIT.sub("", clause).strip()
            while (lead_in := _LEAD_IN.match(clause)) and _is_idle(lead_in[0]):
                clause = clause[lead_in.end() :]
            facts.append(clause)
        return ", and ".join(filter(None, facts))

    def entails(self, evidence: Sequence[str], statement: str) -> bool:
        said = words.stems(statement)
        if words.quotes(statement, evidence):
            return True
        if words.flips(statement, evidence):
            return False
        passages = sorted(
            (passage for text in evidence for passage in _passages(text)),
            key=lambda passage: -len(set(said) & set(words.stems(passage))),
        )
        return any(
            self._judge.judge([(plain(passage), plain(statement))])[0].asserts >= ENTAILED
            for passage in passages[:PASSAGES_TRIED]
        )

    def sides_with_post(self, text: str, grounds: Grounds) -> bool:
        asserts, denies = self.stance(text, grounds.claim)
        return (denies if grounds.finding == "true" else asserts) >= LIKELY

    def disputes(self, text: str, grounds: Grounds) -> bool:
        asserts, denies = self.stance(text, grounds.claim)
        return (asserts if grounds.finding == "true" else denies) >= LIKELY

    def stance(self, text: str, claim: str) -> tuple[float, float]:
        """How likely it is that `text` asserts the claim, and that it denies it."""
        judgement = self._judge.judge([(plain(text), plain(claim))])[0]
        return judgement.asserts, judgement.denies


def _is_idle(lead_in: str) -> bool:
    """Whether the rest of the clause means the same without it."""
    said = set(words.stems(lead_in))
    turns = said & (words.NEGATIONS | _HEDGES) or _REFUTES.search(lead_in)
    return said <= words.everyday() | words.FUNCTION_WORDS and not turns


def _passages(text: str) -> Iterator[str]:
    passage: list[str] = []
    for sentence in words.sentences(text):
        if passage and len(" ".join([*passage, sentence]).split()) > PASSAGE_WORDS:
            yield " ".join(passage)
            passage = []
        passage.append(sentence)
    if passage:
        yield " ".join(passage)
