"""Drafts, refines, edits and reviews replies. Only a false or misleading claim is ever rebutted."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import get_args

from models.chat import ChatModel
from models.seq2seq import AT_ONCE, Seq2Seq
from tools.misinfocorrect import plain
from tools.misinfocorrect.critic import Critic
from tools.misinfocorrect.editor import Editor
from tools.misinfocorrect.faithfulness import Faithfulness
from tools.misinfocorrect.grounds import Grounds, citable, tidy
from tools.misinfocorrect.layout import CORRECTED, Layout, corrected
from tools.misinfocorrect.length import LINK
from tools.misinfocorrect.mood import Moods
from tools.misinfocorrect.naming import Namer
from tools.misinfocorrect.policy import Manner, Naming
from tools.misinfocorrect.record import (
    CannotChange,
    Change,
    Choices,
    Critique,
    Reply,
    ReplyRequest,
    Size,
    Tone,
)
from tools.misinfocorrect.rewards import Rewards
from tools.misinfocorrect.voices import HABITS, VOICES
from tools.misinfocorrect.words import joined
from tools.misinfocorrect.writer import Order, Wanted, Writer

SHORTER, LONGER = 0.8, 1.1  # A smaller change would not be noticed.
SIZES: tuple[Size, ...] = get_args(Size)
TONES: dict[Change, Tone] = {
    "warmer": "warm",
    "firmer": "firm",
    "casual": "casual",
    "formal": "formal",
}


class Drafter:
    def __init__(
        self,
        policy: Seq2Seq,
        namer: Namer,
        moods: Moods,
        critic: Critic,
        rewards: Rewards,
        faithfulness: Faithfulness,
        chat_model: Callable[[], ChatModel],
    ) -> None:
        self._writer = Writer(policy, namer, rewards, faithfulness)
        self._moods = moods
        self._rewards = rewards
        self._editor = Editor(chat_model, faithfulness, rewards)
        self._critic = critic

    def draft(self, request: ReplyRequest) -> Reply | None:
        """A correction; for an unverified post a request for its source; otherwise None."""
        return self._compose(request, Choices(), _anything)

    def draft_many(self, requests: Sequence[ReplyRequest]) -> list[Reply | None]:
        """Each is the same as if it were drafted alone."""
        with ThreadPoolExecutor(AT_ONCE) as workers:
            return list(workers.map(self.draft, requests))

    def refine(self, request: ReplyRequest, reply: Reply, change: Change) -> Reply:
        """Raises `CannotChange`, with the reason, when no faithful reply makes that change."""
        if change == "no_link":
            return _without_links(request, reply)
        wanted = _wanted(reply, change)
        refined = self._compose(request, _changed(request, reply.choices, change), wanted)
        if refined is None:
            raise CannotChange("There is nothing in this post to correct.")
        if refined.text == reply.text or not wanted(refined.text):
            raise CannotChange(
                {
                    "shorter": "That is as short as I can make it and keep the correction.",
                    "longer": "I can't make it longer within this style and what was checked.",
                }.get(change, "I couldn't word it another way and keep to what was checked.")
            )
        return refined

    @staticmethod
    def sketch(
        request: ReplyRequest, reply: Reply | None = None, change: Change | None = None
    ) -> Reply | None:
        """What `draft` or `refine` would give from the record alone, at once and with no scores."""
        if not (reply and change):
            return _laid_out(request, Choices(), _anything)
        try:
            if change == "no_link":
                return _without_links(request, reply)
            choices = _changed(request, reply.choices, change)
        except CannotChange:
            return None
        return _laid_out(request, choices, _wanted(reply, change))

    def edit(self, request: ReplyRequest, reply: Reply, instruction: str) -> Reply:
        """A free-form change by the chat model. Raises `CannotChange` if the gate refuses it."""
        return self._scored(request, self._editor.edit(request, reply, instruction))

    def critique(self, request: ReplyRequest, text: str) -> Critique:
        critique = self._critic.review(request, text)
        if critique.mended:
            critique.mended = self._scored(request, critique.mended)
        return critique

    def offers_a_remedy(self, request: ReplyRequest) -> bool:
        """Whether the post gives a cure or a tip that its readers might try."""
        checked = (source.claim for claim in request.claims for source in claim.matches)
        return self._moods.is_remedy(joined(tidy(request.post), next(checked, "")))

    def order_for(self, request: ReplyRequest, choices: Choices, grounds: Grounds) -> Order:
        voice, tone, size = VOICES[request.style], choices.tone, choices.size
        habits = HABITS[voice]
        if habits.neutral and tone in ("warm", "casual"):  # A line among several.
            tone = "plain"
        naming: Naming = "claim" if habits.neutral else "story"
        mood = self._moods.of(grounds, request.implied, request.worry)
        if habits.introduces_checker and size != "short" and grounds.checker:
            grounds = replace(grounds, checker=f"the fact-checkers at {grounds.checker}")
        return Order(
            grounds, Manner(voice, tone, size, naming, mood, grounds.finding), choices.version
        )

    def _compose(self, request: ReplyRequest, choices: Choices, wanted: Wanted) -> Reply | None:
        def write(asked: ReplyRequest, grounds: Grounds, has_room: Wanted) -> str | None:
            return self._writer.best(self.order_for(asked, choices, grounds), has_room)

        reply = _laid_out(request, choices, wanted, write)
        return self._scored(request, reply) if reply and corrected(request) else reply

    def _scored(self, request: ReplyRequest, reply: Reply) -> Reply:
        post = " ".join(grounds.post for grounds in corrected(request)) or request.post
        return reply.model_copy(update={"scores": self._rewards.score(post, [tidy(reply.text)])[0]})


def _laid_out(
    request: ReplyRequest,
    choices: Choices,
    wanted: Wanted,
    write: Callable[[ReplyRequest, Grounds, Wanted], str | None] = lambda *_: None,
) -> Reply | None:
    layout = Layout(request, choices)
    if not layout.lines:
        return plain.source_request(request, choices)
    reply = Reply(text="", style=request.style, choices=choices, notice=layout.notice)
    # Impersonal lines, so that the kind words are not repeated for each claim.
    asked = request.model_copy(update={"style": "note"}) if layout.several else request
    for line in layout.lines:
        has_room = layout.room_for(line, wanted)
        written = write(asked, line.grounds, has_room) if line.corrects else None
        if written:
            reply.written_by = "policy"
        line.text = written or next(filter(has_room, line.wordings), line.text)
    reply.text = str(layout)
    return reply


def _anything(_: str) -> bool:
    return True


def _wanted(reply: Reply, change: Change) -> Wanted:
    before = len(tidy(reply.text))
    tests: dict[Change, Wanted] = {
        "shorter": lambda text: len(tidy(text)) <= SHORTER * before,
        "longer": lambda text: len(tidy(text)) >= LONGER * before,
    }
    return tests.get(change, _anything)


def _changed(request: ReplyRequest, choices: Choices, change: Change) -> Choices:
    version = choices.version + 1 if change == "another_version" else 0
    choices = choices.model_copy(update={"version": version})
    if request.style == "note" and change in ("warmer", "casual"):
        raise CannotChange("A Community Note has to stay neutral.")
    if change in TONES:
        choices.tone = TONES[change]
    elif change in ("shorter", "longer"):
        place = SIZES.index(choices.size) + (1 if change == "longer" else -1)
        choices.size = SIZES[max(0, min(place, len(SIZES) - 1))]
    elif change == "another_source":
        if not any(len(citable(each)) > 1 for each in request.claims if each.verdict in CORRECTED):
            raise CannotChange("I found no other fact-check of this claim.")
        choices.source += 1
        choices.link = True
    elif not corrected(request):  # Requests for a source have one wording for each tone.
        tones = get_args(Tone)
        choices.tone = tones[(tones.index(choices.tone) + 1) % len(tones)]
    return choices


def _without_links(request: ReplyRequest, reply: Reply) -> Reply:
    if request.style == "note":
        raise CannotChange("A Community Note must have a source link.")
    lines = (" ".join(LINK.sub("", line).split()) for line in reply.text.splitlines())
    choices = reply.choices.model_copy(update={"link": False})
    return reply.model_copy(update={"text": "\n".join(lines).strip(), "choices": choices})
