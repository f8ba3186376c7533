"""The frames tool: from a post's text to its Misinfo Reaction Frame (Gabriel et al., 2022)."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from models.embedder import Embedder
from models.seq2seq import Seq2Seq
from tools.frames.estimates import Estimator
from tools.frames.implications import ADAPTER, Implications, Subject
from tools.frames.messages import Messages
from tools.frames.passage import PASSAGE_WORDS, Passage, passages
from tools.frames.reading import Reader, Reading
from tools.frames.record import Frames, Technique
from tools.frames.techniques import POSSIBLE, Marker
from tools.misinfocorrect.words import vocabulary
from tools.verdict import sentences
from tools.verdict.assessor import MAX_CHARACTERS, PostTooLong
from tools.verdict.finder import ClaimFinder
from tools.verdict.judge import Judge
from tools.verdict.language import is_foreign

FEWEST_WORDS = 3
SHORT_WORDS = 45
REBUTTAL = 0.5
# A headline can debunk without sounding like a rebuttal. Erring here costs only an unsure intent.
DEBUNKING = vocabulary(["hoax myth debunked false fake untrue"])


@dataclass(frozen=True)
class Gist:
    text: Passage
    rebuts: bool


class Predictor:
    def __init__(self, cache: Path, embedder: Embedder, judge: Judge) -> None:
        self._reader = Reader(cache)
        self._estimator = Estimator()
        self._marker = Marker()
        self._implications = Implications(Seq2Seq(cache, ADAPTER), Messages(embedder), judge)
        self._finder = ClaimFinder(embedder)

    def predict(
        self, texts: Sequence[str], main_claims: Sequence[str | None] | None = None
    ) -> list[Frames | None]:
        """None for a text that is empty, vague or not English.

        A long text is framed on its main claim: the one given, or else its likeliest.
        Techniques are marked in all of it.
        """
        for text in texts:
            if len(text) > MAX_CHARACTERS:
                raise PostTooLong(len(text))
        claims = main_claims or [None] * len(texts)
        gists = [self._gist(text, claim) for text, claim in zip(texts, claims, strict=True)]
        readable = [text for text, gist in zip(texts, gists, strict=True) if gist]
        frames = iter(self._frames(readable, [gist for gist in gists if gist]))
        return [next(frames) if gist else None for gist in gists]

    def possible_techniques(self, text: str) -> list[Technique]:
        """With the weaker signs that `predict` leaves out."""
        parts = passages(text)
        return self._marker.mark(text, self._reader.read(parts), POSSIBLE) if parts else []

    def _gist(self, text: str, claim: str | None) -> Gist | None:
        written = sentences.split(text)
        if not written or is_foreign(written):
            return None
        outline = self._finder.outline(written)
        if outline.is_vague:
            return None
        places = range(len(outline.sentences))
        rebuttals = [place for place in places if outline.kinds[place]["rebuttal"] > REBUTTAL]
        chosen = set(places)
        if sum(sentence.words for sentence in outline.sentences) > SHORT_WORDS:
            named = [p for p in places if claim and outline.sentences[p].written in claim]
            main = max(named or places, key=lambda place: outline.kinds[place]["claim"])
            # Without its rebuttal, a warning would be framed as the hoax that it quotes.
            chosen = {main, *rebuttals[:1]}
            if sum(outline.sentences[place].words for place in chosen) > PASSAGE_WORDS:
                chosen = {main}
        parts = passages(" ".join(outline.sentences[place].written for place in sorted(chosen)))
        if not parts or len(parts[0].words) < FEWEST_WORDS:
            return None
        return Gist(parts[0], bool(rebuttals or DEBUNKING & vocabulary([parts[0].plain])))

    def _frames(self, posts: Sequence[str], gists: Sequence[Gist]) -> list[Frames]:
        if not posts:
            return []
        read = self._reader.read([gist.text for gist in gists])
        estimates = self._estimator.estimate(read)
        implied = self._implications.infer(
            [
                Subject(reading, estimate.topic, gist.rebuts)
                for reading, estimate, gist in zip(read, estimates, gists, strict=True)
            ]
        )
        marked = map(self._marked, posts, read)
        return [
            Frames(**asdict(estimate), **asdict(phrases), techniques=techniques)
            for estimate, phrases, techniques in zip(estimates, implied, marked, strict=True)
        ]

    def _marked(self, post: str, gist: Reading) -> list[Technique]:
        parts = passages(post)
        return self._marker.mark(post, [gist] if parts == [gist.text] else self._reader.read(parts))
