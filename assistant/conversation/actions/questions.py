"""Free-form questions, answered in the evidence's own words or by the user's chat model."""

from collections.abc import Iterable, Iterator, Sequence

from assistant.answer.parts import Alert, Line, Part
from assistant.answer.phrases import phrase, say
from assistant.answer.verdicts import credit, near_miss, source_list
from assistant.conversation.actions.citations import own_evidence
from assistant.conversation.actions.explanations import (
    checked_claims,
    claim_of,
    for_each_claim,
    nearest_finding,
    reason_line,
    whole_finding,
)
from assistant.conversation.events import Text
from assistant.conversation.turn import Turn
from assistant.wiring import Services
from models.chat import Message
from models.errors import ModelUnavailable
from prompts import render
from tools.misinfocorrect.words import sentences

UNKNOWN = "unknown"  # What the prompt asks for when the evidence has no answer.
ANSWERS = 0.55  # The reader's chance that a passage does.
MAX_TOKENS = 80
MAX_QUESTION = 500
ENDS = (".", "!", "?", '."', ".”")


def question(turn: Turn) -> list[Part]:
    claim, asked = claim_of(turn), turn.message[-MAX_QUESTION:]
    matches = [source for each in checked_claims(turn.case) for source in each.matches]
    explained = list({each.reason: each for each in reversed(matches) if each.reason}.values())
    evidence = [each.reason or "" for each in explained]
    evidence += [each.statement for each in turn.case.evidence if each.statement]
    if not matches and not evidence:
        unknown = "unknown_but_close" if near_miss(claim) else "unknown_unmatched"
        return [say(unknown, authority=turn.authority), *nearest_finding(claim)]
    known = [*for_each_claim(turn, whole_finding), *own_evidence(turn.case)]
    if not evidence:
        return [say("unknown_without_reason", authority=turn.authority), *known]
    turn.show(known)
    settings = turn.services.settings
    if settings.chat_server or "chat_model" in settings.model_fields_set:
        return _by_the_model(turn, asked, evidence, known)
    passages = [passage(each.claim, each.reason or "") for each in explained]
    chances = turn.services.reader.answers(asked, passages) if passages else [0.0]
    if max(chances) < ANSWERS:
        return _what_is_known(turn, known)
    source = explained[chances.index(max(chances))]
    answer = Line(lead="What my record says:", text=f"{source.reason} ({credit(source)})")
    others = [reason_line(each) for each in explained if each is not source]
    beyond = say("unknown", authority=turn.authority)
    return [answer, *others, *source_list([source]), *own_evidence(turn.case), beyond]


def _what_is_known(turn: Turn, known: list[Part]) -> list[Part]:
    """The reader misses indirect answers, so the record is never said to have none."""
    return [say("all_on_record"), *known, say("ask_further", authority=turn.authority)]


def passage(claim: str, reason: str) -> str:
    """A reason often leans on its claim, with an "it" or a "the story"."""
    return f"The claim: {claim} {reason}"


def _by_the_model(turn: Turn, asked: str, evidence: list[str], known: list[Part]) -> list[Part]:
    answer = []
    try:
        with turn.toolbox.running("ask_model"):
            for sentence in checked_answer(turn.services, asked, evidence):
                answer.append(sentence)
                turn.emit(Text(text=f"{sentence} "))
    except ModelUnavailable as error:
        return [Alert(level="problem", text=f"{error} This is what the records say."), *known]
    if not answer:
        return _what_is_known(turn, known)
    marked = Line(text=phrase("model_answer"), quiet=True)
    return [Line(text=" ".join(answer)), marked, *source_list(claim_of(turn).matches)]


def checked_answer(services: Services, asked: str, evidence: Sequence[str]) -> Iterator[str]:
    """The chat model's sentences, up to the first that the evidence does not back."""
    prompt = render("question", evidence=evidence, question=asked, unknown=UNKNOWN.upper())
    pieces = services.chat_model.stream([Message(role="user", content=prompt)], MAX_TOKENS)
    for sentence in whole_sentences(pieces):
        if UNKNOWN in sentence.lower() or services.faithfulness.unsupported(sentence, evidence):
            return  # What follows may lean on the sentence that failed.
        yield sentence


def whole_sentences(pieces: Iterable[str]) -> Iterator[str]:
    """Each sentence as soon as the next begins. One that breaks off ends the answer."""
    pending = ""
    for piece in pieces:
        pending += piece
        while len(found := sentences(pending)) > 1 and found[1] in pending:
            if not found[0].endswith(ENDS):
                return
            yield found[0]
            pending = pending[pending.rindex(found[1]) :]
    if pending.rstrip().endswith(ENDS):
        yield pending.strip()
