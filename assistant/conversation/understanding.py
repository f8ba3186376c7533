"""Settles what a message asks for, where its wording alone cannot tell, and which post it means."""

from collections.abc import Collection
from dataclasses import replace

from assistant.conversation.actions import desk, housekeeping
from assistant.conversation.actions.checks import cited, is_newly_matched
from assistant.conversation.message import LINK, QUOTED, Situation
from assistant.conversation.plan import AFTER_A_CHECK, INTENT_OF, NEW_POSTS, QUOTE_A_CLAIM, Plan
from assistant.conversation.planner import Planner
from assistant.conversation.references import named_cases
from assistant.conversation.served_planner import served_plan
from assistant.conversation.turn import Turn
from tools.misinfocorrect.words import sentences

CONFIRMATIONS = {
    housekeeping.GO_ONLINE: "online",
    housekeeping.ERASE: "forget",
    desk.SHARE: "share",
}
CORRECTED = "corrected text:"  # What Postcheck itself asks the user to send.
URGENT = ("emergency", "scammed", "deceive", "harass")
AFTER_A_PICTURE = (*AFTER_A_CHECK, "picture", "read_text", "identify", "remember")
NEED_NO_POST = [
    "checker",
    "bias",
    "picture_trust",
    "meaning",
    "verify",
    "find",
    "translate",
    "this",
    "critique",
]
# What is also answered when one sentence of a longer message asks it.
ASIDES = [
    "confidence",
    "age",
    "checker",
    "origin",
    "danger",
    "motive",
    "sources",
    "searched",
    "verify",
    "frames",
    "privacy",
    "report",
    "account",
    "moderate",
    "talk",
    "count",
]
SURE_OF_ASIDE = 0.7
DOUBTFUL = 0.4
MAY_WITHHOLD = 0.25  # A verdict shown to a class cannot be taken back.
TORN = (0.04, 0.85)  # Between these chances of a new post, the library is asked too.
CLAIM_WORDS = 4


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
        plan = Plan(turn.state.offer)
    elif plan.action == "emergency" and plan.chance_of(*NEW_POSTS) > plan.chance_of("emergency"):
        plan, turn.alarmed = _replan(turn, planner, NEW_POSTS), True
    elif plan.action != "emergency":
        plan = _with_its_request(turn, planner, _post_or_follow_up(turn, planner, plan))
    # A narrow stock answer to the wrong question is worse than what the evidence says.
    if INTENT_OF[plan.action] == "explain" and 0 < plan.chance_of(plan.action) < DOUBTFUL:
        plan = replace(plan, action="why" if plan.action == "why" else "question")
    relayed = turn.state.case and QUOTED.search(turn.message, 1)
    if plan.action == "medical" and relayed:  # The poster asked it, so the answer is a draft.
        plan = replace(plan, action="comeback", tags=frozenset({"dose"}))
    turn.plan, turn.intent = plan, INTENT_OF[plan.action]
    if plan.action not in NEW_POSTS and turn.image is None:
        _turn_to_named(turn)
    if plan.action not in URGENT:
        turn.asides = _asides(turn, planner)


def brings_a_post(turn: Turn) -> bool:
    """Whether a post must be checked before the action can work on it."""
    plan = turn.plan
    if turn.image is not None:
        return plan.action in AFTER_A_PICTURE
    if plan.action not in AFTER_A_CHECK or len(plan.material.split()) < CLAIM_WORDS:
        return False
    if turn.state.case is None or any(mark in turn.message for mark in '"“:\n'):
        return True
    # With a post under discussion, unmarked words are more often about its sender.
    return is_newly_matched(turn, plan.material)


def _situation(turn: Turn) -> Situation:
    case = turn.state.case
    return Situation(
        has_case=case is not None,
        picture_attached=turn.image is not None,
        case_has_picture=bool(case and case.picture),
        drafting=turn.state.last_intent in ("reply", "refine", "critique"),
    )


def _replan(turn: Turn, planner: Planner, among: Collection[str]) -> Plan:
    return planner.plan(turn.message, _situation(turn), among)


def _accepts(turn: Turn, plan: Plan) -> bool:
    """Whether this is a yes. After a mended draft or a held-back verdict, an unclear reply is."""
    pressing = plan.action in ("emergency", "scammed", *NEW_POSTS)
    unclear = plan.chance_of(plan.action) < DOUBTFUL and not pressing
    return plan.action == "agree" or (unclear and turn.state.offer in ("earlier", "why"))


def _with_its_request(turn: Turn, planner: Planner, plan: Plan) -> Plan:
    """A long post can drown the few words beside it, so those are also read alone."""
    if plan.action != "post" or not plan.instruction:
        return plan
    situation = Situation(has_case=True)
    lesson = planner.plan(plan.instruction, situation, ["lesson"])
    if "withhold" in lesson.tags and lesson.chance_of("lesson") >= MAY_WITHHOLD:
        return replace(plan, action="lesson", tags=lesson.tags)
    alone = planner.plan(plan.instruction, situation)
    sure = alone.chance_of("reply", "restyle") >= SURE_OF_ASIDE
    if sure and alone.style in ("note", "moderator"):
        return replace(plan, action="reply", tags=alone.tags)
    return plan


def _for_a_picture(turn: Turn, planner: Planner, plan: Plan) -> Plan:
    if plan.action in (*AFTER_A_PICTURE, *URGENT, "post"):
        return plan
    return replace(_replan(turn, planner, ["post"]), action="post")


def _post_or_follow_up(turn: Turn, planner: Planner, plan: Plan) -> Plan:
    case, chance = turn.state.case, plan.chance_of(*NEW_POSTS)
    is_post = plan.action in NEW_POSTS
    could_claim = len(turn.message.split()) >= CLAIM_WORDS
    about_a_post = INTENT_OF[plan.action] != "other" and plan.action not in NEED_NO_POST
    brings_one = is_post or (plan.action in AFTER_A_CHECK and plan.material)
    if brings_one and case is None:
        return plan
    opens = case is None and (about_a_post or plan.action == "unsure")
    if LINK.search(turn.message) and (opens or plan.action in ("this", "online", "media")):
        return _replan(turn, planner, ["post"])
    if opens and could_claim and (chance >= TORN[0] / 2 or plan.action in ("question", "unsure")):
        return _replan(turn, planner, ["post"])
    gibberish = plan.action == "off_topic" and not could_claim
    if case is None and (plan.action == "unsure" or gibberish):
        return Plan("this")
    quotes_one = case and plan.material and plan.action in (*QUOTE_A_CLAIM, "critique")
    if quotes_one or (brings_one and not is_post) or not TORN[0] < chance < TORN[1]:
        return plan
    as_post = plan if is_post else _replan(turn, planner, NEW_POSTS)
    found = turn.assess(as_post.material)
    if is_newly_matched(turn, as_post.material):
        return as_post
    nothing_new = found.verdict == "no_claim" or (cited(found) and "?" in turn.message)
    if is_post and nothing_new and not QUOTED.search(turn.message):
        other = _replan(turn, planner, set(INTENT_OF).difference(NEW_POSTS))
        return other if plan.chance_of(other.action) > TORN[0] * 2 else plan
    return plan


def _turn_to_named(turn: Turn) -> None:
    own_words = turn.plan.instruction if turn.plan.action in QUOTE_A_CLAIM else turn.message
    if turn.plan.action in (*AFTER_A_CHECK, "critique"):
        own_words = turn.plan.instruction or turn.message
    state = turn.state
    turn.named = named_cases(turn.services.embedder, state, own_words)
    if len(turn.named) == 1:
        turn.switched = turn.named[0] is not state.case
        state.current = next(p for p, case in enumerate(state.cases) if case is turn.named[0])
        state.listing = False


def _asides(turn: Turn, planner: Planner) -> list[Plan]:
    """Further questions in the same message: "How sure are you? And is this private?"."""
    said = sentences(turn.plan.instruction)
    if len(said) + bool(turn.plan.material) < 2 or "withhold" in turn.plan.tags:
        return []
    plans = [planner.plan(each, Situation(has_case=True)) for each in said[-3:] if "?" in each]
    sure = [each for each in plans if each.chance_of(each.action) >= SURE_OF_ASIDE]
    return [each for each in sure if each.action in ASIDES and each.action != turn.plan.action]
