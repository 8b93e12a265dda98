"""A judge's figures over all its items, corrected by the part that people labelled."""

from itertools import compress
from typing import Any

import numpy as np

from howsure.data.cells import natural
from howsure.data.column import Column, row_keys
from howsure.data.results import Table
from howsure.data.scales import is_ordered, values_of
from howsure.data.study import Study
from howsure.judges.answers import EVERYTHING, NO_ANSWER, Answers
from howsure.judges.powered import FEWEST_LABELLED, powered
from howsure.records import record
from howsure.stats.arrays import Bools, Floats, Ints, coded, mean_by

_MOST_LABELS = 20
_UNEVEN_Z = 4.5  # so that hardly any field of a plain random sample seems to have steered it
_INTERVALS = ("estimate", "low", "high"), ("people", "people_low", "people_high")


def estimates_of(
    people: Study, own: Answers, by: str | None, sample: str | None
) -> list[dict[str, Any]]:
    """The mean rating or each label's share: over all its items, then for each value of `by`."""
    is_rated = is_ordered(people) or people.undecided
    has = ~np.isnan(own.value) if is_ordered(people) else own.label != NO_ANSWER
    if not has[people.n_items :].any() or has[: people.n_items].mean() < EVERYTHING:
        return []
    measures = {}
    if is_rated and not np.isnan(own.value[has]).any():
        measures["mean rating"] = values_of(people), own.value
    for name in () if is_ordered(people) else (people.choice_names or people.labels)[:_MOST_LABELS]:
        holds, its = (
            np.array([name in people.choices_in(label) for label in labels]) * 1.0
            for labels in (people.labels, own.given.values)
        )
        measures[f"share of “{name}”"] = holds, its[own.given.codes]
    # What a judge leaves out may be just one kind of item, so the people's all count.
    kept = has | (np.arange(len(has)) < people.n_items)
    items = [*compress((*people.items, *people.unlabelled), kept)]

    def field(name: str) -> Column:
        cells = (people.fields[name].get(item) or "(none)" for item in items)
        return Column.of(cells).ranked(natural)

    groupings = [Column.constant("", len(items)), *map(field, filter(None, [by]))]
    # A field that only the people's file has says nothing of the draw.
    whole = (
        n for n, own in people.fields.items() if sample == "random" and all(map(own.get, items))
    )
    fields = [*map(field, whole)]
    drawn = _Draw.of(fields, np.arange(len(items)) < people.n_items)
    rows: list[dict[str, Any]] = []
    for grouping in groupings:
        for measure, (of_label, machine) in measures.items():
            human = np.bincount(people.item, of_label[people.label]) / people.per_item
            human = np.append(human, [np.nan] * len(people.unlabelled))
            given = human[kept], np.where(has, machine, np.nan)[kept]
            columns = drawn.estimates(*given, grouping, is_share=measure != "mean rating")
            if sample != "random":  # a picked part speaks for nothing but itself
                hidden = ("estimate", "low", "high", "items_saved", "people_low", "people_high")
                columns |= {name: columns[name] * np.nan for name in hidden}
            table = Table.of({"group": [name or None for name in grouping.values]} | columns)
            rows += ({"judge": own.name, "measure": measure} | row for row in table.rows())
    return rows


@record
class _Draw:
    """How a random sample was drawn, where its fields show that it was not item by item."""

    strata: Column | None = None  # which were sampled at rates of their own
    clusters: Column | None = None  # which were drawn whole

    @classmethod
    def of(cls, fields: list[Column], is_labelled: Bools) -> "_Draw":
        strata, clusters, rate = [], [], is_labelled.mean()
        for field in (own for own in fields if 1 < own.n_distinct <= len(own) / 2):
            size, drawn, df = (
                field.counts,
                np.bincount(field.codes, is_labelled),
                field.n_distinct - 1,
            )
            spread = ((drawn - rate * size) ** 2 / size).sum() / (rate * (1 - rate))
            # Wilson and Hilferty's (1931) approximation of chi-squared.
            z = ((spread / df) ** (1 / 3) - 1 + 2 / (9 * df)) / np.sqrt(2 / (9 * df))
            is_whole = np.minimum(drawn, size - drawn).sum() < 0.1 * drawn.sum()
            if z > _UNEVEN_Z and is_whole and np.count_nonzero(drawn) >= FEWEST_LABELLED:
                clusters.append(field)
            elif z > _UNEVEN_Z and not is_whole and np.median(drawn) >= FEWEST_LABELLED:
                strata.append((z, field))
        return cls(
            max(strata, key=lambda own: own[0])[1] if strata and not clusters else None,
            min(clusters, key=lambda own: own.n_distinct, default=None),
        )

    def estimates(
        self, human: Floats, machine: Floats, group: Column, is_share: bool
    ) -> dict[str, Any]:
        """As `powered` has them."""
        codes = group.codes.astype(np.intp)
        found = powered(human, machine, codes, is_share)
        if self.strata:
            cell, of_cell = _cells(group, _without_slivers(self.strata, ~np.isnan(human)))
            each = powered(human, machine, cell, is_share)
            weight = each["items"] / found["items"][of_cell]
            weighted = {"items_saved": np.bincount(of_cell, each["items_saved"])}
            for centre, *ends in _INTERVALS:
                weighted[centre] = np.bincount(of_cell, weight * each[centre])
                for end, sign in zip(ends, (-1, 1), strict=True):
                    squares = np.bincount(of_cell, (weight * (each[end] - each[centre])) ** 2)
                    weighted[end] = weighted[centre] + sign * np.sqrt(squares)
            found |= weighted
        if self.clusters:
            cell, of_cell = _cells(group, self.clusters)
            whole = powered(mean_by(cell, human), mean_by(cell, machine), of_cell, is_share=False)
            for centre, *ends in _INTERVALS:
                for end, outer in zip(ends, (np.minimum, np.maximum), strict=True):
                    wider = found[centre] + whole[end] - whole[centre]
                    found[end] = outer(found[end], wider.clip(0, 1) if is_share else wider)
            found["estimate"] += 0 * whole["estimate"]  # which is NaN with too few of them
            saved = (whole["items_saved"] * found["items"] / whole["items"]).round()
            found["items_saved"] = np.minimum(saved, found["items_saved"])
        return found


def _without_slivers(strata: Column, is_labelled: Bools) -> Column:
    """Those with too few labels join the largest, unless they weigh enough to matter."""
    is_thin = np.bincount(strata.codes, is_labelled) < FEWEST_LABELLED
    if strata.counts[is_thin].sum() > len(strata) / 50:
        return strata
    largest = strata.values[strata.counts.argmax()]
    return strata.renamed(dict.fromkeys(compress(strata.values, is_thin), largest))


def _cells(group: Column, field: Column) -> tuple[Ints, Ints]:
    """Each item's pair of the two, and each pair's group."""
    pairs, cell = coded(row_keys([group, field]))
    return cell, (pairs // len(field.values)).astype(np.intp)
