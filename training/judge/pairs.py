"""The judge's examples: a passage, a fact-checked claim, and how the first stands to the second.

`posts.jsonl` holds model-written posts, each about one library record. `found.jsonl` holds model
labels for what the library's search returns for those posts and for real ones. `hard.jsonl`
holds model-written posts of the kinds that a judge trained on those two gets wrong, and
`dressed.jsonl` posts as they circulate: among outrage, lures, sarcasm or sneers at fact-checkers.
"""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from retrieval.library import Library
from retrieval.tidy import digest
from tools.verdict.finder import PASSAGE_WORDS
from tools.verdict.judge import statement
from tools.verdict.sentences import joined, plain, split
from training.examples import is_held_out, read_jsonl
from training.judge.public_posts import public_posts

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Pair:
    passage: str
    claim: str
    label: str
    held_out: bool


def first_pairs(library: Library) -> list[Pair]:
    """Split by claim: no held-out record is trained on, nor any post written about one."""
    claims = _statements(library)
    written = read_jsonl(HERE / "posts.jsonl")
    texts = {digest(post): post for posts in public_posts().values() for post in posts}
    texts |= {digest(row["text"]): row["text"] for row in written}
    about = {digest(row["text"]): row["check"] for row in written}
    held = {check for check in about.values() if is_held_out(check)}
    rows = [{**row, "post": digest(row["text"])} for row in written]
    return [
        Pair(
            joined(split(texts[row["post"]])),
            claims[row["check"]],
            row["label"],
            row["check"] in held or is_held_out(about.get(row["post"], row["post"])),
        )
        for row in rows + read_jsonl(HERE / "found.jsonl")
        if row["check"] in claims
    ]


def hard_pairs(library: Library) -> list[Pair]:
    """A post here may be labelled against several look-alike claims."""
    claims = _statements(library)
    rows = [row for row in read_jsonl(HERE / "hard.jsonl") if row["check"] in claims]
    held = {
        row["text"] for row in rows if is_held_out(row["check"]) and row["label"] != "different"
    }
    return [
        Pair(
            joined(split(row["text"])),
            claims[row["check"]],
            row["label"],
            is_held_out(row["check"]) or row["text"] in held,
        )
        for row in rows
    ]


def dressed_pairs(library: Library, chance: random.Random) -> list[Pair]:
    """Some are set against the starter set's wording, which the judge reads on a second look."""
    checks = {check.id: check for check in library.checks()}
    pairs = []
    for row in read_jsonl(HERE / "dressed.jsonl"):
        if check := checks.get(row["check"]):
            reworded = check.paraphrase if chance.random() < 0.3 else None
            claim = plain(reworded) if reworded else statement(check)
            pairs.append(
                Pair(joined(split(row["text"])), claim, row["label"], is_held_out(check.id))
            )
    return pairs


def _statements(library: Library) -> dict[str, str]:
    return {check.id: statement(check) for check in library.checks()}


def _sentences_by_kind() -> dict[str, list[str]]:
    by_kind: dict[str, list[str]] = {}
    for row in read_jsonl(HERE.parent / "sentences" / "sentence-kinds.jsonl"):
        if sentences := split(row["text"]):
            by_kind.setdefault(row["label"], []).append(joined(sentences))
    return by_kind


def amid_small_talk(pairs: list[Pair], chance: random.Random) -> list[Pair]:
    """Without these, a claim inside a chatty letter reads as a denial."""
    by_kind = _sentences_by_kind()
    talk = by_kind["personal"] * 3 + by_kind["chatter"] + by_kind["framing"]
    letters = []
    for pair in pairs:
        parts = chance.sample(talk, chance.randint(1, 4))
        parts.insert(chance.randint(0, len(parts) - 1), pair.passage)
        if len((letter := " ".join(parts)).split()) <= PASSAGE_WORDS:
            letters.append(replace(pair, passage=letter))
    return letters


def with_context(pairs: list[Pair], chance: random.Random) -> list[Pair]:
    """Put some short passages among other sentences, as they come in a real post."""
    by_kind = _sentences_by_kind()
    asides = [
        text for kind in ("chatter", "framing", "personal", "claim") for text in by_kind[kind]
    ]
    varied = []
    for pair in pairs:
        roll, parts = chance.random(), [pair.passage]
        if len(pair.passage.split()) < 25 and roll < 0.2:
            parts.insert(chance.randrange(2), chance.choice(asides))
        varied.append(replace(pair, passage=" ".join(parts)))
        # The same words, once rejected, must flip a match and leave a mismatch alone.
        if roll > {"asserts": 0.88, "different": 0.98, "denies": 1}[pair.label]:
            rebuttal = chance.choice(by_kind["rebuttal"])
            parts.insert(0 if rebuttal.endswith(":") or chance.random() < 0.3 else 1, rebuttal)
            label = "denies" if pair.label == "asserts" else pair.label
            varied.append(replace(pair, passage=" ".join(parts), label=label))
    return varied
