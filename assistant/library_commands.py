"""`postcheck library`: look at the fact-check library, update it, and move checks in and out."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from retrieval.library import Library

LISTED_PUBLISHERS = 10
commands = typer.Typer(help="Look at, update, import or export the fact-check library.")


def _library() -> "Library":
    from assistant.settings import Settings
    from assistant.wiring import Services

    return Services(Settings()).library


@commands.command()
def status() -> None:
    """Show the library's size, publishers and newest date."""
    library = _library()
    library.catch_up_with_team()
    state = library.status()
    typer.echo(state.line)
    for publisher, count in list(state.publishers.items())[:LISTED_PUBLISHERS]:
        typer.echo(f"{count:>9,}  {publisher}")
    if state.synced:
        typer.echo(f"Last sync: {state.synced.astimezone():%Y-%m-%d %H:%M}.")
    if state.missing:
        typer.echo(f"Not downloaded yet: {', '.join(state.missing)}. A sync tries them again.")
    if not state.filled:
        typer.echo("It is not filled yet. The next check or sync fills it.")


@commands.command()
def sync() -> None:
    """Download new fact-checks. Nothing about any post is sent."""
    library = _library()
    typer.echo(library.sync().line)
    typer.echo(library.status().line)


@commands.command()
def search(
    text: str, limit: Annotated[int, typer.Option(min=1, max=100, help="How many to show.")] = 5
) -> None:
    """List the fact-checks nearest to TEXT. Nearness is not a verdict."""
    if not text.strip():
        raise typer.BadParameter("Give some words to search for.")
    library = _library()
    library.fill()
    (hits,) = library.search([text], limit)
    for check in (hit.check for hit in hits):
        heading = [check.publisher, check.date, check.rating or "related reading"]
        speaker = f"{check.claimant}: " if check.claimant else ""
        wording = " (in Postcheck's words)" if check.claim_is_summary else ""
        typer.echo(" · ".join(str(part) for part in heading if part))
        typer.echo(f"  {speaker}{check.claim}{wording}\n  {check.url}".rstrip() + "\n")
    typer.echo(f"Searched: {library.status().line}")


@commands.command("import")
def import_file(file: Path) -> None:
    """Add fact-checks from ClaimReview (JSON or a saved page), JSON Lines, CSV or xlsx."""
    result = _library().import_file(file)
    for problem in result.problems:
        typer.echo(problem, err=True)
    typer.echo(result.line)


@commands.command("export")
def export_file(
    file: Path,
    mine: Annotated[bool, typer.Option("--mine", help="Include your private checks.")] = False,
) -> None:
    """Write the library as .json (ClaimReview), .jsonl, .csv or .xlsx."""
    library = _library()
    library.fill()
    owner = "local" if mine else None
    count = library.export_file(file, owner)
    typer.echo(f"Wrote {count:,} fact-checks to {file}.")
    if summaries := sum(1 for _ in library.checks(owner)) - count:
        typer.echo(f"Left out {summaries:,} in Postcheck's own words, which .jsonl would keep.")
    if not mine and library.private_checks("local"):
        typer.echo("Your private checks were left out. Add --mine to include them.")


@commands.command()
def mine() -> None:
    """List the checks that you filed and have not shared, each with its id."""
    checks = _library().private_checks("local")
    for check in checks:
        typer.echo(f"{check.id}  {check.rating}: {check.claim}")
    if not checks:
        typer.echo("You have no private checks. In chat, “remember this” files one.")


@commands.command()
def forget(id: str) -> None:
    """Delete one of your private checks, with its picture. `library mine` lists their ids."""
    _library().forget(id, "local")
    typer.echo("Deleted.")
