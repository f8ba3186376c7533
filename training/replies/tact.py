"""Tunes the model that writes a draft's personal words and finds rude ones in the user's own.

python -m training.replies.tact [--report-only]
"""

import argparse
import random
from collections.abc import Sequence

import regex
import torch

from assistant.settings import Settings
from assistant.wiring import Services
from tools.misinfocorrect import manners, personal, words
from tools.misinfocorrect.personal import TACT_ADAPTER, PersonalWords
from training.examples import is_held_out, read_jsonl
from training.replies.examples import FOLDER, cases, of_kind
from training.seq2seq import Tuner

Pair = tuple[str, str]  # A prompt and its answer.
HELD_OUT_ONE_IN = 12
PERSONAL_EPOCHS, MANNERS_EPOCHS = 3, 2
PLAIN_SENTENCES, KIND_SENTENCES = 80, 350
BATCH_CHARACTERS = 1300
ALIKE = 0.7  # The cosine of two wordings.
_STING = regex.compile(r"\{([^{}]+)\}")


def requests(held_out: bool) -> list[tuple[tuple[str, bool], PersonalWords]]:
    return [
        ((row["request"], row["voice"] == "moderator"), PersonalWords(**row))
        for row in read_jsonl(FOLDER / "personal.jsonl")
        if is_held_out(row["request"], HELD_OUT_ONE_IN) == held_out
    ]


def marked_replies(held_out: bool) -> list[tuple[str, list[str]]]:
    """Each reply of `stings.txt`, and the rude parts that it has in braces."""
    return [
        (_STING.sub(r"\1", line), _STING.findall(line))
        for line in (FOLDER / "stings.txt").read_text("utf-8").splitlines()
        if is_held_out(line, HELD_OUT_ONE_IN) == held_out
    ]


def sentences(held_out: bool) -> dict[str, bool]:
    """Whether each sentence is rude; and each clause, where only some of a sentence is."""
    rude = {
        row["text"]: row["rude"]
        for row in read_jsonl(FOLDER / "manners.jsonl")
        if is_held_out(row["text"], HELD_OUT_ONE_IN) == held_out
    }
    for reply, stings in marked_replies(held_out):
        for sentence in words.sentences(reply):
            pieces = {
                piece: any(piece.strip(",;:") in sting or sting in piece for sting in stings)
                for piece in manners.PIECE_END.split(sentence)
            }
            rude[sentence] = any(pieces.values())
            if rude[sentence] and not all(pieces.values()):
                rude |= pieces
    return rude


def plain_sentences() -> list[str]:
    """From the example replies and personal words, which are all civil."""
    texts = (case.grounds(True).fill(reply.text) for case in cases() for reply in case.replies)
    said = sorted({sentence for text in texts for sentence in words.sentences(text)})
    kind = sorted({each.closing for _, each in requests(False)} - {""})
    chance = random.Random(0)
    return [*chance.sample(said, PLAIN_SENTENCES), *chance.sample(kind, KIND_SENTENCES)]


def batches(pairs: Sequence[Pair]) -> list[list[Pair]]:
    """Of like length, so that little work goes to padding."""
    chance = random.Random(len(pairs))
    found: list[list[Pair]] = [[]]
    for pair in sorted(pairs, key=lambda p: (len(p[1]) // 25, len(p[0]) + 15 * chance.random())):
        if sum(len(source) + len(target) for source, target in found[-1]) > BATCH_CHARACTERS:
            found.append([])
        found[-1].append(pair)
    return found


def train() -> None:
    written = [(personal.prompt(*asked), said.as_written()) for asked, said in requests(False)]
    rude = sentences(False) | dict.fromkeys(of_kind("rude", "rude_refuting"), True)
    rude |= dict.fromkeys([*of_kind("bare_refuting"), *plain_sentences()], False)
    judged = [
        (manners.prompt(text), manners.IS_RUDE if label else manners.IS_CIVIL)
        for text, label in rude.items()
    ]
    items = [*batches(written * PERSONAL_EPOCHS), *batches(judged * MANNERS_EPOCHS)]
    tuner = Tuner(half=torch.cpu._is_avx512_bf16_supported())
    tuner.fit(items, tuner.batch_loss, TACT_ADAPTER, rate=2e-3)


def report(services: Services) -> None:
    """On the held-out examples, through the model as the app runs it."""
    pairs = [(services.personal_writer.write(*asked), said) for asked, said in requests(True)]
    wanted = [(written, said) for written, said in pairs if _text(said)]
    right = sum(_is_alike(services, written, said) for written, said in wanted)
    needless = sum(bool(_text(written)) for written, said in pairs if not _text(said))
    print(f"personal words like the example's: {right} of {len(wanted)} requests")
    print(f"words where none were wanted: {needless} of {len(pairs) - len(wanted)}")
    for name, has_need in (("right need", True), ("no need found where there is none", False)):
        same = [ours.care == said.care for ours, said in pairs if bool(said.care) == has_need]
        print(f"{name}: {sum(same)} of {len(same)}")
    sifted = [(services.manners.sift(reply), stings) for reply, stings in marked_replies(True)]
    rude = [(found, stings) for found, stings in sifted if stings]
    clean = sum(
        not any(piece.strip(",.") in " ".join(found.civil) for piece in _pieces(stings))
        for found, stings in rude
    )
    wronged = sum(bool(found.stings) for found, stings in sifted if not stings)
    print(f"rude replies left with no rude clause: {clean} of {len(rude)}")
    print(f"civil replies taken for rude: {wronged} of {len(sifted) - len(rude)}")


def _pieces(stings: list[str]) -> list[str]:
    return [p for each in stings for p in manners.PIECE_END.split(each) if len(p.split()) > 1]


def _is_alike(services: Services, written: PersonalWords, said: PersonalWords) -> bool:
    ours, theirs = services.embedder.embed([_text(written), _text(said)])
    return bool(ours @ theirs >= ALIKE)


def _text(said: PersonalWords) -> str:
    return words.joined(*said.model_dump(exclude={"care"}).values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--report-only", action="store_true")
    if not parser.parse_args().report_only:
        train()
    report(Services(Settings()))


if __name__ == "__main__":
    main()
