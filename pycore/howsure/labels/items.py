"""The table of items: each one's label, whether it is settled, and what there is to say of it."""

from itertools import repeat
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from howsure.checks import check_count
from howsure.data.results import Table
from howsure.data.study import NO_GOLD, Study
from howsure.errors import InvalidOption
from howsure.labels.models import Fit
from howsure.labels.models.votes import majority
from howsure.stats.arrays import Bools, Floats, Ints, coded
from howsure.stats.intervals import wilson

Statuses = NDArray[np.object_]
Rules = tuple[float, int, int | None]  # threshold, settle_after, escalate_after

DEFAULT_RULES: Rules = 0.95, 2, None
STATUSES = ("settled", "open", "expert", "gold", "decided", "unlabelled")
_MOST_JUDGMENTS = 1_000_000

_FEWEST_TO_CORRELATE = 3
_FEWEST_TO_GIVE_UP = 10  # judgments
_UNLABELLED = {
    "judgments": 0,
    "tie": False,
    "codebook_flag": False,
    "status": "unlabelled",
    "differs_from_majority": False,
    "changes_with_model": False,
    "votes": "",
}


def item_status(
    study: Study,
    fit: Fit,
    threshold: float = 0.95,
    settle_after: int = 2,
    escalate_after: int | None = None,
) -> Statuses:
    """(items,): "settled", "open", "expert", "gold" or "decided"."""
    check_rules(threshold, settle_after, escalate_after)
    counted = fit.counted(study)
    settled = fit.warm_up.beyond_chance & (fit.confidence >= threshold) & (counted >= settle_after)
    settled &= not study.subjective
    status = np.empty(study.n_items, dtype=object)
    status[:] = "open"
    status[_divides(study, counted, settled)] = "expert"
    if escalate_after is not None:
        status[study.per_item >= escalate_after] = "expert"
    status[settled] = "settled"
    if fit.divides_groups is not None and not study.subjective:
        status[fit.divides_groups] = "expert"
    status[study.gold_label != NO_GOLD] = "gold"
    if study.decided:
        status[[item in study.decided for item in study.items]] = "decided"
    return status


def _divides(study: Study, counted: Floats, settled: Bools) -> Bools:
    """(items,): people truly differ, so more votes would only measure the split more finely.

    That is where many votes are, beyond chance, more divided than on the usual settled item.
    """
    if not settled.any():
        return settled
    united = study.most_votes / study.per_item
    divides: Bools = wilson(united, counted)[1] < np.median(united[settled])
    return divides & (counted >= _FEWEST_TO_GIVE_UP)


def check_rules(threshold: float, settle_after: int, escalate_after: int | None) -> None:
    if not (isinstance(threshold, Real) and 0 < threshold < 1):
        raise InvalidOption("threshold", "above 0 and below 1, such as 0.95", threshold)
    check_count("settle_after", settle_after, 1, _MOST_JUDGMENTS)
    check_count("escalate_after", escalate_after, settle_after, _MOST_JUDGMENTS, optional=True)


def stated_p(study: Study, p: Floats) -> Floats:
    """(..., items): a study's only label has probability 1 for want of a rival, so state none."""
    return p if study.n_labels > 1 else np.where(study.gold_label == NO_GOLD, np.nan, p)


def item_table(study: Study, fit: Fit, status: Statuses, flagged: Bools) -> Table:
    """One row an item, then one for each item that nobody has judged."""
    names = np.array(study.labels, dtype=object)
    most_chosen, tie = majority(study)
    items = np.arange(study.n_items)
    table = Table.of(
        {
            "item": study.items,
            "label": names[fit.label],
            "p": stated_p(study, fit.confidence),
            "p_low": stated_p(study, fit.p_low),
            "p_high": stated_p(study, fit.p_high),
            "judgments": study.per_item,
            "majority": names[most_chosen],
            "tie": tie | fit.tie,
            "difficulty": [None] * study.n_items if fit.difficulty is None else fit.difficulty,
            "discrimination": discrimination(study, fit),
            "codebook_flag": flagged,
            "status": status,
            "differs_from_majority": study.tally.count_of(items, fit.label) < study.most_votes,
            "changes_with_model": fit.changes_with_model,
            "votes": vote_tallies(study, items),
        }
    )
    for name, column in table.items():
        column += [_UNLABELLED.get(name)] * len(study.unlabelled)
    table["item"][study.n_items :] = study.unlabelled
    table["text"] = list(map(study.texts.get, table["item"], repeat("")))
    for row, item in enumerate(study.unlabelled, start=study.n_items):
        if item in study.gold:
            for name, cell in {"label": study.gold[item], "status": "gold"}.items():
                table[name][row] = cell
            table["p"][row] = table["p_low"][row] = table["p_high"][row] = 1.0
    table["note"] = [""] * table.height
    for row, item in enumerate(table["item"]) if study.decisions else ():
        if decision := study.decisions.get(item):
            table["note"][row] = decision.note
        if item in study.decided:
            _decide(table, row, study.decided[item], study)
    return table


def _decide(table: Table, row: int, label: str, study: Study) -> None:
    """Nothing measures how likely a person's decision is to be right, so it has no probability."""
    cells = {"label": label, "status": "decided", "changes_with_model": False}
    if row < study.n_items:
        given = study.label[slice(*np.searchsorted(study.item, [row, row + 1]))]
        votes = sum(study.labels[k] == label for k in given.tolist())
        cells["differs_from_majority"] = bool(votes < study.most_votes[row])
    for name, cell in (cells | dict.fromkeys(("p", "p_low", "p_high"))).items():
        table[name][row] = cell


def discrimination(study: Study, fit: Fit) -> Floats:
    """(items,): among an item's annotators, the correlation of ability with joining the majority.

    NaN where they are unanimous, fewer than three or equally able, or there is no one majority.
    """
    if fit.skills is None:
        return np.full(study.n_items, np.nan)
    most_chosen, tie = majority(study)

    def centred(values: NDArray[Any]) -> Floats:
        mean = np.bincount(study.item, values) / study.per_item
        return np.asarray(values - mean[study.item])

    x = centred(fit.skills.ability[study.annotator])
    y = centred(study.label == most_chosen[study.item])
    xx, yy, xy = (np.bincount(study.item, product) for product in (x * x, y * y, x * y))
    defined = (study.per_item >= _FEWEST_TO_CORRELATE) & ~tie & (xx > 1e-12) & (yy > 0)
    correlation: Floats = xy / np.sqrt(np.where(defined, xx * yy, np.nan))
    return correlation.clip(-1, 1)


def vote_tallies(study: Study, items: Ints) -> list[str]:
    """As in "sarcastic (3), sincere (1)", the most chosen first."""
    votes, place = study.tally, np.full(study.n_items, -1, dtype=np.intp)
    place[items] = np.arange(len(items))
    cells = np.flatnonzero(place[votes.group] >= 0)
    label, position, times = (
        votes.label[cells],
        place[votes.group[cells]],
        votes.count[cells].astype(np.int64),
    )
    order = np.argsort(position * (times.max(initial=0) + 1) - times, kind="stable")
    is_later = np.diff(position[order], prepend=-1) == 0
    codes, code = coded((times * study.n_labels + label)[order])
    words = [f"{study.labels[c % study.n_labels]} ({c // study.n_labels})" for c in codes.tolist()]
    parts = np.array([*words, *(f", {own}" for own in words)], dtype=object)
    tallies = np.add.reduceat(parts[code + len(words) * is_later], np.flatnonzero(~is_later))
    return list(map({}.setdefault, tallies, tallies))  # one string for all the items that share it
