"""howsure next"""

from pathlib import Path
from typing import Any

from howsure.checks import check_choice
from howsure.cli.options import (
    ANY_LABEL_FILES,
    COST,
    FORCE,
    JSON,
    OUT,
    PATH,
    RULES,
    SEED,
    Option,
    command,
)
from howsure.cli.sheets import deliver
from howsure.cli.terminal import progress_bar
from howsure.errors import InputError
from howsure.exports.batch import BATCH_FORMATS, batch_format
from howsure.labels.models import WarmUp
from howsure.workflows import next_batch as workflow


@command(
    ANY_LABEL_FILES,
    Option("--judgments", "Size of the batch.", type=int, required=True),
    OUT,
    Option(
        "--format",
        f"One of {', '.join(BATCH_FORMATS)}. By default --out's ending decides: .json is Label "
        "Studio.",
    ),
    FORCE,
    Option("--items-only", "Name no annotators.", is_flag=True),
    Option("--available", "Who can work, newcomers too.", metavar="A,B"),
    Option("--capacity", "Most judgments for one person.", type=int),
    Option("--unlabelled", "Items that nobody has judged.", type=PATH, metavar="FILE"),
    *RULES,
    COST,
    Option("--redundancy", "Fixed judgments an item to count savings against.", type=int),
    SEED,
    JSON,
)
def next_batch(
    files: list[Path] | None,
    out: Path | None,
    format: str | None,
    force: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Choose the judgments to collect next."""
    format = format or batch_format(out)
    check_choice("format", format, BATCH_FORMATS)
    if format == "xlsx" and out is None:
        raise InputError("A workbook cannot be printed. Name a file with --out.")
    with progress_bar():
        batch = workflow.next_batch(files, **given)
    deliver(batch, out, format, force, _paragraphs(batch), as_json)


def _paragraphs(batch: workflow.Batch) -> list[str | None]:
    meter = _meter(batch.warm_up) if batch.warm_up else None
    return [batch.summary, meter, batch.settled_reading, batch.savings.reading, *batch.notes]


def _meter(warm_up: WarmUp) -> str:
    unmet = [need for need in warm_up.needs if need.have < need.need]
    lacks = "".join(f"; {need.have:,} of {need.need:,} {need.words}" for need in unmet)
    return f"Warm-up: {warm_up.progress:.0%}{lacks}. {warm_up.explanation}"
