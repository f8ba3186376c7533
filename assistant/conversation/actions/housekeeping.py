"""Short answers about Postcheck itself: help, privacy and the user's choices."""

from assistant.answer.cards import suggest
from assistant.answer.parts import Line, Part
from assistant.answer.phrases import bullets, say, say_variant
from assistant.answer.verdicts import one_line
from assistant.conversation import house_rules
from assistant.conversation.actions.explanations import known_so_far
from assistant.conversation.shaping import MANNERS
from assistant.conversation.turn import Turn

GO_ONLINE = "Turn on online look-up"
ERASE = "Delete this conversation"
LARGEST_PUBLISHERS = 5
SURE_TO_FORGET = 0.5  # A wrong guess would cost the user the post under discussion.


def fixed(turn: Turn) -> list[Part]:
    return [say_variant(turn.plan.action, turn.plan.tags)]


def media(turn: Turn) -> list[Part]:
    """A check of the clip is worth more than the news that it cannot be watched."""
    return [say("media"), *known_so_far(turn)]


def introduce(turn: Turn) -> list[Part]:
    return [say("help"), bullets("help")]


def act(turn: Turn) -> list[Part]:
    case = turn.state.case
    if case is None or any(draft.asked_for for draft in case.drafts):
        return [say("act")]
    turn.offer = "reply"
    return [say("act"), say("offer_draft")]


def talk(turn: Turn) -> list[Part]:
    turn.offer = "reply" if turn.state.case else None
    if "retract" in turn.plan.tags:
        turn.offer = "reply retract" if turn.state.case else None
        return [say("passed_it_on")]
    sympathy: list[Part] = [say("upset")] * ("upset" in turn.plan.tags)
    listener = turn.plan.first_of("child", "comfort")
    if listener:
        return [*sympathy, bullets(f"talk_{listener}")]
    report = turn.state.case and turn.case.report
    at_risk = report and report.harm_kind in ("first_aid", "treatment", "money")
    whether: list[Part] = [say("talk_harmful" if at_risk else "talk_harmless")]
    return [*(sympathy or whether), bullets("talk")]


def agree(turn: Turn) -> list[Part]:
    """A yes, when nothing was on offer."""
    return [say("agree_to_draft" if turn.state.case and turn.case.drafts else "agree")]


def unsure(turn: Turn) -> list[Part]:
    turn.offer = turn.state.offer
    return [say("unsure"), suggest("Why?", "Show the sources", "Draft a reply")]


def privacy(turn: Turn) -> list[Part]:
    if turn.preferences.online:
        parts: list[Part] = [say("online_on", disclosure=turn.services.lookup.disclosure)]
    else:
        parts = [say("privacy_offline")]
    settings = turn.services.settings
    servers = {
        "privacy_server": settings.chat_server,
        "privacy_vision_server": settings.vision_server,
        "privacy_library_server": settings.chroma_server,
    }
    erasing = say("privacy_erase", confirmation=ERASE)
    return [say("privacy"), *parts, *(say(name) for name, used in servers.items() if used), erasing]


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
    turn.offer = "online"
    if turn.state.offer == turn.offer:
        return [say("exact_words", confirmation=GO_ONLINE), suggest(GO_ONLINE)]
    offer = say("online_offer", disclosure=disclosure, confirmation=GO_ONLINE)
    return [say("online_off"), offer, suggest(GO_ONLINE)]


def forget(turn: Turn) -> list[Part]:
    turn.erase = turn.says(ERASE)
    if not turn.erase and 0 < turn.plan.chance_of("forget") < SURE_TO_FORGET:
        return unsure(turn)
    turn.state.current, turn.state.listing = None, False
    if turn.erase:
        return [say("forgotten")]
    turn.offer = "forget"
    asked_before = turn.state.offer == turn.offer
    return [
        say("exact_words" if asked_before else "forget_offer", confirmation=ERASE),
        suggest(ERASE),
    ]


def library(turn: Turn) -> list[Part]:
    status = turn.services.library.status()
    publishers = list(status.publishers.items())[:LARGEST_PUBLISHERS]
    largest = ", ".join(f"{name} ({count:,})" for name, count in publishers)
    return [Line(text=f"{status.line} The largest: {largest}."), say("library")]


def preference(turn: Turn) -> list[Part]:
    tags, state = turn.plan.tags, turn.state
    if not tags & {"brief", "no_draft", "full"}:
        state.style = turn.plan.style or state.style
        state.manners = [tag for tag in MANNERS if tag in tags] or state.manners
        return [say("style_kept")]
    state.detail = "brief" if "brief" in tags else "no_draft" if "no_draft" in tags else "full"
    if state.detail == "full":
        state.manners = []
    current = [one_line(turn.case.report)] if state.case and state.detail == "brief" else []
    return [say(f"detail_{state.detail}"), *current]


def rules(turn: Turn) -> list[Part]:
    house_rules.note_rules(turn)
    return [say("rules_noted" if turn.state.house_rules else "ask_rules")]
