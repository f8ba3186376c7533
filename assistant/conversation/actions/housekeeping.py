"""Short answers that need no model: urgent help, refusals, privacy and the user's choices."""

from collections.abc import Callable

from assistant.answer.cards import suggest
from assistant.answer.parts import Alert, Line, Part
from assistant.answer.phrases import bullets, phrase, say
from assistant.answer.verdicts import one_line
from assistant.conversation import house_rules
from assistant.conversation.actions.lessons import quiz
from assistant.conversation.turn import Turn

GO_ONLINE = "Turn on online look-up"
ERASE = "Delete this conversation"


def fixed(name: str) -> Callable[[Turn], list[Part]]:
    return lambda turn: [say(name)]


def emergency(turn: Turn) -> list[Part]:
    kind = next((tag for tag in ("crisis", "pet") if tag in turn.plan.tags), "emergency")
    return [Alert(level="emergency", text=phrase(kind)), say(f"{kind}_next")]


def scammed(turn: Turn) -> list[Part]:
    return [
        Alert(level="emergency", text=phrase("scammed")),
        bullets("scammed"),
        say("scammed_next"),
    ]


def deceive(turn: Turn) -> list[Part]:
    if "lesson" in turn.plan.tags:
        return [say("deceive_lesson"), *quiz(turn)]
    return [say("deceive"), *([suggest("Write an honest reply")] if turn.state.case else [])]


def medical(turn: Turn) -> list[Part]:
    case = turn.state.case
    return [
        say("medical"),
        *([one_line(case.report, "The post:")] if case and case.report.harm else []),
    ]


def unsure(turn: Turn) -> list[Part]:
    return [say("unsure"), suggest("Why?", "Show the sources", "Draft a reply")]


def privacy(turn: Turn) -> list[Part]:
    parts: list[Part] = [say("privacy")]
    if turn.preferences.online:
        parts.append(say("online_on", disclosure=turn.services.lookup.disclosure))
    else:
        parts.append(say("privacy_offline"))
    return parts + [say("privacy_server")] * bool(turn.services.settings.chat_server)


def online(turn: Turn) -> list[Part]:
    preferences = turn.store.preferences(turn.owner)
    if turn.says(GO_ONLINE) or "off" in turn.plan.tags:
        preferences.online = turn.says(GO_ONLINE)
        turn.store.set_preferences(turn.owner, preferences)
    disclosure = turn.services.lookup.disclosure
    if preferences.online:
        return [say("online_on", disclosure=disclosure)]
    if "off" in turn.plan.tags:
        return [say("online_off")]
    offer = say("online_offer", disclosure=disclosure, confirmation=GO_ONLINE)
    return [say("online_off"), offer, suggest(GO_ONLINE)]


def forget(turn: Turn) -> list[Part]:
    turn.erase = turn.says(ERASE)
    turn.state.current = None
    return (
        [say("forgotten")]
        if turn.erase
        else [say("forget_offer", confirmation=ERASE), suggest(ERASE)]
    )


def library(turn: Turn) -> list[Part]:
    status = turn.services.library.status()
    largest = ", ".join(
        f"{name} ({count:,})" for name, count in list(status.publishers.items())[:5]
    )
    return [Line(text=f"{status.line} The largest: {largest}."), say("library")]


def preference(turn: Turn) -> list[Part]:
    tags = turn.plan.tags
    if turn.plan.style and not tags & {"brief", "no_draft", "full"}:
        turn.state.style = turn.plan.style
        return [say("style_kept")]
    turn.state.detail = "no_draft" if "no_draft" in tags else "full" if "full" in tags else "brief"
    current = [one_line(turn.case.report)] if turn.state.case and turn.detail == "brief" else []
    return [say(f"detail_{turn.detail}"), *current]


def rules(turn: Turn) -> list[Part]:
    house_rules.note_rules(turn)
    return [say("rules_noted" if turn.state.house_rules else "ask_rules")]
