"""BM25 over SQLite FTS5, at a cost that grows with neither the post nor the library."""

import re
import sqlite3

from retrieval.records import in_list
from retrieval.tidy import words

MAX_TERMS = 40
# The rarest words carry nearly all of BM25, so common ones are left out past this many matches.
MATCH_BUDGET = 6000
COMMONEST = 3000
STOP_WORDS = frozenset(
    words("""
    a about after all also am an and any are as at be because been but by can could d did do does
    for from had has have he her here him his how i if in into is it its just ll m me my no not of
    on or our out re s said say says she so t than that the their them then there these they this
    those to up ve was we were what when which who why will with would you your
    """)
)
LINK = re.compile(r"https?://\S+|pic\.twitter\.com/\S+")
TAG = re.compile(r"[#@]\w+")


def terms(text: str) -> list[str]:
    """A text's distinct words, with #JoinedTags taken apart and links left out."""
    text = LINK.sub(" ", text)
    tags = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", " ".join(TAG.findall(text)))
    return [word for word in dict.fromkeys(words(f"{text} {tags}")) if word not in STOP_WORDS]


def bm25(
    connection: sqlite3.Connection, query: str, count: int, also: list[int]
) -> dict[int, float]:
    """Scores by row number: for the `count` best matches, and for any match among `also`."""
    counting = "SELECT count(*) FROM (SELECT 1 FROM keywords WHERE keywords MATCH ? LIMIT ?)"
    # Only letters and digits are left, so quoting keeps a word from being read as an operator.
    matches = {
        phrase: connection.execute(counting, [phrase, COMMONEST]).fetchone()[0]
        for phrase in (f'"{term}"' for term in terms(query))
    }
    chosen: list[str] = []
    spent = 0
    for phrase in sorted(filter(matches.get, matches), key=matches.__getitem__)[:MAX_TERMS]:
        spent += matches[phrase]
        if spent > MATCH_BUDGET or matches[phrase] == COMMONEST:
            break
        chosen.append(phrase)
    if not chosen:
        return {}
    rows = connection.execute(
        "SELECT rowid, -bm25(keywords) AS score, "
        "rowid IN (SELECT value FROM json_each(?)) AS wanted "
        "FROM keywords WHERE keywords MATCH ? ORDER BY wanted DESC, score DESC LIMIT ?",
        [in_list(also), " OR ".join(chosen), count + len(also)],
    ).fetchall()
    others = [(number, score) for number, score, wanted in rows if not wanted][:count]
    return dict(others) | {number: score for number, score, wanted in rows if wanted}
