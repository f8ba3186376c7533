"""What else to answer in a turn: a second question, or a close second reading of the first."""

from assistant.conversation.message import Situation
from assistant.conversation.plan import ACTIONS, INTENT_OF, Plan
from assistant.conversation.planner import Planner
from tools.misinfocorrect.words import sentences

# Answers that change nothing, and so can stand beside another.
HARMLESS = {
    *ACTIONS["explain"].split(),
    *("sources", "searched", "cite", "verify", "frames"),
    *("privacy", "library", "report", "account", "act", "talk", "legal", "count", "recap"),
} - {"question"}
# A draft that was not wanted can be ignored or undone.
DRAFTS = {"reply", "refine", "comeback", "combine"}
# Beside a new post's verdict, these would only repeat it.
SAID_BY_A_VERDICT = {"why", "bottom_line", "summary", "pushback", "scope", "checked_what", "act"}
SURE_OF_QUESTION = 0.7
CLOSE = 0.3  # The second reading's chance, as a share of the first's.


def second_questions(planner: Planner, plan: Plan) -> list[Plan]:
    """As in "How sure are you? And is this private?"."""
    said = sentences(plan.instruction)
    if len(said) + bool(plan.material) < 2 or "withhold" in plan.tags:
        return []
    plans = [planner.plan(each, Situation(has_case=True)) for each in said[-3:] if "?" in each]
    wanted = HARMLESS - SAID_BY_A_VERDICT - {plan.action}
    return [p for p in plans if p.action in wanted and p.chance_of(p.action) >= SURE_OF_QUESTION]


def second_reading(planner: Planner, plan: Plan, message: str, situation: Situation) -> list[Plan]:
    """Where two readings are close, an answer that serves both beats a wrong one."""
    if plan.action in (*HARMLESS, "question"):
        rivals = HARMLESS | DRAFTS
    elif INTENT_OF[plan.action] in ("reply", "refine", "critique") and not plan.material:
        rivals = HARMLESS
    else:
        return []
    rival = max(sorted(rivals - {plan.action}), key=plan.chance_of)
    close = plan.chance_of(rival) > CLOSE * plan.chance_of(plan.action)
    return [planner.plan(message, situation, [rival])] if close and situation.has_case else []
