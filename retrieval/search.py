"""Hybrid search: a weighted sum of cosine and of BM25 as a share of the best match's."""

from collections.abc import Sequence

from models.text_network import Floats
from retrieval import keywords
from retrieval.chroma_index import ChromaIndex
from retrieval.database import Database
from retrieval.reasons import can_lend_reason
from retrieval.record import FactCheck, Hit
from retrieval.records import in_list
from retrieval.tidy import mended
from retrieval.vectors import Vectors

KEYWORD_WEIGHT = 0.25
CANDIDATES = 30  # From each of the two indexes.


def search(
    database: Database,
    vectors: Vectors,
    index: ChromaIndex,
    queries: Sequence[str],
    limit: int,
    owner: str,
) -> list[list[Hit]]:
    queries = [mended(query) for query in queries]
    count = max(CANDIDATES, limit)
    embedded = vectors.embedder.embed(queries)
    neighbours = index.nearest(embedded, count)
    results = []
    with database.reading() as connection:
        # Private records are few and never enter Chroma: their owner's are all compared.
        mine = "SELECT number FROM checks WHERE private_to = ?"
        own = [number for (number,) in connection.execute(mine, [owner])]
        for query, vector, near in zip(queries, embedded, neighbours, strict=True):
            scores = keywords.bm25(connection, query, count, also=near + own)
            for (number,) in connection.execute(
                "SELECT number FROM checks NOT INDEXED "
                "WHERE number IN (SELECT value FROM json_each(?)) AND private_to != ?",
                [in_list(scores), owner],
            ):
                del scores[number]
            best = max(scores.values(), default=0) or 1
            candidates = vectors.load(connection, {*near, *own, *scores})
            hits = []
            for number, (check, rows) in candidates.items():
                cosine = min(float((rows @ vector).max()), 1.0)
                share = scores.get(number, 0) / best
                score = (1 - KEYWORD_WEIGHT) * cosine + KEYWORD_WEIGHT * share
                hits.append(Hit(check=check, similarity=cosine, score=score))
            hits.sort(key=lambda hit: (-hit.score, hit.check.id))
            found = hits[:limit] if query.strip() else []
            lenders = dict(candidates.values())
            results.append([_with_borrowed_reason(hit, lenders) for hit in found])
    return results


def _with_borrowed_reason(hit: Hit, candidates: dict[FactCheck, Floats]) -> Hit:
    """Another check of the same claim lends its reason, under its own name."""
    if not hit.check.reason:
        own = candidates[hit.check][0]
        for lender, rows in candidates.items():
            if lender.reason and can_lend_reason(lender, hit.check, float((rows @ own).max())):
                lent = {"reason": lender.reason, "reason_by": lender.reason_by}
                return hit.model_copy(update={"check": hit.check.model_copy(update=lent)})
    return hit
