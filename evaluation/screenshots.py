"""How well screenshots are read: real ones word by word, and rendered ones by their verdict.

python -m evaluation.screenshots words
python -m evaluation.screenshots verdicts CASES [--limit N]
"""

import argparse
import csv
import html
import json
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

from assistant.settings import Settings
from assistant.wiring import Services
from training.pictures.sources import data_folder

CARDS = "osome-iu/AI_fact_checking/264b89c95e51e343d6ad4691df6aeae88863f94c/data/stimuli"
MEMES = "lika85456/meme-ocr/ffa574b425cc6a129b8116925f87ee69381bdabe/memes"
# Page, text, small print and bubble.
THEMES = [("#fff", "#0f1419", "#536471", "#d9fdd3"), ("#15202b", "#e7e9ea", "#8b98a5", "#005c4b")]
STYLE = """<style>body {{margin: 0; padding: 14px; font: 16px/1.35 Liberation Sans, sans-serif;
background: {0}; color: {1}}} small {{color: {2}; font-size: 14px}} p {{margin: 8px 0}}
i {{float: left; width: 40px; height: 40px; margin-right: 10px; border-radius: 50%;
background: #c84}}
nav {{display: flex; justify-content: space-around; color: {2}}}
section {{background: {3}; border-radius: 8px; padding: 6px 10px; margin-left: 40px}}</style>"""
APPS = [
    "<i></i><div style='margin-left: 50px'><b>Dana Whitlock</b> <small>@dwhit · 3h</small>"
    "<p>{}</p><nav><span>48</span><span>1.2K</span><span>5,031</span></nav></div>",
    "<i></i><b>Ray Okafor</b><br><small>Yesterday at 8:14 PM</small><p>{}</p>"
    "<small>212 comments · 87 shares</small><hr><nav><b>Like</b><b>Comment</b><b>Share</b></nav>",
    "<section><small>Forwarded many times</small><p>{}</p>"
    "<div align=right><small>10:42 AM</small></div></section>",
]


def word_f1(read: str, truth: str) -> float:
    one, other = (Counter(re.findall(r"\w+", text.lower())) for text in (read, truth))
    return 2 * (one & other).total() / (one.total() + other.total())


def real_screenshots() -> Iterator[tuple[str, Path, str]]:
    cards = data_folder(CARDS)
    files = {file.name.partition("_")[0]: file for file in cards.rglob("*.*g")}
    with (cards / "headlines_text_w_responses.csv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table):
            if file := files.get(row["filename"].partition("_")[0]):
                yield "link cards", file, row["text"]
    for file in sorted(data_folder(MEMES).glob("*.txt")):
        yield "memes", file.with_suffix(".jpg"), file.read_text(encoding="utf-8")


def words(services: Services) -> None:
    scores = [
        (kind, word_f1(services.pictures.read(file.read_bytes()).text, truth))
        for kind, file, truth in real_screenshots()
    ]
    for kind in ("link cards", "memes", ""):
        chosen = [score for own, score in scores if kind in own]
        print(f"word F1, {len(chosen)} {kind or 'in all'}: {mean(chosen):.3f}")


def rendered(posts: Sequence[str]) -> Iterator[bytes]:
    """Each post on a phone's screen, in three apps and two themes by turns."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 400, "height": 150}, device_scale_factor=2)
        for row, post in enumerate(posts):
            body = APPS[row % 3].format(html.escape(post).replace("\n", "<br>"))
            page.set_content(STYLE.format(*THEMES[row % 2]) + body)
            yield page.screenshot(full_page=True)


def verdicts(services: Services, cases: Path, limit: int) -> None:
    lines = (cases / "verdicts.jsonl").read_text(encoding="utf-8").splitlines()
    posts = [json.loads(line)["text"] for line in lines][:: max(1, len(lines) // limit)]
    read = [services.pictures.read(picture).text for picture in list(rendered(posts))]
    services.library.fill()
    typed, shown = services.verdicts.assess(posts), services.verdicts.assess(read)
    same = mean(one.verdict == other.verdict for one, other in zip(typed, shown, strict=True))
    f1 = mean(map(word_f1, read, posts))
    print(f"{len(posts)} posts: same verdict as text {same:.1%}; word F1 {f1:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["words", "verdicts"])
    parser.add_argument("cases", type=Path, nargs="?")
    parser.add_argument("--limit", type=int, default=180)
    options = parser.parse_args()
    if options.measure == "words":
        words(Services(Settings()))
    else:
        verdicts(Services(Settings()), options.cases, options.limit)
