"""Trains the head that finds the rude sentences in a user's own reply.

python -m training.replies.manners

The politeness reward reads whole replies, and takes an ugly subject for rudeness.
"""

import random

from assistant.settings import Settings
from assistant.wiring import Services
from models.ngrams import with_ngrams
from models.text_classifier import TextClassifier
from tools.misinfocorrect import words
from tools.misinfocorrect.critic import MANNERS_HEAD, RUDE
from training.examples import is_held_out, read_jsonl
from training.replies.examples import FOLDER, cases, of_kind
from training.replies.rewards import Embeddings, fit

HELD_OUT_ONE_IN = 5
PLAIN_SENTENCES, PLAIN_WEIGHT = 900, 0.3


def plain_sentences() -> list[str]:
    """Facts and kind words from the example replies, which are all civil."""
    texts = (case.grounds(True).fill(reply.text) for case in cases() for reply in case.replies)
    said = sorted({sentence for text in texts for sentence in words.sentences(text)})
    return random.Random(0).sample(said, PLAIN_SENTENCES)


def main() -> None:
    services = Services(Settings())
    written = {row["text"]: row["rude"] for row in read_jsonl(FOLDER / "manners.jsonl")}
    test = {text: rude for text, rude in written.items() if is_held_out(text, HELD_OUT_ONE_IN)}
    taught = {text: rude for text, rude in written.items() if text not in test}
    taught |= dict.fromkeys(of_kind("rude", "rude_refuting"), True)
    taught |= dict.fromkeys(of_kind("aside", "bare_refuting", "invented_reason"), False)
    plain = plain_sentences()
    texts = [*taught, *plain]
    fit(
        MANNERS_HEAD,
        with_ngrams(Embeddings(services.settings)(texts), texts),
        [*taught.values(), *[False] * len(plain)],
        ("civil", "rude"),
        [1.0] * len(taught) + [PLAIN_WEIGHT] * len(plain),
    )
    found = TextClassifier(services.embedder, MANNERS_HEAD).probabilities(list(test))
    flagged = {
        "this head": [each["rude"] >= RUDE for each in found],
        "the politeness reward": [
            each["politeness"] <= 1 - RUDE for each in services.reply_rewards.score("", list(test))
        ],
    }
    rude = sum(test.values())
    for name, flags in flagged.items():
        caught = sum(flag and label for flag, label in zip(flags, test.values(), strict=True))
        print(f"{name}: {caught} of {rude} rude, {sum(flags) - caught} of {len(test) - rude} civil")


if __name__ == "__main__":
    main()
