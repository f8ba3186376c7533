"""Near misses made by changing one name, since the same story about another is another claim."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import regex

from models.embedder import Embedder
from retrieval.record import FactCheck
from tools.verdict.judge import statement
from training.judge.pairs import Pair

NAME = regex.compile(r"(?<=\p{Ll},? )\p{Lu}\p{L}{2,}(?: \p{Lu}\p{L}+)*")
COMMONEST_NAMES = 2500
ALIKE = slice(4, 25)  # Near enough to be of one kind; the very nearest are often synonyms.


def swapped_pairs(
    pairs: Sequence[Pair], checks: Sequence[FactCheck], embedder: Embedder, chance: random.Random
) -> list[tuple[Pair, Pair]]:
    """Each match that names someone or something of its claim, with its changed copy."""
    named = {statement(c): [name.lower() for name in NAME.findall(c.claim)] for c in checks}
    counts = Counter(name for names in named.values() for name in names)
    known = [name for name, _ in counts.most_common(COMMONEST_NAMES)]
    vectors = embedder.embed(known)
    twins = []
    for pair in pairs:
        shared = [name for name in named.get(pair.claim, ()) if _whole(name).search(pair.passage)]
        if pair.label == "different" or not shared:
            continue
        name = chance.choice(shared)
        nearest = np.argsort(-(vectors @ embedder.embed([name])[0]))[ALIKE]
        used = {word[:4] for word in f"{pair.passage} {pair.claim}".split()}
        others = [known[n] for n in nearest if used.isdisjoint(w[:4] for w in known[n].split())]
        if others:
            passage = _whole(name).sub(chance.choice(others), pair.passage)
            twins.append((pair, replace(pair, passage=passage, label="different")))
    return twins


def _whole(name: str) -> regex.Pattern[str]:
    return regex.compile(rf"\b{name}\b")
