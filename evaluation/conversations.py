"""Plays a file of conversations, scores their intents and links, and writes them out for judging.

python -m evaluation.conversations [FILE] [--transcript FILE] [--photo FILE]

A turn's `image` is a description. Words that it quotes are drawn as a screenshot; with none, or
when it describes a photo, `--photo` stands in. The `must` and `must_not` points need a reader.
"""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from assistant.answer.parts import web_link
from assistant.conversation.assistant import Assistant
from assistant.conversation.events import Answer, Partial, Text
from assistant.conversation.message import LINK, QUOTED, unquote
from assistant.conversation.store import new_id
from assistant.settings import Settings
from assistant.wiring import Services
from evaluation.screenshots import rendered
from tools.pictures.recycled import REVERSE_SEARCH
from training.examples import read_jsonl

OWNER = "evaluation"
TEST_SET = Path(__file__).with_suffix(".jsonl")


@dataclass(frozen=True)
class Played:
    name: str
    turn: dict[str, Any]
    answer: Answer
    first_seconds: float  # Until a verdict, a draft or the answer is on screen.
    seconds: float


def picture_for(description: str | None, photo: Path | None) -> bytes | None:
    if description is None:
        return None
    quoted = [unquote(match) for match in QUOTED.finditer(description)]
    if photo and (not quoted or "photo" in description.lower().split()[:4]):
        return photo.read_bytes()
    (screenshot,) = rendered(["\n".join(quoted) or description])
    return screenshot


def play(assistant: Assistant, conversation: dict[str, Any], photo: Path | None) -> list[Played]:
    id, played = new_id(), []
    for number, turn in enumerate(conversation["turns"], 1):
        picture = picture_for(turn["image"], photo)
        started, shown = time.perf_counter(), []
        for event in assistant.respond(OWNER, id, turn["user"], picture):
            if isinstance(event, Partial | Text | Answer):
                shown.append(time.perf_counter() - started)
            if isinstance(event, Answer):
                played.append(
                    Played(f"{conversation['id']}.{number}", turn, event, shown[0], shown[-1])
                )
    assistant.store.delete(OWNER, id)
    return played


def invented_links(services: Services, played: list[Played]) -> set[str]:
    """Links in answers that are neither the library's nor the user's."""
    known = [check.url for check in services.library.checks(OWNER)]
    known += [search.url for search in REVERSE_SEARCH]
    known += [link for each in played for link in LINK.findall(each.turn["user"])]
    allowed = {form.rstrip(").") for url in known for form in (url, web_link(url) or url)}
    texts = (each.answer.markdown.replace("](", " ").replace("\\", "") for each in played)
    return {link for text in texts for link in LINK.findall(text) if "://" in link} - allowed


def transcript(played: list[Played]) -> str:
    return "\n\n".join(
        f"## {each.name}\n\n"
        f"USER: {each.turn['user']}\nPICTURE: {each.turn['image'] or 'none'}\n"
        f"MUST: {'; '.join(each.turn['must'])}\nMUST NOT: {'; '.join(each.turn['must_not'])}\n\n"
        f"ANSWER:\n\n{each.answer.markdown}"
        for each in played
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?", default=TEST_SET)
    parser.add_argument("--transcript", type=Path)
    parser.add_argument("--photo", type=Path)
    options = parser.parse_args()
    services = Services(Settings())
    services.library.fill()
    assistant = Assistant(services)
    assistant.warm_up()
    conversations = read_jsonl(options.file)
    played = [
        each
        for conversation in conversations
        for each in play(assistant, conversation, options.photo)
    ]
    if options.transcript:
        options.transcript.write_text(transcript(played), encoding="utf-8")
    right = sum(each.turn["intent"] == each.answer.intent for each in played)
    typed = [each for each in played if not each.turn["image"]]
    print(f"right intent: {right} of {len(played)} turns, {right / len(played):.1%}")
    for each in played:
        if each.turn["intent"] != each.answer.intent:
            print(f"  {each.name}: {each.turn['intent']}, taken as {each.answer.intent}")
    print(
        f"links from neither the library nor the user: {sorted(invented_links(services, played))}"
    )
    print(
        f"turns without a picture: first result within 1 s in "
        f"{sum(each.first_seconds <= 1 for each in typed)} of {len(typed)}; median "
        f"{median(each.first_seconds for each in typed):.2f} s, whole answer "
        f"{median(each.seconds for each in typed):.2f} s"
    )
    for each in typed:
        if each.first_seconds > 1:
            print(f"  {each.name} ({each.answer.intent}): {each.first_seconds:.2f} s")


if __name__ == "__main__":
    main()
