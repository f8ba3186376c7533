"""Settles what a message asks for, where its wording alone cannot tell, and which post it means."""

import re
from collections.abc import Collection
from dataclasses import replace

from assistant.answer.verdicts import cited
from assistant.conversation.actions import desk, housekeeping
from assistant.conversation.actions.checks import is_newly_matched
from assistant.conversation.drafting import MODERATIONS, OCCASIONS
from assistant.conversation.further import HARMLESS, second_questions, second_reading
from assistant.conversation.house_rules import RULE
from assistant.conversation.message import LINK, QUOTED, Situation
from assistant.conversation.plan import (
    ACTIONS,
    AFTER_A_CHECK,
    INTENT_OF,
    NEW_POSTS,
    OWN_WORDS,
    QUOTE_A_CLAIM,
    Plan,
)
from assistant.conversation.planner import Planner
from assistant.conversation.references import named_cases
from assistant.conversation.served_planner import served_plan
from assistant.conversation.shaping import MANNERS
from assistant.conversation.trimming import asked_size
from assistant.conversation.turn import Turn

CONFIRMATIONS = {
    housekeeping.GO_ONLINE: "online",
    housekeeping.ERASE: "forget",
    desk.SHARE: "share",
}
CORRECTED = "corrected text:"  # What Postcheck itself asks the user to send.
URGENT = ("emergency", "scammed", "deceive", "harass")
AFTER_A_PICTURE = (*AFTER_A_CHECK, "picture", "read_text", "identify", "remember")
QUESTIONS = ACTIONS["explain"].split()
GENERAL_QUESTIONS = ("checker", "bias", "picture_trust", "meaning")
NEED_NO_POST = (*GENERAL_QUESTIONS, "verify", "find", "translate", "this", "critique")
TAKE_A_LINK = ("reply", "refine", "sources", "pushback", "question", "scope")
SURE_OF_REQUEST = 0.7
DOUBTFUL = 0.4
A_RIVAL = 0.25
MAY_WITHHOLD = 0.25  # A verdict shown to a class cannot be taken back.
MAYBE, SURE = 0.04, 0.9  # Between these chances of a new post, the library is asked too.
NO_MATCH_FOR_A_POST, NO_CLAIM_IN_A_POST = 0.3, 0.12  # How often each befalls a real new post.
CLAIM_WORDS = 4
SAME_SUBJECT = 0.25
CLAUSE_END = re.compile(r"(?<=\w{3})(?:[,.:;]| -| and) ")


def understand(turn: Turn, planner: Planner) -> None:
    plan = planner.plan(turn.message, _situation(turn))
    if turn.services.settings.planner == "server":
        plan = served_plan(turn, plan)
    confirmed = [action for words, action in CONFIRMATIONS.items() if turn.says(words)]
    if confirmed:
        plan = Plan(confirmed[0])
    elif turn.message.lower().startswith(CORRECTED) and turn.state.case and turn.image is None:
        plan = Plan("correct_text", material=turn.message[len(CORRECTED) :].strip())
    elif turn.image is not None:
        plan = _for_a_picture(turn, planner, plan)
    elif turn.state.offer and _accepts(turn, plan):
        action, *tags = turn.state.offer.split()
        plan = Plan(action, tags=frozenset(tags))
    elif plan.action == "emergency" and plan.chance_of(*NEW_POSTS) > plan.chance_of("emergency"):
        plan, turn.alarmed = _replan(turn, planner, NEW_POSTS), True
    elif plan.action != "emergency":
        settle = _post_or_follow_up if turn.state.case else _opening
        plan = _with_its_request(turn, planner, settle(turn, planner, plan))
    if plan.action == "switch":
        plan = _beyond_a_switch(turn, planner, plan)
    elif plan.action == "wrong_match" and plan.chance_of(*QUESTIONS) >= A_RIVAL:
        plan = _replan(turn, planner, QUESTIONS)  # A mere doubt must not cost the post its source.
    elif plan.action == "off_topic" and turn.state.case:
        rival = max(sorted(HARMLESS), key=plan.chance_of)
        if plan.chance_of(rival) >= A_RIVAL * plan.chance_of("off_topic"):
            plan = _replan(turn, planner, [rival])  # An answer serves better than a refusal.
    elif plan.action == "count" and asked_size(turn.message) and plan.chance_of("refine") >= MAYBE:
        plan = _replan(turn, planner, ["refine"])
    relayed = turn.state.case and QUOTED.search(turn.message, 1)
    if plan.action == "medical" and relayed:  # The poster asked it, so the answer is a draft.
        plan = replace(plan, action="comeback", tags=frozenset({"dose"}))
    turn.plan = plan = _with_its_link(turn, planner, plan)
    if plan.action not in NEW_POSTS and turn.image is None:
        _turn_to_named(turn)
    turn.plan = plan = _as_a_change(turn, plan)
    turn.intent = INTENT_OF[plan.action]
    # A further answer could give away a verdict that is being kept back.
    if plan.action in URGENT or (turn.state.case and turn.case.withheld):
        return
    turn.asides = second_questions(planner, plan)
    if not (turn.asides or turn.image or brings_a_post(turn)):
        turn.asides = second_reading(planner, plan, turn.message, _situation(turn))


def brings_a_post(turn: Turn) -> bool:
    """Whether a post must be checked before the action can work on it."""
    plan = turn.plan
    if turn.image is not None:
        return plan.action in AFTER_A_PICTURE
    if plan.action not in AFTER_A_CHECK or len(plan.material.split()) < CLAIM_WORDS:
        return False
    if any(plan.material in rule[0] for rule in RULE.finditer(turn.message)):
        return False
    marked = any(mark in turn.message for mark in '"“:\n') and not plan.first_of(*OWN_WORDS)
    if turn.state.case is None or (marked and not _elaborates(turn)):
        return True
    # With a post under discussion, unmarked words are more often about its sender.
    return is_newly_matched(turn, plan.material)


def _elaborates(turn: Turn) -> bool:
    """Whether the words beside a question about readers are more of the same post, or no post."""
    if turn.plan.action != "frames":
        return False
    words = turn.plan.material
    new, current = turn.services.embedder.embed([words, turn.case.report.text])
    is_bare = not QUOTED.search(turn.message) and not turn.assess(words).claims
    return bool(new @ current >= SAME_SUBJECT) or is_bare


def _situation(turn: Turn) -> Situation:
    case = turn.state.case
    return Situation(
        has_case=case is not None,
        picture_attached=turn.image is not None,
        case_has_picture=bool(case and case.picture),
        last_intent=turn.state.last_intent,
    )


def _replan(turn: Turn, planner: Planner, among: Collection[str]) -> Plan:
    return planner.plan(turn.message, _situation(turn), among)


def _accepts(turn: Turn, plan: Plan) -> bool:
    """Whether this is a yes. After a mended draft or a held-back verdict, an unclear reply is."""
    pressing = plan.action in ("emergency", "scammed", *NEW_POSTS)
    unclear = plan.chance_of(plan.action) < DOUBTFUL and not pressing
    return plan.action == "agree" or (unclear and turn.state.offer in ("earlier", "why"))


def _beyond_a_switch(turn: Turn, planner: Planner, plan: Plan) -> Plan:
    """Any request turns to the post that it names, so a request outranks the switch itself."""
    if plan.chance_of(*QUESTIONS) >= A_RIVAL:
        return _replan(turn, planner, QUESTIONS)
    pointer, *rest = CLAUSE_END.split(turn.message, maxsplit=1)
    if not (rest and rest[0]):
        return plan
    request = planner.plan(rest[0], _situation(turn))
    is_work = INTENT_OF[request.action] not in ("check", "other")
    if not is_work or request.chance_of(request.action) < SURE_OF_REQUEST:
        return plan
    return replace(request, instruction=f"{pointer}, {request.instruction}")


def _with_its_request(turn: Turn, planner: Planner, plan: Plan) -> Plan:
    """A long post can drown the few words beside it, so those are also read alone."""
    if plan.action != "post" or not plan.instruction:
        return plan
    situation = Situation(has_case=True)
    lesson = planner.plan(plan.instruction, situation, ["lesson"])
    if "withhold" in lesson.tags and lesson.chance_of("lesson", "frames") >= MAY_WITHHOLD:
        action = max(("lesson", "frames"), key=lesson.chance_of)
        return replace(plan, action=action, tags=frozenset({"withhold"}))
    alone = planner.plan(plan.instruction, situation)
    sure = alone.chance_of("reply", "restyle") >= SURE_OF_REQUEST
    if sure and alone.style in ("note", "moderator"):
        return replace(plan, action="reply", tags=alone.tags)
    is_own = alone.action in ("critique", "evidence") and alone.chance_of(alone.action) >= SURE
    in_doubt = turn.state.case and plan.chance_of(alone.action) >= MAYBE
    if is_own and in_doubt and not is_newly_matched(turn, plan.material):
        return _replan(turn, planner, [alone.action])
    return plan


def _with_its_link(turn: Turn, planner: Planner, plan: Plan) -> Plan:
    """A new link beside a request about the current post is the user's own evidence."""
    case, link = turn.state.case, LINK.search(turn.message)
    if not (case and link) or plan.material or plan.action not in TAKE_A_LINK:
        return plan
    if link[0] in case.report.text or link[0] in cited(case.report):
        return plan
    evidence = _replan(turn, planner, ["evidence"])
    return replace(evidence, tags=evidence.tags | ({"write"} if plan.action == "reply" else set()))


def _as_a_change(turn: Turn, plan: Plan) -> Plan:
    """Asking again for the draft that was just written, in another way, is a change to it."""
    state = turn.state
    same_post = not (turn.switched or turn.named[1:])
    just_drafted = same_post and state.last_intent in ("check", "reply", "refine")
    latest = state.case.drafts[-1:] if state.case and just_drafted else []
    same_kind = any(each.asked_for and plan.style in (None, each.request.style) for each in latest)
    changes = plan.tags & {*MANNERS, *MODERATIONS} and plan.tags.isdisjoint(OCCASIONS)
    if plan.action == "reply" and same_kind and changes and not brings_a_post(turn):
        return replace(plan, action="restyle" if plan.first_of(*MODERATIONS) else "refine")
    return plan


def _for_a_picture(turn: Turn, planner: Planner, plan: Plan) -> Plan:
    if plan.action in (*AFTER_A_PICTURE, *URGENT, "post"):
        return plan
    return replace(_replan(turn, planner, ["post"]), action="post")


def _opening(turn: Turn, planner: Planner, plan: Plan) -> Plan:
    """With no post under discussion, words that would be about one are more likely one."""
    if plan.chance_of("critique") >= A_RIVAL and len(QUOTED.findall(turn.message)) == 2:
        return _replan(turn, planner, ["critique"])  # A post, and someone's reply to it.
    if plan.action in NEW_POSTS or (plan.action in AFTER_A_CHECK and plan.material):
        return plan
    could_claim = len(turn.message.split()) >= CLAIM_WORDS
    about_a_post = INTENT_OF[plan.action] != "other" and plan.action not in NEED_NO_POST
    may_be_one = plan.chance_of(*NEW_POSTS) >= MAYBE / 2 or plan.action in ("question", "unsure")
    if (about_a_post or plan.action == "unsure") and (
        LINK.search(turn.message) or (could_claim and may_be_one)
    ):
        return _replan(turn, planner, ["post"])
    if plan.action == "unsure" or (plan.action == "off_topic" and not could_claim):
        return Plan("this")
    return _post_or_follow_up(turn, planner, plan)


def _post_or_follow_up(turn: Turn, planner: Planner, plan: Plan) -> Plan:
    """Where the wording leaves it open, the library's answer weighs in."""
    bare_link = LINK.fullmatch(turn.message) and plan.action != "evidence"
    if bare_link or (LINK.search(turn.message) and plan.action in ("this", "online", "media")):
        return _replan(turn, planner, ["post"])
    is_post, chance = plan.action in NEW_POSTS, plan.chance_of(*NEW_POSTS)
    holds_its_own = plan.material and plan.action in (*AFTER_A_CHECK, *QUOTE_A_CLAIM, "critique")
    reviewing = turn.state.last_intent == "critique"
    if (holds_its_own and turn.state.case) or chance < MAYBE or (chance > SURE and not reviewing):
        return plan
    as_post = plan if is_post else _replan(turn, planner, NEW_POSTS)
    if is_newly_matched(turn, as_post.material):
        return as_post
    if not is_post:
        return plan
    found = turn.assess(as_post.material)
    if reviewing and cited(found) and found.verdict == "supported":  # The user's next attempt.
        return _replan(turn, planner, ["critique"])
    other = _replan(turn, planner, set(INTENT_OF).difference(NEW_POSTS))
    odds = NO_CLAIM_IN_A_POST if found.verdict == "no_claim" else NO_MATCH_FOR_A_POST
    return other if plan.chance_of(other.action) > odds * chance else plan


def _turn_to_named(turn: Turn) -> None:
    own_words = turn.plan.instruction or turn.message * (turn.plan.action not in QUOTE_A_CLAIM)
    state = turn.state
    turn.named = named_cases(turn.services.embedder, state, own_words)
    if len(turn.named) == 1:
        turn.switched = turn.named[0] is not state.case
        state.current = next(p for p, case in enumerate(state.cases) if case is turn.named[0])
        state.listing = False
