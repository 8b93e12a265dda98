"""Which labels annotators agree on, which they confuse, and what merging two would do."""

from itertools import pairwise

import numpy as np

from howsure.coefficients.intervals import tidy
from howsure.coefficients.krippendorff import yes_no_alpha
from howsure.coefficients.label_bins import LabelBins
from howsure.coefficients.sections import Section, table_of
from howsure.data import scales
from howsure.data.results import Table
from howsure.data.study import Study
from howsure.data.tally import Tally
from howsure.stats.arrays import Bools, Floats, Ints, blocks, pairs_within
from howsure.wording import sentences

_MOST_CHOICES = 30
MAX_MERGES = 20


def choice_members(study: Study) -> dict[str, Bools]:
    """For each choice, (labels,): the answers that hold it."""
    answers = study.choices or ()
    choices = sorted(frozenset().union(*answers))
    return {choice: np.array([choice in answer for answer in answers]) for choice in choices}


def per_label(study: Study, votes: Tally, bins: LabelBins) -> Section:
    note = (
        "Agreement is how often a second annotator also chose the label. Unanimity is the share of "
        "items on which all chose it, among those on which anyone did. Alpha is for the label "
        "against all others. Each is empty if the label was never compared."
    )
    members = choice_members(study)
    if not members:
        votes, note = bins.votes, sentences(note, bins.note)
        members = dict(zip(bins.names, np.eye(len(bins.names), dtype=np.bool_), strict=True))
    columns = ("label", "judgments", "share", "agreement", "unanimous_items", "unanimity")
    rows = ((name, *_label_figures(votes, mask)) for name, mask in members.items())
    table = table_of((*columns, "alpha", "alpha_low", "alpha_high"), rows)
    return Section("Agreement on each label", note, table)


def _label_figures(votes: Tally, members: Bools) -> tuple[float | None, ...]:
    chose = votes.among(members)
    judgments = int(chose.sum())
    items = np.flatnonzero((chose > 0) & votes.compared)
    yes, size = chose[items], votes.size[items]
    unanimous = int(np.count_nonzero(yes == size))
    agreement = float((yes * (yes - 1) / (size - 1)).sum() / yes.sum()) if len(items) else None
    unanimity = unanimous / len(items) if len(items) else None
    alpha = yes_no_alpha(chose, votes.size)
    share = judgments / float(votes.size.sum())
    return judgments, share, agreement, unanimous, unanimity, alpha.value, alpha.low, alpha.high


def coincidence_matrix(votes: Tally) -> Floats:
    """(labels, labels). A row sums to its label's judgments on the compared items."""
    k = votes.n_labels
    weight = votes.count / np.maximum(votes.size - 1, 1)[votes.group]
    upper = np.zeros(k * k)
    for first, second in pairs_within(votes.group):
        cells = votes.label[first] * k + votes.label[second]
        upper += np.bincount(cells, weight[first] * votes.count[second], k * k)
    same = np.bincount(votes.label, weight * (votes.count - 1), k)
    matrix: Floats = upper.reshape(k, k) + upper.reshape(k, k).T + np.diag(same)
    return matrix


def coincidences(bins: LabelBins, observed: Floats) -> Section:
    totals, k = bins.votes.pairable, len(bins.names)
    expected = (np.outer(totals, totals) - np.diag(totals)) / max(totals.sum() - 1, 1)
    note = (
        "How often two labels met on the same item. The diagonal is agreement; a large figure "
        "elsewhere marks two labels that annotators confuse. The table adds what chance would give."
    )
    columns = {
        "label": [name for name in bins.names for _ in range(k)],
        "other": bins.names * k,
        "observed": observed.ravel(),
        "expected": expected.ravel(),
    }
    return Section("Coincidences", sentences(note, bins.note), Table.of(columns))


def choice_coincidences(study: Study) -> Section:
    """Whole answers are too many to read. A swap is one choice ticked in place of another."""
    votes = study.tally
    ticked = np.array([[name in own for name in study.choice_names] for own in study.choices or ()])
    kept = np.sort(np.argsort(-(votes.pairable @ ticked), kind="stable")[:_MOST_CHOICES])
    ticked, names, k = ticked[:, kept], [study.choice_names[c] for c in kept], len(kept)
    weight = votes.count / np.maximum(votes.size - 1, 1)[votes.group]
    swaps, both = (
        np.zeros((k, k)),
        np.bincount(votes.label, weight * (votes.count - 1), len(ticked)) @ ticked,
    )
    for firsts, seconds in pairs_within(votes.group):
        for part in blocks(len(firsts), k):
            one, other = (ticked[votes.label[own[part]]] for own in (firsts, seconds))
            times = weight[firsts[part]] * votes.count[seconds[part]]
            swaps += ((one & ~other).T * times) @ (other & ~one)
            both += 2 * times @ (one & other)
    n = votes.pairable.sum()
    share = votes.pairable @ ticked / max(n, 1)
    expected = np.where(np.eye(k), share**2, np.outer(*[share * (1 - share)] * 2)) * n
    note = (
        "On the diagonal, how often two annotators both ticked a choice. Elsewhere, how often one "
        "ticked it and the other ticked that other choice instead."
    )
    columns = {
        "label": [name for name in names for _ in range(k)],
        "other": names * k,
        "observed": (swaps + swaps.T + np.diag(both)).ravel(),
        "expected": expected.ravel(),
    }
    cut = f"These are the {k} commonest choices." * (k < len(study.choice_names))
    return Section("Coincidences", sentences(note, cut), Table.of(columns))


def merges(
    study: Study, votes: Tally, bins: LabelBins, observed: Floats, alpha: float | None
) -> Section:
    title = "Alpha if two labels were merged (exploratory)"
    columns = "label", "other", "alpha", "change"
    used = np.flatnonzero(observed.sum(axis=1)[: bins.single])
    if study.choices is not None or study.level in ("interval", "ratio") or not bins.single:
        why = "Merging is tried for nominal labels and short ordinal scales, one label an answer."
        return Section(title, why, table_of(columns))
    if len(used) < 3 or alpha is None:
        return Section(title, "Merging needs three labels in use.", table_of(columns))
    if study.level == "ordinal":
        first, second = used[:-1], used[1:]
        merged = np.array([_ordinal_merged(observed, a, b) for a, b in pairwise(used.tolist())])
    else:
        first, second = (used[side] for side in np.triu_indices(len(used), 1))
        merged = _nominal_merged(votes, observed, first, second, alpha)
    rows = (
        (bins.names[first[i]], bins.names[second[i]], tidy(merged[i]), tidy(merged[i] - alpha))
        for i in np.argsort(-merged.round(12), kind="stable")[:MAX_MERGES]
    )
    note = (
        "The best of many merges looks better than it will prove. Merge only labels that belong "
        "together, and confirm the result on new items."
    )
    if len(merged) > MAX_MERGES:
        note += f" These are the best {MAX_MERGES} of {len(merged):,}."
    return Section(title, note, table_of(columns, rows))


def _nominal_merged(votes: Tally, observed: Floats, a: Ints, b: Ints, alpha: float) -> Floats:
    """A merge takes its two cells out of the observed and the expected disagreement."""
    n, totals = votes.pairable.sum(), observed.sum(axis=1)
    expected = (n**2 - (votes.pairable**2).sum()) / (n - 1)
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
