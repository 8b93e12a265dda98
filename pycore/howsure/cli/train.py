"""howsure train"""

from pathlib import Path
from typing import Any

from howsure.cli.options import (
    FORCE,
    JSON,
    LABEL_FILES,
    OUT,
    PATH,
    SEED,
    Option,
    command,
    inputs,
)
from howsure.cli.sheets import deliver
from howsure.cli.terminal import progress_bar
from howsure.exports.files import check_targets
from howsure.exports.tables import format_of
from howsure.workflows import train as workflow


@command(
    LABEL_FILES,
    Option("--candidates", "Items to score, if not the study's own.", type=PATH, metavar="FILE"),
    Option(
        "--embeddings",
        "Vectors in place of n-grams: a table, Parquet or .npy.",
        type=PATH,
        metavar="FILE",
    ),
    Option("--label", "The label worth keeping, whose probability is the score."),
    Option("--group-column", "The column whose items go together, or none.", metavar="NAME"),
    OUT,
    FORCE,
    SEED,
    JSON,
)
def train(files: list[Path], out: Path | None, force: bool, as_json: bool, **given: Any) -> None:
    """Train a filter on the labels, and write the checkpoints that select reads."""
    format = format_of(out) if out else "csv"
    check_targets([out] if out else [], inputs())
    with progress_bar():
        result = workflow.train(files, **given)
    deliver(result, out, format, force, [result.summary, *result.notes], as_json)
