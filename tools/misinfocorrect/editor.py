"""Free-form edits by the chat model. What the user's instruction supplies counts as given."""

from collections.abc import Callable

from models.chat import ChatModel, Message
from prompts import render
from tools.misinfocorrect import words
from tools.misinfocorrect.faithfulness import Faithfulness
from tools.misinfocorrect.grounds import Grounds
from tools.misinfocorrect.layout import corrected
from tools.misinfocorrect.length import LIMITS, LINK, fits
from tools.misinfocorrect.record import CannotChange, Reply, ReplyRequest
from tools.misinfocorrect.rewards import Rewards

MAX_INSTRUCTION = 500
MAX_TOKENS = 200
REFUTES = 0.5
# A small model follows a worked example far better than a rule.
EXAMPLES = [
    (
        "That photo was edited. The bridge is still open.",
        "say I'll call her on Friday",
        "That photo was edited. The bridge is still open. I'll call you on Friday.",
    ),
    (
        "I looked this up. The voucher isn't real.",
        "start with hi Sam",
        "Hi Sam! I looked this up. The voucher isn't real.",
    ),
]


class Editor:
    def __init__(
        self, chat_model: Callable[[], ChatModel], faithfulness: Faithfulness, rewards: Rewards
    ) -> None:
        self._chat_model = chat_model
        self._faithfulness = faithfulness
        self._rewards = rewards

    def edit(self, request: ReplyRequest, reply: Reply, instruction: str) -> Reply:
        if len(instruction) > MAX_INSTRUCTION:
            raise CannotChange(f"Describe the change in at most {MAX_INSTRUCTION} characters.")
        wrong = corrected(request, reply.choices.source)
        # Only the first line of a reply to several claims is edited, so each link keeps its place.
        first, *others = reply.text.split("\n")
        before = " ".join(LINK.sub("", first).split())
        answer = self._chat_model().complete(_messages(before, instruction), MAX_TOKENS)
        old = words.sentences(before)
        kept = [
            sentence
            for sentence in words.sentences(answer.removeprefix("Message:").strip('" \n'))
            if sentence in old or self._allowed(sentence, before, instruction, wrong)
        ]
        if kept == old or not kept:
            raise CannotChange("I couldn't make that change and keep to what the fact-check says.")
        body = " ".join(kept)
        links = [link for link in LINK.findall(first) if link not in body]
        text = "\n".join([" ".join([body, *links]), *others])
        if wrong and not others:
            was, now = self._rewards.score(wrong[0].post, [before, body])
            if now["refutation"] < min(REFUTES, was["refutation"]):
                raise CannotChange("With that change the reply would no longer correct the post.")
        if not fits(text, reply.style):
            raise CannotChange(
                f"That would pass this style's limit of {LIMITS[reply.style]} characters. "
                "Ask for a shorter reply first."
            )
        supplied = set(words.stems(instruction)) - set(words.stems(before)) - words.FUNCTION_WORDS
        added = [
            sentence
            for sentence in kept
            if sentence in reply.choices.added
            or (
                set(old) <= set(kept)
                and sentence not in old
                and supplied & set(words.stems(sentence))
            )
        ]
        choices = reply.choices.model_copy(update={"added": added})
        return reply.model_copy(
            update={"text": text, "choices": choices, "written_by": "chat_model"}
        )

    def _allowed(self, sentence: str, before: str, instruction: str, wrong: list[Grounds]) -> bool:
        if any(self._faithfulness.sides_with_post(sentence, grounds) for grounds in wrong):
            return False
        reasons = [grounds.reason for grounds in wrong if grounds.reason]
        if any(self._faithfulness.stance(reason, sentence)[1] >= 0.9 for reason in reasons):
            # The judge also hears a contradiction between unrelated sentences.
            topic = words.vocabulary(reasons) - words.everyday()
            if topic & set(words.stems(sentence)):
                return False
        said = set(words.stems(sentence)) - words.FUNCTION_WORDS
        if said <= set(words.stems(instruction)):
            return not words.strangers(sentence, [instruction])
        evidence = [before, instruction, *reasons]
        mentionable = [grounds.post for grounds in wrong]
        return not any(
            self._faithfulness.each_unsupported(sentence, evidence, mentionable, bool(wrong))
        )


def _messages(text: str, instruction: str) -> list[Message]:
    def asking(text: str, instruction: str) -> Message:
        content = render("reply_edit", part="user", text=text, instruction=instruction)
        return Message(role="user", content=content)

    messages = [Message(role="system", content=render("reply_edit", part="system"))]
    for before, change, after in EXAMPLES:
        messages += [asking(before, change), Message(role="assistant", content=after)]
    return [*messages, asking(text, instruction)]
