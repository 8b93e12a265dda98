"""howsure compare"""

from pathlib import Path
from typing import Any

from howsure.cli.options import (
    JSON,
    LABEL_FILES,
    SEED,
    TO_FOLDER,
    Option,
    command,
)
from howsure.cli.terminal import paragraph, progress_bar, say, show_json, show_printed, show_written
from howsure.exports.comparison import printed_table
from howsure.exports.tables import check_format
from howsure.exports.write import write
from howsure.workflows import compare as workflow


@command(
    LABEL_FILES,
    Option("--by", "The column that names the system, or FIRST,SECOND.", metavar="COLUMN"),
    Option("--prompt-column", "The column that systems' items share, or none.", metavar="NAME"),
    Option("--label", "Rank by the share of this label."),
    Option("--better", "Whether higher or lower scores are better.", metavar="WHICH"),
    *TO_FOLDER,
    SEED,
    JSON,
)
def compare(
    files: list[Path], out: Path | None, format: str, force: bool, as_json: bool, **given: Any
) -> None:
    """Rank systems by their ratings, their labels or preferences between them."""
    check_format(format)
    with progress_bar():
        result = workflow.compare(files, **given)
        written = write(result, out, format=format, force=force) if out else None
    if as_json:
        show_json(result)
        return
    say(*result.receipt.sentences())
    paragraph(result.headline)
    show_printed(printed_table(result))
    for words in (result.what_it_takes, *result.notes, result.methods):
        paragraph(words)
    show_written(written, "--out DIR saves every pair, the tables for a paper and a chart.")
