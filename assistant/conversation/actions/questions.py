"""Free-form questions: the chat model answers from the evidence, a checked sentence at a time."""

from collections.abc import Iterable, Iterator

from assistant.answer.parts import Alert, Line, Part
from assistant.answer.phrases import phrase, say
from assistant.answer.verdicts import headline, source_list
from assistant.conversation.actions.explanations import claim_of
from assistant.conversation.events import Text
from assistant.conversation.turn import Turn
from models.chat import Message
from models.errors import ModelUnavailable
from prompts import render
from tools.misinfocorrect.words import sentences

UNKNOWN = "unknown"  # What the prompt asks for when the evidence has no answer.
MAX_TOKENS = 80
MAX_QUESTION = 500
ENDS = (".", "!", "?", '."', ".”")


def question(turn: Turn) -> list[Part]:
    claim = claim_of(turn)
    supplied = [each.statement for each in turn.case.evidence if each.statement]
    reasons = list(dict.fromkeys(source.reason for source in claim.matches if source.reason))
    known = [headline(claim), *source_list(claim.matches)]
    if not reasons + supplied:
        return [say("unknown" if claim.matches else "unknown_unmatched"), *known]
    turn.show(known)
    evidence = reasons + supplied
    asked = turn.message[:MAX_QUESTION]
    prompt = render("question", evidence=evidence, question=asked, unknown=UNKNOWN.upper())
    answer = []
    try:
        with turn.toolbox.running("ask_model"):
            pieces = turn.services.chat_model.stream(
                [Message(role="user", content=prompt)], MAX_TOKENS
            )
            for sentence in whole_sentences(pieces):
                if UNKNOWN in sentence.lower() or turn.services.faithfulness.unsupported(
                    sentence, evidence
                ):
                    break  # What follows may lean on the sentence that failed.
                answer.append(sentence)
                turn.emit(Text(text=f"{sentence} "))
    except ModelUnavailable as error:
        return [Alert(level="problem", text=f"{error} This is what the records say."), *known]
    if not answer:
        return [say("unknown"), *known]
    marked = Line(text=phrase("model_answer"), quiet=True)
    return [Line(text=" ".join(answer)), marked, *source_list(claim.matches)]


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
