"""A moderator's own rules: keeps them as typed, and picks those that a post breaks."""

import re

from assistant.conversation.record import Case
from assistant.conversation.turn import Turn

NUMBER = re.compile(r"\brule #?(\d+|(?-i:[A-HJ-Z]))\b", re.IGNORECASE)
RULE = re.compile(
    rf"{NUMBER.pattern}\s*(?:is\b|says\b|[:=(-]|,?\s*(?=no |be |don'?t |only ))\s*[\"“]?"
    r"(.+?)(?=[,.;)\"”\n]|\s(?:and )?rule \S|$)",
    re.IGNORECASE,
)
APPLIES = 0.15
CLOSE_SECOND = 0.05


def note_rules(turn: Turn) -> None:
    turn.state.house_rules |= dict(RULE.findall(turn.message))


def citation(turn: Turn, case: Case) -> str | None:
    """The rules that the user named for this post; or else the known ones nearest to the post."""
    note_rules(turn)
    rules = turn.state.house_rules
    numbers = list(dict.fromkeys(NUMBER.findall(turn.message))) or case.rules
    if rules and not numbers:
        vectors = turn.services.embedder.embed([case.report.text, *rules.values()])
        closeness = vectors[1:] @ vectors[0]
        bar = max(APPLIES, closeness.max() - CLOSE_SECOND)
        numbers = [number for number, value in zip(rules, closeness, strict=True) if value >= bar]
    case.rules = numbers
    cited = [f"rule {n} ({rules[n]})" if n in rules else f"rule {n}" for n in numbers]
    return f"This goes against our {' and '.join(cited)}." if cited else None
