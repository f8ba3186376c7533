"""Puts a reply together from the checked parts of a wording, at every length that it can take."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

from tools.misinfocorrect import gate, naming, reasons
from tools.misinfocorrect.grounds import Grounds
from tools.misinfocorrect.naming import Name
from tools.misinfocorrect.phrasing import Phrasing
from tools.misinfocorrect.words import as_sentence, joined

REASON_WORDS = {"short": 15, "medium": 50, "long": 200}
# Of a post that denies a true claim, where "this checks out" would seem to agree with it.
DISAGREEMENT = "That isn't quite right."


@dataclass(frozen=True)
class Content:
    """What one way of putting a reply holds."""

    name: Name | None  # None stands for "this", which is clear only under a post of one claim.
    reason: str
    greeting: str


Outline = Callable[[Content], list[str]]


@dataclass(frozen=True)
class Composition:
    grounds: Grounds
    phrasing: Phrasing
    name: Name | None  # From the record, for when the wording's own is not whole.
    corrects: Callable[[str], bool] = lambda _: False  # Whether part of the reason can do so.

    def ways(self) -> Iterator[str]:
        """Whole replies, from the one that suits the manner down to the shortest."""
        grounds, courtesies = self.grounds, self.phrasing.courtesies()
        needed = courtesies[-1].closing
        limit = REASON_WORDS[self.phrasing.manner.size] // (2 if grounds.reason_is_checkers else 1)
        for reason in reasons.excerpts(grounds.reason or "", limit, self.corrects):
            for (greeting, closing), name in product(courtesies, self._names(reason)):
                yield self._reply(Content(name, reason, greeting), closing)
            if grounds.is_whole_post:  # The link is left to say who checked.
                ruling = DISAGREEMENT if grounds.finding == "true" else self._ruling("this")
                yield joined(ruling, self._told(reason, grounds.checker), needed)
            elif self._can_open(reason) and grounds.checker and grounds.finding != "true":
                yield joined(reason, credit(grounds, looked=None), needed)  # It shows which claim.
        for name in self._names(""):
            for greeting, closing in courtesies:
                yield self._reply(Content(name, "", greeting), closing)
            yield joined(credit(grounds, name), needed)

    def _reply(self, content: Content, closing: str) -> str:
        return joined(content.greeting, *self._outline(content)(content), closing)

    def _names(self, reason: str) -> list[Name | None]:
        """The ways to speak of the claim beside this reason, the better one first."""
        grounds, size, name = self.grounds, self.phrasing.manner.size, self._best_name()
        if not name or not grounds.is_whole_post:
            return [name]
        if grounds.finding == "true":
            return [name, None] if reason else [name]
        # Beside a reason, a long name is only in the way.
        helps = self._can_lead(name) or not reason or reasons.has_pronoun(reason)
        return [name, None] if size == "long" or (size == "medium" and helps) else [None]

    def _best_name(self) -> Name | None:
        """The wording's own, if it is short and whole, and starts as the record's would."""
        own, record = naming.name_of(self.phrasing.wording.name), self.name
        if record and own.can_lead and gate.is_whole(own.text, self.grounds):
            return own if own.text.split()[3] in record.text.split() else record
        return record

    def _can_lead(self, name: Name | None) -> bool:
        # The claim of a scam's check may be the warning, and not the lure.
        return bool(name and name.can_lead) and self.grounds.finding != "scam"

    def _can_open(self, reason: str) -> bool:
        return reasons.stands_alone(reason) and not self.grounds.reason_is_checkers

    def _outline(self, content: Content) -> Outline:
        """The first outline that can carry this content."""
        grounds, name, reason = self.grounds, content.name, content.reason
        if self.phrasing.wording.fact_first and self._can_open(reason) and grounds.is_whole_post:
            return self._fact_first
        if self._can_lead(name):
            return self._name_first
        # "This isn't true" before a long name is worth its words only where no reason follows.
        name_is_enough = reason or self.phrasing.habits.neutral or grounds.finding == "true"
        if (name and name_is_enough) or not grounds.is_whole_post:
            return self._checker_first
        return self._disagreement_first if grounds.finding == "true" else self._this_first

    def _fact_first(self, content: Content) -> list[str]:
        """Onions don't absorb germs. Snopes rated the post's claim false."""
        opening = self.phrasing.opening(content.greeting)
        looked = self.phrasing.looked(opening) if content.name else None
        return [opening, content.reason, credit(self.grounds, content.name, looked)]

    def _name_first(self, content: Content) -> list[str]:
        """The story about onions curing flu isn't true. Snopes checked it and rated it false."""
        subject = content.name.text if content.name else "this"
        ruling = self._ruling(subject, self.phrasing.lead_in(content.greeting))
        return [ruling, *self._backing(ruling, content.reason)]

    def _checker_first(self, content: Content) -> list[str]:
        """Snopes checked the claim that onions cure flu, and rated it false."""
        opening = self.phrasing.opening(content.greeting)
        rated = credit(self.grounds, content.name, self.phrasing.looked(opening))
        return [opening, rated, self._told(content.reason)]

    def _disagreement_first(self, content: Content) -> list[str]:
        """That isn't quite right. Smoking does cause cancer. There is more on this from Snopes."""
        grounds = self.grounds
        more = credit(grounds) if grounds.checker and not grounds.reason_is_checkers else ""
        return [DISAGREEMENT, self._told(content.reason, grounds.checker), more]

    def _this_first(self, content: Content) -> list[str]:
        """This isn't true. Snopes checked the claim that onions cure flu, and rated it false."""
        ruling = self._ruling("this", self.phrasing.lead_in(content.greeting))
        if content.name and self.grounds.checker:
            return [ruling, credit(self.grounds, content.name, self.phrasing.looked(ruling))]
        return [ruling, *self._backing(ruling, content.reason)]

    def _ruling(self, subject: str, lead_in: str = "") -> str:
        verdict = self.phrasing.verdict(f"{lead_in} {subject}")
        if subject == "this" and " this" in lead_in:
            subject = "it"
        return as_sentence(joined(lead_in, subject, verdict))

    def _backing(self, ruling: str, reason: str) -> list[str]:
        """The reason and the rating that follow a ruling."""
        checker, rating = self.grounds.checker, self.grounds.rating
        if not checker:
            return [reason]
        if reason and not self.grounds.reason_is_checkers:
            return [reason, as_sentence(f"{checker} rated the claim {rating}")]
        bare = reason or self.phrasing.manner.size == "short"
        looked = "" if bare else f"{self.phrasing.looked(ruling)} it and"
        return [as_sentence(joined(checker, looked, "rated it", rating)), self._told(reason)]

    def _told(self, reason: str, who: str | None = "they") -> str:
        """A checker's own prose is quoted: it is seldom how the sender would put it."""
        if not (reason and self.grounds.reason_is_checkers):
            return reason
        return as_sentence(f"{who} wrote: “{naming.nested(reason)}”")


def credit(grounds: Grounds, name: Name | None = None, looked: str | None = "checked") -> str:
    """Who checked what, and how they rated it. With no verb for `looked`, only the rating."""
    checker, rating = grounds.checker, grounds.rating
    if grounds.finding == "true" and not name:  # "Rated it true" would seem to back the post.
        if not checker:
            return DISAGREEMENT
        if grounds.reason:
            return f"There is more on this from {checker}."
        return as_sentence(f"{checker} checked this and found otherwise")
    about = name.text if name else "this claim"
    if not checker:
        return as_sentence(f"{about} is {rating}")
    if not looked:  # After a fact, "this claim" would be read as that fact.
        return as_sentence(f"{checker} rated the post's claim {rating}")
    pause = "," if name and name.runs_on else ""
    return as_sentence(f"{checker} {looked} {about}{pause} and rated it {rating}")
