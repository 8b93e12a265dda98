"""Handing over the one table that audit, next and select each make."""

from collections.abc import Iterable
from pathlib import Path

from howsure.cli.terminal import say, show_file, show_json
from howsure.data.results import Result
from howsure.errors import InputError
from howsure.exports.files import write_files
from howsure.readers import read_table


def deliver(
    content: bytes,
    out: Path | None,
    inputs: Iterable[object],
    paragraphs: Iterable[str | None],
    json: Result | None = None,
) -> None:
    """Save or print `content`, and say the `paragraphs`. With `json`, print only that."""
    if out is not None:
        write_files({out: content}, inputs)
    if json is not None:
        show_json(json)
        return
    if out is None:
        show_file(content)
    for paragraph in paragraphs:
        say(paragraph, aside=out is None)


def protect_answers(out: Path | None, only_blank_sheets: bool = False) -> None:
    """Running a command again must not wipe a sheet that someone has filled in."""
    try:
        if out is None or not out.is_file() or not out.stat().st_size:
            return
        labels = read_table(out).get("label")
    except (InputError, OSError):
        labels = None
    if only_blank_sheets if labels is None else any(label not in (None, "") for label in labels):
        raise InputError(
            f'"{out}" is not a blank sheet, and would be overwritten. Choose another with --out.'
        )
