"""The paper's masking (section 4.3): TextRank finds each topic's own key phrases, to hide them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import fmean

import networkx
import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from tools.frames.implications import MASK
from training.frames.corpus import Example

PER_TOPIC = 100
_TOKEN = regex.compile(r"\p{L}[\p{L}\d'’-]*|\S")


def _content_runs(text: str) -> Iterator[list[str]]:
    def has_content(token: str) -> bool:
        return len(token) > 2 and token not in ENGLISH_STOP_WORDS

    for content, run in groupby(_TOKEN.findall(text.lower()), has_content):
        if content:
            yield list(run)


def text_rank(texts: Iterable[str]) -> list[str]:
    """Salient words and repeated pairs of them, best first (Mihalcea and Tarau, 2004)."""
    pairs = Counter(pair for text in texts for run in _content_runs(text) for pair in pairwise(run))
    graph = networkx.MultiGraph([(*pair, {"weight": count}) for pair, count in pairs.items()])
    ranks = networkx.pagerank(graph)
    salient = set(sorted(ranks, key=lambda word: -ranks[word])[: len(ranks) // 3])
    scores = {word: ranks[word] for word in salient}
    for (first, second), count in pairs.items():
        if count >= 3 and {first, second} <= salient:
            scores[f"{first} {second}"] = fmean([ranks[first], ranks[second]])
    return sorted(scores, key=lambda phrase: (-scores[phrase], phrase))


def topic_phrases(examples: Sequence[Example]) -> dict[str, list[str]]:
    """For each topic, its best key phrases that no other topic has among its own best."""
    texts = defaultdict(list)
    for example in examples:
        texts[example.topic].append(example.text)
    ranked = {topic: text_rank(each)[: 2 * PER_TOPIC] for topic, each in texts.items()}
    phrases = {}
    for topic, own in ranked.items():
        shared = {phrase for other in ranked if other != topic for phrase in ranked[other]}
        phrases[topic] = [phrase for phrase in own if phrase not in shared][:PER_TOPIC]
    return phrases


def masked(text: str, phrases: Sequence[str]) -> str:
    if not phrases:
        return text
    return regex.sub(r"(?i)(?<![\w-])\L<phrases>(?![\w-])", MASK, text, phrases=phrases)
