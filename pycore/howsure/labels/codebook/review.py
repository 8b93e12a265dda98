"""The items and label pairs where the guideline is the likely fault, with what to say of them."""

from dataclasses import dataclass, field

import numpy as np

from howsure.data.results import Result, Table
from howsure.data.study import NO_GOLD, Study
from howsure.labels.codebook.pairs import Pairs, mix_ups, pool_pairs
from howsure.labels.codebook.splits import NO_SIDE, Splits, find_splits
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
    if fit.skills is None or counted.sum() < 2:
        no_pairs = Table({name: [] for name in _PAIR_COLUMNS})
        flags, no_side = np.zeros(study.n_items, dtype=bool), np.full((2, study.n_items), NO_SIDE)
        divided = _item_table(study, _most_divided(study), no_side, flags)
        return Codebook(False, 0, no_pairs, divided, mix_ups(study), _METHOD, flags)
    splits = find_splits(study, fit, fit.skills, counted)
    pairs = pool_pairs(splits)
    items = _worth_discussing(study, splits, pairs)
    return Codebook(
        searched=True,
        flagged=int(splits.flagged.sum()),
        pairs=_pair_table(study, pairs),
        items=_item_table(study, items, splits.sides, splits.flagged),
        mix_ups=mix_ups(study),
        method=_METHOD,
        flags=splits.flagged,
    )


def codebook_lead(study: Study, codebook: Codebook) -> str:
    if not codebook.items.height:
        return "There are no open disagreements to discuss."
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


def _pair_table(study: Study, pairs: Pairs) -> Table:
    names = np.array(study.labels, dtype=object)
    columns = vars(pairs) | {"ablest": names[pairs.ablest], "others": names[pairs.others]}
    shown = int(pairs.flagged.sum()) + _UNFLAGGED_PAIRS
    table = Table.of({name: column[pairs.items > 0][:shown] for name, column in columns.items()})
    table["reading"] = [
        f"The ablest say “{row['ablest']}” where the others say “{row['others']}”: "
        f"{count(row['items'], 'item')}, against {row['reverse']:,} the other way round"
        + (". That is more than chance explains." if row["flagged"] else ", which may be chance.")
        for row in table.rows()
    ]
    return table


def _worth_discussing(study: Study, splits: Splits, pairs: Pairs) -> Ints:
    """Flagged items, then those of flagged pairs, then the rest; each by strength of evidence."""
    pooled = np.zeros(study.n_items, dtype=bool)
    for a, b in zip(pairs.ablest[pairs.flagged], pairs.others[pairs.flagged], strict=True):
        pooled |= (splits.sides[0] == a) & (splits.sides[1] == b)
    order = np.lexsort((-splits.evidence.round(9), ~pooled, ~splits.flagged))
    shown = np.count_nonzero(splits.flagged | pooled) + _UNFLAGGED_ITEMS
    return order[_disputed(study)[order]][:shown]


def _most_divided(study: Study) -> Ints:
    order = np.lexsort((-study.per_item, study.most_votes / study.per_item))
    return order[_disputed(study)[order]][:_UNFLAGGED_ITEMS]


def _disputed(study: Study) -> Bools:
    return np.asarray((study.most_votes < study.per_item) & (study.gold_label == NO_GOLD))


def _item_table(study: Study, items: Ints, sides: Ints, flags: Bools) -> Table:
    """`sides` and `flags` cover all the study's items."""
    names = {NO_SIDE: None} | dict(enumerate(study.labels))
    table = Table.of(
        {
            "item": [study.items[i] for i in items],
            "text": [study.texts.get(study.items[i], "") for i in items],
            "votes": vote_tallies(study, items),
            "ablest": [names[k] for k in sides[0, items]],
            "others": [names[k] for k in sides[1, items]],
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
