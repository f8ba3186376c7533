"""The public data that the reply recipes and benchmarks read. docs/models/replies.md credits it."""

import csv
import html
import io
import json
import zipfile
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
import regex

from tools.misinfocorrect.grounds import tidy
from training.datasets import dataset
from training.examples import is_held_out

GITHUB = "https://raw.githubusercontent.com"
CROWD = (
    "sougata-ub/MisInfoCorrected/eeddb52456db81bb80209b93112e4a2248431add"
    "/data/misinfocorrect_crowd_replies_with_strategy.csv"
)
MUSE = "Social-Futures-Lab/MUSE/94662ccf546abbbece52c6b608f730fb2c4e0301"
TYDIP = "Genius1237/TyDiP/dfc63068215c270ac0f6702228fd80ea2ae170a5/data/all"
STACK_EXCHANGE = (
    "extendann/Politeness-Detection/a6e82898b3e31ebdcfecdbe789ee2bad77c9096d"
    "/stack-exchange.annotated.csv"
)
TOXICITY = "surge-ai/toxicity/ea80324b95ed7e3cc787bdb6faeb763fcc0ae258/toxicity_en.csv"
UNHEALTHY = (
    "conversationai/unhealthy-conversations/55934d0079073095af8b69807d235e40c8aceff4/corpus/val.csv"
)
DISBELIEF = (
    "printfoo/misinfo-cscw2018-icwsm2020/ca821c4268795bf37c3272d57daeaaf8872236c3"
    "/misinfo-belief-icwsm20/public_data/annotations.zip"
)
RUMOUREVAL = (
    "dano1999/Tratamiento-de-datos-2025-2026-Final/ed63ffe526158e158e7db07fe821c5843c0c6592"
    "/data/datasets/rumoureval2019"
)
WIKITACTICS = (
    "christinedekock11/wikitactics/f6f69b64ce0cd3d49330163b832079360db84a53/wikitactics.json"
)
CLEARLY = 0.5  # Politeness scores nearer to zero are left out, as in TyDiP.


@dataclass(frozen=True)
class Labelled:
    post: str
    reply: str
    label: bool
    held_out: bool = False


def crowd_replies() -> list[str]:
    return [_clean(row["reply"]) for row in _table(CROWD)]


def muse(held_out: bool) -> list[dict[str, str]]:
    """Half of MUSE's tweets, each with two Community Notes and two model replies."""
    rows = _table(f"{MUSE}/user_study/data/posts.csv")
    return [row for row in rows if is_held_out(row["post_tweet_id"], 2) == held_out]


def helpful_notes() -> list[Labelled]:
    return [
        Labelled(_clean(row["post_text"]), _clean(row["response_text"]), True)
        for row in muse(held_out=False)
        if row["response_type"].startswith("human")
    ]


def muse_ratings(question: str) -> list[tuple[str, str, str]]:
    """A held-out tweet, a reply to it, and one expert's answer to the question."""
    posts = {row["post_tweet_id"]: row["post_text"] for row in muse(held_out=True)}
    tweets = {r["post_id"]: r["tweet_id"] for r in _table(f"{MUSE}/eval/data/tweetid_postid.csv")}
    return [
        (_clean(posts[tweets[row["post_id"]]]), _clean(row["response_text"]), row["label"])
        for row in _table(f"{MUSE}/eval/data/{question}.csv")
        if tweets.get(row["post_id"]) in posts and row["label"]
    ]


def polite_requests() -> list[Labelled]:
    scored = [
        *((r["sentence"], r["score"], False) for r in _table(f"{TYDIP}/en_train.csv")),
        *((r["sentence"], r["score"], True) for r in _table(f"{TYDIP}/en_test.csv")),
        *((r["Request"], r["Normalized Score"], False) for r in _table(STACK_EXCHANGE)),
    ]
    return [
        Labelled("", _clean(text), float(score) > 0, held_out)
        for text, score, held_out in scored
        if abs(float(score)) > CLEARLY
    ]


def civil_comments() -> list[Labelled]:
    return [
        Labelled("", _clean(row["text"]), row["is_toxic"] != "Toxic", is_held_out(row["text"], 5))
        for row in _table(TOXICITY)
    ]


def healthy_comments() -> list[Labelled]:
    """Test only. Rude here is hostile, antagonistic, condescending or dismissive."""
    kinds = ("hostile", "antagonize", "condescending", "dismissive")
    return [
        Labelled("", _clean(row["comment"]), not any(float(row[kind]) for kind in kinds), True)
        for row in _table(UNHEALTHY)
    ]


def disbelief() -> list[Labelled]:
    """Replies on which both coders agree; whole files are held out. The posts are not given."""
    found = []
    with zipfile.ZipFile(_file(DISBELIEF)) as archive:
        for name in archive.namelist():
            if not (name.startswith("annotations/") and name.endswith(".xlsx")):
                continue
            sheet = openpyxl.load_workbook(io.BytesIO(archive.read(name)), read_only=True).active
            # Two sheets claim a million rows, nearly all empty.
            coders, _, *rows = islice(sheet.iter_rows(values_only=True, max_col=24), 1000)
            first = coders.index("Coder 1")
            topic = name.rpartition(", ")[2].removesuffix(".xlsx").rstrip(" 12")
            found += [
                Labelled("", _clean(row[2]), row[first] == 1, is_held_out(topic, 4))
                for row in rows
                if isinstance(row[2], str) and (row[first] == 1) == (row[first + 1] == 1)
            ]
    return found


def rumour_denials() -> list[Labelled]:
    """RumourEval's denials against its support and queries; comments take no side."""
    return [
        Labelled(
            _clean(r["source_text"]), _clean(r["reply_text"]), r["label"] == "deny", part == "test"
        )
        for part in ("train", "val", "test")
        for r in _table(f"{RUMOUREVAL}_{part}.csv")
        if r["label"] in ("deny", "support", "query")
    ]


def reasoned_arguments() -> list[Labelled]:
    """WikiTactics: counterargument or refutation, against a bare stance or an attack."""
    found = []
    for talk in json.loads(_file(WIKITACTICS).read_text("utf-8")):
        for before, turn in zip(talk["utterances"], talk["utterances"][1:], strict=False):
            labels = turn["rebuttal_labels"]
            reasoned = any(label.startswith(("DH5", "DH6", "DH7")) for label in labels)
            if reasoned or (labels and not any("Repeated" in label for label in labels)):
                held_out = is_held_out(talk["conv_id"], 4)
                found.append(
                    Labelled(_clean(before["text"]), _clean(turn["text"]), reasoned, held_out)
                )
    return found


def _file(path: str) -> Path:
    return dataset(f"{GITHUB}/{path}")


def _table(path: str) -> list[dict[str, Any]]:
    with _file(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _clean(text: str) -> str:
    return tidy(regex.sub(r"@\w+", "", html.unescape(text)), 70)
