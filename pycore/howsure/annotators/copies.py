"""Annotators who are one source under several names: runs of one model, or a sheet added twice.

Experts agree with each other too. The difference shows in everyone else: beside experts, the
others agree with each other only as far as they agree with the experts. Beside copies they agree
more, on the very items that the copies all get wrong.
"""

import numpy as np

from howsure.annotators.overlap import Overlap
from howsure.data.study import Study
from howsure.stats.arrays import Bools, Floats, Ints, components, total

_ALIKE = 0.6  # kappa
_FURTHER = 1.5  # times as much as within, a group must disagree with the others
_FEWEST_DISAGREEMENTS = 15  # that chance would give a pair, for their kappa to mean anything
# Two people who are right 98% of the time, of three labels, have a kappa of 0.94. With this many
# chances to differ they would seldom reach the kappa of identical sheets.
_IDENTICAL, _CHANCES_TO_DIFFER = 0.99, 65
_MOST_SHARED = 0.2  # of their mistakes: more than the people of any public crowd study share
_CAUGHT_OUT = 1 / 8  # of the others' agreement, left unexplained by a source 95% right
_FEWEST_CHECKED = 5  # disputes between the two sides, that gold decides
_STANDARD_ERRORS, _EXCESS_ERRORS = 2.5, 1.5


def originals(study: Study) -> Ints:
    """(annotators,): the one whose copy each is, or else themselves."""
    original = np.arange(study.n_annotators)
    if study.independent or study.n_annotators < 3:
        return original
    overlap = Overlap.of(study)
    room, gained = overlap.beyond_chance
    kappa = np.where(room >= _FEWEST_DISAGREEMENTS, gained / room.clip(1), 0)
    source = np.arange(len(kappa))
    for block in _blocks(kappa):
        first = overlap.who[block][study.per_annotator[overlap.who[block]].argmax()]
        others = ~np.isin(source, source[block]) & (original[overlap.who] == overlap.who)
        sides = overlap.who[block], overlap.who[others]
        if (
            _is_one_source(block, others, room, gained)
            and _is_one_source(block, others, *_where_they_meet(study, *sides))
            and (kappa[block][:, block].max() >= _IDENTICAL or not _are_experts(study, *sides))
        ):
            source[np.isin(source, source[block])] = source[block][0]
            original[np.isin(original, original[overlap.who[block]])] = first
    return original


def counted(study: Study, original: Ints) -> Bools:
    """(judgments,): on each item, one vote of each source: that of its busiest name there."""
    kept = np.ones(study.n_judgments, dtype=bool)
    for source in np.flatnonzero(np.bincount(original) > 1):
        names, taken = np.flatnonzero(original == source), np.zeros(study.n_items, dtype=bool)
        for name in names[np.argsort(-study.per_annotator[names], kind="stable")]:
            theirs = np.flatnonzero(study.annotator == name)
            kept[theirs] = ~taken[study.item[theirs]]
            taken[study.item[theirs]] = True
    return kept


def _blocks(kappa: Floats) -> list[Bools]:
    """(busiest,) each: those linked by identical, then by like answers; the closest first."""
    found: list[Bools] = []
    for least in (_IDENTICAL, 0.9, 0.8, 0.7, _ALIKE):
        one, other = np.nonzero(kappa >= least)
        first = components(one, other, len(kappa))
        blocks = [first == own for own in np.flatnonzero(np.bincount(first) > 1)[::-1]]
        found += sorted(blocks, key=lambda block: -kappa[block][:, block].max())
    return found


def _where_they_meet(study: Study, block: Ints, others: Ints) -> tuple[Floats, Floats]:
    """On the items that both sides judged, since a team with easy items of its own agrees too."""
    one, other = (
        total(study.item, np.isin(study.annotator, who), study.n_items) > 0
        for who in (block, others)
    )
    return Overlap.of(study, one & other).beyond_chance


def _are_experts(study: Study, block: Ints, others: Ints) -> bool:
    """Whether gold sides with them, or the others agree only by confusing the same labels."""
    theirs, rest = (study.votes_among(np.isin(study.annotator, who)) for who in (block, others))
    said, size = theirs.argmax(axis=0), rest.sum(axis=0)
    items = np.flatnonzero((theirs.max(axis=0) == theirs.sum(axis=0).clip(2)) & (size > 1))
    said, size, rest = said[items], size[items], rest[:, items].astype(np.float64)
    gold, rival = study.gold_label[items], rest.argmax(axis=0)
    won, lost = (int(((gold == own) & (said != rival)).sum()) for own in (said, rival))
    if won >= max(_FEWEST_CHECKED, 3 * lost):
        return True
    joint = np.array([total(said, own / size, study.n_labels) for own in rest])
    explained = (joint**2 / joint.sum(axis=0).clip(1e-9)).sum() / max(len(items), 1)
    agreed = ((rest * (rest - 1)).sum(axis=0) / (size * (size - 1.0))).sum() / max(len(items), 1)
    return bool(len(items) and agreed - explained < _MOST_SHARED / 2 * (1 - explained))


def _is_one_source(block: Bools, others: Bools, room: Floats, gained: Floats) -> bool:
    def kappa(one: Bools, other: Bools) -> tuple[float, float]:
        """Pooled over the pairs, with the chances to differ that the best pair had."""
        rooms = room[one][:, other]
        return float(gained[one][:, other].sum() / max(rooms.sum(), 1)), rooms.max(initial=0)

    (within, chances), (between, met) = kappa(block, block), kappa(block, others)
    if met < _FEWEST_DISAGREEMENTS or within < _ALIKE or 1 - between < _FURTHER * (1 - within):
        return False
    among_others, compared = kappa(others, others)
    explained = max(between, 0) ** 2 / within
    se = 0.5 / np.sqrt(max(min(chances, met, compared), 1))  # about that of a kappa
    if within >= _IDENTICAL and chances * block.sum() / 2 >= _CHANCES_TO_DIFFER and between < 0.95:
        # Those who differ now and then are simply that good, if the others would have caught out
        # anyone less so and did not.
        differ = gained[block][:, block].sum() < room[block][:, block].sum()
        margin = _EXCESS_ERRORS * se
        return not (
            differ and among_others - explained < min(margin, _CAUGHT_OUT * among_others - margin)
        )
    excess = among_others - explained - _MOST_SHARED * (1 - explained)
    # Others who are about as united are a rival camp, and either side could be the right one.
    closer = within - among_others > _STANDARD_ERRORS * se * np.sqrt(
        2 * (2 - within - among_others)
    )
    return bool(closer and excess > _EXCESS_ERRORS * se)
