"""Which items to keep for a dataset, and what keeping them does to the balance of labels."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from howsure.checks import check_choice
from howsure.data.results import Result, Table
from howsure.errors import InputError
from howsure.labels.analysis import Analysis
from howsure.stats.arrays import Bools, Ints
from howsure.wording import count, percent, sentences, stated

_MEANINGS = {
    "all": "every item",
    "unanimous": "those with two or more judgments that all agree",
    "settled": "those that are gold, decided, or settled at {threshold}",
    "ambiguous": "those that were judged but are not settled at {threshold}",
}
KEEPS = tuple(_MEANINGS)
_NOTABLE_FALL = 0.05  # of a label's share


@dataclass(frozen=True)
class Curation(Result):
    keep: str
    items: int
    of: int
    reading: str
    balance: Table
    rows: Ints = field(repr=False)  # positions in the table of labels


def kept_rows(analysis: Analysis, keep: str) -> Ints:
    """Positions in the table of labels."""
    check_keep(keep)
    if keep in ("settled", "ambiguous") and analysis.study.subjective:
        raise InputError("With no single truth nothing settles. Filter by the expected shares.")
    if keep in ("settled", "ambiguous") and not analysis.fit.parts:
        raise InputError("On so fine a scale nothing settles. Filter by the scores' intervals.")
    return (
        np.arange(analysis.items.height) if keep == "all" else np.flatnonzero(_kept(analysis, keep))
    )


def curate(analysis: Analysis, keep: str = "all") -> Curation:
    rows = kept_rows(analysis, keep)
    labels = np.array(analysis.items["label"], dtype=object)
    balance = _balance(
        analysis.study.labels if analysis.fit.parts else (), Counter(labels), Counter(labels[rows])
    )
    meaning = _MEANINGS[keep].format(threshold=stated(analysis.summary.threshold))
    overruled = int(np.array(analysis.items["differs_from_majority"])[rows].sum())
    unjudged = len(analysis.study.unlabelled)
    reading = sentences(
        f"This keeps {len(rows):,} of {count(len(labels), 'item')}: {meaning}.",
        f"Nobody has judged {unjudged:,} of the {len(labels):,}." if unjudged else None,
        _shift(balance) if keep != "all" and len(rows) and balance.height else None,
        f"On {overruled:,} of them the label is not the one that all chose, which is in the "
        "majority column."
        if keep == "unanimous" and overruled
        else None,
    )
    return Curation(keep, len(rows), len(labels), reading, balance, rows)


def check_keep(keep: str) -> None:
    check_choice("keep", keep, KEEPS)


def _kept(analysis: Analysis, keep: str) -> Bools:
    study, status = analysis.study, np.array(analysis.items["status"], dtype=object)
    if keep == "unanimous":
        agreed = (study.per_item > 1) & (study.most_votes == study.per_item)
        return np.append(agreed, np.zeros(len(study.unlabelled), dtype=bool))
    return np.isin(
        status, ["settled", "gold", "decided"] if keep == "settled" else ["open", "expert"]
    )


def _balance(labels: tuple[str, ...], before: Counter[str], after: Counter[str]) -> Table:
    was, now = (np.array([tally[label] for label in labels]) for tally in (before, after))
    return Table.of(
        {
            "label": labels,
            "before": was,
            "after": now,
            "share_before": was / max(was.sum(), 1),
            "share_after": now / (now.sum() or np.nan),
        }
    )


def _shift(balance: Table) -> str:
    """Of the label that the filter thins out most."""
    present = (row for row in balance.rows() if row["before"])
    row = min(present, key=lambda row: (row["after"] / row["before"], -row["before"]))
    if not row["after"]:
        return f"It leaves none of the {count(row['before'], 'item')} labelled “{row['label']}”."
    if row["share_after"] > (1 - _NOTABLE_FALL) * row["share_before"]:
        return "The balance of labels hardly changes."
    return (
        f"It shifts the balance: “{row['label']}” falls from {percent(row['share_before'])} "
        f"to {percent(row['share_after'])} of the items."
    )
