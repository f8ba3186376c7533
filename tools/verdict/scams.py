"""“Scam” is the rating both of a lure and of a true warning about one. Only a lure is accused."""

from dataclasses import replace

from retrieval.record import Rating
from tools.verdict import sentences
from tools.verdict.harm import HarmDetector
from tools.verdict.matching import Candidate


def for_a_warning(candidates: list[Candidate], harm: HarmDetector) -> list[Candidate]:
    """The candidates of a post that warns of a scam."""

    def asserts_scam(each: Candidate) -> bool:
        return each.relation == "asserts" and each.rating is Rating.SCAM

    # A sentence that seems both to offer the scam and to warn of it settles nothing.
    torn = {
        each.place
        for each in filter(asserts_scam, candidates)
        if not harm.risk(sentences.split(each.hit.check.claim)).warns_of_scam
    }

    def reread(each: Candidate) -> Candidate:
        if each.place in torn and each.relation == "asserts":
            return replace(each, judgement=None)
        return replace(each, is_true_warning=asserts_scam(each))

    return [reread(each) for each in candidates]
