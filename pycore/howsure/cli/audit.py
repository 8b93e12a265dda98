"""howsure audit"""

from pathlib import Path
from typing import Any

from howsure.cli.options import (
    FORCE,
    LABEL_FILES,
    OUT,
    SEED,
    Option,
    command,
)
from howsure.cli.sheets import deliver
from howsure.cli.terminal import progress_bar
from howsure.exports.tables import format_of
from howsure.workflows import audit as workflow


@command(
    LABEL_FILES,
    Option("--size", "Items to check; 100 if not given.", type=int),
    OUT,
    FORCE,
    SEED,
)
def audit(files: list[Path], out: Path | None, force: bool, **given: Any) -> None:
    """Draw a random sample of items to check, and so measure the labels' accuracy."""
    format = format_of(out) if out else "csv"
    with progress_bar():
        sheet = workflow.audit(files, **given)
    advice = f"{sheet.instructions} Then give {out or 'the sheet'} to howsure analyze as --gold."
    deliver(sheet, out, format, force, [advice])
