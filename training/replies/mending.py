"""Rewrites example replies so that they pass the gate: the whole claim, and whole reasons.

As they were written, most shorten both, and a policy that copies the habit loses words that matter.
"""

from collections.abc import Iterator

from tools.misinfocorrect import gate, naming, words
from tools.misinfocorrect.grounds import Grounds
from tools.misinfocorrect.phrasebook import phrases, pick
from tools.misinfocorrect.policy import Manner
from tools.misinfocorrect.wording import Wording

THAT = "the claim that "


def mended(text: str, manner: Manner, grounds: Grounds, name: naming.Name) -> str | None:
    """None where that cannot be done."""
    wording = Wording.parse(text)
    whole = next(_gerunds(wording.name, name, grounds), name.text)
    text = text.replace(f"{{{wording.name}}}", f"{{{whole}}}")
    verdicts = phrases("verdict", manner.finding, manner.tone)
    if wording.verdict and wording.verdict not in verdicts:
        text = text.replace(f"}} {wording.verdict}", f"}} {pick(verdicts, text)}")
    unused = words.sentences(grounds.reason or "")
    for fact in gate.facts(wording):
        said = words.vocabulary([fact])
        source = max(unused, key=lambda each: len(said & words.vocabulary([each])), default="")
        unused = [each for each in unused if each != source]
        text = text.replace(fact, source)
    return None if gate.fault(Wording.parse(text), grounds) else " ".join(text.split())


def _gerunds(written: str, name: naming.Name, grounds: Grounds) -> Iterator[str]:
    """The whole claim with the example's own verb: "the story about… buying…"."""
    if not name.can_lead:
        return
    kind, claim = written.partition(" about ")[0], name.text.removeprefix(THAT).split()
    for verb in (word for word in written.split() if word.endswith("ing")):
        for place in range(1, len(claim)):
            for length in (1, 2):
                clause = " ".join([*claim[:place], verb, *claim[place + length :]])
                if gate.is_whole(whole := f"{kind} about {clause}", grounds):
                    yield whole
