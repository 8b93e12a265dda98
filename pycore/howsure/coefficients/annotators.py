"""Who agrees with whom, and what alpha would be without each annotator."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from howsure import progress
from howsure.coefficients import kappas
from howsure.coefficients.intervals import tidy
from howsure.coefficients.krippendorff import alpha_terms, level_of, metric_of
from howsure.coefficients.sections import Section, table_of
from howsure.data.results import Table
from howsure.data.study import Study
from howsure.data.tally import Tally
from howsure.stats.arrays import Floats, Ints
from howsure.wording import sentences

_FEW_ITEMS = 20
_FAR, _TEAM = 0.15, 12  # in alpha; annotators
MAX_PAIRED = 30
MAX_LEFT_OUT = 1_000
_RECOUNTED_JUDGMENTS = 10_000_000  # the work allowed for ordinal alphas
_ANONYMOUS = "The file does not say who gave each judgment."


def pairs(study: Study) -> Section:
    title = "Agreement between each two annotators"
    weighted = [f"kappa{suffix}" for suffix in kappas.weightings(study) if suffix]
    columns = ("annotator", "other", "items", "agreement", "kappa", "kappa_low", "kappa_high")
    if study.anonymous:
        return Section(title, _ANONYMOUS, table_of(columns))
    shared = np.bincount(study.annotator[study.per_item[study.item] > 1], minlength=1)
    busiest = np.sort(np.argsort(-shared, kind="stable")[:MAX_PAIRED])
    note = sentences(
        "Kappa is agreement beyond chance on the items that both judged. It is empty where both "
        "used one and the same label.",
        f"Of {study.n_annotators:,} annotators, these are the {MAX_PAIRED} with the most items in "
        "common with others."
        if study.n_annotators > MAX_PAIRED
        else None,
    )
    table = table_of((*columns, *weighted), _pair_rows(study, busiest))
    place = _places(table, table[weighted[-1] if weighted else "kappa"])
    table["place"], table["other_place"] = (
        [place[name] for name in table[own]] for own in columns[:2]
    )
    return Section(title, note, table)


def _places(pairs: Table, kappa: list[float | None]) -> dict[str, int]:
    """An order in which those who agree stand together: by the first principal coordinate."""
    names = {
        name: n for n, name in enumerate(dict.fromkeys([*pairs["annotator"], *pairs["other"]]))
    }
    known = [own for own in kappa if own is not None]
    excess = np.zeros((len(names), len(names)))
    for one, other, items, own in (
        zip(pairs["annotator"], pairs["other"], pairs["items"], kappa, strict=True) if known else ()
    ):
        excess[names[one], names[other]] = (
            0 if own is None else (own - np.mean(known)) * items / (items + _FEW_ITEMS)
        )
    centring = np.eye(len(names)) - 1 / max(len(names), 1)
    first = np.linalg.eigh(centring @ (excess + excess.T) @ centring)[1][:, -1:].ravel().round(6)
    first = -first if first[:1].sum() > 0 else first
    return dict(zip(names, np.argsort(np.argsort(first, kind="stable")).tolist(), strict=True))


def without(study: Study, votes: Tally, alpha: float | None) -> Section:
    title, columns = "Alpha without each annotator", ("annotator", "judgments", "alpha", "change")
    if study.anonymous:
        return Section(title, _ANONYMOUS, table_of(columns))
    if alpha is None or study.n_annotators < 3:
        return Section(title, "This needs three annotators and a defined alpha.", table_of(columns))
    progress.report("Leaving out each annotator", 0)
    cell = votes.cell_of(study.item, study.label)
    values = _without_each(study, votes, cell)
    for j in np.flatnonzero(np.isnan(values)):
        values[j] = _recounted(study, votes, cell[study.annotator == j])
    listed = np.argsort(-np.nan_to_num(np.abs(values - alpha), nan=np.inf), kind="stable")
    listed = listed[:MAX_LEFT_OUT]
    if level_of(study) == "ordinal":  # the ranks move too, so each alpha is worked out afresh
        listed = listed[: max(_RECOUNTED_JUDGMENTS // study.n_judgments, 3)]
        values[listed] = [_recounted(study, votes, cell[study.annotator == j]) for j in listed]
    rows = (
        (study.annotators[j], int(study.per_annotator[j]), *_with_change(values[j], alpha))
        for j in listed[np.lexsort((listed, -values[listed].round(12)))]
    )
    note = sentences(
        "A rise means that this annotator often differs from the others, not that they are wrong. "
        "Report alpha with everyone in it. It is empty where too little would be left to compare.",
        f"Of {study.n_annotators:,} annotators, these {len(listed):,} move alpha the most."
        if len(listed) < study.n_annotators
        else None,
    )
    return Section(title, note, table_of(columns, rows))


def far_from_the_rest(study: Study, votes: Tally, alpha: float | None) -> str | None:
    """Where one of a team accounts for much of the disagreement. It may go into a report."""
    if alpha is None or alpha > 1 - _FAR or not 2 < study.n_annotators <= _TEAM:
        return None
    values = np.nan_to_num(_without_each(study, votes, votes.cell_of(study.item, study.label)))
    first, second = np.argsort(-values, kind="stable")[:2]
    is_far = values[first] - alpha > max(_FAR, 3 * (values[second] - alpha))
    if not is_far or study.per_annotator[first] < 2 * _FEW_ITEMS:
        return None
    return (
        "Alpha would be far higher without one of the annotators, whom the details name. Check "
        "that their answers are not turned round, out of line with their items, or a default."
    )


def _pair_rows(study: Study, annotators: Ints) -> Iterator[tuple[Any, ...]]:
    metrics = kappas.weightings(study).values()
    judgments = [np.flatnonzero(study.annotator == j) for j in annotators]
    judged = [(study.item[own], study.label[own]) for own in judgments]
    for a, (items, labels) in enumerate(judged):
        progress.report("Comparing annotators", a / len(judged))
        label_of = np.full(study.n_items, -1, dtype=np.intp)
        label_of[items] = labels
        for b, (other_items, other_labels) in enumerate(judged[a + 1 :], a + 1):
            both = label_of[other_items] >= 0
            if not both.any():
                continue
            first, second = label_of[other_items[both]], other_labels[both]
            table = Tally.of(first, second, study.n_labels, study.n_labels)
            plain, *weighted = (kappas.cohen_kappa(table, metric) for metric in metrics)
            names = study.annotators[annotators[a]], study.annotators[annotators[b]]
            agreement = float((first == second).mean())
            kappa = plain.value, plain.low, plain.high, *(found.value for found in weighted)
            yield *names, len(first), agreement, *kappa


def _without_each(study: Study, votes: Tally, cell: Ints) -> Floats:
    """(annotators,): alpha at unchanged distances, by subtracting each one's part of the sums.

    `cell` is (judgments,), each one's place in `votes`. The result is NaN where so little is left
    that subtracting loses the digits.
    """
    totals, people = votes.pairable, study.n_annotators
    metric = metric_of(study, votes)
    summed, to_all = metric(votes), metric(Tally.pooled(totals))
    within = votes.per_group(summed)
    size = votes.size[study.item]
    before = within[study.item] / np.maximum(size - 1, 1)
    after = (within[study.item] - 2 * summed[cell]) / np.maximum(size - 2, 1) * (size > 2)
    observed = (within / np.maximum(votes.size - 1, 1)).sum()
    observed += np.bincount(study.annotator, after - before, people)

    # On an item with two judgments, the other one leaves as well.
    own, doubles = np.flatnonzero(size > 1), np.flatnonzero(size == 2)
    partner = doubles.reshape(-1, 2)[:, ::-1].ravel()
    who = study.annotator[np.concatenate([own, doubles])]
    gone = Tally.of(who, study.label[np.concatenate([own, partner])], people, study.n_labels)
    whole = (totals * to_all).sum()
    expected = whole + gone.per_group(metric(gone) - 2 * to_all[gone.label])
    expected[expected < 1e-6 * whole] = np.nan
    values: Floats = 1 - (totals.sum() - gone.size - 1) * observed / expected
    return values


def _recounted(study: Study, votes: Tally, cells: Ints) -> float:
    """Alpha without one judgment in each of these cells; NaN if it is undefined."""
    rest = replace(votes, count=votes.count - np.bincount(cells, minlength=len(votes.count)))
    terms = alpha_terms(rest, metric_of(study, rest))
    return np.nan if terms is None else 1 - terms.ratio


def _with_change(value: float, alpha: float) -> tuple[float | None, float | None]:
    return (None, None) if np.isnan(value) else (tidy(value), tidy(value - alpha))
