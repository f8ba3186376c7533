"""The `postcheck` command. Each command imports what it needs, so that `--help` is quick."""

import logging
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from assistant.library_commands import commands as library_commands
from models.errors import FORESEEN, PostcheckError, message_of
from tools.misinfocorrect.record import Style

Host = Annotated[
    str, typer.Option(help="The address to listen on. Beyond localhost needs a login.")
]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")]

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.add_typer(library_commands, name="library")


@app.callback(invoke_without_command=True)
def default(context: typer.Context, host: Host = "127.0.0.1", port: Port = 7860) -> None:
    """Check suspicious posts against published fact-checks. With no command, open the chat page."""
    if context.invoked_subcommand is None:
        serve(host, port)


@app.command()
def serve(host: Host = "127.0.0.1", port: Port = 7860) -> None:
    """Run the chat page and the HTTP API."""
    from assistant.settings import Settings
    from assistant.web.server import serve

    with suppress(KeyboardInterrupt):
        serve(Settings(), host, port)
    # Python's own shutdown aborts if a background thread is inside a model's native code.
    # Every write is atomic, so leaving at once loses nothing.
    sys.stdout.flush()
    os._exit(0)


@app.command()
def check(
    text: Annotated[
        str, typer.Argument(help="The post, or - to read it from standard input.")
    ] = "",
    image: Annotated[Path | None, typer.Option(help="A screenshot, or the post's photo.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Check one post."""
    from assistant import terminal

    terminal.check(_piped_text() if text == "-" else text, image, json)


def _piped_text() -> str:
    import ftfy

    from tools.verdict.assessor import MAX_CHARACTERS

    most_bytes = 4 * MAX_CHARACTERS
    data = sys.stdin.buffer.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise PostcheckError(
            f"That text is over the limit of {MAX_CHARACTERS:,} characters. "
            "For a file of many posts, use “postcheck batch”."
        )
    try:
        return ftfy.guess_bytes(data)[0]
    except UnicodeError as error:
        raise PostcheckError("That is not readable text. Send it as UTF-8.") from error


@app.command()
def chat(
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Read and write JSON Lines.")] = False,
) -> None:
    """Talk to Postcheck in the terminal."""
    from assistant import terminal

    if jsonl:
        terminal.chat_in_json_lines()
    else:
        terminal.chat()


@app.command()
def batch(
    file: Annotated[
        Path, typer.Argument(help="CSV, xlsx, JSON Lines, text, screenshots or a WhatsApp export.")
    ],
    out: Annotated[Path, typer.Option(help="Where the reports go: .jsonl, .csv or .xlsx.")],
    only: Annotated[str | None, typer.Option(help="Any of verdict,frames,image,reply.")] = None,
    style: Annotated[Style, typer.Option(help="Who the drafted replies are for.")] = "friend",
    column: Annotated[str | None, typer.Option(help="The column that holds the posts.")] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on a Ray cluster.")
    ] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="How many, with --ray.")] = None,
) -> None:
    """Check many posts. After an interruption, the same command resumes."""
    from assistant.batch.command import run_batch

    run_batch(file, out, only, style, column, ray, workers)


@app.command()
def mcp() -> None:
    """Offer the tools to an MCP client, on standard input and output."""
    from assistant.mcp_server import serve_on_standard_input
    from assistant.settings import Settings

    serve_on_standard_input(Settings())


def main(arguments: Sequence[str] | None = None) -> None:
    progress = logging.getLogger("postcheck")
    progress.setLevel(logging.INFO)
    progress.propagate = False
    progress.handlers = [logging.StreamHandler(sys.stderr)]
    try:
        app(args=arguments, prog_name="postcheck")
    except FORESEEN as error:
        sys.exit(f"postcheck: {message_of(error)}")
    except ValueError as error:
        from pydantic import ValidationError
        from pydantic_settings import SettingsError

        if isinstance(error, SettingsError):  # Only a list is parsed before it is validated.
            sys.exit('postcheck: POSTCHECK_FEEDS must be a JSON list, such as ["https://…"].')
        if not (isinstance(error, ValidationError) and error.title == "Settings"):
            raise
        faults = (
            f"POSTCHECK_{str(each['loc'][0]).upper()}: {each['msg']}." for each in error.errors()
        )
        sys.exit(f"postcheck: {' '.join(faults)}")


if __name__ == "__main__":
    main()
