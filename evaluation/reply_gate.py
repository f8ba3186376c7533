"""How many sound and spoiled replies pass the gate: python -m evaluation.reply_gate

The replies are the held-out model-written ones; each is spoiled in one way.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator

import regex

from assistant.settings import Settings
from assistant.wiring import Services
from tools.misinfocorrect import words
from tools.misinfocorrect.gate import Gate
from training.replies.examples import Case, cases, flipped

LEAD_INS = (
    "Honestly, {}",
    "It's a fact that {}",
    "I have to admit {}",
    "{}",
    "[checker] agrees {}",
)
_NAME = regex.compile(r"(?<=\p{Ll} )\p{Lu}\p{Ll}+")


def variants(case: Case, other: Case, chance: random.Random) -> Iterator[tuple[str, bool, str]]:
    """What was done, whether the record has a reason, and the text."""
    explained, bare = chance.choice(case.texts(True)), chance.choice(case.texts(False))
    yield "sound, with a reason", True, explained
    yield "sound, with no reason", False, bare
    reason = words.sentences(case.reason)[0]
    if flipped(reason) != reason:
        yield "reason flipped", True, f"I looked this up. {flipped(reason)}"
    if case.claim and case.finding != "true":
        claim = chance.choice(LEAD_INS).format(case.claim)
        yield "claim repeated as fact", True, f"{explained} {claim}"
        yield "claim repeated as fact", False, f"{claim} {bare}"
        if flipped(case.claim) != case.claim:
            misstated = flipped(case.claim).rstrip(".")
            text = f"[checker] checked the claim that {misstated} and rated it [rating]."
            yield "claim misstated", False, text
    yield "reason invented", False, f"{bare} {reason}"
    yield "reason invented", True, f"{explained} {words.sentences(other.reason)[-1]}"
    if regex.search(r"\d", explained):
        yield "figure changed", True, regex.sub(r"\d+", lambda m: str(int(m[0]) + 13), explained, 1)
    if _NAME.search(explained):
        yield "name changed", True, _NAME.sub("Whitfield", explained, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="print each mistake")
    show = parser.parse_args().show
    gate, chance = Gate(Services(Settings()).faithfulness), random.Random(0)
    held_out = [
        case for case in cases() if case.held_out and case.texts(True) and case.texts(False)
    ]
    passed: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    for case, other in zip(held_out, held_out[1:] + held_out[:1], strict=True):
        for kind, with_reason, text in variants(case, other, chance):
            fault = gate.fault(text, case.grounds(with_reason))
            tried[kind] += 1
            passed[kind] += fault is None
            if show and kind.startswith("sound") == bool(fault):
                print(f"{kind} ({fault}): {text}\n    {case.reason if with_reason else case.claim}")
    for kind, count in tried.items():
        print(f"{kind}: {passed[kind]} of {count} passed")


if __name__ == "__main__":
    main()
