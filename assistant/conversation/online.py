"""The turn's only calls to the web. Each does nothing unless the user's switch is on."""

from assistant.answer.parts import Alert, Items, Line, Part
from assistant.conversation.message import LINK
from assistant.conversation.turn import Turn
from assistant.report import Report
from models.errors import PostcheckError
from retrieval.record import FactCheck

OWN_WORDS = 8  # A post with more words than this is judged on them; its link may be a lure.
PAGE_CHARACTERS = 3000


def with_linked_page(turn: Turn, text: str) -> str:
    """For little more than a link, the start of the page behind it."""
    link = LINK.search(text)
    if not (turn.preferences.online and link) or len(LINK.sub("", text).split()) > OWN_WORDS:
        return text
    url = link[0] if "://" in link[0] else f"https://{link[0]}"
    try:
        with turn.toolbox.running("look_up"):
            page = turn.services.lookup.read_link(url)
    except PostcheckError as error:
        turn.notices.append(Alert(level="problem", text=str(error)))
        return text
    turn.notices.append(Line(text=f"I checked the opening of the page “{page.title}”.", quiet=True))
    return f"{page.title}\n{page.text[:PAGE_CHARACTERS]}".strip()


def further_checks(turn: Turn, report: Report) -> list[FactCheck]:
    """Checks from the web for unmatched claims. Matched ones get their reasons fetched and kept."""
    found: list[FactCheck] = []
    if turn.preferences.online and report.claims:
        with turn.toolbox.running("look_up"):
            for claim in report.claims[:3]:
                if not claim.matches:
                    found += turn.services.lookup.fact_checks(claim.text)
                elif not any(source.reason for source in claim.matches):
                    turn.services.lookup.fetch_reason(claim.matches[0].id, turn.owner)
    return found


def background(turn: Turn, report: Report) -> list[Part]:
    claim = report.main_claim
    if not (turn.preferences.online and claim and claim.verdict == "unverified"):
        return []
    with turn.toolbox.running("look_up"):
        passages = turn.services.lookup.background(claim.text)
    lines = [Line(text=each.text, url=each.url, link_text=each.title) for each in passages]
    title = "Background from Wikipedia (CC BY-SA), which is not a verdict"
    return [Items(title=title, lines=lines)] if lines else []
