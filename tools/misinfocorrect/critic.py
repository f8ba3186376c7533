"""Reviews a reply that the user wrote, and mends it by cutting and adding, never by rewording."""

import regex

from models.cache import WEIGHTS
from models.embedder import Embedder
from models.text_classifier import TextClassifier
from tools.misinfocorrect import plain, words
from tools.misinfocorrect.faithfulness import Faithfulness
from tools.misinfocorrect.grounds import CHECKER, Grounds, tidy
from tools.misinfocorrect.layout import corrected
from tools.misinfocorrect.length import LIMITS, LINK, fits, length
from tools.misinfocorrect.record import CannotChange, Choices, Critique, Reply, ReplyRequest
from tools.misinfocorrect.rewards import Rewards, Scores

MAX_CHARACTERS = 2000
GOOD = 0.5
RUDE, PLAINLY_RUDE = 0.6, 0.8
MANNERS_HEAD = WEIGHTS / "reply-manners.safetensors"
# "I raised three children", but not "my doctor says…", which passes on a claim.
_OWN_STORY = regex.compile(
    r"(?:I|[Ww]e|[Mm]y|[Oo]ur)\b(?!.*\b(?:sa[iy]|told|tell|kn[oe]w|read|hear|th[io]|found))"
)
_REFUTING = words.vocabulary(["myth hoax fake false untrue nonsense"])
_PIECE_END = regex.compile(r"(?<=[,;:])\s+|\s+[—–-]\s+")


class Critic:
    def __init__(self, embedder: Embedder, faithfulness: Faithfulness, rewards: Rewards) -> None:
        self._manners = TextClassifier(embedder, MANNERS_HEAD)
        self._faithfulness = faithfulness
        self._rewards = rewards

    def review(self, request: ReplyRequest, text: str) -> Critique:
        body = " ".join(LINK.sub("", text).split())
        if len(text) > MAX_CHARACTERS or not words.sentences(body):
            raise CannotChange(f"Paste a reply in words, of at most {MAX_CHARACTERS:,} characters.")
        wrong = corrected(request)
        scores = self._rewards.score(wrong[0].post if wrong else request.post, [body])[0]
        fixes: list[str] = []
        kept = [self._civil(sentence, fixes) for sentence in words.sentences(body)]
        if fixes:  # One sting is enough, however civil the rest.
            scores["politeness"] = min(scores["politeness"], 1 - RUDE)
        strengths = [] if fixes else ["It is polite."]
        if not wrong:
            return self._uncorrected(request, body, scores, strengths, fixes)
        rude = len(fixes)
        kept = [each for each in kept if each and self._sound(each, wrong, fixes)]
        scores["faithfulness"] = float(len(fixes) == rude)
        if scores["faithfulness"]:
            strengths.append("Nothing in it goes against the fact-check.")
        additions = self._additions(" ".join(kept), wrong[0], strengths, fixes)
        if not fits(text, request.style):
            size, limit = length(text, request.style), LIMITS[request.style]
            fixes.append(f"It counts as {size} characters here, and the limit is {limit}.")
        ready = not fixes
        links = list(dict.fromkeys(LINK.findall(text) or [each.url for each in wrong if each.url]))
        if LINK.search(text):
            strengths.append("It links to a source.")
        elif links:
            fixes.append("Add the link, so that they can read it for themselves.")
        mended = _mended(request, kept, additions, links, wrong[0]) if fixes else None
        return Critique(ready=ready, scores=scores, strengths=strengths, fixes=fixes, mended=mended)

    def _civil(self, sentence: str, fixes: list[str]) -> str:
        """The sentence without its rude parts."""
        pieces = _PIECE_END.split(sentence)
        whole, *each = (p["rude"] for p in self._manners.probabilities([sentence, *pieces]))
        if whole < RUDE and max(each) < PLAINLY_RUDE:
            return sentence
        # With no one piece to blame, the sting is in the sentence as a whole.
        rude = [p for p, s in zip(pieces, each, strict=True) if s >= RUDE] or pieces
        quoted = " ".join(rude).rstrip(",;:.")
        fixes.append(f"“{quoted}” may sting, and people who feel shamed dig in.")
        rest = " ".join(piece for piece in pieces if piece not in rude).rstrip(",;:")
        return rest[:1].upper() + rest[1:]

    def _sound(self, sentence: str, wrong: list[Grounds], fixes: list[str]) -> bool:
        if any(self._faithfulness.sides_with_post(sentence, grounds) for grounds in wrong):
            fixes.append(f"“{sentence}” repeats the post's claim as if it were so.")
            return False
        # Apart, or the judge would read "rated it false" as denying the reason beside it.
        reasons = [grounds.reason for grounds in wrong if grounds.reason]
        evidence = [*reasons, *(each for reason in reasons for each in words.sentences(reason))]
        evidence += [plain.corrections(grounds)[-1] for grounds in wrong]
        given = [*evidence, *(text for grounds in wrong for text in (grounds.post, grounds.claim))]
        topic = words.vocabulary(given) - words.FUNCTION_WORDS - words.NEGATIONS
        if wrong[0].finding != "true":  # "That's false" needs no more backing.
            topic -= words.vocabulary([wrong[0].rating])
        unnamed = sentence.replace(wrong[0].checker or CHECKER, CHECKER)
        facts = [self._faithfulness.facts_in(each, given, True) for each in words.clauses(unnamed)]
        # The user's own news and experience, such as a visit on Sunday, are theirs to give.
        stated = ", and ".join(
            fact
            for fact in facts
            if not _OWN_STORY.match(fact)
            and (topic & set(words.stems(fact)) or regex.search(r"\d|\bstud(y|ies)\b", fact))
        )
        stated = wrong[0].fill(stated)
        if not stated:
            return True
        if not words.strangers(stated, given) and (
            any(self._faithfulness.entails([each], stated) for each in evidence)
            or any(self._only_disputes(stated, grounds) for grounds in wrong)
        ):
            return True
        fixes.append(f"The fact-check doesn't back “{sentence}” Leave it out or give its source.")
        return False

    def _only_disputes(self, stated: str, grounds: Grounds) -> bool:
        known = words.vocabulary([grounds.post, grounds.claim, grounds.reason or ""])
        familiar = set(words.stems(stated)) <= known | words.everyday() | _REFUTING
        return familiar and self._faithfulness.disputes(stated, grounds)

    def _additions(
        self, body: str, grounds: Grounds, strengths: list[str], fixes: list[str]
    ) -> list[str]:
        """What the reply lacks, as wordings from the record, fullest first."""
        scores = self._rewards.score(grounds.post, [body])[0]
        gives_reason = bool(grounds.reason) and scores["evidence"] >= GOOD
        refutes = bool(body) and (
            scores["refutation"] >= GOOD
            or gives_reason
            or self._faithfulness.disputes(body, grounds)
        )
        names_checker = bool(grounds.checker) and str(grounds.checker).lower() in body.lower()
        explains = bool(body) and (scores["evidence"] >= GOOD or names_checker)
        if refutes:
            strengths.append("It says clearly that the claim doesn't hold.")
        else:
            fixes.append("Say clearly that the claim doesn't hold.")
        if explains:
            strengths.append("It backs that up." if refutes else "It gives a reason.")
        else:
            fixes.append("Say why it is wrong." if grounds.reason else "Say who checked it.")
        return [""] if refutes and explains else plain.corrections(grounds)

    def _uncorrected(
        self,
        request: ReplyRequest,
        body: str,
        scores: Scores,
        strengths: list[str],
        fixes: list[str],
    ) -> Critique:
        asking = plain.source_request(request, Choices())
        if scores["refutation"] >= GOOD and not body.endswith("?"):
            unverified = any(claim.verdict == "unverified" for claim in request.claims)
            fixes.append(
                "No fact-check shows that the post is wrong, so ask for its source instead."
                if unverified
                else "I found nothing in this post to correct, so I wouldn't dispute it."
            )
        unknown = words.strangers(body, [request.post])
        figures = [word for word in unknown if word[0].isdigit() and len(word) > 2]
        if figures and request.claims:
            fixes.append(f"I found nothing that backs the figure {figures[0]}. Give its source.")
        mended = asking if fixes else None
        return Critique(
            ready=not fixes, scores=scores, strengths=strengths, fixes=fixes, mended=mended
        )


def _mended(
    request: ReplyRequest, kept: list[str], additions: list[str], links: list[str], grounds: Grounds
) -> Reply | None:
    """As many of the user's sentences as fit, with the fullest addition that does."""
    own = [words.ended(sentence) for sentence in kept]
    whole = plain.replies(grounds, request.style, Choices())
    for count in range(len(own), -1, -1):
        # Once a sentence is cut, what is left may no longer hold the correction.
        needed = additions if count == len(own) else plain.corrections(grounds)
        for addition in needed if count else whole:
            text = " ".join(filter(None, [*own[:count], addition, *links]))
            if tidy(text) and fits(text, request.style):
                return Reply(text=text, style=request.style, written_by="user")
    return None
