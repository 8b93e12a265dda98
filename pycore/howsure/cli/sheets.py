"""Handing over the one table that audit, next and select each make."""

from collections.abc import Iterable
from pathlib import Path

from howsure.cli.terminal import say, show_file, show_json
from howsure.data.results import Result
from howsure.exports.files import write_files


def deliver(
    content: bytes,
    out: Path | None,
    inputs: Iterable[object],
    force: bool,
    paragraphs: Iterable[str | None],
    json: Result | None = None,
) -> None:
    """Save or print `content`, and say the `paragraphs`. With `json`, print only that."""
    if out is not None:
        write_files({out: content}, inputs, force)
    if json is not None:
        show_json(json)
        return
    if out is None:
        show_file(content)
    for paragraph in paragraphs:
        say(paragraph, aside=out is None)
