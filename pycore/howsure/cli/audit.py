"""howsure audit"""

from typing import Annotated

from typer import Option

from howsure.cli.options import Files, Out, Seed, with_reading_options
from howsure.cli.sheets import deliver, protect_answers
from howsure.cli.terminal import progress_bar
from howsure.exports.tables import format_of, to_bytes
from howsure.readers import ReadOptions
from howsure.workflows import audit as workflow


@with_reading_options
def audit(
    files: Files,
    reading: ReadOptions,
    size: Annotated[int, Option(help="Items to check.")] = 100,
    out: Out = None,
    seed: Seed = 0,
) -> None:
    """Draw a random sample of items to check, and so measure the labels' accuracy."""
    format = format_of(out) if out else "csv"
    with progress_bar():
        sheet = workflow.audit(files, size, seed, **reading)
    protect_answers(out, only_blank_sheets=True)
    advice = f"{sheet.instructions} Then give {out or 'the sheet'} to howsure analyze as --gold."
    deliver(to_bytes(sheet.rows, format), out, [*files, reading.get("gold")], [advice])
