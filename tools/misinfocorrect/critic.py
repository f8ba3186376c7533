"""Reviews a reply that the user wrote, and mends it by cutting and adding, never by rewording."""

import regex

from tools.misinfocorrect import plain, words
from tools.misinfocorrect.backing import Backing, calls_it_false
from tools.misinfocorrect.composition import credit
from tools.misinfocorrect.faithfulness import Faithfulness
from tools.misinfocorrect.grounds import Grounds
from tools.misinfocorrect.layout import corrected
from tools.misinfocorrect.length import LIMITS, LINK, fits, length
from tools.misinfocorrect.manners import Manners
from tools.misinfocorrect.record import CannotChange, Choices, Critique, Reply, ReplyRequest
from tools.misinfocorrect.rewards import Rewards

MAX_CHARACTERS = 2000
GOOD = 0.5
_SHOUTED = regex.compile(r"\b(?:\p{Lu}[\p{Lu}'’]+:? ){3}\p{Lu}{2,}\b")
_OBJECTS = regex.compile(
    r"(?i)\b(?:wrong|scam|nope|misleading|satire|incorrect|(?:not|isn.?t) (?:right|real))\b"
)


class Critic:
    def __init__(self, manners: Manners, faithfulness: Faithfulness, rewards: Rewards) -> None:
        self._manners = manners
        self._faithfulness = faithfulness
        self._rewards = rewards

    def review(self, request: ReplyRequest, text: str) -> Critique:
        body = " ".join(LINK.sub("", text).split())
        if len(text) > MAX_CHARACTERS or not words.sentences(body):
            raise CannotChange(f"Paste a reply in words, of at most {MAX_CHARACTERS:,} characters.")
        review = Critique()
        civil = self._civil(body, review)
        kept = self._sound(request, civil, review)
        if not fits(text, request.style):
            size, limit = length(text, request.style), LIMITS[request.style]
            review.fixes.append(f"It counts as {size} characters here, and the limit is {limit}.")
        if wrong := corrected(request):
            self._weigh(request, body, " ".join(civil), wrong[0], review)
            links = _links(text, [each.url for each in wrong], review)
            if review.fixes or not LINK.search(text):
                additions = self._additions(" ".join(kept), wrong[0], review)
                review.mended = _mended(request, kept, additions, links, wrong[0])
        elif request.post:
            self._where_nothing_is_wrong(request, text, review)
        if review.ready:  # A sting can be missed, so a reply with other faults gets no such praise.
            manner = "neutral" if request.style == "note" else "polite"
            review.strengths.insert(0, f"It is {manner}.")
        return review

    def _civil(self, body: str, review: Critique) -> list[str]:
        sifted = self._manners.sift(body)
        review.polite = not sifted.stings
        if not review.polite:
            stings = " and ".join(f"“{sting}”" for sting in sifted.stings)
            review.fixes.append(
                f"{stings} will come across as an attack or a put-down, and people who feel "
                "shamed dig in."
            )
        shouted = [each for each in sifted.civil if _SHOUTED.search(each)]
        review.fixes += [f"“{each}” shouts, and spreads alarm. Say it calmly." for each in shouted]
        return [each for each in sifted.civil if each not in shouted]

    def _sound(self, request: ReplyRequest, said: list[str], review: Critique) -> list[str]:
        """The sentences that may stay."""
        if not request.post:
            return said
        backing = Backing(self._faithfulness, request)
        doubts = {sentence: doubt for sentence in said if (doubt := backing.doubt(sentence))}
        for doubt in doubts.values():
            (review.hints if doubt.level == "uncovered" else review.fixes).append(doubt.text)
        on_topic = list(filter(backing.is_on_topic, said))
        has_facts = on_topic and not doubts and any(claim.matches for claim in request.claims)
        if review.polite and has_facts and all(map(backing.covers, on_topic)):
            review.strengths.append("Nothing in it goes beyond the fact-check.")
        if review.ready:
            return said
        # A reply that must be mended keeps only what is backed; a note, only what is relevant.
        kept = [each for each in said if each not in doubts]
        return list(filter(backing.is_on_topic, kept)) if request.style == "note" else kept

    def _weigh(
        self, request: ReplyRequest, whole: str, civil: str, grounds: Grounds, review: Critique
    ) -> None:
        """Does the reply correct the post, and say on what grounds?"""
        argues = self._argues(civil, grounds)
        invites = "?" in civil  # A question leads the reader to look, which also corrects.
        checkers = [source.publisher for claim in request.claims for source in claim.matches]
        credits = any(name.lower() in whole.lower() for name in [*checkers, "fact-check"])
        if argues or _OBJECTS.search(whole) or calls_it_false(whole):
            review.strengths.append("It says that the claim doesn't hold.")
        elif invites:
            review.strengths.append("It invites them to look for themselves.")
        elif not credits:
            review.fixes.append("It doesn't answer the post's claim. Say plainly what is wrong.")
        if credits:
            review.strengths.append("It says who checked.")
        if not (invites or (argues and self._score(civil, grounds, "evidence") >= GOOD)):
            if not credits:
                review.hints.append(
                    "It gives no evidence. Say who checked it, and what they found."
                )
            elif grounds.reason and not review.ready:
                review.hints.append("It doesn't say what is wrong with the claim, or why.")

    def _argues(self, text: str, grounds: Grounds) -> bool:
        """Whether it speaks to the claim itself, and against it."""
        return _is_on_topic(text, grounds) and (
            self._faithfulness.disputes(text, grounds)
            or max(self._score(text, grounds, each) for each in ("refutation", "evidence")) >= GOOD
        )

    def _score(self, text: str, grounds: Grounds, reward: str) -> float:
        return self._rewards.score(grounds.post, [text])[0][reward]

    def _additions(self, kept: str, grounds: Grounds, review: Critique) -> list[str]:
        """Words from the record to follow what is kept, fullest first."""
        if review.ready:
            return [""]
        if self._argues(kept, grounds) and self._score(kept, grounds, "evidence") >= GOOD:
            return [credit(grounds) * (str(grounds.checker) not in kept), ""]
        return plain.corrections(grounds, named=not grounds.reason)

    def _where_nothing_is_wrong(self, request: ReplyRequest, text: str, review: Critique) -> None:
        sources = [source for claim in request.claims for source in claim.matches]
        # A post that debunks a hoax, or warns of a scam, is right to call something false.
        may_refute = any(source.normalised != "true" for source in sources)
        unverified = any(claim.verdict == "unverified" for claim in request.claims)
        if calls_it_false(text) and not text.endswith("?"):
            if unverified:
                review.fixes.append("No fact-check shows that the post is wrong, so don't say so.")
            elif sources and not may_refute:
                review.fixes.append(
                    f"It contradicts the fact-check: {sources[0].publisher} rated the post's "
                    f"claim {sources[0].rating}."
                )
            elif not sources:
                review.fixes.append("The post makes no claim that I could check, or dispute.")
        links = _links(text, [source.url for source in sources[:1]], review)
        if review.fixes and request.style == "note" and not links:
            review.fixes.append("It links to no source, and a note needs one.")
        elif review.fixes:
            review.mended = plain.source_request(request, Choices())
        elif links and not LINK.search(text):
            review.mended = _own(request, words.joined(text, *links))


def _is_on_topic(text: str, grounds: Grounds) -> bool:
    topic = words.vocabulary([grounds.post, grounds.claim, grounds.reason or ""])
    return bool(set(words.stems(text)) & topic - words.everyday() - words.FUNCTION_WORDS)


def _links(text: str, urls: list[str], review: Critique) -> list[str]:
    """The reply's own, or else the fact-checks'."""
    if own := LINK.findall(text):
        review.strengths.append("It has a link.")
    elif any(urls):
        review.hints.append("It has no link to a source. Add one, so that they can read it.")
    return list(dict.fromkeys(own or filter(None, urls)))


def _mended(
    request: ReplyRequest, kept: list[str], additions: list[str], links: list[str], grounds: Grounds
) -> Reply | None:
    """As many of the user's sentences as fit, with the fullest addition that does."""
    own = [words.ended(sentence) for sentence in kept]
    ways = [[*own, addition] for addition in additions if own]
    # Once a sentence is cut, what is left may no longer hold the correction.
    counts = range(len(own) - 1, 0, -1)
    ways += [[*own[:count], each] for count in counts for each in plain.corrections(grounds)]
    ways += [[whole] for whole in plain.replies(grounds, request.style, Choices())]
    texts = (words.joined(*way, *links) for way in ways)
    return next((_own(request, text) for text in texts if fits(text, request.style)), None)


def _own(request: ReplyRequest, text: str) -> Reply:
    return Reply(text=text, style=request.style, written_by="user")
