"""howsure train"""

from pathlib import Path
from typing import Annotated

from typer import Option

from howsure.cli.options import Files, Force, Json, Out, Seed, inputs_of, with_reading_options
from howsure.cli.sheets import deliver
from howsure.cli.terminal import progress_bar
from howsure.exports.files import check_targets
from howsure.exports.tables import format_of, to_bytes
from howsure.readers import ReadOptions
from howsure.workflows import train as workflow


@with_reading_options
def train(
    files: Files,
    reading: ReadOptions,
    candidates: Annotated[
        Path | None, Option(metavar="FILE", help="Items to score, if not the study's own.")
    ] = None,
    embeddings: Annotated[
        Path | None,
        Option(metavar="FILE", help="Vectors in place of n-grams: a table, Parquet or .npy."),
    ] = None,
    label: Annotated[
        str | None, Option(help="The label worth keeping, whose probability is the score.")
    ] = None,
    group_column: Annotated[
        str | None, Option(metavar="NAME", help="The column whose items go together, or none.")
    ] = None,
    out: Out = None,
    seed: Seed = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Train a filter on the labels, and write the checkpoints that select reads."""
    format, inputs = (
        "csv" if out is None else format_of(out),
        inputs_of(files, reading, candidates, embeddings),
    )
    check_targets([out] if out else [], inputs)
    with progress_bar():
        result = workflow.train(
            files,
            candidates,
            embeddings=embeddings,
            label=label,
            group_column=group_column,
            seed=seed,
            **reading,
        )
    said = [result.summary, *result.notes]
    deliver(
        to_bytes(result.checkpoints, format), out, inputs, force, said, result if as_json else None
    )
