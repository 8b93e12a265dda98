"""Beside the test: a judge's agreement with people, its mix-ups and its clear misses."""

from collections import Counter
from typing import Any

import numpy as np

from howsure.data.scales import is_ordered, values_of
from howsure.judges.alternative import Matching
from howsure.judges.answers import Answers
from howsure.stats.special import Z95

_MOST_MISSES = 50


def agreement(matching: Matching, judge: Answers) -> dict[str, Any]:
    """With the people, and theirs with each other on its items. Both are corrected for chance."""
    people, items = matching.people, np.flatnonzero(matching.answered(judge))
    votes, size = people.tally, people.per_item[items]
    rows, found = matching.answered(judge)[people.item], dict[str, Any](items=len(items))
    if not len(items):
        apart = among = np.zeros(0)
        chance = across = 0.0
        found |= {"severity": None} if matching.as_ratings else {}
    elif matching.by_distance:
        points, own = matching.points[:, rows], matching.points_of(judge, items)
        mean = matching.sums[:, items] / size
        spread = matching.squares[items] / size - (mean**2).sum(axis=0)
        apart, among = -matching.with_all(judge), 2 * spread * size / (size - 1).clip(1)
        chance = 2 * points.var(axis=1).sum()
        across = chance / 2 + ((own - points.mean(axis=1)[:, None]) ** 2).sum(axis=0).mean()
        found |= {"severity": float(np.mean(mean - own))} if matching.as_ratings else {}
    else:
        shares = np.bincount(people.label[rows], minlength=people.n_labels) / rows.sum()
        apart, among = 1 - matching.with_all(judge), 1 - votes.agreement[items]
        chance, label = 1 - shares @ shares, judge.label[items]
        across = 1 - np.mean(shares[label.clip(0)] * (label >= 0))
    value = margin = np.nan
    if len(items) > 1 and across > 1e-12:
        # A few items may hold no miss at all, so the scatter includes one that was not seen.
        unseen = (across if matching.by_distance else 1) ** 2 / len(items)
        value = 1 - apart.mean() / across
        margin = Z95 * np.sqrt((apart.var(ddof=1) + unseen) / len(items)) / across
    compared = size > 1
    of_people = 1 - among[compared].mean() / chance if compared.any() and chance > 1e-12 else np.nan
    beside_two = (
        1 - apart[compared].mean() / across if compared.any() and across > 1e-12 else np.nan
    )
    found["compared_items"] = int(compared.sum())
    figures = {
        "agreement": value,
        "agreement_low": np.maximum(value - margin, -1),
        "agreement_high": np.minimum(value + margin, 1),
        "compared_agreement": beside_two,
        "people_agreement": of_people,
    }
    return found | {name: None if np.isnan(own) else float(own) for name, own in figures.items()}


def misses(matching: Matching, judge: Answers) -> tuple[int, list[dict[str, Any]], str | None]:
    """Where it parts from unanimous people: how often, the best attested, and the commonest way."""
    people, votes = matching.people, matching.people.tally
    label = votes.label[votes.cells_per_group.cumsum() - 1]
    said, value = judge.label[: people.n_items], judge.value[: people.n_items]
    apart = (
        np.abs(value - values_of(people)[label]) if matching.as_ratings else (said != label) * 1.0
    )
    is_clear = (votes.unanimous | (people.n_annotators == 1)) & matching.answered(judge)
    items = np.flatnonzero(is_clear & (apart > 1e-9))
    items = items[np.lexsort((-people.per_item[items], -apart[items]))]

    rows = [
        {
            "judge": judge.name,
            "item": people.items[i],
            "text": people.texts.get(people.items[i], ""),
            "people": people.labels[label[i]],
            "votes": int(people.per_item[i]),
            "answer": judge.given[i],
        }
        for i in items[:_MOST_MISSES].tolist()
    ]
    if is_ordered(people) or not len(items):
        return len(items), rows, None
    (meant, given), times = Counter(
        zip(label[items].tolist(), judge.given.take(items), strict=True)
    ).most_common(1)[0]
    out_of = np.count_nonzero(is_clear & (label == meant))
    return (
        len(items),
        rows,
        f"Answers “{given}” on {times:,} of the {out_of:,} items that all people call "
        f"“{people.labels[meant]}”.",
    )
