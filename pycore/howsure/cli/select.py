"""howsure select"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from howsure.cli.reading import Files, with_reading_options
from howsure.cli.terminal import Json, Seed, progress_bar, say, show_json
from howsure.exports.files import write_files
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
    out: Annotated[Path | None, Option(help="File to write, in place of standard output.")] = None,
    seed: Seed = 0,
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
    content = to_bytes(selection.table, format)
    if out is not None:
        write_files({out: content}, [*files, checkpoints, reading.get("gold")])
    if as_json:
        show_json(selection)
        return
    if out is None:
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
    say(selection.summary, *selection.notes, aside=out is None)
