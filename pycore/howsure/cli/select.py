"""howsure select"""

from pathlib import Path
from typing import Any, get_args

import click

from howsure.cli.options import (
    ANY_LABEL_FILES,
    FORCE,
    JSON,
    OUT,
    PATH,
    SEED,
    Option,
    command,
)
from howsure.cli.sheets import deliver
from howsure.cli.terminal import progress_bar
from howsure.exports.tables import format_of
from howsure.workflows import select as workflow


@command(
    ANY_LABEL_FILES,
    Option(
        "--checkpoints",
        "Columns: item, checkpoint, p:<label>; optionally group, score, text.",
        type=PATH,
        required=True,
        metavar="FILE",
    ),
    Option(
        "--pick", "What to choose.", type=click.Choice(get_args(workflow.Pick)), default="ambiguous"
    ),
    Option("--extra", "Ambiguous: how many to keep beyond one a group.", default=0),
    Option(
        "--share", "Demonstrations: the part of each label to keep.", default=workflow.DEFAULT_SHARE
    ),
    Option("--label", "Best: the label that a good response has."),
    Option("--at", "Best: the checkpoint, if not the last."),
    Option("--min-score", "Drop candidates that score lower.", type=float),
    Option("--group-column", "The checkpoints' column of groups."),
    OUT,
    FORCE,
    SEED,
    JSON,
)
def select(
    files: list[Path] | None, out: Path | None, force: bool, as_json: bool, **given: Any
) -> None:
    """Choose examples for the next round from a classifier's checkpoints."""
    format = format_of(out) if out else "csv"
    with progress_bar():
        selection = workflow.select(files, **given)
    deliver(selection, out, format, force, [selection.summary, *selection.notes], as_json)
