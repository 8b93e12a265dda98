"""The items and label pairs where the guideline is the likely fault, with what to say of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from howsure.data.results import Result, Table
from howsure.data.study import NO_GOLD, Study
from howsure.labels.codebook.mix_ups import mix_ups
from howsure.labels.codebook.pairs import FINDINGS, Pairs, pool_pairs
from howsure.labels.codebook.splits import Splits, find_splits
from howsure.labels.items import vote_tallies
from howsure.labels.models import Fit
from howsure.stats.arrays import Bools, Ints
from howsure.wording import count, sentences

_UNFLAGGED_ITEMS = 50
_UNFLAGGED_PAIRS = 10
_MANY_VOTES = 7
_PAIR_COLUMNS = ("ablest", "others", "items", "reverse", "flagged", "reading")
_METHOD = (
    "An item is flagged when its votes divide along ability more than slips, hard items and honest "
    "ambiguity explain: where nothing is wrong, under 1 item in 100 is on average. A pair of "
    "labels is flagged when such items run one way too often, across many annotators. A flag "
    "suggests that two groups read the guideline differently, but not which is right."
)


@dataclass(frozen=True)
class Codebook(Result):
    searched: bool  # False where too few annotators are known to do better than guessing
    flagged: int  # items
    pairs: Table
    items: Table  # those most worth discussing first
    mix_ups: str | None  # the labels that annotators confuse, whatever their ability
    method: str
    flags: Bools = field(repr=False)  # (items,)


def review_codebook(study: Study, fit: Fit, people: Table) -> Codebook:
    """`people` is the table of annotators. Guesses say nothing about the guideline."""
    guessing = np.isin(people["verdict"], ["chance", "inverted"])
    counted = ~guessing & np.array([label is None for label in people["same_answer"]], dtype=bool)
    counted &= fit.original == np.arange(study.n_annotators)
    flags, sides = np.zeros(study.n_items, dtype=bool), np.full((2, study.n_items), None)
    if fit.skills is None or counted.sum() < 2:
        no_pairs = Table({name: [] for name in _PAIR_COLUMNS})
        flags = flags if fit.divides_groups is None else fit.divides_groups
        rest = _most_divided(study)
        divided = _item_table(
            study, np.append(np.flatnonzero(flags), rest[~flags[rest]]), sides, flags
        )
        return Codebook(False, int(flags.sum()), no_pairs, divided, mix_ups(study), _METHOD, flags)
    # Of several choices, the one that divides an item most speaks for it.
    rows, strongest = list[dict[str, Any]](), np.full((2, study.n_items), -np.inf)
    for part, posterior in zip(study.parts(), fit.parts, strict=True):
        splits = find_splits(part, posterior, fit.skills, counted, len(fit.parts))
        pairs = pool_pairs(splits, len(fit.parts))
        rows += _pair_rows(part, pairs)
        own = np.array([2 * splits.flagged + _in_flagged_pairs(splits, pairs), splits.evidence])
        own[:, ~_disputed(part)] = -np.inf
        wins = (own[0] > strongest[0]) | ((own[0] == strongest[0]) & (own[1] > strongest[1]))
        strongest[:, wins] = own[:, wins]
        sides[:, wins] = np.array([*part.labels, None], dtype=object)[splits.sides[:, wins]]
        flags |= splits.flagged
    rows.sort(key=lambda row: not row["flagged"])
    rows = rows[: sum(row["flagged"] for row in rows) + _UNFLAGGED_PAIRS]
    order = np.lexsort((-strongest[1].round(9), -strongest[0]))
    items = order[_disputed(study)[order]][: np.count_nonzero(strongest[0] > 0) + _UNFLAGGED_ITEMS]
    return Codebook(
        searched=True,
        flagged=int(flags.sum()),
        pairs=Table({name: [row[name] for row in rows] for name in _PAIR_COLUMNS}),
        items=_item_table(study, items, sides, flags),
        mix_ups=mix_ups(study),
        method=_METHOD,
        flags=flags,
    )


def codebook_lead(study: Study, codebook: Codebook) -> str:
    if not codebook.items.height:
        return "There are no open disagreements to discuss."
    if codebook.flagged and not codebook.searched:
        return (
            f"Groups of annotators are opposed on {count(codebook.flagged, 'item')}. Decide "
            "whether the guideline should side with one, or keep both views."
        )
    if not codebook.searched:
        return sentences(
            codebook.mix_ups,
            "Nothing is flagged yet. This study cannot show who the ablest annotators are, so "
            "these are the items on which the votes are most divided.",
        )
    pairs = [row["reading"] for row in codebook.pairs.rows() if row["flagged"]]
    few_votes = np.median(study.per_item) < _MANY_VOTES
    if codebook.flagged:
        finding = f"{count(codebook.flagged, 'item')} may point to a guideline gap."
    elif pairs:
        finding = f"{count(len(pairs), 'pair of labels needs', 'pairs of labels need')} a look."
    elif codebook.mix_ups:
        finding = "Some labels are hard to tell apart. No item divides annotators by ability."
    else:
        finding = "No item or pair of labels stands out."
    return sentences(
        finding,
        "The ablest annotators part from the others there, beyond what chance explains."
        if codebook.flagged
        else None,
        *pairs[:1],
        codebook.mix_ups,
        "With so few votes an item, most faulty items would go unseen." if few_votes else None,
    )


def _pair_rows(study: Study, pairs: Pairs) -> Iterator[dict[str, Any]]:
    for row in Table.of(vars(pairs)).rows():
        ablest, others = study.labels[row["ablest"]], study.labels[row["others"]]
        reading = (
            f"The ablest say “{ablest}” where the others say “{others}”: "
            f"{count(row['items'], 'item')}, against {row['reverse']:,} the other way round. "
            f"{FINDINGS[row['finding']]}"
        )
        if row["items"]:
            yield row | {"ablest": ablest, "others": others, "reading": reading}


def _in_flagged_pairs(splits: Splits, pairs: Pairs) -> Bools:
    pooled = np.zeros(len(splits.flagged), dtype=bool)
    for a, b in zip(pairs.ablest[pairs.flagged], pairs.others[pairs.flagged], strict=True):
        pooled |= (splits.sides[0] == a) & (splits.sides[1] == b)
    return pooled


def _most_divided(study: Study) -> Ints:
    order = np.lexsort((-study.per_item, study.most_votes / study.per_item))
    return order[_disputed(study)[order]][:_UNFLAGGED_ITEMS]


def _disputed(study: Study) -> Bools:
    return np.asarray((study.most_votes < study.per_item) & (study.gold_label == NO_GOLD))


def _item_table(study: Study, items: Ints, sides: NDArray[np.object_], flags: Bools) -> Table:
    """`sides` and `flags` cover all the study's items."""
    table = Table.of(
        {
            "item": [study.items[i] for i in items],
            "text": [study.texts.get(study.items[i], "") for i in items],
            "votes": vote_tallies(study, items),
            "ablest": sides[0, items],
            "others": sides[1, items],
            "flagged": flags[items],
        }
    )
    table["reading"] = [
        "The votes are divided."
        if row["ablest"] is None
        else f"The ablest lean to “{row['ablest']}” and the others to “{row['others']}”."
        for row in table.rows()
    ]
    return table
