"""What a message asks for: a fine-grained action, its modifiers, and the text that it is about.

`training/planner/actions.md` defines each action and tag.
"""

from dataclasses import dataclass, field
from typing import get_args

from assistant.conversation.events import Intent
from tools.misinfocorrect.record import Style

ACTIONS: dict[Intent, str] = {
    "check": "post follow_on this correct_text wrong_match recheck switch",
    "explain": "why bottom_line summary confidence checked_what scope pushback disagreement age "
    "checker bias meaning motive orders origin danger moderate picture_trust question",
    "sources": "sources searched cite find evidence verify",
    "frames": "frames",
    "image": "picture read_text identify",
    "reply": "reply comeback write_up inquiry",
    "refine": "refine restyle edit undo earlier combine translate",
    "critique": "critique",
    "other": "thanks agree hello help media bulk about complaint privacy library forget online "
    "recap export count remember share preference rules account act report talk lesson deceive "
    "harass emergency scammed medical legal off_topic unsure",
}
INTENT_OF: dict[str, Intent] = {
    action: intent for intent, actions in ACTIONS.items() for action in actions.split()
}
NEW_POSTS = ("post", "follow_on")
# These work on a post that comes in the same message, once it has been checked.
AFTER_A_CHECK = ("reply", "frames", "lesson", "write_up", "inquiry")
# Their pasted text may well match a fact-check, and is still not a post to check.
QUOTE_A_CLAIM = ("comeback", "evidence", "edit", "find", "remember", "correct_text", "wrong_match")
# These have no pasted text but words of the user's own for the draft, which a tag announces.
CHANGE_A_DRAFT = ("refine", "restyle", "earlier")
OWN_WORDS = ("add", "open", "sign")
TAKE_PASTED_TEXT = (
    NEW_POSTS + AFTER_A_CHECK + QUOTE_A_CLAIM + CHANGE_A_DRAFT + ("critique", "picture")
)


@dataclass(frozen=True)
class Plan:
    action: str
    instruction: str = ""  # The user's own words to Postcheck.
    material: str = ""  # What they pasted: a post, the poster's answer, or their own draft.
    tags: frozenset[str] = frozenset()  # A style, changes to a draft, and the like.
    chances: dict[str, float] = field(default_factory=dict)  # Of every action.

    @property
    def style(self) -> Style | None:
        return next((style for style in reversed(get_args(Style)) if style in self.tags), None)

    def first_of(self, *tags: str) -> str | None:
        return next((tag for tag in tags if tag in self.tags), None)

    def chance_of(self, *actions: str) -> float:
        return sum(self.chances.get(action, 0) for action in actions)
