"""Which labels are agreed on, which are confused, and what merging two would do."""

from dataclasses import dataclass

import numpy as np

from howsure.arrays import Bools, Floats, Ints
from howsure.coefficients import scales
from howsure.coefficients.intervals import tidy
from howsure.coefficients.krippendorff import alpha_of_labels, pairable
from howsure.coefficients.sections import Section, table_of
from howsure.coefficients.tally import Tally
from howsure.results import Table
from howsure.study import Study
from howsure.wording import sentences

MAX_LABELS = 100
MAX_MERGES = 20
_MAX_SCALE_POINTS = 25
_RANGES = 10


@dataclass(frozen=True, eq=False)
class Shown:
    """The labels as the tables show them: rare ones pooled, or a fine scale cut into ranges."""

    names: tuple[str, ...]
    votes: Tally
    note: str | None = None
    real: int = 0  # how many of the leading names are single labels

    @classmethod
    def of(cls, study: Study, votes: Tally) -> "Shown":
        totals = votes.per_label(1.0)
        if scales.is_ordered(study) and study.n_labels > _MAX_SCALE_POINTS:
            names, code = _ranges(study.labels, totals)
            note, real = f"The {study.n_labels:,} values are grouped into {len(names)} ranges.", 0
        elif study.n_labels > MAX_LABELS:
            names, code = _commonest(study.labels, totals)
            note, real = (
                f"Only the {MAX_LABELS} most used labels are listed one by one.",
                MAX_LABELS,
            )
        else:
            return cls(study.labels, votes, real=study.n_labels)
        return cls(
            names, Tally.of(study.item, code[study.label], study.n_items, len(names)), note, real
        )


def choice_members(study: Study) -> dict[str, Bools]:
    """For each choice, (labels,): the answers that hold it."""
    answers = study.choices or ()
    choices = sorted(frozenset().union(*answers))
    return {choice: np.array([choice in answer for answer in answers]) for choice in choices}


def per_label(study: Study, votes: Tally, shown: Shown) -> Section:
    note = (
        "Agreement is how often a second annotator also chose the label. Unanimity is the share of "
        "items on which all chose it, among those on which anyone did. Alpha is for the label "
        "against all others. Each is empty if the label was never compared."
    )
    members = choice_members(study)
    if not members:
        votes, note = shown.votes, sentences(note, shown.note)
        members = dict(zip(shown.names, np.eye(len(shown.names), dtype=np.bool_), strict=True))
    columns = ("label", "judgments", "share", "agreement", "unanimous_items", "unanimity")
    rows = ((name, *_label_figures(votes, mask)) for name, mask in members.items())
    table = table_of((*columns, "alpha", "alpha_low", "alpha_high"), rows)
    return Section("Agreement on each label", note, table)


def coincidence_matrix(votes: Tally) -> Floats:
    """(labels, labels). A row sums to its label's judgments on the compared items."""
    k = votes.n_labels
    weight = votes.count / np.maximum(votes.size - 1, 1)[votes.group]
    upper = np.zeros(k * k)
    for first, second in votes.pairs():
        cells = votes.label[first] * k + votes.label[second]
        upper += np.bincount(cells, weight[first] * votes.count[second], k * k)
    same = np.bincount(votes.label, weight * (votes.count - 1), k)
    matrix: Floats = upper.reshape(k, k) + upper.reshape(k, k).T + np.diag(same)
    return matrix


def coincidences(shown: Shown, observed: Floats) -> Section:
    totals, k = pairable(shown.votes), len(shown.names)
    expected = (np.outer(totals, totals) - np.diag(totals)) / max(totals.sum() - 1, 1)
    note = (
        "How often two labels met on the same item, beside what chance would give. The diagonal is "
        "agreement; a large figure elsewhere marks two labels that annotators confuse."
    )
    columns = {
        "label": [name for name in shown.names for _ in range(k)],
        "other": shown.names * k,
        "observed": observed.ravel(),
        "expected": expected.ravel() + 0.0,
    }
    return Section("Coincidences", sentences(note, shown.note), Table.of(columns))


def merges(study: Study, shown: Shown, observed: Floats, alpha: float | None) -> Section:
    title, columns = (
        "Alpha if two labels were merged (exploratory)",
        ("label", "other", "alpha", "change"),
    )
    used = np.flatnonzero(observed.sum(axis=1)[: shown.real])
    if study.choices is not None or study.level in ("interval", "ratio") or not shown.real:
        return Section(title, "Merging is tried only for single categories.", table_of(columns))
    if len(used) < 3 or alpha is None:
        return Section(title, "Merging needs three labels in use.", table_of(columns))
    if study.level == "ordinal":
        first, second = used[:-1], used[1:]
        merged = np.array(
            [_ordinal_merged(observed, a, b) for a, b in zip(first, second, strict=True)]
        )
    else:
        first, second = (used[side] for side in np.triu_indices(len(used), 1))
        merged = _nominal_merged(study, observed, first, second, alpha)
    rows = (
        (shown.names[first[i]], shown.names[second[i]], tidy(merged[i]), tidy(merged[i] - alpha))
        for i in np.argsort(-merged.round(12), kind="stable")[:MAX_MERGES]
    )
    note = sentences(
        "The best of many merges looks better than it will prove. Merge only labels "
        "that belong together, and confirm the result on new items.",
        f"These are the best {MAX_MERGES} of {len(merged):,}."
        if len(merged) > MAX_MERGES
        else None,
    )
    return Section(title, note, table_of(columns, rows))


def _label_figures(votes: Tally, members: Bools) -> tuple[float | None, ...]:
    cells = np.flatnonzero(members[votes.label])
    chose = np.bincount(votes.group[cells], votes.count[cells], votes.n_groups)
    judgments = int(chose.sum())
    items = np.flatnonzero((chose > 0) & (votes.size > 1))
    yes, size = chose[items], votes.size[items]
    unanimous = int(np.count_nonzero(yes == size))
    agreement = float((yes * (yes - 1) / (size - 1)).sum() / yes.sum()) if len(items) else None
    unanimity = unanimous / len(items) if len(items) else None
    alpha = alpha_of_labels(votes, members)
    share = judgments / float(votes.size.sum())
    return judgments, share, agreement, unanimous, unanimity, alpha.value, alpha.low, alpha.high


def _nominal_merged(study: Study, observed: Floats, a: Ints, b: Ints, alpha: float) -> Floats:
    """A merge takes its two cells out of the observed and the expected disagreement."""
    all_totals, totals = pairable(Tally.by_item(study)), observed.sum(axis=1)
    n = all_totals.sum()
    expected = (n**2 - (all_totals**2).sum()) / (n - 1)
    left = (1 - alpha) * expected - 2 * observed[a, b]
    merged: Floats = 1 - left / (expected - 2 * totals[a] * totals[b] / (n - 1))
    return merged


def _ordinal_merged(observed: Floats, a: int, b: int) -> float:
    totals = observed.sum(axis=1)
    rank = scales.midranks(totals)
    rank[[a, b]] = np.average(rank[[a, b]], weights=totals[[a, b]])
    distance = np.subtract.outer(rank, rank) ** 2
    expected = np.outer(totals, totals) / (totals.sum() - 1)
    return float(1 - (observed * distance).sum() / (expected * distance).sum())


def _ranges(labels: tuple[str, ...], totals: Floats) -> tuple[tuple[str, ...], Ints]:
    """Ranges with about as many judgments each, and (labels,) the range of each label."""
    tenth = np.minimum(scales.midranks(totals) * _RANGES, _RANGES - 1).astype(np.intp)
    _, starts, code = np.unique(tenth, return_index=True, return_inverse=True)
    ends = np.append(starts[1:], len(labels)) - 1
    bounds = zip(starts, ends, strict=True)
    return tuple(labels[a] if a == b else f"{labels[a]} to {labels[b]}" for a, b in bounds), code


def _commonest(labels: tuple[str, ...], totals: Floats) -> tuple[tuple[str, ...], Ints]:
    kept = np.sort(np.argsort(-totals, kind="stable")[:MAX_LABELS])
    code = np.full(len(labels), MAX_LABELS, dtype=np.intp)
    code[kept] = np.arange(MAX_LABELS)
    return (*(labels[k] for k in kept), f"(the other {len(labels) - MAX_LABELS:,})"), code
