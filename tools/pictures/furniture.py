"""Recognises what an app prints round a post: handles, times, counters, sites and buttons."""

import re

BUTTONS = frozenset(
    [
        "like",
        "likes",
        "liked",
        "love",
        "comment",
        "comments",
        "share",
        "shares",
        "shared",
        "reply",
        "replies",
        "retweet",
        "retweets",
        "repost",
        "reposts",
        "quote",
        "quotes",
        "tweet",
        "tweets",
        "bookmark",
        "bookmarks",
        "view",
        "views",
        "follow",
        "following",
        "followers",
        "subscribe",
        "save",
        "send",
        "post",
        "posts",
        "thread",
        "home",
        "search",
        "explore",
        "notifications",
        "messages",
        "message",
        "profile",
        "sponsored",
        "promoted",
        "suggested",
        "forwarded",
        "edited",
        "translate",
        "translation",
        "join",
        "upvote",
        "downvote",
        "award",
        "report",
        "more",
        "others",
        "online",
        "typing",
        "relevant",
        "lte",
    ]
)
_TIME_WORDS = """
    am pm ago now today yesterday sec min mins minute minutes hr hrs hour hours day days week weeks
    jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july
    august september october november december
    """
_JOINING_WORDS = "a all and at for just many most see show this times to write your add you"
_FILLERS = frozenset(f"{_TIME_WORDS} {_JOINING_WORDS}".split())
_COUNT = re.compile(r"\d[\d.,:/]*(k|m|b|s|h|d|w|y|g|am|pm|mo)?")
_ADDRESS = re.compile(r"@\w+|[ru]/\w+|(https?://)?([\w-]+\.)+[a-z]{2,}(/\S*)?")
_BYLINE = re.compile(r".{0,50}@\w+…?\W*[·•.\-]\s*(?P<when>.{1,20})")
_CREDIT = re.compile(r"^(Replying to @|Liked by |Posted by u/)|[·•] ?Twitter (for|Web) ")
_FOLD = re.compile(r"(\.\.\.|…)\s*((see|show|read) )?more$", re.IGNORECASE)


def _tokens(text: str) -> list[str]:
    pieces = re.split(r"[\s·•|]+", text.lower())
    words = [re.sub(r"^[^\w@]+|\W+$", "", piece) for piece in pieces]
    # OCR reads icons as lone letters or as Chinese characters.
    return [word for word in words if len(word) > 1 or word.isdigit()]


def is_furniture(text: str) -> bool:
    if is_byline(text) or _CREDIT.search(text):
        return True
    words = [word for word in _tokens(text) if word not in BUTTONS and word not in _FILLERS]
    return all(_COUNT.fullmatch(word) or _ADDRESS.fullmatch(word) for word in words)


def is_byline(text: str) -> bool:
    """A name with its handle, and the time or nothing after it."""
    match = _BYLINE.fullmatch(text)
    return bool(match and is_signature(match["when"]))


def is_signature(text: str) -> bool:
    """A handle or a time, as is printed beside or under the author's name."""
    words = _tokens(text)
    if not words or not is_furniture(text):
        return False
    return any(word[0] == "@" or word in _FILLERS or _COUNT.fullmatch(word) for word in words) or (
        words[0] in ("sponsored", "follow")
    )


def is_site(text: str) -> bool:
    return bool(re.fullmatch(r"([\w-]+\.)+[a-z]{2,}", text.lower()))


def without_fold(text: str) -> str:
    return _FOLD.sub("…", text)
