"""What a pilot lets a plan expect."""

from dataclasses import replace

import numpy as np

from howsure.coefficients import distances, krippendorff
from howsure.coefficients.sampling_bias import before_disputes
from howsure.data.scales import is_ordered
from howsure.data.study import NO_GOLD, Study
from howsure.errors import InputError
from howsure.labels import models
from howsure.labels.audit import without_gold
from howsure.labels.models import Fit
from howsure.labels.models.auto import MOST_LABELS_FOR_MATRICES
from howsure.labels.models.fitting import UNSEEN
from howsure.planning.crowd_model import MOST_LABELS, CrowdModel, resample
from howsure.planning.crowds import (
    draw_performances,
    draw_team,
    if_independent,
    likeliest_crowd,
    without_matrices,
)
from howsure.stats.arrays import Bools, Ints

FEWEST_COMPARED = 10  # items with two judgments or more
FEWEST_CHECKED = 30  # items with gold
_NOTICEABLE = 0.02  # in raw agreement
_MOST_ITEMS = 4_000
_MOST_SETS = 900  # whole answers, between every two of which there is a distance
_MOST_REFITTED = 15_000  # judgments


def pilot_crowd_model(
    study: Study, fit: Fit, blind: Fit | None, alpha: float, depth: int, rng: np.random.Generator
) -> CrowdModel:
    """`blind` is the fit without gold, if there is one to hand.

    Gold shows how the crowd really errs. The model that labels the planned study will have to go
    by the votes, so the simulated one is not told.
    """
    pairs = bool(np.median(study.per_item) <= 2)
    if study.choices:
        return replace(_choice_by_choice(study, fit, alpha, depth, rng), from_pairs=pairs)
    first, alpha = first_votes(study, alpha, rng)
    distance, resampled = distances(study), resample(first, alpha, depth, rng)
    checked, alike = checked_items(study), not fit.warm_up.weighs_votes
    items = _some_of(np.flatnonzero(checked | ~checked.any()), study, _MOST_ITEMS, rng)
    if checked.any() and blind is None:
        study, fit, items = _quick_to_refit(study, fit, items, rng)
        blind = models.fit(without_gold(study))
    rows = before_disputes(study, rng)
    votes = study.votes if rows is None else study.votes_among(rows)
    team, performances = draw_team(study, depth, rng), draw_performances(votes, fit.p, items, rng)
    crowd = belief = likeliest_crowd(study, fit.p, team, performances, alike)
    if checked.any() and blind:
        unaided = draw_performances(votes, blind.p, items, rng)
        belief = likeliest_crowd(study, blind.p, team, unaided, not blind.warm_up.weighs_votes)
    if study.n_labels > MOST_LABELS_FOR_MATRICES:
        belief = without_matrices(belief, len(items))
    model = CrowdModel(distance, alpha, resampled, crowd, belief, 0, performances, from_pairs=pairs)
    if checked.any():
        return model
    return replace(model, unseen=_unseen(fit), at_best=if_independent(crowd, performances))


def first_votes(study: Study, alpha: float, rng: np.random.Generator) -> tuple[Study, float]:
    """The pilot and its alpha, without what was collected because of a dispute."""
    if (rows := before_disputes(study, rng)) is None:
        return study, alpha
    first = study.keep(rows)
    own = krippendorff.alpha(first).value
    return (study, alpha) if own is None else (first, own)


def _choice_by_choice(
    study: Study, fit: Fit, alpha: float, depth: int, rng: np.random.Generator
) -> CrowdModel:
    """Alpha is planned on whole answers, and accuracy on a study of every item's every choice."""
    few = _some_of(
        np.arange(study.n_items), study, _MOST_SETS * study.n_items // study.n_judgments, rng
    )
    whole = study.keep(np.isin(study.item, few))
    used, label = np.unique(whole.label, return_inverse=True)
    sets = tuple((study.choices or ())[k] for k in used)
    whole = replace(
        whole, labels=tuple(study.labels[k] for k in used), choices=sets, label=label, gold={}
    )

    # Without gold, a lone vote would pass for its own truth.
    checked = checked_items(study)
    telling = checked if checked.any() else study.per_item > 1
    items = _some_of(np.flatnonzero(telling), study, _MOST_ITEMS // 4, rng)
    theirs, n = np.isin(study.item, items), len(fit.parts)
    item = np.searchsorted(items, study.item[theirs]) + len(items) * np.arange(n)[:, None]
    ticks = replace(
        without_gold(study.bare()),
        items=("",) * (n * len(items)),
        labels=("no", "yes"),
        choices=None,
        item=item.ravel(),
        annotator=np.tile(study.annotator[theirs], n),
        label=np.concatenate([part.label[theirs] for part in study.parts()]),
    )
    # The surest reading, since caution on each choice would compound.
    yes = np.hstack([np.where(own.label, own.high, 1 - own.high)[items] for own in fit.parts])
    p = np.array([1 - yes, yes])
    performances = draw_performances(ticks.votes, p, np.arange(ticks.n_items), rng)
    crowd = likeliest_crowd(
        ticks, p, draw_team(ticks, depth, rng), performances, not fit.warm_up.weighs_votes
    )
    resampled = resample(whole, alpha, depth, rng)
    unseen = 0 if checked.any() else _unseen(fit)
    return CrowdModel(distances(whole), alpha, resampled, crowd, crowd, unseen, performances, n)


def _unseen(fit: Fit) -> float:
    """A pilot is too small to show that mistakes are independent."""
    return max(fit.unseen, UNSEEN * float(1 - fit.right.mean()))


def check_pilot(study: Study) -> None:
    compared = int(np.count_nonzero(study.per_item > 1))
    if compared < FEWEST_COMPARED:
        raise InputError(
            f"A pilot needs at least {FEWEST_COMPARED} items that were judged more than once, and "
            f"this has {compared}. Give the same items to several people, or plan without a pilot."
        )
    if study.label.min() == study.label.max():
        raise InputError(
            "Every judgment in the pilot has the same label, so it cannot show how well people "
            "tell labels apart. Add items of other kinds, or plan without a pilot."
        )
    if study.n_labels > MOST_LABELS and not (study.choices or is_ordered(study)):
        raise InputError(
            f"A plan can cover {MOST_LABELS} different labels, and this pilot has "
            f"{study.n_labels:,}. Merge some of them, or plan without a pilot."
        )


def checked_items(study: Study) -> Bools:
    """(items,): those whose gold can stand for the study, if there are enough of them.

    A few gold questions cannot, as they are usually picked for being clear. Nor can the answers
    to just the disputes.
    """
    known = study.gold_label != NO_GOLD
    if known.mean() < 0.5 or _goes_with_agreement(study, known):
        audited = np.zeros(study.n_items, dtype=bool)
        audited[known] = [study.items[i] in study.fair_sample for i in np.flatnonzero(known)]
        known = audited
    enough = known.sum() >= FEWEST_CHECKED and (study.per_item[known] > 1).sum() >= FEWEST_COMPARED
    usable: Bools = known & enough
    return usable


def _goes_with_agreement(study: Study, marked: Bools) -> bool:
    agreement, marked = study.tally.agreement[study.tally.compared], marked[study.tally.compared]
    if marked.all() or not marked.any():
        return False
    shift = agreement[marked].mean() - agreement.mean()
    return bool(
        abs(shift)
        > max(_NOTICEABLE, 3 * agreement.std() * np.sqrt((1 - marked.mean()) / marked.sum()))
    )


def _quick_to_refit(
    study: Study, fit: Fit, items: Ints, rng: np.random.Generator
) -> tuple[Study, Fit, Ints]:
    """A large study cut down to some of these items, with its own fit; a small one as it is."""
    if study.n_judgments <= _MOST_REFITTED:
        return study, fit, items
    most = max(_MOST_REFITTED * study.n_items // study.n_judgments, FEWEST_CHECKED)
    part = study.keep(np.isin(study.item, _some_of(items, study, most, rng)))
    return part, models.fit(part), np.arange(part.n_items)


def _some_of(items: Ints, study: Study, most: int, rng: np.random.Generator) -> Ints:
    """About `most` at random, with some that were judged twice even where those are rare."""
    items = rng.permutation(items)
    return np.union1d(items[:most], items[study.per_item[items] > 1][: most // 10])
