"""Groups a queue's reports by claim, with what a moderator should see first at the top."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from assistant.report import Report
from retrieval.tidy import words
from tools.verdict.record import Source, Verdict

# A post that could not be checked needs a person's eye more than one that is fine.
VERDICT_ORDER = ("false", "misleading", "unverified", None, "supported", "no_claim")
NO_CLAIM = "Posts that make no checkable claim"
NOT_CHECKED = "Posts that could not be checked"


@dataclass
class Group:
    claim: str  # As a post in the group words it.
    verdict: Verdict | None
    source: Source | None  # The first post's best fact-check.
    reports: list[Report] = field(default_factory=list)

    @property
    def harm(self) -> str | None:
        warned = [report for report in self.reports if report.harm]
        return max(warned, key=_is_emergency).harm if warned else None

    @property
    def spread(self) -> float | None:
        """The highest estimate among its posts, from 1 to 5."""
        return max((each.frames.spread for each in self.reports if each.frames), default=None)


def group(reports: Iterable[Report]) -> list[Group]:
    """Ranked by verdict, then harm, then the number of posts, then estimated spread.

    Someone in danger now comes before all. Posts share a group when they have one verdict and
    share a fact-check or their words, so a hoax and its debunking are never together.
    """
    groups: list[Group] = []
    by_key: dict[tuple[Verdict | None, str], Group] = {}
    for report in reports:
        claim = report.main_claim
        matches = claim.matches if claim else []
        text = _heading(report)
        marks = [f"check {match.id}" for match in matches] + [" ".join(words(text)) or text]
        keys = [(report.verdict, mark) for mark in marks]
        found = next((by_key[key] for key in keys if key in by_key), None)
        if found is None:
            groups.append(found := Group(text, report.verdict, next(iter(matches), None)))
        found.reports.append(report)
        for key in keys:
            by_key.setdefault(key, found)
    return sorted(groups, key=_rank)


def _heading(report: Report) -> str:
    if claim := report.main_claim:
        return claim.text
    if report.harm:
        return report.text
    return NO_CLAIM if report.verdict == "no_claim" else NOT_CHECKED


def _is_emergency(report: Report) -> bool:
    return report.harm_kind == "emergency"


def _rank(group: Group) -> tuple[bool, int, bool, int, float]:
    return (
        not any(map(_is_emergency, group.reports)),
        VERDICT_ORDER.index(group.verdict),
        group.harm is None,
        -len(group.reports),
        -(group.spread or 0),
    )
