"""The starter set: widely shared claims with real ratings, in Postcheck's model-written words."""

import json
from pathlib import Path

from retrieval.merge import SUMMARY_AUTHOR
from retrieval.ratings import as_printed
from retrieval.record import FactCheck
from retrieval.records import Records
from retrieval.tidy import new_check

STARTER = Path(__file__).with_suffix(".jsonl")


def parse_starter(text: str) -> list[FactCheck]:
    lines = (json.loads(line) for line in text.split("\n") if line.strip())
    return [
        new_check(
            **line | {"rating": as_printed(line["rating"])},
            reason_by=SUMMARY_AUTHOR,
            claim_is_summary=True,
            origin="starter",
        )
        for line in lines
    ]


def load(records: Records, text: str) -> None:
    checks = parse_starter(text)
    _withdraw_other_summaries(records, checks)
    records.put(checks)


def _withdraw_other_summaries(records: Records, current: list[FactCheck]) -> None:
    """Take out what an earlier version's starter set said and this one does not."""
    wordings = {check.claim for check in current}

    def without_summary(check: FactCheck) -> FactCheck | None:
        if check.claim_is_summary:
            return None
        return check.model_copy(update=dict.fromkeys(["paraphrase", "reason", "reason_by"]))

    summarised = records.select(
        "json_extract(record, '$.reason_by') = :author "
        "AND json_extract(record, '$.origin') != 'import'",
        author=SUMMARY_AUTHOR,
    )
    stale = [check.id for check in summarised if (check.paraphrase or check.claim) not in wordings]
    records.revise(stale, without_summary)
