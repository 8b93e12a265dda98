"""howsure select"""

from pathlib import Path
from typing import Annotated

from typer import Option

from howsure.cli.options import (
    Files,
    Force,
    Json,
    Out,
    Seed,
    inputs_of,
    with_reading_options,
)
from howsure.cli.sheets import deliver
from howsure.cli.terminal import progress_bar
from howsure.exports.tables import format_of, to_bytes
from howsure.readers import ReadOptions
from howsure.workflows import select as workflow


@with_reading_options
def select(
    reading: ReadOptions,
    checkpoints: Annotated[
        Path,
        Option(
            metavar="FILE",
            help="Columns: item, checkpoint, p:<label>; optionally group, score, text.",
        ),
    ],
    files: Files = [],  # noqa: B006
    pick: Annotated[workflow.Pick, Option(help="What to choose.")] = "ambiguous",
    extra: Annotated[int, Option(help="Ambiguous: how many to keep beyond one a group.")] = 0,
    share: Annotated[
        float, Option(help="Demonstrations: the part of each label to keep.")
    ] = workflow.DEFAULT_SHARE,
    label: Annotated[str | None, Option(help="Best: the label that a good response has.")] = None,
    at: Annotated[str | None, Option(help="Best: the checkpoint, if not the last.")] = None,
    min_score: Annotated[float | None, Option(help="Drop candidates that score lower.")] = None,
    group_column: Annotated[str | None, Option(help="The checkpoints' column of groups.")] = None,
    out: Out = None,
    seed: Seed = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Choose examples for the next round from a classifier's checkpoints."""
    format = "csv" if out is None else format_of(out)
    with progress_bar():
        selection = workflow.select(
            files or None,
            checkpoints=checkpoints,
            pick=pick,
            extra=extra,
            share=share,
            label=label,
            at=at,
            min_score=min_score,
            group_column=group_column,
            seed=seed,
            **reading,
        )
    inputs = inputs_of(files, reading, checkpoints)
    said = [selection.summary, *selection.notes]
    deliver(
        to_bytes(selection.table, format), out, inputs, force, said, selection if as_json else None
    )
