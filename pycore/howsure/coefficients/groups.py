"""Groups of annotators: agreement within and between them, and whether they truly differ.

A careless group agrees less with everyone, itself included, and that is no difference of view.
Groups that see alike agree with each other as the geometric mean of their own agreements
(Spearman 1904) or, where items vary in difficulty, somewhere down towards the lower of the two.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from math import factorial, lgamma, log, prod

import numpy as np

from howsure.coefficients.krippendorff import alpha_at, level_of, metric_of
from howsure.data.cells import fold, natural
from howsure.data.results import Estimate, Result, Table
from howsure.data.scales import is_fine, is_ordered, positions, values_of
from howsure.data.study import Study
from howsure.data.tally import Tally
from howsure.errors import InputError
from howsure.stats.arrays import Bools, Floats, Ints, total
from howsure.wording import count, figure, listed, sentences

MOST_GROUPS = 8
UNGROUPED = -1

_LEVEL, _PERMUTATIONS, _FOLDS = 0.05, 199, 20
_LEAST_GAP, _GAP_Z = 0.05, 3  # by which agreement between groups must fall short
_UNSEEN_DISPUTES = 3  # items: the rule of three
_FEWEST_SHARED = 20  # judgments compared within a group, on items that another group judged too
_APART = "Each person is judged against their own group, and each group has its own label."
_HARDER = (
    "The items that they share have one judgment from each group, and may just be harder. To tell, "
    "have two people of one group judge some of those."
)
_OTHER_LABELS = (
    "The items that they share have another mix of labels than the rest, so the figure between "
    "groups cannot be set against those within them."
)
_UNITED, _FAR = 0.8, 0.4  # a share of a group's votes; a share of the scale
_MOST_LISTED, _MOST_PAIRS, _SAMPLED_JUDGMENTS = 200, 20_000, 60_000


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
            "two "
            "people or more. Choose another with --annotator-group-column."
        )
    if not splits or study.n_labels < 2:
        return None
    pairs = _pairs(study)
    tests = {name: _permutation_test(group, *pairs) for name, (_, group) in splits.items()}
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
    between, gap, gap_se, is_like_the_rest = _between(study, votes, pooled)
    size = votes.size.reshape(-1, g)
    work = np.bincount(study.annotator[theirs], size.sum(axis=1)[item] > 1).astype(np.float64)
    may_be_harder = _meet_only_in_checks(size, work)
    alphas = [alpha_at(level_of(study), study, _of_group(votes, k, g)) for k in range(g)]
    too_few, is_first, p = least_p > _LEVEL, p <= least_p + 1e-9, min(p * tried, 1)
    is_wide = bool(gap >= _LEAST_GAP and gap > _GAP_Z * gap_se)
    is_rare = p <= max(_LEVEL, tried / (_PERMUTATIONS + 1)) or (too_few and is_first and tried == 1)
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
    listed_items = np.flatnonzero(divides)[:_MOST_LISTED].tolist()
    return Groups(
        by=by,
        headline=sentences(
            _headline(table, between, differ, int(divides.sum())),
            _OTHER_LABELS * (not is_like_the_rest),
            _APART * (differ and not study.subjective),
            _HARDER * (is_wide and may_be_harder),
        ),
        differ=differ,
        table=table,
        between=between,
        shares=_shares(study, pooled, names),
        p=None if between.value is None else p,
        too_few=too_few,
        test="" if between.value is None else _test(p, least_p, is_first, tried),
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


def _meet_only_in_checks(size: Floats, work: Floats) -> bool:
    """Whether groups share only chosen items, on which nobody meets a colleague of their own.

    Where items are dealt at random, those that happen to go to two groups are like any others.
    `size` is (items, groups) and `work` (annotators,), in judgments of items that have two.
    """
    within = (size * (size - 1)).sum(axis=1)
    across = size.sum(axis=1) ** 2 - (size**2).sum(axis=1)
    size, everything = size[size.sum(axis=1) > 1], max(work.sum() ** 2, 1)
    by_chance = (everything - (size.sum(axis=0) ** 2).sum()) / (everything - (work**2).sum())
    luck = _GAP_Z * np.sqrt(by_chance * abs(1 - by_chance) / max(len(size), 1))
    is_by_design = abs(across.sum() / max((across + within).sum(), 1) - by_chance) > max(luck, 0.1)
    return bool(is_by_design and within[across > 0].sum() < _FEWEST_SHARED)


def _pooled(votes: Tally, items: Bools, g: int) -> Tally:
    """Each group's use of the labels on these items."""
    own = items[votes.group // g]
    times = votes.count[own].astype(np.intp)
    group, label = (np.repeat(cells[own], times) for cells in (votes.group % g, votes.label))
    return Tally.of(group, label, g, votes.n_labels)


def _between(study: Study, votes: Tally, pooled: Tally) -> tuple[Estimate, float, float, bool]:
    """Agreement across groups, its shortfall from that within them, the shortfall's error, and
    whether chance is about the same on the items that they share as on all."""
    g, metric = pooled.n_groups, metric_of(study, study.tally)

    def distances(tally: Tally) -> tuple[Floats, Floats]:
        """(rows, groups + 1): sums and numbers of pairs within each group, then across."""
        whole = tally.merged(g)
        within, size = tally.per_group(metric(tally)).reshape(-1, g), tally.size.reshape(-1, g)
        across = whole.per_group(metric(whole)) - within.sum(axis=1)
        pairs = size * (size - 1), whole.size**2 - (size**2).sum(axis=1)
        return np.column_stack([within, across]), np.column_stack(pairs)

    def by_chance(used: Tally) -> Floats:
        """(groups + 1,): the mean distance of two answers, by each group's use of the labels."""
        sums, pairs = distances(used)
        mean: Floats = (sums / pairs.clip(1))[0].clip(1e-12)
        return mean

    apart, pairs = distances(votes)
    if not pairs[:, -1].any():
        return Estimate(None, reason="No item was judged by two groups."), 0, 0, True
    weight = 1 / (votes.size.reshape(-1, g).sum(axis=1, keepdims=True) - 1).clip(1)
    apart, pairs = apart * weight, pairs * weight
    # Items that one group had alone may be easier, or on another topic. So only those that they
    # share count, unless a group has too few pairs there.
    met = pairs[:, -1] > 0
    takes_all = np.append(pairs[met, :-1].sum(axis=0) < _FEWEST_SHARED, False)
    overall, shared = by_chance(pooled), by_chance(_pooled(votes, met, g))
    chance = np.where(takes_all, overall, shared)
    counted = met[:, None] | takes_all
    apart, pairs = apart * counted, pairs * counted
    fold_of = np.arange(len(apart)) % _FOLDS
    sums, numbers = (
        np.array([total(fold_of, x, _FOLDS) for x in own.T]).T for own in (apart, pairs)
    )
    # The whole study, and then without each fold of its items.
    sums, numbers = (own.sum(axis=0) - np.vstack([0 * chance, own]) for own in (sums, numbers))
    agreement = 1 - sums / np.where(numbers > 0, numbers, np.nan) / chance
    root = np.sqrt(np.nan_to_num(agreement[:, :-1]).clip(0))
    meetings = np.outer(pooled.size, pooled.size) * (1 - np.eye(g))
    # Hard items cost the careless more than in proportion, which can take half of what they gain.
    alike = root[:, :, None] * root[:, None], np.minimum(root[:, :, None], root[:, None]) ** 2
    gap = (np.mean(alike, axis=0) * meetings).sum(axis=(1, 2)) / meetings.sum() - agreement[:, -1]
    gap_se, se = (np.sqrt((_FOLDS - 1) * np.var(own[1:])) for own in (gap, agreement[:, -1]))
    value, margin = float(agreement[0, -1]), float(2.09 * se)  # Student's t for the folds
    # A jackknife knows only the disputes that it has seen, and a few more may be luck away.
    unseen = float(_UNSEEN_DISPUTES / met.sum() * (value > 0))
    low = value - np.hypot(margin, unseen)
    ends = (None, None) if np.isnan(margin) else (float(low), min(value + margin, 1))
    is_like_the_rest = bool(np.allclose(shared[:-1], overall[:-1], rtol=0.2 + 2 / met.sum() ** 0.5))
    return Estimate(value, *ends), float(gap[0]), float(gap_se), is_like_the_rest


def _pairs(study: Study) -> tuple[Ints, Ints, Floats]:
    """Pairs of annotators, and how much more they differ than others do on the same items."""
    sampled = study.item % (study.n_judgments // _SAMPLED_JUDGMENTS + 1) == 0
    item, who, label = (own[sampled] for own in (study.item, study.annotator, study.label))
    near = {gap: np.flatnonzero(item[gap:] == item[:-gap]) for gap in range(1, 13)}
    one, other = np.hstack([(own, own + gap) for gap, own in near.items()])
    place = positions(study)[label] if is_ordered(study) else None
    apart = (
        (label[one] != label[other]) * 1.0 if place is None else (place[one] - place[other]) ** 2
    )
    # An item with one pair has no others to go by, so all such items stand in for each other.
    alike = np.where(np.bincount(item[one])[item[one]] > 1, item[one] + 1, 0)
    apart -= (np.bincount(alike, apart) / np.bincount(alike).clip(1))[alike]
    both, n = np.concatenate([who[one], who[other]]), study.n_annotators
    noisy = total(both, np.tile(apart, 2), n) / np.bincount(both, minlength=n).clip(1)
    keys, pair = np.unique(who[one].astype(np.int64) * n + who[other], return_inverse=True)
    excess = total(pair, apart - noisy[who[one]] - noisy[who[other]], len(keys))
    kept = np.argsort(-np.abs(excess).round(9), kind="stable")[
        : min(_MOST_PAIRS, 100 + len(item) // 2)
    ]
    first, second = np.divmod(keys[kept], n)
    return first.astype(np.intp), second.astype(np.intp), excess[kept]


def _permutation_test(group: Ints, one: Ints, other: Ints, excess: Floats) -> tuple[float, float]:
    """The share of ways to deal the annotators that part them as much; and the least it can be."""
    grouped = np.flatnonzero(group >= 0)
    both = (group[one] >= 0) & (group[other] >= 0)
    one, other = (np.searchsorted(grouped, own[both]) for own in (one, other))
    own, sizes = group[grouped].astype(np.int8), np.bincount(group[grouped]).tolist()
    if lgamma(len(own) + 1) - sum(lgamma(n + 1) for n in sizes) < log(1000):
        deals = np.array(list(_every_deal(sizes)), dtype=np.int8)
        alike = prod(factorial(times) for times in Counter(sizes).values())  # equal groups can swap
    else:
        # Seeded by the data, since one fixed set of deals would be always lax or always strict.
        rng = np.random.default_rng(round(100 * float(np.abs(excess).sum())))
        shuffled = rng.permuted(np.tile(own, (_PERMUTATIONS, 1)), axis=1)
        deals, alike = np.vstack([own, shuffled]), 1
    by_person = np.vstack([own, deals]).T.copy()
    parted = excess[both] @ (by_person[one] != by_person[other])
    return float(np.mean(parted[1:] >= parted[0] - 1e-9)), alike / len(deals)


def _every_deal(sizes: Sequence[int]) -> Iterator[list[int]]:
    if len(sizes) == 1:
        yield [0] * sizes[0]
        return
    for places in combinations(range(sum(sizes)), sizes[-1]):
        for rest in map(iter, _every_deal(sizes[:-1])):
            yield [len(sizes) - 1 if n in places else next(rest) for n in range(sum(sizes))]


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
    holds = {
        label: np.array([label in study.choices_in(own) for own in study.labels])
        for label in labels[:50]
    }
    return Table.of(
        {
            "group": names * len(holds),
            "label": [label for label in holds for _ in names],
            "share": [
                x for own in holds.values() for x in (pooled.among(own) / pooled.size).tolist()
            ],
        }
    )


def _headline(table: Table, between: Estimate, differ: bool, divided: int) -> str:
    if between.value is None:
        return f"The groups cannot be compared. {between.reason}"
    within = listed(
        [
            f"{figure(r['alpha'], 2)} within “{r['group']}”"
            for r in table.rows()
            if r["alpha"] is not None
        ]
    )
    return sentences(
        "The groups of annotators see the items differently."
        if differ
        else "The groups do not differ by enough, or clearly enough, to be treated apart.",
        f"Agreement is {f'{within}, and ' * bool(within)}{figure(between.value, 2)} between "
        "groups.",
        f"On {count(divided, 'item')}, two groups are each of one mind and opposed."
        if differ and divided
        else None,
    )


def _test(p: float, least_p: float, is_first: bool, tried: int) -> str:
    among = f", allowing for the {tried} attributes tried" * (tried > 1)
    if least_p <= _LEVEL:
        return (
            "Dealing the annotators into such groups at random parts them as much with p = "
            f"{p:.3f}{among}."
        )
    ways = round(1 / least_p)
    return (
        "There are too few annotators to say whether other people of these groups would differ "
        "too: "
        f"they can be dealt into such groups in only {ways} ways, so p cannot fall below "
        f"{least_p:.2f}. "
        + ("Of those ways, this one parts them most." if is_first else f"Here p = {p:.2f}{among}.")
    )
