"""Chooses the words of one reply that state no fact, to suit its voice, tone and mood."""

from dataclasses import dataclass
from typing import NamedTuple

from tools.misinfocorrect import words
from tools.misinfocorrect.phrasebook import phrases, pick
from tools.misinfocorrect.policy import Manner
from tools.misinfocorrect.voices import HABITS, Habits
from tools.misinfocorrect.wording import Wording


class Courtesy(NamedTuple):
    greeting: str
    closing: str


@dataclass(frozen=True)
class Phrasing:
    """The policy's own phrase is kept where the phrasebook lists it."""

    wording: Wording
    manner: Manner
    post: str
    turn: int = 0  # Varies the phrases that the wording does not supply.

    @property
    def habits(self) -> Habits:
        return HABITS[self.manner.voice]

    def opening(self, greeting: str) -> str:
        """A sentence before the correction: "I looked it up."."""
        replaced = greeting and self.habits.greeting_replaces == "opening"
        needless = replaced or self.manner.size == "short"
        return "" if needless else self._listed("opening", self.manner.tone)

    def lead_in(self, greeting: str) -> str:
        """The first words of a ruling: "I checked, and"."""
        manner = self.manner
        replaced = greeting and self.habits.greeting_replaces == "lead_in"
        if replaced or (manner.size, manner.tone) == ("short", "plain"):
            return ""
        return self._one_of(phrases("lead_in", manner.voice, manner.tone), self.wording.lead_in)

    def verdict(self, before: str) -> str:
        """The last words of a ruling: "isn't true"."""
        manner = self.manner
        tone = "formal" if self.habits.neutral and manner.tone == "plain" else manner.tone
        return self._one_of(phrases("verdict", manner.finding, tone), self.wording.verdict, before)

    def looked(self, before: str) -> str:
        """What the checker did: "looked into"."""
        tone = "formal" if self.habits.official else self.manner.tone
        return self._one_of(phrases("look", "any", tone), before=before)

    def courtesies(self) -> list[Courtesy]:
        """Fullest first. The last has only what is never cut to save room."""
        manner, needed = self.manner, self._needed_closing()
        if manner.size == "short":
            return [Courtesy("", needed)]
        greeting = self._toned("greeting")
        closing = needed or self._one_of(self._suited_closings(), before=greeting)
        afterword = self._listed("afterword") if manner.size == "long" else ""
        ways = [(greeting, words.joined(afterword, closing)), (greeting, closing), ("", closing)]
        ways += [(greeting, needed), ("", needed)]
        return [Courtesy(*way) for way in dict.fromkeys(ways)]

    def _needed_closing(self) -> str:
        """Advice about a scam, and the sign of a tone that was asked for."""
        tone = self.manner.tone
        advice = self._listed("closing", "scam") if self.manner.finding == "scam" else ""
        if tone == "plain" or (advice and tone in ("casual", "formal")):
            return advice
        return words.joined(advice, self._toned("closing"))

    def _suited_closings(self) -> list[str]:
        manner = self.manner
        suits = {
            manner.mood: manner.mood != "plain" and manner.finding in ("false", "weak"),
            "question": "?" in self.post,
        }
        return phrases("closing", manner.voice, *filter(suits.get, suits))

    def _toned(self, table: str) -> str:
        return self._listed(table, f"{self.manner.tone}_{self.manner.finding}", self.manner.tone)

    def _listed(self, table: str, *keys: str) -> str:
        return self._one_of(phrases(table, self.manner.voice, *keys))

    def _one_of(self, listed: list[str], written: str | None = None, before: str = "") -> str:
        """No word that came `before` is echoed."""
        said = words.vocabulary([before]) - words.FUNCTION_WORDS - words.NEGATIONS
        fresh = [each for each in listed if said.isdisjoint(words.stems(each))] or listed
        if written is not None and written in fresh:
            return written
        return pick(fresh, self.post, self.turn)
