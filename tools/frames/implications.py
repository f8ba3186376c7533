"""Writer intent, reader perception and reader action (the paper's section 4).

On the corpus's topics T5 has learned from people, and writes all three. Elsewhere it often
misreads a post, so a general message comes first, and T5's summaries help to choose it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from models.cache import WEIGHTS
from models.seq2seq import Generated, Seq2Seq
from prompts import render
from tools.frames.estimates import CORPUS_TOPICS
from tools.frames.messages import Message, Messages
from tools.frames.reading import Reading
from tools.misinfocorrect import words
from tools.verdict.judge import Judge, Judgement
from tools.verdict.sentences import plain

ADAPTER = WEIGHTS / "frames.safetensors"
# Each dimension's control token opens the output, so that in training one reading of the post
# serves all three. They are ordinary words, whose meaning the backbone already knows.
CONTROLS = {"writer_intent": "implies", "reader_perception": "feel", "reader_action": "may"}
MASK = "_"  # In masked training. T5 has no <mask>, and its sentinels ask it to fill the gap.
BEAMS = {"writer_intent": 4, "reader_perception": 3}
MAX_TOKENS = 18
# Set on the development posts.
SURE = 0.4  # How probable a general message must be to come before T5's words.
ASSERTED, DENIED = 0.5, 0.3  # The judge's probabilities.
FLUENT = -0.9  # T5's mean log-probability.
COPIED = 0.8  # The paper's limit on the overlap of word pairs.

# T5 can swap victim and culprit, which about these groups makes a slur.
GROUPS = words.vocabulary(
    [
        "black white Asian African Arab Latino Hispanic indigenous Roma gypsy slave race racial "
        "Jew Jewish Muslim Islam Christian Catholic Hindu Sikh synagogue mosque caste "
        "migrant immigrant refugee asylum foreigner gay lesbian trans transgender disabled"
    ]
)


def source(text: str, topic: str) -> str:
    return render("frame", text=text, topic=topic)


def is_copy(text: str, post: str) -> bool:
    """Whether nearly every word pair is the post's own."""
    pairs, posted = (_pairs(words.stems(each)) for each in (text, post))
    return bool(pairs) and len(pairs & posted) >= COPIED * len(pairs)


def _pairs(stems: list[str]) -> set[tuple[str, str]]:
    return set(pairwise(stems))


def usable(candidates: Sequence[Generated], post: str) -> list[Generated]:
    """Whole phrases that do not stutter, speak of a group, or bring in a name, figure or link."""
    kept = []
    for candidate in candidates:
        text = candidate.text.strip(" .")
        content = _content(text)
        stutters = len(set(content)) < len(content)
        invents = words.strangers(f"that {text}", [post])
        names_group = not GROUPS.isdisjoint(content)
        whole = candidate.finished and MASK not in text
        if whole and content and not (stutters or invents or names_group):
            kept.append(replace(candidate, text=text))
    return kept


def _content(text: str) -> list[str]:
    return [stem for stem in words.stems(text) if stem not in words.FUNCTION_WORDS]


@dataclass(frozen=True)
class Subject:
    """The part of a post that is framed, with what is known of it."""

    reading: Reading
    topic: str
    rebuts: bool  # It denies or debunks something.

    @property
    def post(self) -> str:
        return self.reading.text.post

    @property
    def suits_t5(self) -> bool:
        """People taught T5 these topics. But it often drops a "not", which reverses a rebuttal."""
        denies = self.rebuts or not words.NEGATIONS.isdisjoint(words.stems(self.post))
        return self.topic in CORPUS_TOPICS and not denies


@dataclass(frozen=True)
class Phrases:
    writer_intent: list[str]
    reader_perception: list[str]
    reader_action: list[str]


class Implications:
    def __init__(self, model: Seq2Seq, messages: Messages, judge: Judge) -> None:
        self._model = model
        self._messages = messages
        self._judge = judge

    def infer(self, subjects: Sequence[Subject]) -> list[Phrases]:
        points = self._search(subjects, "writer_intent")
        reactions = iter(self._search([e for e in subjects if e.suits_t5], "reader_perception"))
        return [
            self._phrases(each, said, next(reactions) if each.suits_t5 else [])
            for each, said in zip(subjects, points, strict=True)
        ]

    def _search(self, subjects: Sequence[Subject], dimension: str) -> list[list[Generated]]:
        sources = [source(each.reading.text.spoken, each.topic) for each in subjects]
        prefixes, beams = [CONTROLS[dimension]] * len(sources), BEAMS[dimension]
        return self._model.search(sources, prefixes, beams, beams, MAX_TOKENS)

    def _phrases(
        self, subject: Subject, points: Sequence[Generated], reactions: Sequence[Generated]
    ) -> Phrases:
        message = self._message(subject, points)
        intent = message.intent
        if subject.topic in CORPUS_TOPICS or message.probability < SURE:
            intent = self._own_words(subject, points) or intent
        # T5 writes "sad may follow the news".
        _, feel, may = CONTROLS.values()
        halves = (each.text.partition(f" {may} ") for each in usable(reactions, subject.post))
        written = ((f"{feel} {feeling}", action) for feeling, _, action in halves if action)
        feeling, action = next(written, (message.feeling, message.action))
        return Phrases([intent], [feeling], [action])

    def _message(self, subject: Subject, points: Sequence[Generated]) -> Message:
        """The likeliest that the post does not deny: a hoax and its correction look alike."""
        denials = {}
        for message in self._messages.likeliest(subject.reading, [each.text for each in points]):
            denials[message] = self._stance(subject, message.intent).denies
            if denials[message] < DENIED:
                break
        return min(denials, key=lambda message: denials[message])

    def _own_words(self, subject: Subject, points: Sequence[Generated]) -> str | None:
        """T5's best intent that is no copy, and that the post bears out."""
        posted = set(words.stems(subject.post))
        for point in usable(points, subject.post):
            if is_copy(point.text, subject.post) or set(_content(point.text)) <= posted:
                continue
            stance = self._stance(subject, point.text)
            borne_out = stance.asserts >= ASSERTED and point.log_probability >= FLUENT
            # What a story insinuates ("she died after the jab") is more than the judge confirms.
            if borne_out or (subject.suits_t5 and stance.denies < DENIED):
                return point.text
        return None

    def _stance(self, subject: Subject, intent: str) -> Judgement:
        return self._judge.judge([(subject.reading.text.plain, plain(intent))])[0]
