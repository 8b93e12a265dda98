"""A study over time: agreement, each person's accuracy and pace, and who changed."""

from dataclasses import dataclass

import numpy as np

from howsure.annotators.drift import SHORTEST, Change, likeness
from howsure.data.results import Result, Table
from howsure.data.scales import is_ordered, positions
from howsure.data.study import Study
from howsure.data.tally import Tally
from howsure.data.times import Clock
from howsure.stats.arrays import Floats, Ints, mean_by, total
from howsure.stats.special import Z95
from howsure.wording import count, percent, sentences

_MOST_PERIODS, _FEWEST_IN_PERIOD, _MOST_CHARTED = 12, 60, 40
_MOST_NAMED = 5
_OTHER_LABELS, _OTHER_AGREEMENT = 0.25, 0.1  # by which a share must move


@dataclass(frozen=True)
class Timeline(Result):
    headline: str
    worse: int  # annotators
    undated: int  # judgments, which are in no period
    by_files: bool  # there are no times, so the files' order stands for them
    periods: Table  # alpha in each
    annotators: Table  # accuracy and pace in each period, for those who changed and the busiest


def timeline(study: Study, clock: Clock, changes: list[Change], right: Floats) -> Timeline | None:
    """`right` is each judgment's chance of being right, or NaN. None if it has one period."""
    period, names = _periods(clock)
    if len(names) < 2 or study.n_judgments == study.n_items or study.n_labels < 2:
        return None
    counted = (period >= 0) & (study.per_item > 1)[study.item]
    changed = np.isin(np.arange(study.n_annotators), [own.annotator for own in changes])
    charted = np.sort(np.lexsort((-study.per_annotator, ~changed))[:_MOST_CHARTED])
    worse = sum(own.is_worse for own in changes)
    is_tested = study.n_annotators > 2 and study.per_annotator.max() >= 2 * SHORTEST
    headline = sentences(
        f"{count(worse, 'annotator')} got worse along the way." if worse else None,
        f"{count(len(changes) - worse, 'annotator')} got better." if changes[worse:] else None,
    )
    if not is_tested:
        headline = (
            f"Telling who changed takes three named annotators, and {2 * SHORTEST} judgments by "
            "one."
        )
    return Timeline(
        headline=headline or "No annotator changed by more than chance or harder items explain.",
        undated=int(np.count_nonzero(period < 0)),
        worse=worse,
        by_files=study.file is not None and clock.periods == tuple(study.file.values),
        periods=Table(
            period=names, **_alpha(study, np.where(counted, period, len(names)), len(names))
        ),
        annotators=_by_person(study, charted, period, names, right),
    )


def change_columns(study: Study, clock: Clock | None, changes: list[Change]) -> Table:
    """For the table of annotators. `change` holds no name and no time."""
    when: list[str | None] = [None] * study.n_annotators
    what = when.copy()
    for own in changes if clock else ():
        assert clock
        before, since = map(percent, own.agreement)
        measure = "closeness to" if is_ordered(study) else "agreement with"
        when[own.annotator] = clock.name(own.moment)
        what[own.annotator] = sentences(
            f"Their {measure} the others {'fell' if own.is_worse else 'rose'} from {before} to "
            f"{since}.",
            _other_items(study, clock, own),
            _pace(study, clock, own),
        )
    return Table(changed_at=when, change=what)


def changes_note(people: Table) -> str:
    """With the names as the table has them."""
    rows = [row for row in people.rows() if row["change"]] if any(people["change"]) else []
    rows.sort(key=lambda row: " fell " not in row["change"])
    return sentences(
        *(
            f"“{row['annotator']}” changed at {row['changed_at']}. {row['change']}"
            for row in rows[:_MOST_NAMED]
        ),
        f"So did {len(rows) - _MOST_NAMED:,} more." if rows[_MOST_NAMED:] else None,
        "Votes from before and since a change are weighed apart, and a verdict is for the time "
        "since."
        if rows
        else None,
    )


def _other_items(study: Study, clock: Clock, change: Change) -> str | None:
    """Where the rest's labels, or their agreement, moved at the same time on the same items."""
    is_theirs, side = study.annotator == change.annotator, np.full(study.n_items, -1)
    side[study.item[is_theirs]] = clock.moment[is_theirs] >= change.moment
    rows = ~is_theirs & (side[study.item] >= 0)
    item, label = study.item[rows], study.label[rows]
    agreed, peers = likeness(study, item, label)
    sides = [side[item] == since for since in (0, 1)]
    before, since = (np.bincount(label[own], minlength=study.n_labels) / own.sum() for own in sides)
    has_moved = np.abs(before.cumsum() - since.cumsum()).max() > _OTHER_LABELS
    if min(np.count_nonzero(own & (peers > 0)) for own in sides) >= 2 * SHORTEST:
        before, since = (agreed[own & (peers > 0)].mean() for own in sides)
        has_moved |= (before - since) * (1 if change.is_worse else -1) > _OTHER_AGREEMENT
    how = "harder" if change.is_worse else "easier"
    return f"The items changed too, and they may only find these {how}." if has_moved else None


def _pace(study: Study, clock: Clock, change: Change) -> str | None:
    if study.duration is None:
        return None
    theirs = np.flatnonzero((study.annotator == change.annotator) & (study.duration > 0))
    is_since = clock.moment[theirs] >= change.moment
    if is_since.all() or not is_since.any():
        return None
    before, since = (np.median(study.duration[theirs[own]]) for own in (~is_since, is_since))
    return f"An item took them {before:,.1f} seconds before, and {since:,.1f} since."


def _periods(clock: Clock) -> tuple[Ints, list[str]]:
    """Each judgment's period, or -1, with about equally many in each; and where each starts."""
    known = clock.moment[~np.isnan(clock.moment)]
    n = min(len(known) // _FEWEST_IN_PERIOD, _MOST_PERIODS)
    sample = np.sort(known[:: len(known) // 20_000 + 1])
    starts = (
        np.unique(
            [*known[known.argmin() :][:1], *sample[len(sample) * np.arange(1, n) // max(n, 1)]]
        )
        if n
        else known[:0]
    )
    if 0 < len(clock.periods) <= _MOST_PERIODS and n:
        starts = np.unique(known)
    period = np.where(np.isnan(clock.moment), 0, np.searchsorted(starts, clock.moment, "right")) - 1
    days = [clock.name(start, "D") for start in starts]
    return period, days if len(set(days)) == len(days) else list(map(clock.name, starts))


def _alpha(study: Study, period: Ints, n: int) -> Table:
    """Of each period's judgments with all others of their items. Period `n` is left out."""
    used = Tally.of(period, study.label, n + 1, study.n_labels)
    size = used.size.clip(1)
    if is_ordered(study):
        place = positions(study)
        x, peers = place[study.label], study.per_item[study.item] - 1
        whole, square = (np.bincount(study.item, own)[study.item] for own in (x, x * x))
        apart = ((peers + 1) * x * x - 2 * x * whole + square) / peers.clip(1)
        first, second = (used.per_group(place[used.label] ** k) / size for k in (1, 2))
        chance, overall = 2 * (second - first**2)[:n], 2 * float(x.var())
    else:
        apart = 1 - likeness(study, study.item, study.label)[0]
        chance = 1 - (used.per_group(used.count) / size**2)[:n]
        overall = 1 - float(np.square(used.per_label(1.0) / study.n_judgments).sum())
    # Among items of nearly one label, alpha is near 0 however well people work.
    chance = np.where(chance > max(overall / 2, 1e-12), chance, np.nan)
    judged, sums, squares = (
        total(period, own, n + 1)[:n] for own in (np.ones(len(apart)), apart, apart**2)
    )
    mean = sums / np.where(judged > 0, judged, np.nan)
    # An item's judgments rise and fall together, so they count as one.
    items = total(period, 1 / study.per_item[study.item], n + 1)[:n]
    margin = Z95 * np.sqrt((squares / judged.clip(1) - mean**2).clip(1e-4) / items.clip(1))
    alpha, low, high = 1 - (mean + np.outer([0, 1, -1], margin)) / chance
    return Table.of(
        {
            "judgments": judged.astype(np.intp),
            "alpha": alpha,
            "alpha_low": low,
            "alpha_high": high.clip(max=1),
        }
    )


def _by_person(study: Study, charted: Ints, period: Ints, names: list[str], right: Floats) -> Table:
    place = np.full(study.n_annotators + 1, -1)
    place[charted] = np.arange(len(charted))
    theirs = np.flatnonzero((place[study.annotator] >= 0) & (period >= 0))
    cell, size = (
        place[study.annotator[theirs]] * len(names) + period[theirs],
        len(charted) * len(names),
    )
    n = np.bincount(cell, minlength=size)
    used = np.flatnonzero(n)
    seconds = np.full(len(theirs), np.nan) if study.duration is None else study.duration[theirs]
    logs = np.log(np.where(seconds > 0, seconds, np.nan))
    return Table.of(
        {
            "annotator": [study.annotators[j] for j in charted[used // len(names)]],
            "period": [names[k] for k in used % len(names)],
            "judgments": n[used],
            "accuracy": mean_by(cell, right[theirs], size)[used],
            "seconds": np.exp(mean_by(cell, logs, size)[used]),
        }
    )
