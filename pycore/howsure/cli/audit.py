"""howsure audit"""

from typing import Annotated

from typer import Option

from howsure.cli.options import Files, Force, Out, Seed, inputs_of, with_reading_options
from howsure.cli.sheets import deliver
from howsure.cli.terminal import progress_bar
from howsure.exports.tables import format_of, to_bytes
from howsure.readers import ReadOptions
from howsure.workflows import audit as workflow


@with_reading_options
def audit(
    files: Files,
    reading: ReadOptions,
    size: Annotated[int | None, Option(help="Items to check.", show_default="100")] = None,
    out: Out = None,
    seed: Seed = None,
    force: Force = False,
) -> None:
    """Draw a random sample of items to check, and so measure the labels' accuracy."""
    format = format_of(out) if out else "csv"
    with progress_bar():
        sheet = workflow.audit(files, size, seed, **reading)
    advice = f"{sheet.instructions} Then give {out or 'the sheet'} to howsure analyze as --gold."
    deliver(to_bytes(sheet.rows, format), out, inputs_of(files, reading), force, [advice])
