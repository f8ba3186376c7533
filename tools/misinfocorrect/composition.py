"""Puts a reply together from the checked parts of a wording, at every length that it can take."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

from tools.misinfocorrect import gate, naming, reasons, words
from tools.misinfocorrect.grounds import Grounds
from tools.misinfocorrect.naming import Name
from tools.misinfocorrect.phrasebook import phrases, pick
from tools.misinfocorrect.policy import Manner
from tools.misinfocorrect.wording import Wording

REASON_WORDS = {"short": 15, "medium": 50, "long": 200}
# Of a post that denies a true claim, where "this checks out" would seem to agree with it.
DISAGREEMENT = "That isn't quite right."


@dataclass(frozen=True)
class Composition:
    wording: Wording
    grounds: Grounds
    manner: Manner
    name: Name | None  # From the record, for when the wording's own is not whole.
    corrects: Callable[[str], bool] = lambda _: False  # Whether part of the reason can do so.
    turn: int = 0  # Varies the phrases that the wording does not supply.

    def ways(self) -> Iterator[str]:
        """Whole replies, from the one that suits the manner down to the shortest."""
        grounds, courtesies = self.grounds, self._courtesies()
        needed = courtesies[-1][1]
        limit = REASON_WORDS[self.manner.size] // (2 if grounds.reason_is_checkers else 1)
        for reason in reasons.excerpts(grounds.reason or "", limit, self.corrects):
            for (greeting, closing), name in product(courtesies, self._names(reason)):
                yield _joined(greeting, *self._sentences(name, reason, greeting), closing)
            if grounds.is_whole_post:  # The link is left to say who checked.
                yield _joined(self._ruling("this", ""), self._told(reason, grounds.checker), needed)
        for name in self._names(""):
            for greeting, closing in courtesies:
                yield _joined(greeting, *self._sentences(name, "", greeting), closing)
            yield _joined(credit(grounds, name), needed)

    def _name(self) -> Name | None:
        """The wording's own, if it is short and whole, and starts as the record's would."""
        own, record = naming.name_of(self.wording.name), self.name
        if record and own.can_lead and gate.is_whole(own.text, self.grounds):
            return own if own.text.split()[3] in record.text.split() else record
        return record

    def _names(self, reason: str) -> list[Name | None]:
        """None stands for "this", which is clear only under a post that says nothing else."""
        grounds, size, name = self.grounds, self.manner.size, self._name()
        if not name or not grounds.is_whole_post:
            return [name]
        if grounds.finding == "true":
            return [name, None] if reason else [name]
        # Beside a reason, a long name is only in the way.
        helps = self._can_lead(name) or not reason or reasons.has_pronoun(reason)
        return [name, None] if size == "long" or (size == "medium" and helps) else [None]

    def _can_lead(self, name: Name) -> bool:
        # The claim of a scam's check may be the warning, and not the lure.
        return name.can_lead and self.grounds.finding != "scam"

    def _sentences(self, name: Name | None, reason: str, greeting: str) -> list[str]:
        """The correction, in one of three orders: fact, checker or ruling first."""
        grounds, manner = self.grounds, self.manner
        brisk = manner.size == "short" or (greeting and manner.voice == "moderator")
        opening = "" if brisk else self._phrase("opening", manner.tone)
        looked = self._looked(opening)
        can_open = reasons.stands_alone(reason) and not grounds.reason_is_checkers
        if self.wording.fact_first and grounds.is_whole_post and can_open:
            return [opening, reason, credit(grounds, name, looked if name else None)]
        if name and self._can_lead(name):
            return self._ruling_first(name.text, reason, None, greeting)
        # "This isn't true" before a long name is worth its words only where no reason follows.
        named_only = name and (reason or manner.voice == "note" or grounds.finding == "true")
        if named_only or not grounds.is_whole_post:
            return [opening, credit(grounds, name, looked), self._told(reason)]
        if grounds.finding == "true":
            more = credit(grounds) if grounds.checker and not grounds.reason_is_checkers else ""
            return [DISAGREEMENT, self._told(reason, grounds.checker), more]
        return self._ruling_first("this", reason, name, greeting)

    def _ruling_first(
        self, subject: str, reason: str, name: Name | None, greeting: str
    ) -> list[str]:
        grounds, manner = self.grounds, self.manner
        lead_in = self._own(self.wording.lead_in, phrases("lead_in", manner.voice, manner.tone))
        padded = greeting and manner.voice == "public"
        terse = padded or (manner.size, manner.tone) == ("short", "plain")
        ruling = self._ruling(subject, "" if terse else lead_in)
        if not grounds.checker:
            return [ruling, reason]
        if name:
            return [ruling, credit(grounds, name, self._looked(ruling))]
        bare = reason or manner.size == "short"
        summed_up = reason and not grounds.reason_is_checkers
        looked = "" if bare else f"{self._looked(ruling)} it and"
        about = "the claim" if summed_up else "it"
        rated = _sentence(_joined(grounds.checker, looked, "rated", about, grounds.rating))
        return [ruling, reason, rated] if summed_up else [ruling, rated, self._told(reason)]

    def _told(self, reason: str, who: str | None = "they") -> str:
        """A checker's own prose is quoted: it is seldom how the sender would put it."""
        if not (reason and self.grounds.reason_is_checkers):
            return reason
        return _sentence(f"{who} wrote: “{naming.nested(reason)}”")

    def _ruling(self, subject: str, lead_in: str) -> str:
        manner = self.manner
        if subject == "this" and manner.finding == "true":
            return DISAGREEMENT
        tone = "formal" if (manner.voice, manner.tone) == ("note", "plain") else manner.tone
        said = f"{lead_in} {subject}"
        verdict = self._own(self.wording.verdict, phrases("verdict", manner.finding, tone), said)
        if subject == "this" and " this" in lead_in:
            subject = "it"
        return _sentence(_joined(lead_in, subject, verdict))

    def _looked(self, before: str) -> str:
        tone = "formal" if self.manner.voice in ("note", "moderator") else self.manner.tone
        return self._own(None, phrases("look", "any", tone), before)

    def _courtesies(self) -> list[tuple[str, str]]:
        """Greetings and closings, fullest first."""
        manner = self.manner
        # Advice about a scam, and a tone that was asked for, are never cut to save room.
        needed = self._phrase("closing", "scam") if manner.finding == "scam" else ""
        if manner.tone != "plain" and not (needed and manner.tone in ("casual", "formal")):
            toned = self._phrase("closing", f"{manner.tone}_{manner.finding}", manner.tone)
            needed = _joined(needed, toned)
        if manner.size == "short":
            return [("", needed)]
        greeting = self._phrase("greeting", f"{manner.tone}_{manner.finding}", manner.tone)
        moods = [manner.mood] * (manner.mood != "plain" and manner.finding in ("false", "weak"))
        asks = ["question"] if "?" in self.grounds.post else []
        suited = phrases("closing", manner.voice, *moods, *asks)
        closing = needed or self._own(None, suited, greeting)
        afterword = self._phrase("afterword") if manner.size == "long" else ""
        ways = [(greeting, _joined(afterword, closing)), (greeting, closing), ("", closing)]
        return list(dict.fromkeys([*ways, (greeting, needed), ("", needed)]))

    def _phrase(self, table: str, *keys: str) -> str:
        return self._own(None, phrases(table, self.manner.voice, *keys))

    def _own(self, written: str | None, allowed: list[str], before: str = "") -> str:
        """The policy's phrase if it is allowed, or else one that is. No word `before` is echoed."""
        said = words.vocabulary([before]) - words.FUNCTION_WORDS - words.NEGATIONS
        fresh = [each for each in allowed if said.isdisjoint(words.stems(each))] or allowed
        if written is not None and written in fresh:
            return written
        return pick(fresh, self.grounds.post, self.turn)


def credit(grounds: Grounds, name: Name | None = None, looked: str | None = "checked") -> str:
    """Who checked what, and how they rated it. With no verb for `looked`, only the rating."""
    checker, rating = grounds.checker, grounds.rating
    if grounds.finding == "true" and not name:  # "Rated it true" would seem to back the post.
        if not checker:
            return DISAGREEMENT
        if grounds.reason:
            return f"There is more on this from {checker}."
        return _sentence(f"{checker} checked this and found otherwise")
    about = name.text if name else "this claim"
    if not checker:
        return _sentence(f"{about} is {rating}")
    if not looked:  # After a fact, "this claim" would be read as that fact.
        return _sentence(f"{checker} rated the post's claim {rating}")
    pause = "," if name and name.runs_on else ""
    return _sentence(f"{checker} {looked} {about}{pause} and rated it {rating}")


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _sentence(text: str) -> str:
    return reasons.ended(text[0].upper() + text[1:])
