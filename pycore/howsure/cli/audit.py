"""howsure audit"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from howsure.cli.reading import Files, with_reading_options
from howsure.cli.terminal import Seed, progress_bar, say
from howsure.errors import InputError
from howsure.exports.files import write_files
from howsure.exports.tables import format_of, to_bytes
from howsure.readers import ReadOptions, read_table
from howsure.workflows import audit as workflow


@with_reading_options
def audit(
    files: Files,
    reading: ReadOptions,
    size: Annotated[int, Option(help="Items to check.")] = 100,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A .csv, .jsonl or .xlsx file to write.")
    ] = None,
    seed: Seed = 0,
) -> None:
    """Draw a random sample of items to check, and so measure the labels' accuracy."""
    format = format_of(out) if out else "csv"
    with progress_bar():
        sheet = workflow.audit(files, size, seed, **reading)
    data = to_bytes(sheet.rows, format)
    if out:
        _protect_answers(out)
        write_files({out: data}, [*files, reading.get("gold")])
    else:
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
    say(
        sheet.instructions,
        f"Then give {out or 'the sheet'} to howsure analyze as --gold.",
        aside=out is None,
    )


def _protect_answers(out: Path) -> None:
    """Running the command again must not wipe a sheet that someone has filled in."""
    try:
        blank = not out.is_file() or not any(read_table(out).get("label", ["unknown"]))
    except InputError:
        blank = not out.stat().st_size
    if not blank:
        raise InputError(f'"{out}" exists and is not a blank sheet. Choose another with --out.')
