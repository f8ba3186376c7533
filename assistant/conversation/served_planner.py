"""Lets the user's served model choose a turn's tool, by native tool calling.

It only chooses. The text that is checked stays the user's own, and verdicts stay the tools'.
"""

from dataclasses import replace
from typing import Literal

from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel, ValidationError

from assistant.answer.parts import Alert
from assistant.conversation.plan import INTENT_OF, Plan
from assistant.conversation.turn import Turn
from models.chat import Message
from models.errors import ModelUnavailable
from prompts import render
from tools.misinfocorrect.record import Change, Style

SHOWN_CHARACTERS = 2000


class NoArguments(BaseModel):
    pass


class ReplyArguments(BaseModel):
    style: Style | None = None


class RefineArguments(BaseModel):
    change: Change | Literal["other"] = "other"


# Each tool's action, description and arguments.
TOOLS: dict[str, tuple[str, str, type[BaseModel]]] = {
    "find_fact_checks": ("post", "Check a new post or claim in the message.", NoArguments),
    "answer_question": ("question", "Answer a question about the current verdict.", NoArguments),
    "list_sources": ("sources", "List the current post's fact-checks.", NoArguments),
    "predict_reactions": ("frames", "Say how the post works on its readers.", NoArguments),
    "inspect_image": ("picture", "Say whether the picture was edited or misused.", NoArguments),
    "draft_reply": ("reply", "Write a reply to the post.", ReplyArguments),
    "refine_reply": ("refine", "Change the current draft.", RefineArguments),
    "critique_reply": ("critique", "Review a reply that the user wrote.", NoArguments),
}
NEVER_OVERRULED = ("emergency", "scammed", "deceive", "harass", "identify")


def served_plan(turn: Turn, own: Plan) -> Plan:
    """The served model's plan; the classifier's `own` where it calls no tool, or fails."""
    from models.chat_server import ServedChat

    model = turn.services.chat_model
    if not isinstance(model, ServedChat) or own.action in NEVER_OVERRULED or not turn.message:
        return own
    system = render("planner", has_case=bool(turn.state.case), has_picture=turn.image is not None)
    messages = [
        Message(role="system", content=system),
        Message(role="user", content=turn.message[:SHOWN_CHARACTERS]),
    ]
    schemas = [_schema(name) for name in TOOLS]
    try:
        with turn.toolbox.running("ask_model"):
            calls = model.call_tools(messages, schemas)
        if not calls:
            return own
        action, _, arguments = TOOLS[calls[0].name]
        tags = frozenset(
            filter(None, dict(arguments.model_validate_json(calls[0].arguments)).values())
        )
    except (ModelUnavailable, KeyError, ValidationError) as error:
        cause = (
            error if isinstance(error, ModelUnavailable) else "Your model's tool call was broken."
        )
        turn.notices.append(Alert(level="problem", text=f"{cause} The built-in planner took over."))
        return own
    if INTENT_OF[own.action] == INTENT_OF[action]:  # The classifier knows the finer kinds.
        return replace(own, tags=tags or own.tags)
    material = own.material or (turn.message if action in ("post", "critique") else "")
    return replace(own, action=action, tags=tags, material=material, chances={action: 1})


def _schema(name: str) -> dict[str, object]:
    _, description, arguments = TOOLS[name]
    schema = {**arguments.model_json_schema(), "title": name, "description": description}
    return convert_to_openai_tool(schema)
