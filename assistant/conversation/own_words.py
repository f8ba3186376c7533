"""Puts the user's own words into a draft: a greeting, a signature, or something more to say."""

import re
from functools import partial

from assistant.answer.parts import Line
from assistant.answer.phrases import for_drafts, phrase
from assistant.conversation import house_rules
from assistant.conversation.message import LINK, QUOTED, unquote
from assistant.conversation.pointing import reason_naming
from assistant.conversation.record import Draft
from assistant.conversation.statements import voice
from assistant.conversation.trimming import less, said_in, substance
from assistant.conversation.turn import Turn
from tools.misinfocorrect.backing import Backing
from tools.misinfocorrect.personal import PersonalWords
from tools.misinfocorrect.words import as_sentence, sentences

PART_OF_TAG = {"add": "closing", "open": "greeting", "sign": "signature"}
NO_ROOM_FOR_CARE = {"retract", "warn", "decline", "close", "firmer", "rude", "direct", "shorter"}
FEWEST_WORDS = 4  # A shorter request, such as "draft a reply", has room for nothing personal.
SAYS_THE_SAME = 0.6


def request_of(turn: Turn) -> str:
    """The message, less any post, comeback or evidence that was pasted into it."""
    plan = turn.plan
    is_pasted = plan.action in ("comeback", "evidence") or plan.material in turn.case.report.text
    return LINK.sub("", plan.instruction) if plan.material and is_pasted else turn.message


def asked_for(turn: Turn, draft: Draft) -> PersonalWords:
    request, plan, style = request_of(turn), turn.plan, draft.request.style
    tag = plan.first_of(*PART_OF_TAG)
    dictates = tag or plan.action == "edit"
    if not dictates and (len(request.split()) < FEWEST_WORDS or style == "note"):
        return PersonalWords()
    if plan.tags & {"add", "fact"} and reason_naming(draft, plan.material):
        return PersonalWords()  # "Mention lightning" names a fact; it is not a sentence to add.
    write = partial(turn.services.personal_writer.write, request, style == "moderator")
    words = write()
    care, words.care = _care(turn, draft, words.care), ""
    only_adds = tag == "add" and plan.action != "reply"
    greets_an_item = turn.case.number and re.fullmatch(r"\w+ \w\W*", words.greeting)
    if only_adds or greets_an_item or not (dictates or words.greeting.startswith(("Hi ", "Dear "))):
        words.greeting = ""  # A name in the request need not be the reader's.
    if not dictates:  # What the user tells us about the reader is not for the reader.
        return PersonalWords(greeting=words.greeting, care=care, signature=words.signature)
    if tag == "sign" and plan.material:
        return PersonalWords(closing=words.closing, signature=plan.material)
    if tag and plan.material and not (words or house_rules.NUMBER.search(plan.material)):
        words = write(PART_OF_TAG[tag])
    words.care = "" if words.opening else care
    exact = [unquote(match) for match in QUOTED.finditer(request)]
    if tag and exact == [plan.material]:  # The model would tidy them, and has no emoji.
        part = "opening" if words.opening else PART_OF_TAG[tag]
        setattr(words, part, plan.material if part == "greeting" else as_sentence(plan.material))
    return words


def _care(turn: Turn, draft: Draft, need: str) -> str:
    """A line for a reader who is frightened, proud or having a hard time."""
    plan = turn.plan
    is_wanted = plan.action in ("reply", "restyle", "combine") or "warmer" in plan.tags
    is_correction = turn.case.report.verdict != "supported"
    if not (is_wanted and is_correction) or draft.preface or plan.tags & NO_ROOM_FOR_CARE:
        return ""
    return for_drafts(f"care_{voice(draft.request.style)}", need) or ""


def source_named(turn: Turn) -> str | None:
    """Whose words the user is supplying as evidence."""
    writer = turn.services.personal_writer
    return writer.write(request_of(turn), moderator=turn.style == "moderator").source or None


def with_own_words(turn: Turn, draft: Draft, words: PersonalWords) -> Draft:
    draft = draft.but(
        greeting=words.greeting or draft.greeting, signature=words.signature or draft.signature
    )
    for sentence in _sendable(turn, draft, words.opening) or filter(None, [words.care]):
        if room := _room_for(turn, draft, sentence):
            draft = room.but(preface=[*room.preface, sentence])
    for sentence in _sendable(turn, draft, words.closing):
        if room := _room_for(turn, draft, sentence):
            draft = with_addition(room, sentence)
    return draft


def with_addition(draft: Draft, sentence: str) -> Draft:
    kept = draft.but(swaps=[swap for swap in draft.swaps if swap != (sentence, "")])
    return kept if sentence in kept.text else kept.but(additions=[*draft.additions, sentence])


def saying_the_same(turn: Turn, sentence: str, said: list[str]) -> list[str]:
    vectors = turn.services.embedder.embed([sentence, *said])
    closeness = vectors[1:] @ vectors[0]
    return [each for each, near in zip(said, closeness, strict=True) if near >= SAYS_THE_SAME]


def _room_for(turn: Turn, draft: Draft, sentence: str) -> Draft | None:
    """Less any stock phrase that the sentence would repeat. None if it is there already."""
    if sentence in draft.text:
        return None
    own = [*draft.preface, *draft.additions]
    stock = [each for each in said_in(draft) if each not in own and not substance(draft, each)]
    is_users = draft.reply.written_by == "user"
    return draft if is_users else less(draft, saying_the_same(turn, sentence, stock))


def _sendable(turn: Turn, draft: Draft, text: str) -> list[str]:
    """Its sentences, less any that insults or misleads. The user is told of each."""
    backing = Backing(turn.services.faithfulness, draft.request)
    kept, notices = [], []
    for sentence in sentences(text):
        doubt = backing.doubt(sentence)
        if doubt and doubt.level == "misleads":
            notices.append(Line(lead="I left that out.", text=doubt.text))
            continue
        sifted = turn.services.manners.sift(sentence)
        kept += sifted.civil
        if sifted.stings:
            why = f"“{sifted.stings[0]}” may sting, and people who feel shamed dig in."
            notices.append(Line(lead="I left that out.", text=why))
        elif doubt and (backing.is_on_topic(sentence) or draft.request.style == "note"):
            notices.append(Line(text=phrase("own_statement", words=sentence), quiet=True))
    turn.notices += [each for each in notices if each not in turn.notices]
    return kept if kept != sentences(text) else [text] * bool(text)
