"""The paper's tables 2 and 5, the shipped drafter's figures, and its speed.

python -m evaluation.replies CASES [--only SYSTEM ...] [--posts N] [--split dev]

A policy's row is one sample for each post, with no gate and no selection. The policies other than
`base` and `drafter` need the checkpoints of `python -m training.replies.policy`.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path
from statistics import fmean, geometric_mean, median

from assistant.settings import Settings
from assistant.wiring import Services
from evaluation import reply_cases
from models.chat import ChatModel, Message
from models.seq2seq import Seq2Seq
from prompts import render
from tools.misinfocorrect import words
from tools.misinfocorrect.drafter import first_choices, orders_for
from tools.misinfocorrect.gate import Gate
from tools.misinfocorrect.grounds import Grounds, tidy
from tools.misinfocorrect.layout import Layout, corrected
from tools.misinfocorrect.length import fits
from tools.misinfocorrect.policy import VOICES
from tools.misinfocorrect.record import ReplyRequest
from tools.misinfocorrect.rewards import CLASSIFIERS
from tools.misinfocorrect.writer import TEMPERATURE
from training.replies.examples import checkpoint

POLICIES = ("base", "warm", "reinforced", *(f"{name}-only" for name in CLASSIFIERS))
SYSTEMS = (*POLICIES, "drafter", "chat")
AUDIENCES = {
    "family": "a caring private message to a relative",
    "friend": "a relaxed private message to a friend",
    "public": "a short public reply",
    "note": "a neutral Community Note",
    "moderator": "a calm notice from the moderators",
}
TIMED_POSTS = 6


def grounds_of(request: ReplyRequest) -> Grounds:
    return corrected(request)[0]


def prompted(model: ChatModel, request: ReplyRequest) -> str:
    """The chat model's reply from the same evidence; code adds its link too."""
    grounds = grounds_of(request)
    prompt = render("reply_baseline", **vars(grounds), audience=AUDIENCES[VOICES[request.style]])
    answer = model.complete([Message(role="user", content=prompt)], 90).strip('"')
    return f"{answer} {grounds.url}"


def sampled(services: Services, name: str, requests: list[ReplyRequest]) -> list[str]:
    """One reply to each, its placeholders unfilled."""
    plans = [(request, first_choices(request)) for request in requests]
    orders = [orders_for(*plan, Layout(*plan))[0] for plan in plans]
    policy = Seq2Seq(services.settings.cache, None if name == "base" else checkpoint(name))
    prefixes = None if name == "base" else [order.manners()[0].prefix for order in orders]
    outputs = policy.sample([order.state for order in orders], prefixes, 1, TEMPERATURE)
    return [each[0].text for each in outputs]


def report(services: Services, name: str, requests: list[ReplyRequest]) -> None:
    grounds = [grounds_of(request) for request in requests]
    extra = ""
    if name == "chat":
        texts = [prompted(services.chat_model, request) for request in requests]
    elif name == "drafter":
        replies = [reply for reply in services.replies.draft_many(requests) if reply]
        texts = [reply.text for reply in replies]
        extra = f", by the policy {fmean(reply.written_by == 'policy' for reply in replies):.0%}"
    else:
        raw, gate = sampled(services, name, requests), Gate(services.faithfulness)
        texts = [f"{each.fill(text)} {each.url}" for text, each in zip(raw, grounds, strict=True)]
        if not name.endswith("-only"):
            faults = Counter(map(gate.fault, raw, grounds))
            extra = f", pass the gate {faults.pop(None, 0) / len(raw):.0%} {dict(faults)}"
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
        f"commonest opening {openings.most_common(1)[0][1] / len(texts):.0%}{extra}",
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


def time_drafts(services: Services, requests: list[ReplyRequest]) -> None:
    from models.chat_transformers import TransformersChat

    chat = TransformersChat(services.settings.chat_model)
    medians = []
    for write, posts in (
        (services.replies.draft, requests[:31]),
        (lambda request: prompted(chat, request), requests[: TIMED_POSTS + 1]),
    ):
        seconds = []
        for request in posts:
            started = time.perf_counter()
            write(request)
            seconds.append(time.perf_counter() - started)
        medians.append(median(seconds[1:]))  # The first loads the models.
    print(f"a draft: {medians[0]:.2f} s; the chat model: {medians[1]:.1f} s")
    print(f"{medians[1] / medians[0]:.1f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--only", nargs="+", choices=[*SYSTEMS, "speed"], default=["drafter"])
    parser.add_argument("--posts", type=int, help="use only the first N")
    parser.add_argument("--skip", type=int, default=0, help="leave out the first N")
    parser.add_argument("--split", choices=["test", "dev"], default="test")
    options = parser.parse_args()
    services = Services(Settings())
    requests = reply_cases.requests(services.library, options.cases, options.split)
    requests = requests[options.skip : options.posts]
    for name in options.only:
        if name == "speed":
            time_drafts(services, requests)
        else:
            report(services, name, requests)


if __name__ == "__main__":
    main()
