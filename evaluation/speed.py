"""Postcheck beside the plain stack, in one run: time, verdict rates and memory.

python -m evaluation.speed text CASES [--timed 3] [--rated 30]
python -m evaluation.speed pictures [--timed 2]
"""

import io
import random
import resource
import statistics
import timeit
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TypeVar

import typer
from PIL import Image

import prompts
from assistant.checking import Checker, Job, check_posts
from assistant.report import Post
from assistant.settings import Settings
from assistant.toolbox import Toolbox
from assistant.wiring import Services
from evaluation.plain_stack import plain_verdict
from evaluation.reply_baseline import RIVAL
from evaluation.verdict_cases import labelled_posts, ordinary_headlines, rates
from models.chat import LocalChat
from models.chat_transformers import TransformersChat
from models.lvlm import SMOLVLM, TransformersLvlm

WARM_UP = "Lemons cure cancer better than chemotherapy."
OWN_RUNS = 12
VERDICT_TOKENS = 6  # The verdict is the plain stack's first word.
Item = TypeVar("Item")
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def median_seconds(work: Callable[[Item], object], items: Iterable[Item]) -> float:
    return statistics.median(timeit.timeit(partial(work, item), number=1) for item in items)


def print_peak(state: str) -> None:
    kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"Peak memory, {state}: {kilobytes * 1024 / 1e9:.1f} GB", flush=True)


@app.command()
def text(cases: Path, timed: int = 3, rated: int = 30) -> None:
    """Times are of false posts, since only those get the whole answer, with a draft."""
    settings = Settings()
    services = Services(settings)
    services.library.fill()

    def postcheck(post: str) -> str:
        return check_posts(services, [Post("1", post)])[0].verdict or "error"

    labelled = labelled_posts(cases / "verdicts.jsonl")
    random.Random(0).shuffle(labelled)
    false_posts = [case.text for case in labelled if case.accept == {"false"}]
    sample = labelled[:rated]
    postcheck(WARM_UP)
    ours = median_seconds(postcheck, false_posts[:timed])
    more = median_seconds(postcheck, false_posts[timed : timed + OWN_RUNS])
    print(f"Postcheck: {ours:.2f} s; on {OWN_RUNS} further posts {more:.2f} s")
    print(
        rates(sample, [one.verdict for one in services.verdicts.assess([c.text for c in sample])])
    )
    headlines = ". ".join(case.text for case in ordinary_headlines())
    for size in (3_000, 20_000):
        print(f"{size:,} characters: {median_seconds(postcheck, [headlines[:size]]):.1f} s")
    print_peak("text")
    for runtime, chat in (
        ("CTranslate2 int8", LocalChat(settings.cache, RIVAL)),
        ("transformers", TransformersChat(RIVAL)),
    ):
        plain = partial(plain_verdict, services.library, chat)
        verdicts = [plain(case.text, VERDICT_TOKENS) for case in sample]
        theirs = median_seconds(plain, false_posts[:timed])
        print(f"The plain stack, {runtime}: {theirs:.1f} s ({theirs / ours:.1f}×)")
        print(rates(sample, verdicts), flush=True)


def news_posts(count: int, width: int | None = None) -> list[Post]:
    """Test photos that have a face, with their headlines; enlarged to `width` if one is given."""
    from training.pictures.sources import news_pairs

    posts = []
    for pair in [pair for pair in news_pairs() if pair.split == "test" and pair.faces][:count]:
        photo, file = Image.open(pair.file).convert("RGB"), io.BytesIO()
        if width:
            photo = photo.resize((width, width * photo.height // photo.width))
        photo.save(file, "JPEG", quality=90)
        posts.append(Post(pair.id, pair.headline, file.getvalue()))
    return posts


@app.command()
def pictures(timed: int = 2) -> None:
    """The plain stack is timed for its vision model alone, which favours it."""
    services = Services(Settings())
    services.library.fill()
    checker = Checker(Toolbox(services, "local"))

    def findings(post: Post) -> None:
        checker.run([Job(post)], ["image"])

    def whole(post: Post) -> None:
        checker.run([job := Job(post)])
        checker.describe(job)

    warm_up, *small = news_posts(7)
    whole(Post("1", WARM_UP, warm_up.image))
    for name, posts in (("0.1", small), ("9", news_posts(3, width=4000))):
        first, all_of_it = (median_seconds(work, posts) for work in (findings, whole))
        print(f"{name} megapixels: findings {first:.1f} s; whole answer {all_of_it:.1f} s")
    print_peak("with pictures")
    services.chat_model.complete([{"role": "user", "content": WARM_UP}], max_tokens=8)
    services.reader.answers("Is it true?", [WARM_UP])
    print_peak("everything loaded")
    lvlm = TransformersLvlm(SMOLVLM)
    lvlm.processor, lvlm.model  # noqa: B018 (loaded before the clock starts)

    def plain(post: Post) -> None:
        prompt = prompts.render("picture_baseline", headline=post.text)
        lvlm.ask(Image.open(io.BytesIO(post.image or b"")), prompt, 48)

    ours, theirs = (median_seconds(work, small[:timed]) for work in (whole, plain))
    print(f"SmolVLM with its defaults: {theirs:.1f} s against {ours:.1f} s ({theirs / ours:.1f}×)")


if __name__ == "__main__":
    app()
