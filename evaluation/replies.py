"""The paper's tables 2 and 5, the shipped drafter's figures, and its speed.

python -m evaluation.replies CASES [--only SYSTEM ...] [--posts N] [--split dev]

A policy's row is one sample for each post, with no gate and no selection. The policies other than
`base` and `drafter` need the checkpoints of `python -m training.replies.policy`.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, geometric_mean, median

import ctranslate2

from assistant.settings import Settings
from assistant.wiring import Services
from evaluation import reply_baseline, reply_cases
from models.chat_transformers import TransformersChat
from models.seq2seq import Seq2Seq
from tools.misinfocorrect import gate, words
from tools.misinfocorrect.grounds import Grounds, tidy
from tools.misinfocorrect.layout import corrected
from tools.misinfocorrect.length import fits
from tools.misinfocorrect.policy import from_marks, state
from tools.misinfocorrect.record import Choices, ReplyRequest
from tools.misinfocorrect.rewards import CLASSIFIERS
from tools.misinfocorrect.wording import Wording, as_written
from training.replies.examples import checkpoint

POLICIES = ("base", "loose", "warm", "reinforced", *(f"{name}-only" for name in CLASSIFIERS))
SYSTEMS = (*POLICIES, "drafter", "chat")
TEMPERATURE = 0.7
TIMED_DRAFTS, TIMED_ANSWERS = 20, 3


def sampled(services: Services, name: str, requests: list[ReplyRequest]) -> tuple[list[str], str]:
    """One reply to each, and how many of them would pass the gate."""
    orders = [services.replies.order_for(each, Choices(), corrected(each)[0]) for each in requests]
    ctranslate2.set_random_seed(0)
    policy = Seq2Seq(services.settings.cache, None if name == "base" else checkpoint(name))
    prefixes = None if name == "base" else [order.manner.prefix for order in orders]
    outputs = policy.sample([state(order.grounds) for order in orders], prefixes, 1, TEMPERATURE)
    texts, faults = [], Counter[str | None]()
    for order, (output,) in zip(orders, outputs, strict=True):
        text = from_marks(output.text)
        texts.append(f"{as_written(text, order.grounds)} {order.grounds.url}")
        faults[gate.fault(Wording.parse(text), order.grounds)] += 1
    return texts, f"pass the gate {faults.pop(None, 0) / len(texts):.0%} {dict(faults)}"


def written(services: Services, name: str, requests: list[ReplyRequest]) -> tuple[list[str], str]:
    if name == "chat":
        return reply_baseline.prompted_replies(services.settings, requests), "greedy"
    if name in POLICIES:
        return sampled(services, name, requests)
    services.replies.draft(requests[0])  # Loads the models.
    started = time.perf_counter()
    replies = [reply for reply in services.replies.draft_many(requests) if reply]
    seconds = (time.perf_counter() - started) / len(requests)
    share = fmean(reply.written_by == "policy" for reply in replies)
    return [reply.text for reply in replies], f"by the policy {share:.0%}, {seconds:.2f} s each"


def report(
    services: Services, name: str, requests: list[ReplyRequest], texts: list[str], remark: str
) -> None:
    grounds = [corrected(request)[0] for request in requests]
    pairs = list(zip(texts, grounds, strict=True))
    scores = [services.reply_rewards.score(each.post, [tidy(text)])[0] for text, each in pairs]
    evidence = [s["evidence"] for s, each in zip(scores, grounds, strict=True) if each.reason]
    openings = Counter(" ".join(text.lower().split()[:5]) for text in texts)
    print(
        f"{name} ({len(texts)} posts, {len(evidence)} with a reason):",
        *(f"{r} {fmean(each[r] for each in scores):.3f}," for r in ("politeness", "refutation")),
        f"evidence {fmean(evidence):.3f},",
        f"perplexity {geometric_mean(1 / max(each['fluency'], 1e-4) for each in scores):.0f},",
        f"relevance {fmean(each['coherence'] for each in scores):.3f},",
        f"invented {sum(invents(text, each) for text, each in pairs)},",
        f"too long {sum(not fits(t, r.style) for t, r in zip(texts, requests, strict=True))},",
        f"commonest opening {openings.most_common(1)[0][1] / len(texts):.0%}, {remark}",
        flush=True,
    )
    with outputs_file(name).open("w", encoding="utf-8") as out:
        for request, (text, each) in zip(requests, pairs, strict=True):
            print(json.dumps(vars(each) | {"style": request.style, "reply": text}), file=out)


def invents(text: str, grounds: Grounds) -> bool:
    given = [grounds.post, grounds.claim, grounds.reason or "", grounds.checker or "", grounds.url]
    return any(words.strangers(each, [*given, grounds.rating]) for each in words.sentences(text))


def outputs_file(name: str) -> Path:
    return checkpoint(f"replies-of-{name}").with_suffix(".jsonl")


def median_seconds(write: Callable[[ReplyRequest], object], requests: list[ReplyRequest]) -> float:
    seconds = []
    for request in requests:
        started = time.perf_counter()
        write(request)
        seconds.append(time.perf_counter() - started)
    return median(seconds)


def time_drafts(services: Services, requests: list[ReplyRequest]) -> None:
    services.replies.draft(requests[-1])  # Loads the models.
    ours = median_seconds(services.replies.draft, requests[:TIMED_DRAFTS])
    print(f"a draft: {ours:.2f} s", flush=True)
    chat = TransformersChat(reply_baseline.RIVAL)
    chat.complete([{"role": "user", "content": "Hi"}], 1)
    theirs = median_seconds(
        lambda request: chat.complete(reply_baseline.messages(request), reply_baseline.MAX_TOKENS),
        requests[:TIMED_ANSWERS],
    )
    print(f"the chat model through transformers: {theirs:.1f} s, {theirs / ours:.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--only", nargs="+", choices=[*SYSTEMS, "speed"], default=["drafter"])
    parser.add_argument("--posts", type=int, help="use only the first N")
    parser.add_argument("--split", choices=["test", "dev"], default="test")
    options = parser.parse_args()
    services = Services(Settings())
    requests = reply_cases.requests(services.library, options.cases, options.split)[: options.posts]
    for name in options.only:
        if name == "speed":
            time_drafts(services, requests)
        else:
            report(services, name, requests, *written(services, name, requests))


if __name__ == "__main__":
    main()
