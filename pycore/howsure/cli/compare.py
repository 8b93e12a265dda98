"""howsure compare"""

from typing import Annotated

from typer import Option

from howsure.cli.options import (
    Files,
    Force,
    Format,
    Json,
    OutFolder,
    Seed,
    inputs_of,
    with_reading_options,
)
from howsure.cli.terminal import paragraph, progress_bar, say, show_json, show_printed, show_written
from howsure.exports.comparison import printed_table
from howsure.exports.tables import check_format
from howsure.exports.write import write
from howsure.readers import ReadOptions
from howsure.workflows import compare as workflow


@with_reading_options
def compare(
    files: Files,
    reading: ReadOptions,
    by: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The column that names the system, or FIRST,SECOND."),
    ] = None,
    prompt_column: Annotated[
        str | None, Option(metavar="NAME", help="The column that systems' items share, or none.")
    ] = None,
    label: Annotated[str | None, Option(help="Rank by the share of this label.")] = None,
    out: OutFolder = None,
    format: Format = "csv",
    seed: Seed = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Rank systems by their ratings, their labels or preferences between them."""
    check_format(format)
    with progress_bar():
        result = workflow.compare(
            files, by, prompt_column=prompt_column, label=label, seed=seed, **reading
        )
        written = (
            write(result, out, format=format, force=force, inputs=inputs_of(files, reading))
            if out
            else None
        )
    if as_json:
        show_json(result)
        return
    say(*result.receipt.sentences())
    paragraph(result.headline)
    show_printed(printed_table(result))
    for words in (result.what_it_takes, *result.notes, result.methods):
        paragraph(words)
    show_written(written, "--out DIR saves every pair, the tables for a paper and a chart.")
