"""What a pilot lets a plan expect."""

import numpy as np

from howsure.coefficients import distances
from howsure.data.study import NO_GOLD, Study
from howsure.errors import InputError
from howsure.labels import models
from howsure.labels.audit import without_gold
from howsure.labels.models import Fit
from howsure.labels.models.auto import MOST_LABELS_FOR_MATRICES
from howsure.planning.crowd_model import MOST_LABELS, CrowdModel, resample
from howsure.planning.crowds import draw_performances, draw_team, likeliest_crowd, without_matrices
from howsure.stats.arrays import Bools, Ints

FEWEST_COMPARED = 10  # items with two judgments or more
FEWEST_CHECKED = 30  # items with gold
_MOST_ITEMS = 4_000
_MOST_REFITTED = 15_000  # judgments


def pilot_crowd_model(
    study: Study, fit: Fit, blind: Fit | None, alpha: float, depth: int, rng: np.random.Generator
) -> CrowdModel:
    """`blind` is the fit without gold, if there is one to hand.

    Gold shows how the crowd really errs. The model that labels the planned study will have to go
    by the votes, so the simulated one is not told.
    """
    distance, resampled = distances(study), resample(study, alpha, depth, rng)
    checked = checked_items(study)
    items = _some_of(np.flatnonzero(checked | ~checked.any()), study, _MOST_ITEMS, rng)
    if checked.any() and blind is None:
        study, fit, items = _quick_to_refit(study, fit, items, rng)
        blind = models.fit(without_gold(study))
    team, performances = draw_team(study, depth, rng), draw_performances(study, fit, items, rng)
    crowd = belief = likeliest_crowd(fit, team, performances)
    if checked.any() and blind:
        belief = likeliest_crowd(blind, team, draw_performances(study, blind, items, rng))
    if study.n_labels > MOST_LABELS_FOR_MATRICES:
        belief = without_matrices(belief, len(items))
    return CrowdModel(crowd, belief, distance, alpha, resampled, performances)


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
    if study.n_labels > MOST_LABELS:
        raise InputError(
            f"A plan can cover {MOST_LABELS} different labels, and this pilot has "
            f"{study.n_labels:,}. Merge some of them, or plan without a pilot."
        )


def checked_items(study: Study) -> Bools:
    """(items,): those whose gold can stand for the study, if there are enough of them.

    A few gold questions cannot, as they are usually picked for being clear.
    """
    known = study.gold_label != NO_GOLD
    if known.mean() < 0.5:
        audited = np.zeros(study.n_items, dtype=bool)
        audited[known] = [study.items[i] in study.audited for i in np.flatnonzero(known)]
        known = audited
    enough = known.sum() >= FEWEST_CHECKED and (study.per_item[known] > 1).sum() >= FEWEST_COMPARED
    usable: Bools = known & enough
    return usable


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
