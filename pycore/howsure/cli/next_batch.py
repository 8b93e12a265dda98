"""howsure next"""

from pathlib import Path
from typing import Annotated

from typer import Option

from howsure.checks import check_choice
from howsure.cli.options import (
    Cost,
    EscalateAfter,
    Files,
    Force,
    Json,
    Out,
    Seed,
    SettleAfter,
    Threshold,
    inputs_of,
    with_reading_options,
)
from howsure.cli.sheets import deliver
from howsure.cli.terminal import progress_bar
from howsure.errors import InputError
from howsure.exports.batch import BATCH_FORMATS, batch_file, batch_format
from howsure.labels.models import WarmUp
from howsure.readers import ReadOptions
from howsure.workflows import next_batch as workflow


@with_reading_options
def next_batch(
    reading: ReadOptions,
    judgments: Annotated[int, Option(help="Size of the batch.")],
    files: Files = [],  # noqa: B006
    out: Out = None,
    format: Annotated[
        str | None,
        Option(
            help=f"One of {', '.join(BATCH_FORMATS)}. "
            "By default --out's ending decides: .json is Label Studio."
        ),
    ] = None,
    items_only: Annotated[bool, Option("--items-only", help="Name no annotators.")] = False,
    available: Annotated[
        str | None, Option(metavar="A,B", help="Who can work, newcomers too.")
    ] = None,
    capacity: Annotated[int | None, Option(help="Most judgments for one person.")] = None,
    unlabelled: Annotated[Path | None, Option(help="Items that nobody has judged.")] = None,
    threshold: Threshold = None,
    settle_after: SettleAfter = None,
    escalate_after: EscalateAfter = None,
    cost: Cost = None,
    redundancy: Annotated[
        int | None, Option(help="Fixed judgments an item to count savings against.")
    ] = None,
    seed: Seed = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Choose the judgments to collect next."""
    format = format or batch_format(out)
    check_choice("format", format, BATCH_FORMATS)
    if format == "xlsx" and out is None:
        raise InputError("A workbook cannot be printed. Name a file with --out.")
    with progress_bar():
        batch = workflow.next_batch(
            files or None,
            judgments=judgments,
            items_only=items_only,
            available=available,
            capacity=capacity,
            unlabelled=unlabelled,
            threshold=threshold,
            settle_after=settle_after,
            escalate_after=escalate_after,
            cost=cost,
            redundancy=redundancy,
            seed=seed,
            **reading,
        )
    inputs = inputs_of(files, reading, unlabelled)
    deliver(
        batch_file(batch, format),
        out,
        inputs,
        force,
        _paragraphs(batch),
        batch if as_json else None,
    )


def _paragraphs(batch: workflow.Batch) -> list[str | None]:
    meter = _meter(batch.warm_up) if batch.warm_up else None
    return [batch.summary, meter, batch.settled_reading, batch.savings.reading, *batch.notes]


def _meter(warm_up: WarmUp) -> str:
    unmet = [need for need in warm_up.needs if need.have < need.need]
    lacks = "".join(f"; {need.have:,} of {need.need:,} {need.words}" for need in unmet)
    return f"Warm-up: {warm_up.progress:.0%}{lacks}. {warm_up.explanation}"
