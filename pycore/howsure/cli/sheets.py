"""Handing over the one table that audit, next, train and select each make."""

from collections.abc import Iterable
from pathlib import Path

from howsure.cli.terminal import say, show_file, show_json
from howsure.data.results import Result
from howsure.exports.write import table_file, write


def deliver(
    result: Result,
    out: Path | None,
    format: str,
    force: bool,
    paragraphs: Iterable[str | None],
    as_json: bool = False,
) -> None:
    """Save or print the table, and say the `paragraphs`. With `as_json`, print only that."""
    if out:
        write(result, out, format=format, force=force)
    if as_json:
        show_json(result)
        return
    if not out:
        show_file(table_file(result, format))
    for paragraph in paragraphs:
        say(paragraph, aside=not out)
