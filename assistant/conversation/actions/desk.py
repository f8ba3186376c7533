"""Actions for people who do this as work: exports, their own checks and moderation."""

import datetime
import re
import tempfile
from pathlib import Path

from assistant.answer.cards import suggest
from assistant.answer.parts import FileCard, Items, Line, Part
from assistant.answer.phrases import phrase, say
from assistant.answer.verdicts import lead_source, one_line, source_list
from assistant.conversation.actions.explanations import finding, label
from assistant.conversation.message import LINK, QUOTED, unquote
from assistant.conversation.turn import Question, Turn
from retrieval.ratings import understand
from retrieval.tables import write_table
from retrieval.tidy import BadRecord, new_check

SHARE = "Share my check"
COLUMNS = ("number", "post", "verdict", "publisher", "rating", "date", "link")
CLAIM_WORDS = 4
REASON = re.compile(r"\b(?:because|reason:)\s+(.+)", re.IGNORECASE | re.DOTALL)


def export(turn: Turn) -> list[Part]:
    if "transcript" in turn.plan.tags:
        return [say("transcript"), *(recap(turn) if turn.state.cases else [])]
    if "json" in turn.plan.tags:
        file = FileCard(name="report.json", text=turn.case.report.model_dump_json(indent=2))
        return [file, say("not_saved")]
    rows = []
    for place, case in enumerate(turn.state.cases or [turn.case], 1):
        source = lead_source(case.report)
        cited = (source.publisher, source.rating, source.date, source.url) if source else ()
        values = (case.number or place, case.report.text, case.report.verdict, *cited)
        rows.append(dict(zip(COLUMNS, values, strict=False)))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "results.csv"
        write_table(path, COLUMNS, rows)
        return [FileCard(name=path.name, text=path.read_text("utf-8-sig")), say("not_saved")]


def recap(turn: Turn) -> list[Part]:
    lines = [one_line(case.report, label(case)) for case in turn.state.cases if not case.withheld]
    return [Items(title="Checked so far", lines=lines)] if lines else [say("nothing_checked")]


def remember(turn: Turn) -> list[Part]:
    """File the user's own check of the current post, or of the claim that they quote."""
    quoted = QUOTED.search(turn.message)
    own_words = LINK.sub("", QUOTED.sub("", turn.message))
    ruling, *reason = REASON.split(own_words)
    stated = turn.plan.material if turn.plan.material in ruling else ""
    rating = _rating(ruling.replace(stated, ""))
    if rating is None:
        raise Question(phrase("remember_rating"))
    claim = unquote(quoted) if quoted else stated
    case = None if len(claim.split()) >= CLAIM_WORDS else turn.case
    if case:
        claim = case.report.main_claim.text if case.report.main_claim else case.report.text
    link = LINK.search(turn.message)
    try:
        check = new_check(
            claim,
            url=link[0] if link else "",
            publisher="" if link else "Own check",
            rating=rating.capitalize(),
            reason=reason[0].strip(" ,") if reason else None,
            date=datetime.date.today(),
        )
    except BadRecord as error:
        raise Question(f"I couldn't file that: {error}.") from error
    picture = turn.picture_of(case) if case else None
    filed = turn.services.library.remember(check, turn.owner, picture)
    turn.state.filed = filed.id
    return [say("remembered", confirmation=SHARE), *source_list([filed])]


def share(turn: Turn) -> list[Part]:
    if turn.state.filed is None:
        return [say("nothing_filed")]
    if not turn.says(SHARE):
        return [say("share_offer", confirmation=SHARE), suggest(SHARE)]
    turn.services.library.share(turn.state.filed, turn.owner)
    return [say("shared")]


def moderate(turn: Turn) -> list[Part]:
    turn.state.style = turn.plan.style or turn.state.style or "moderator"
    advice: dict[str, list[Part]] = {}
    for case in turn.cases:
        report = case.report
        kind = "harmful" if report.harm else report.verdict or "no_claim"
        claim = None if turn.cases[1:] else report.main_claim
        known = finding(claim) if claim else [one_line(report, label(case))]
        advice.setdefault(kind, []).extend(known)
    kinds = sorted(advice, key=lambda kind: (kind != "harmful", kind != "false"))
    parts = [part for kind in kinds for part in (say(f"moderate_{kind}"), *advice[kind])]
    return [*parts, Line(text=phrase("your_call"), quiet=True)]


def _rating(text: str) -> str | None:
    """The longest run of words that is a known rating, so that "not true" beats "true"."""
    words = re.findall(r"[\w']+", text.lower().replace("n't", " not"))
    runs = [
        " ".join(words[start : start + size])
        for size in (3, 2, 1)
        for start in range(len(words) - size + 1)
    ]
    ratings = [
        run
        for run in runs
        if understand(run) and not run.startswith(("it", "this", "that", "rat", "verdict", "claim"))
    ]
    return next((run for run in ratings if run not in ("no", "yes", "right", "real")), None)
