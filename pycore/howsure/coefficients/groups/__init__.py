"""Groups of annotators: agreement within and between them, and whether they truly differ."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from howsure.coefficients.groups.between import GAP_Z, between_groups, meet_only_in_checks
from howsure.coefficients.groups.leanings import leaning
from howsure.coefficients.groups.permutation import (
    LEVEL,
    PERMUTATIONS,
    excess_by_pair,
    permutation_test,
)
from howsure.coefficients.groups.sentences import (
    APART,
    HARDER,
    OTHER_LABELS,
    about_the_test,
    headline,
)
from howsure.coefficients.krippendorff import alpha_at, level_of
from howsure.data.cells import fold, natural
from howsure.data.results import Estimate, Result, Table
from howsure.data.scales import is_fine, is_ordered, positions, values_of
from howsure.data.study import Study
from howsure.data.tally import Tally
from howsure.errors import InputError
from howsure.stats.arrays import Bools, Ints
from howsure.wording import sentences

MOST_GROUPS = 8
UNGROUPED = -1

_LEAST_GAP = 0.05  # by which agreement between groups must fall short
_UNITED, _FAR = 0.8, 0.4  # a share of a group's votes; a share of the scale
_MOST_LISTED = 200


@dataclass(frozen=True)
class Groups(Result):
    by: str
    headline: str
    differ: bool
    table: Table  # each group's size and its own alpha
    between: Estimate  # corrected for chance by each group's own use of the labels
    shares: Table  # of each label in each group
    p: float | None  # over ways to deal the annotators into such groups
    too_few: bool  # no such test could reach 5%
    test: str
    tried: int  # attributes, of which this one parts the annotators most
    leaning: str  # where one group gives a label more often, or rates higher
    divided: int
    items: Table  # the first of the items that divide them
    of_annotator: Ints = field(repr=False)  # a row of `table`, or UNGROUPED
    divides: Bools = field(repr=False)  # (items,)


def groups_of(study: Study) -> Groups | None:
    """By the attribute that was named, else one that is called a group, else the most telling."""
    names = [study.group_by] if study.group_by else list(study.attributes)
    called = [name for name in names if "group" in fold(name)]
    splits = {name: own for name in called or names if (own := _split(study, name))}
    if study.group_by in study.attributes and not splits and not study.anonymous:
        raise InputError(
            f'"{study.group_by}" does not sort the annotators into 2 to {MOST_GROUPS} groups of '
            "two people or more. Choose another with --annotator-group-column."
        )
    if not splits or study.n_labels < 2:
        return None
    pairs = excess_by_pair(study)
    tests = {name: permutation_test(group, *pairs) for name, (_, group) in splits.items()}
    by = min(tests, key=lambda name: tests[name][0])
    return _compared(study, by, *splits[by], *tests[by], tried=len(tests))


def _split(study: Study, attribute: str) -> tuple[list[str], Ints] | None:
    values = [study.attributes.get(attribute, {}).get(who, "") for who in study.annotators]
    sizes = Counter(map(fold, filter(None, values)))
    spelling = {fold(value): value for value in sorted(values)}
    kept = sorted((own for own in sizes if sizes[own] > 1), key=natural)
    if not 2 <= len(kept) <= MOST_GROUPS or (len(sizes) > 2 * len(kept) and not study.group_by):
        return None
    code = {own: k for k, own in enumerate(kept)}
    return [spelling[own] for own in kept], np.array([code.get(fold(v), UNGROUPED) for v in values])


def _compared(
    study: Study,
    by: str,
    names: list[str],
    of_annotator: Ints,
    p: float,
    least_p: float,
    tried: int,
) -> Groups:
    g, theirs = len(names), of_annotator[study.annotator] >= 0
    item, group, label = (
        study.item[theirs],
        of_annotator[study.annotator[theirs]],
        study.label[theirs],
    )
    votes = Tally.of(item * g + group, label, study.n_items * g, study.n_labels)
    pooled = Tally.of(group, label, g, study.n_labels)
    between, gap, gap_se, is_like_the_rest = between_groups(study, votes, pooled)
    size = votes.size.reshape(-1, g)
    work = np.bincount(study.annotator[theirs], size.sum(axis=1)[item] > 1).astype(np.float64)
    may_be_harder = meet_only_in_checks(size, work)
    alphas = [alpha_at(level_of(study), study, _of_group(votes, k, g)) for k in range(g)]
    too_few, is_first, p = least_p > LEVEL, p <= least_p + 1e-9, min(p * tried, 1)
    is_wide = bool(gap >= _LEAST_GAP and gap > GAP_Z * gap_se)
    is_rare = p <= max(LEVEL, tried / (PERMUTATIONS + 1)) or (too_few and is_first and tried == 1)
    differ = is_wide and is_rare and not may_be_harder
    divides, said = _dividing(study, votes, names)
    table = Table.of(
        {
            "group": names,
            "annotators": np.bincount(of_annotator[of_annotator >= 0]),
            "judgments": pooled.size.astype(np.intp),
            **{
                f"alpha{end}": [getattr(own, end[1:] or "value") for own in alphas]
                for end in ("", "_low", "_high")
            },
        }
    )
    if is_ordered(study):
        table |= Table.of({"mean": pooled.per_group(values_of(study)[pooled.label]) / pooled.size})
    leans = leaning(study, names, of_annotator, tried)
    listed_items = np.flatnonzero(divides)[:_MOST_LISTED].tolist()
    return Groups(
        by=by,
        headline=sentences(
            headline(table, between, differ, int(divides.sum()), leans),
            OTHER_LABELS * (not is_like_the_rest),
            APART * (differ and not study.subjective),
            HARDER * (is_wide and may_be_harder),
        ),
        differ=differ,
        table=table,
        between=between,
        shares=_shares(study, pooled, names),
        p=None if between.value is None else p,
        too_few=too_few,
        test="" if between.value is None else about_the_test(p, least_p, is_first, tried),
        tried=tried,
        leaning=leans,
        divided=int(divides.sum()),
        items=Table.of(
            {
                "item": [study.items[i] for i in listed_items],
                "text": [study.texts.get(study.items[i], "") for i in listed_items],
                "votes": [
                    "; ".join(f"{n}: {own}" for n, own in zip(names, said(i), strict=True) if own)
                    for i in listed_items
                ],
            }
        ),
        of_annotator=of_annotator,
        divides=divides,
    )


def _of_group(votes: Tally, k: int, g: int) -> Tally:
    own = votes.group % g == k
    return Tally(
        votes.group[own] // g,
        votes.label[own],
        votes.count[own],
        votes.n_groups // g,
        votes.n_labels,
    )


def _dividing(
    study: Study, votes: Tally, names: list[str]
) -> tuple[Bools, Callable[[int], list[str]]]:
    """The items on which two groups are each of one mind and opposed; and each group's votes."""
    g = len(names)
    if is_ordered(study):
        view = votes.per_group(positions(study)[votes.label]) / votes.size.clip(1)
        view[~votes.compared] = np.nan
    else:
        view = np.full(votes.n_groups, np.nan)
        united = (votes.count >= _UNITED * votes.size[votes.group]) & (votes.count > 1)
        view[votes.group[united]] = votes.label[united]
    view = view.reshape(-1, g)
    divides = np.fmax.reduce(view, axis=1) - np.fmin.reduce(view, axis=1) >= _FAR

    def said(item: int) -> list[str]:
        ends = np.searchsorted(votes.group, item * g + np.arange(g + 1))
        return [
            ", ".join(
                f"{study.labels[votes.label[c]]} ({votes.count[c]:.0f})" for c in range(start, end)
            )
            for start, end in pairwise(ends)
        ]

    return divides, said


def _shares(study: Study, pooled: Tally, names: list[str]) -> Table:
    labels = () if is_fine(study) else study.choice_names or study.labels
    holds = {label: study.holding(label) for label in labels[:50]}
    return Table.of(
        {
            "group": names * len(holds),
            "label": [label for label in holds for _ in names],
            "share": [
                x for own in holds.values() for x in (pooled.among(own) / pooled.size).tolist()
            ],
        }
    )
