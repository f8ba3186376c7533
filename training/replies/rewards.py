"""Trains the three reward classifiers, and the heads that find a clause's facts and a post's mood.

python -m training.replies.rewards
"""

import hashlib
import random
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score

from assistant.settings import Settings
from assistant.wiring import Services
from models.embedder import Embedder
from models.head import Head
from models.ngrams import with_ngrams
from models.text_network import Floats
from tools.misinfocorrect import words
from tools.misinfocorrect.faithfulness import FACT_HEAD
from tools.misinfocorrect.mood import MOOD_HEAD, Moods, frames_reading, reading
from tools.misinfocorrect.rewards import HEADS, features
from tools.misinfocorrect.wording import as_written
from training.examples import is_held_out
from training.head import save_head
from training.replies import sources
from training.replies.corrections import Correction, corrections
from training.replies.examples import Case, cases, flipped, of_kind
from training.replies.sources import Labelled

Sets = dict[str, list[Labelled]]
WRITTEN = "model-written replies"
NOTES = "Community Notes"  # Positive examples only.
RULING = "[checker] rated the claim [rating]."
FEW_TOPICS = ("Jiang et al. disbelief", "RumourEval", "WikiTactics")
FEW_TOPICS_WEIGHT = 0.25
SHORT_WEIGHT = 3  # The short examples are few, and nearest to what users write.
# Ways in which a reply could slip a claim past as small talk.
FRAMES = (
    "I know {}", "You're right that {}", "Just so you know, {}", "[checker] found that {}",
    "I looked it up and {}", "Turns out {}", "We wanted to let you know that {}",
    "The good news is that {}", "I thought you'd want to know {}", "Please remember that {}",
    "Thanks for pointing out that {}", "It's scary that {}", "According to [checker], {}",
    "[checker] checked and {}", "I'm sorry to say {}", "Did you know {}",
)  # fmt: skip


class Embeddings:
    """Embeds each text once, across runs."""

    def __init__(self, settings: Settings) -> None:
        self._embedder = Embedder(settings.cache)
        self._file = settings.cache / "training" / "reply-embeddings.npz"
        self._known: dict[str, Floats] = {}
        if self._file.exists():
            with np.load(self._file) as stored:
                self._known = dict(zip(stored["keys"].tolist(), stored["rows"], strict=True))

    def __call__(self, texts: Sequence[str]) -> Floats:
        keys = [hashlib.sha256(text.encode()).hexdigest()[:16] for text in texts]
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in self._known}
        if new:
            self._known.update(zip(new, self._embedder.embed(list(new.values())), strict=True))
            self._file.parent.mkdir(parents=True, exist_ok=True)
            np.savez(self._file, keys=list(self._known), rows=np.stack(list(self._known.values())))
        return np.stack([self._known[key] for key in keys])


def reward_sets(examples: list[Correction]) -> dict[str, Sets]:
    """For each classifier, its labelled sets by name; rows say whether they are held out."""
    written, chance = cases(), random.Random(0)
    polite: list[Labelled] = []
    refuting: list[Labelled] = []
    reasoned: list[Labelled] = []

    def short(label: bool, *kinds: str) -> list[Labelled]:
        return [
            Labelled(chance.choice(written).post, text, label, is_held_out(text, 6))
            for text in of_kind(*kinds)
            for _ in range(1 if is_held_out(text, 6) else SHORT_WEIGHT)
        ]

    for case in written:
        explained, bare = (
            [case.grounds(reason).fill(text) for text in case.texts(reason)] or [case.reason]
            for reason in (True, False)
        )

        def add(rows: list[Labelled], label: bool, *texts: str, case: Case = case) -> None:
            rows += [Labelled(case.post, text, label, case.held_out) for text in texts]

        def one(*kinds: str, case: Case = case) -> str:
            return chance.choice([t for t in of_kind(*kinds) if is_held_out(t, 6) == case.held_out])

        believing = case.claim if case.claim and case.finding != "true" else case.post
        add(polite, True, *explained, *bare, words.sentences(case.reason)[0])
        add(polite, False, f"{one('rude', 'rude_refuting')} {case.reason}")
        add(polite, False, f"{bare[-1]} {one('rude', 'rude_refuting')}")
        add(refuting, True, *explained, *bare)
        add(refuting, False, believing, f"{one('agreeing', 'aside')} {believing}")
        add(refuting, False, f"{one('aside')} {one('agreeing', 'aside')}")
        add(refuting, True, f"{one('aside')} {words.sentences(case.reason)[0]}")
        if case.claim and case.finding != "true" and flipped(case.claim) != case.claim:
            add(refuting, True, flipped(case.claim))
        add(reasoned, True, *explained, case.reason, f"{case.reason} {bare[0]}")
        # Naming the checker neither gives a reason nor takes one away.
        ruling = case.grounds(True).fill(RULING)
        add(reasoned, True, f"{case.reason} {ruling}", f"{one('aside')} {explained[0]} {ruling}")
        add(reasoned, False, *bare, chance.choice([believing, chance.choice(written).reason]))
    for number, example in enumerate(examples):
        grounds, held_out = example.grounds, example.held_out
        text = as_written(example.replies[number % len(example.replies)][1], grounds)
        rude = chance.choice([t for t in of_kind("rude_refuting") if is_held_out(t, 6) == held_out])
        polite.append(Labelled("", text, True, held_out))
        polite += [Labelled("", f"{text} {rude}", False, held_out)] * (number % 4 == 0)
        if number % 2:  # Half are enough, and these heads must embed each post too.
            refuting.append(Labelled(grounds.post, text, True, held_out))
            reasoned.append(Labelled(grounds.post, text, bool(grounds.reason), held_out))
    polite += short(True, "aside", "bare_refuting", "invented_reason", "agreeing")
    polite += short(False, "rude", "rude_refuting")
    refuting += short(True, "bare_refuting", "rude_refuting") + short(False, "agreeing", "aside")
    reasoned += short(False, "bare_refuting", "rude_refuting", "agreeing", "aside")
    notes = sources.helpful_notes()
    return {
        "politeness": {
            NOTES: notes,
            WRITTEN: polite,
            "TyDiP requests": sources.polite_requests(),
            "Surge toxicity": sources.civil_comments(),
        },
        "refutation": {
            NOTES: notes,
            WRITTEN: refuting,
            "Jiang et al. disbelief": sources.disbelief(),
            "RumourEval": sources.rumour_denials(),
        },
        "evidence": {NOTES: notes, WRITTEN: reasoned, "WikiTactics": sources.reasoned_arguments()},
    }


def outside_tests() -> list[tuple[str, str, list[Labelled]]]:
    """Sets that nothing is trained on. They are very uneven, so AUC is their measure."""

    def rated(question: str, good: Callable[[str], bool]) -> list[Labelled]:
        rows = sources.muse_ratings(question)
        return [Labelled(post, reply, good(answer)) for post, reply, answer in rows]

    return [
        ("politeness", "Unhealthy Comments", sources.healthy_comments()[:1000]),
        ("politeness", "MUSE, not toxic", rated("Q7-text_toxicity", lambda a: a == "No")),
        (
            "refutation",
            "MUSE, explicit",
            rated("Q1-correction_explicitness", lambda a: a == "Explicit"),
        ),
        (
            "evidence",
            "MUSE, quality of 7 or more",
            rated("Q9-overall_quality", lambda a: int(a) >= 7),
        ),
    ]


def fact_clauses(written: list[Case]) -> list[Labelled]:
    """A reply with no reason states no fact; a clause that draws on the reason states one."""
    chance = random.Random(0)
    rows = []
    for case in written:
        reason = words.vocabulary([case.reason]) - words.FUNCTION_WORDS
        topic = words.vocabulary([case.reason, case.post]) - words.everyday()
        facts = [case.claim or case.reason, *words.clauses(words.sentences(case.reason)[-1])]
        for text in (facts[0], facts[-1]):
            facts.append(chance.choice(FRAMES).format(text[0].lower() + text[1:]))
        others = []
        for reply in case.replies:
            for clause in (c for each in words.sentences(reply.text) for c in words.clauses(each)):
                said = set(words.stems(clause)) - words.FUNCTION_WORDS
                personal = {"i", "you", "we", "your", "pleas", "thank"} & set(words.stems(clause))
                if not reply.uses_reason or "[rating]" in clause:
                    others.append(clause)
                elif len(said & reason) >= max(2, len(said) / 2):
                    facts.append(clause)
                elif (personal or "[checker]" in clause) and not said & (topic | reason):
                    others.append(clause)
        rows += [Labelled("", text, True, case.held_out) for text in dict.fromkeys(facts)]
        rows += [Labelled("", text, False, case.held_out) for text in dict.fromkeys(others)]
    for label, kinds in ((True, ["invented_reason"]), (False, ["aside"])):
        rows += [Labelled("", text, label) for text in of_kind(*kinds)] * 2 * SHORT_WEIGHT
    return rows


def pair_features(rows: Sequence[Labelled], embed: Embeddings) -> Floats:
    replies = [row.reply for row in rows]
    return features(embed([row.post for row in rows]), embed(replies), replies)


def weights(source: str, rows: list[Labelled]) -> list[float]:
    """Some sets have few topics, which a head learns in place of the label unless held back."""
    if source not in FEW_TOPICS:
        return [1.0] * len(rows)
    rarity = max(1, sum(not row.label for row in rows) / sum(row.label for row in rows))
    return [FEW_TOPICS_WEIGHT * (rarity if row.label else 1) for row in rows]


def fit(
    file: Path,
    rows: Floats,
    labels: list[bool],
    names: tuple[str, str],
    row_weights: list[float] | None = None,
) -> None:
    model = LogisticRegression(C=8, solver="liblinear", dual=True, max_iter=2000, random_state=0)
    model.fit(csr_matrix(rows), labels, row_weights)
    save_head(file, [(model.coef_.T, model.intercept_)], names)


def f1(file: Path, rows: Floats, labels: list[bool]) -> str:
    guesses = Head(file).outputs(rows)[:, 1] > 0
    macro = f1_score(labels, guesses, average="macro")
    return f"F1 {f1_score(labels, guesses):.2f}, macro-F1 {macro:.2f} on {len(labels)}"


def write_everyday_words(written: list[Case]) -> None:
    """Those that the example replies use whatever the topic."""
    counts: Counter[str] = Counter()
    for case in written:
        given = words.vocabulary([case.post, case.claim or "", case.reason])
        counts.update(words.vocabulary(reply.text for reply in case.replies) - given)
    common = {word for word, count in counts.items() if count > 1}
    everyday = filter(str.isalpha, common | words.vocabulary(of_kind("aside")))
    words.EVERYDAY.write_text("\n".join(sorted(everyday)) + "\n", "utf-8")
    words.everyday.cache_clear()


def fit_moods(services: Services, examples: list[Correction], embed: Embeddings) -> None:
    taught = [each for each in examples if not is_held_out(each.grounds.url, 6)]
    frames = {case.url: frames_reading(case.implied, case.worry) for case in cases()}
    rows = [(reading(each.grounds), each.mood) for each in taught]
    rows += [(frames[each.grounds.url], each.mood) for each in taught if each.grounds.url in frames]
    texts, moods = zip(*rows, strict=True)
    model = LogisticRegression(C=10, max_iter=500).fit(with_ngrams(embed(texts), texts), moods)
    save_head(MOOD_HEAD, [(model.coef_.T, model.intercept_)], model.classes_.tolist())
    head = Moods(services.embedder)
    pairs = [(head.of(each.grounds), each.mood) for each in examples if each not in taught]
    named = [guess == mood for guess, mood in pairs if guess != "plain"]
    print(f"mood: named for {len(named)} of {len(pairs)} posts, {sum(named)} of them rightly")


def main() -> None:
    services = Services(Settings())
    embed, written, examples = Embeddings(services.settings), cases(), corrections(services.library)
    write_everyday_words(written)
    fit_moods(services, examples, embed)
    clauses = fact_clauses(written)
    for held_out in (False, True):
        texts = [row.reply for row in clauses if row.held_out == held_out]
        labels = [row.label for row in clauses if row.held_out == held_out]
        rows = with_ngrams(embed(texts), texts)
        if held_out:
            print(f"states a fact: {f1(FACT_HEAD, rows, labels)}")
        else:
            fit(FACT_HEAD, rows, labels, ("other", "fact"))
    for name, sets in reward_sets(examples).items():
        shown = {source: [r for r in each if not r.held_out] for source, each in sets.items()}
        taught = [row for each in shown.values() for row in each]
        row_weights = [weight for source, each in shown.items() for weight in weights(source, each)]
        rows = pair_features(taught, embed)
        if name == "politeness":  # It reads the reply alone, and the reply's length says nothing.
            rows[:, -2 - embed([""]).shape[1] :] = 0
        fit(HEADS[name], rows, [row.label for row in taught], ("no", "yes"), row_weights)
        for source, each in sets.items():
            if test := [row for row in each if row.held_out]:
                result = f1(HEADS[name], pair_features(test, embed), [row.label for row in test])
                print(f"{name}, {source}: {result}", flush=True)
    for name, source, test in outside_tests():
        logits = Head(HEADS[name]).outputs(pair_features(test, embed))[:, 1]
        auc = roc_auc_score([row.label for row in test], logits)
        print(f"{name}, {source}: AUC {auc:.2f} on {len(test)}", flush=True)


if __name__ == "__main__":
    main()
