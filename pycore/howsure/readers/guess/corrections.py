"""Answers that differ from a later file's: corrections, or ids that were given out again."""

from collections.abc import Mapping
from typing import Any

from howsure.data.judgments import Judgments
from howsure.readers import reasons
from howsure.readers.guess.evidence import are_few
from howsure.readers.guess.file_names import other_than_repeats
from howsure.readers.guess.tables import Attempt
from howsure.readers.guess.unsure import Unsure
from howsure.readers.guess.versions import overwriting, without_merged
from howsure.readers.options import ReadOptions, combined, said_anywhere
from howsure.readers.receipt import Dataset


def has_repeats(dataset: Dataset) -> bool:
    again = reasons.CHANGED, reasons.SAME_AGAIN
    return any(own.reason in again for own in dataset.receipt.skipped)


def check_repeats(
    judgments: Judgments,
    attempt: Attempt,
    dataset: Dataset,
    options: ReadOptions,
    kept: Mapping[str, Any] | None,
    chosen: ReadOptions,
) -> None:
    """A project that has `kept` the word that the last answer counts had it of its earlier files.

    So a table that overwrites much of another needs that word for itself.
    """
    receipt, parts = dataset.receipt, attempt.labelled
    lost = sum(entry.count for entry in receipt.skipped if entry.reason == reasons.CHANGED)
    if are_few(lost, receipt.rows_kept):
        return
    why = f"{lost:,} answers differ from a later one by the same annotator to the same item."
    last: ReadOptions = {"repeats": "last"}
    is_kept = kept is not None and combined(kept, chosen).get("repeats") == "last"
    new = list(filter(attempt.is_new, overwriting(judgments, attempt.named))) if is_kept else []
    if new:
        last = {"only_for": dict.fromkeys(new, last)}
        if "repeats" in chosen:  # just now, and so of these too
            raise Unsure(why, [last])
    elif "last" in said_anywhere("repeats", options):
        return
    others = [] if said_anywhere("item_set", options) else list(other_than_repeats(parts))
    first, later = ([own for likely, own in others if likely == side] for side in (True, False))
    if any(own.plan.layout == "transposed" and not own.plan.who for own in parts.values()):
        first.append({"repeats": "apart"})
    elif not others or any(own.plan.is_anonymous for own in parts.values()):
        later.append({"repeats": "apart"})
    raise Unsure(
        why, [*first, *without_merged(parts), *([*later, last] if new else [last, *later])]
    )
