"""The 150 posts that replies are measured on. No reply example is about any of their claims.

Each post is given its right fact-check, so that the verdict tool's mistakes are not counted here.
The "dev" split is for trying changes: read its replies freely, and leave the test split unread.
"""

import random
from collections import defaultdict
from itertools import cycle, zip_longest
from pathlib import Path
from typing import get_args

from retrieval.library import Library
from retrieval.record import FactCheck, Rating
from tools.misinfocorrect.record import ReplyRequest, Style
from tools.misinfocorrect.words import vocabulary
from tools.verdict.record import Claim, Source
from tools.verdict.ruling import verdict_for
from training.examples import read_jsonl
from training.replies.corrections import CORRECTIONS
from training.replies.examples import cases

POSTS = Path(__file__).with_name("reply-posts.jsonl")


def requests(library: Library, folder: Path, split: str = "test") -> list[ReplyRequest]:
    """With and without a reason by turns, and in each style by turns."""
    posts = [(row["text"], [row["url"]]) for row in read_jsonl(POSTS) if row["split"] == split]
    if split == "dev":
        posts += [
            (row["text"], row["urls"])
            for row in read_jsonl(folder / "verdicts.jsonl")
            if row["expected"] in ("false", "misleading")
        ]
    library.fill()
    checks: dict[str, list[FactCheck]] = defaultdict(list)
    for check in library.checks():
        if check.normalised is not Rating.UNRATED:
            checks[check.url].append(check)
    trained = {case.url for case in cases()} | {row["url"] for row in read_jsonl(CORRECTIONS)}
    claims = [
        _claim(text, [check for url in urls for check in checks[url]])
        for text, urls in posts
        if any(checks[url] for url in urls) and not trained.intersection(urls)
    ]
    kinds = [[c for c in claims if bool(c.sources[0].reason) == kind] for kind in (True, False)]
    shuffled = [random.Random(0).sample(kind, len(kind)) for kind in kinds]
    mixed = [claim for pair in zip_longest(*shuffled) for claim in pair if claim]
    return [
        ReplyRequest(post=claim.text, claims=[claim], style=style)
        for claim, style in zip(mixed, cycle(get_args(Style)))
    ]


def _claim(text: str, checks: list[FactCheck]) -> Claim:
    # One address may review several claims.
    said = vocabulary([text])
    check = max(checks, key=lambda each: (bool(each.reason), len(said & vocabulary([each.claim]))))
    source = Source.model_validate(
        check.model_dump(mode="json")
        | {"relation": "denies" if check.normalised is Rating.TRUE else "asserts"}
    )
    verdict = verdict_for(check.normalised, source.relation)
    return Claim(text=text, verdict=verdict, confidence=1, sources=[source])
