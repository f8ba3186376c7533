"""The sixth reward: is what the policy wrote faithful to the record? Only words are compared."""

from tools.misinfocorrect import naming, words
from tools.misinfocorrect.grounds import Grounds
from tools.misinfocorrect.phrasebook import phrases
from tools.misinfocorrect.wording import Wording


def fault(wording: Wording, grounds: Grounds) -> str | None:
    """The first part that cannot be shown as it was written; None if all can."""
    if wording.name and not naming.is_whole(wording.name, grounds):
        return "changes the claim"
    tones = ("plain", "firm", "formal")
    verdicts = [each for tone in tones for each in phrases("verdict", grounds.finding, tone)]
    if wording.verdict and wording.verdict not in verdicts:
        return "changes the finding"
    if not all(words.quotes(each, [grounds.reason or ""]) for each in facts(wording)):
        return "changes the reason"
    return None if wording.name or facts(wording) else "corrects nothing"


def facts(wording: Wording) -> list[str]:
    """Its sentences that are more than small talk."""
    return [each for each in wording.others if not set(words.stems(each)) <= words.everyday()]
