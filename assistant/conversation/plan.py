"""What a message asks for: a fine-grained action, its modifiers, and the text that it is about."""

from dataclasses import dataclass
from typing import get_args

from assistant.conversation.events import Intent
from tools.misinfocorrect.record import Style

ACTIONS: dict[Intent, str] = {
    "check": "post follow_on this correct_text wrong_match recheck switch",
    "explain": "why confidence checked_what pushback disagreement age checker meaning bias orders "
    "origin summary danger question picture_trust",
    "sources": "sources searched cite find evidence verify",
    "frames": "frames",
    "image": "picture read_text identify",
    "reply": "reply comeback",
    "refine": "refine restyle edit undo earlier combine translate",
    "critique": "critique",
    "other": "thanks hello help privacy forget about library online deceive emergency scammed "
    "medical export remember share preference rules moderate talk lesson act off_topic unsure "
    "count account",
}
INTENT_OF: dict[str, Intent] = {
    action: intent for intent, actions in ACTIONS.items() for action in actions.split()
}


@dataclass(frozen=True)
class Plan:
    action: str
    instruction: str = ""  # The user's own words to Postcheck.
    material: str = ""  # What they pasted: a post, the poster's answer, or their own draft.
    tags: frozenset[str] = frozenset()  # A style, changes to a draft, and the like.
    guesses: tuple[str, ...] = ()  # When unsure, the likeliest actions.

    @property
    def style(self) -> Style | None:
        return next((style for style in reversed(get_args(Style)) if style in self.tags), None)
