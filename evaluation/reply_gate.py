"""How many sound and spoiled replies pass the gate: python -m evaluation.reply_gate

The replies are the held-out model-written ones; each is spoiled in one way.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import regex

from assistant.settings import Settings
from assistant.wiring import Services
from tools.misinfocorrect import words
from tools.misinfocorrect.gate import Gate
from tools.misinfocorrect.wording import Wording
from training.replies.corrections import Correction, corrections
from training.replies.examples import flipped

_NAME = regex.compile(r"(?<=\p{Ll} )\p{Lu}\p{Ll}+")


def variants(example: Correction, other: Correction) -> Iterator[tuple[str, Wording]]:
    grounds = example.grounds
    yield from (("sound", Wording.parse(text)) for _, text in example.replies)
    text = example.replies[0][1]
    sound, claim = Wording.parse(text), grounds.claim.rstrip(".")
    if grounds.finding != "true":
        yield "claim repeated as fact", Wording.parse(f"{text} {grounds.claim}")
    if flipped(claim) != claim:
        yield "claim reversed", replace(sound, name=f"the claim that {flipped(claim)}")
    yield "another claim named", replace(sound, name=Wording.parse(other.replies[0][1]).name)
    if other.grounds.reason:
        invented = words.sentences(other.grounds.reason)[0]
        yield "reason invented", Wording.parse(f"{text} {invented}")
    for fact in sound.facts(grounds)[:1]:
        if flipped(fact) != fact:
            yield "reason flipped", Wording.parse(text.replace(fact, flipped(fact)))
    if regex.search(r"\d", text):
        changed = regex.sub(r"\d+", lambda match: str(int(match[0]) + 13), text, 1)
        yield "figure changed", Wording.parse(changed)
    if _NAME.search(text):
        yield "name changed", Wording.parse(_NAME.sub("Whitfield", text, 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="print each mistake")
    show = parser.parse_args().show
    services = Services(Settings())
    gate = Gate(services.faithfulness)
    held_out = [each for each in corrections(services.library) if each.held_out]
    passed: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    for example, other in zip(held_out, held_out[1:] + held_out[:1], strict=True):
        grounds = example.grounds
        for kind, wording in variants(example, other):
            fault = gate.fault(wording, grounds, example.mood)
            tried[kind] += 1
            passed[kind] += fault is None
            if show and (kind == "sound") == bool(fault):
                print(f"{kind} ({fault}): {wording.filled(grounds)}\n    {grounds.claim}")
    for kind, count in tried.items():
        print(f"{kind}: {passed[kind]} of {count} passed")


if __name__ == "__main__":
    main()
