"""A graded response model (Samejima 1969), in which each rater has three parameters.

    log odds that rater j gives step c or higher = slope_j x trait + lenience_j - spacing_j x cut_c

An item's trait is unknown, and is integrated out over a grid.
"""

from dataclasses import replace

import numpy as np

from howsure import progress
from howsure.data.scales import MAX_SCALE_POINTS, values_of
from howsure.data.study import Study
from howsure.labels.models.groups import Habits
from howsure.records import record
from howsure.stats.arrays import Floats, Ints, Sums, softmax, total
from howsure.stats.special import expit, logit

NOISE = np.pi**2 / 3  # the variance of the logistic distribution

_REACH = 3.6  # of the grid, in standard deviations of the trait
_FEWEST_NODES, _MOST_NODES = 15, 61
# How raters differ is learned, starting from this many who differ by these shares of the mean
# slope, of the mean slope again, and of the mean spacing.
_PRIOR_RATERS, _USUAL_SPREAD = 5, np.array([0.27, 0.33, 0.25])
# How far the items that one rater drew may be better or worse than the others', as a variance.
# Were it 0, a rater who drew poor items would be called harsh, and their items marked up.
_DRAW_VARIANCE = 0.3
_NORMAL_ITEMS, _NORMAL_SHARE = 100, 0.15  # of the trait's distribution; the rest is learned
_LEAST_SPACING, _LONGEST_STEP, _FAR = 0.15, 0.7, 1e3
_ALIKE = 1e-7  # a variance that no data can overcome
_DAMPING = 0.7  # whole steps overshoot, to and fro, where raters are very consistent
_TOLERANCE, _MOST_STEPS = 4e-3, 100


@record
class GradedResponse:
    study: Study  # with each rating as a step of the scale
    habits: Habits
    value: Floats  # (steps,) each step's place on the user's scale
    trait: Floats  # (nodes,)
    log_prior: Floats  # (nodes,)
    rater: Floats  # (3, raters) slope, lenience and spacing
    cut: Floats  # (steps - 1,)
    draw: Floats  # (raters,) the mean trait of the items that each drew

    def at_least(self, who: Ints, step: Ints) -> Floats:
        """(nodes, pairs): the probability that each rater gives that step or a higher one."""
        slope, lenience, spacing = self.rater[:, who]
        cut = np.concatenate([[-_FAR], self.cut, [_FAR]])[step]
        return expit(self.trait[:, None] * slope + (lenience - spacing * cut))

    def chance(self, who: Ints, step: Ints) -> Floats:
        """(nodes, pairs): of that very step."""
        return (self.at_least(who, step) - self.at_least(who, step + 1)).clip(1e-12)

    def responses(self, who: Ints) -> Floats:
        """(raters, nodes, steps)"""
        k = len(self.value)
        table = self.chance(np.repeat(who, k), np.tile(np.arange(k), len(who)))
        return table.reshape(len(self.trait), len(who), k).transpose(1, 0, 2)

    def expected(self) -> Floats:
        """(nodes, raters): each one's mean rating of an item."""
        who = np.arange(self.rater.shape[1])
        rises = enumerate(np.diff(self.value), start=1)
        mean: Floats = self.value[0] + sum(
            rise * self.at_least(who, 0 * who + c) for c, rise in rises
        )
        return mean

    def centre(self) -> Floats:
        """(items,): the mean trait to expect, given who drew each."""
        study = self.study
        return total(study.item, self.draw[study.annotator], study.n_items) / study.per_item

    def posterior(self, items: slice = slice(None), discount: float = 0.0) -> Floats:
        """(nodes, items). `discount` is the correlation of mistakes to allow for."""
        study, habits = self.study, self.habits
        log_chance = np.log(self.chance(habits.annotator, habits.label))
        if items == slice(None):
            log_p = habits.by_item.across(log_chance)
        else:
            theirs = slice(*np.searchsorted(study.item, items.indices(study.n_items)[:2]))
            log_p = Sums(habits.of_judgment[theirs], study.per_item[items]).across(log_chance)
        if discount:
            log_p /= 1 + discount * (study.per_item[items] - 1)
        log_p += self.log_prior[:, None]
        log_p += self.trait[:, None] * self.centre()[items]
        return softmax(log_p)

    def finer(self, times: int) -> "GradedResponse":
        trait = np.linspace(-_REACH, _REACH, times * (len(self.trait) - 1) + 1)
        return replace(self, trait=trait, log_prior=np.interp(trait, self.trait, self.log_prior))


def fit_graded_response(ratings: Study, is_even: bool = False) -> tuple[GradedResponse, bool]:
    """EM, until no step moves the items' traits. The study needs two different ratings.

    With `is_even`, raters differ in lenience alone, so that each has the same say.
    """
    model = _start(ratings)
    spread, traits = _usual_spread(model), np.zeros(model.study.n_items)
    for done in range(_MOST_STEPS):
        progress.report("Learning each rater's use of the scale", 1 - 0.9**done)
        belief = model.posterior()
        traits, before = model.trait @ belief, traits
        if np.sqrt(np.mean((traits - before) ** 2)) < _TOLERANCE and done > 1:
            return model, True
        counts = model.habits.by_item.back(belief)
        spread = np.diag([_ALIKE, spread[1, 1], _ALIKE]) if is_even else spread
        model, spread = _with_raters(model, counts, spread)
        model = _with_traits(_with_cuts(model, counts), belief, traits)
    return model, False


def _usual_spread(model: GradedResponse) -> Floats:
    return np.diag(
        (_USUAL_SPREAD * np.maximum(model.rater.mean(axis=1)[[0, 0, 2]], [1.5, 1.5, 0])) ** 2
    )


def _with_raters(
    model: GradedResponse, counts: Floats, spread: Floats
) -> tuple[GradedResponse, Floats]:
    """A step of Fisher scoring for each, under the covariance `spread`, which is learned too."""
    slope, information = _scoring(model, counts)
    n, precision = len(slope), np.linalg.inv(spread)
    covariance = np.linalg.inv(information + precision)
    pull = slope - (model.rater.T - model.rater.mean(axis=1)) @ precision
    change = np.einsum("jab,jb->aj", covariance, pull)
    # What all raters share is not held back by how alike they are.
    kept = information - information @ covariance @ information
    unexplained = slope.sum(axis=0) - np.einsum("jab,bj->a", information, change)
    common = np.linalg.solve(kept.sum(axis=0) + np.eye(3), unexplained)
    change += np.einsum("jab,b->aj", covariance, precision @ common)
    rater = model.rater + _DAMPING * change / np.maximum(
        np.abs(change).max(axis=0) / _LONGEST_STEP, 1
    )
    rater[2] = rater[2].clip(_LEAST_SPACING)
    found = np.cov(rater, bias=True) + covariance.mean(axis=0)
    spread = (n * found + _PRIOR_RATERS * _usual_spread(model)) / (n + _PRIOR_RATERS)
    return replace(model, rater=rater), spread


def _with_cuts(model: GradedResponse, counts: Floats) -> GradedResponse:
    """Each moved so that as many ratings are expected above it as were given."""
    habits, cut = model.habits, model.cut.copy()
    seen, everyone = np.add.reduceat(counts, habits.first, axis=1), np.arange(len(model.draw))
    for c in range(len(cut)):
        above = model.at_least(everyone, 0 * everyone + c + 1)
        excess = (above * seen).sum() - habits.count[habits.label > c].sum()
        rate = (above * (1 - above) * seen).sum(axis=0) @ model.rater[2]
        cut[c] += np.clip(excess / (rate + 1), -_LONGEST_STEP, _LONGEST_STEP)
    return replace(model, cut=np.sort(cut))


def _with_traits(model: GradedResponse, belief: Floats, traits: Floats) -> GradedResponse:
    """The items' distribution of traits, rescaled to mean 0 and standard deviation 1."""
    study, trait, normal = model.study, model.trait, softmax(-(model.trait**2) / 2)
    centre = model.centre()
    off = ((traits - centre) / study.per_item)[study.item]
    weight = np.bincount(study.annotator, 1 / study.per_item[study.item])
    pull = np.bincount(study.annotator, off) - model.draw / _DRAW_VARIANCE
    draw = model.draw + pull / (weight + 1 / _DRAW_VARIANCE)
    # The draws already spread the items. Learned again here, that would grow with every step.
    centres = np.quantile(centre, (np.arange(50) + 0.5) / 50)
    drawn = softmax(model.log_prior[:, None] + trait[:, None] * centres).mean(axis=1)
    found = belief.sum(axis=1) * softmax(model.log_prior.copy()) / drawn + _NORMAL_ITEMS * normal
    found /= found.sum()
    mean = found @ trait
    sd = np.sqrt(found @ (trait - mean) ** 2)
    shape = np.interp(mean + sd * trait, trait, np.log(found))
    slope, lenience, spacing = model.rater
    # The cuts could else drift off together with everyone's lenience and spacing.
    lenience, spacing, cut = (
        lenience + slope * mean,
        spacing / spacing.mean(),
        model.cut * spacing.mean(),
    )
    return replace(
        model,
        log_prior=np.log((1 - _NORMAL_SHARE) * softmax(shape) + _NORMAL_SHARE * normal),
        rater=np.array([slope * sd, lenience - spacing * lenience.mean(), spacing]),
        cut=cut - lenience.mean(),
        draw=(draw - draw @ weight / weight.sum()) / sd,
    )


def _scoring(model: GradedResponse, counts: Floats) -> tuple[Floats, Floats]:
    """The slope (raters, 3) and information (raters, 3, 3), from `counts` (nodes, habits)."""
    who, step, first = model.habits.annotator, model.habits.label, model.habits.first
    low, high = model.at_least(who, step), model.at_least(who, step + 1)
    chance, cut = (low - high).clip(1e-12), np.concatenate([[0], model.cut, [0]])
    low, high = low * (1 - low) / chance, high * (1 - high) / chance
    score = np.array(
        [(low - high) * model.trait[:, None], low - high, high * cut[step + 1] - low * cut[step]]
    )
    weighted = score * counts
    information = np.add.reduceat(np.einsum("agh,bgh->abh", weighted, score), first, axis=2)
    return np.add.reduceat(weighted.sum(axis=1), first, axis=1).T, information.transpose(2, 0, 1)


def in_steps(ratings: Study) -> tuple[Study, Floats]:
    """With only the grades in use or, on a fine scale, equally full bins; and each one's value."""
    counts, values = ratings.tally.per_label(1.0), values_of(ratings)
    middle = (counts.cumsum() - counts / 2) / counts.sum()
    is_fine = np.count_nonzero(counts) > MAX_SCALE_POINTS
    code = (middle * MAX_SCALE_POINTS).astype(np.intp) if is_fine else np.arange(len(counts))
    used = np.unique(code[counts > 0])
    step = np.searchsorted(used, code)[ratings.label]
    value = np.bincount(step, values[ratings.label]) / np.bincount(step)
    labels = tuple(map(repr, value.tolist()))
    return replace(ratings, labels=labels, label=step, gold={}, unused_labels=()), value


def _start(ratings: Study) -> GradedResponse:
    """Equal raters, as consistent as the ratings within items are alike."""
    study, value = in_steps(ratings)
    if study.anonymous:
        study = replace(study, annotators=("",), annotator=0 * study.annotator)
    counts = study.tally.per_label(1.0)
    below = counts.cumsum()[:-1] / study.n_judgments
    rank = (np.append(0, below) + np.append(below, 1))[study.label]
    apart = rank - (np.bincount(study.item, rank) / study.per_item)[study.item]
    noise = (apart @ apart + rank.var()) / (study.n_judgments - study.n_items + 2) / rank.var()
    slope = float(np.sqrt(NOISE * (1 / np.clip(noise, 0.02, 0.8) - 1)))
    # Nodes about one standard deviation of an item's posterior apart.
    sharpness = np.sqrt(1 + np.median(study.per_item) * slope**2 / NOISE)
    nodes = int(np.clip(_REACH * sharpness * 0.8, _FEWEST_NODES // 2, _MOST_NODES // 2)) * 2 + 1
    trait = np.linspace(-_REACH, _REACH, nodes)
    return GradedResponse(
        study=study,
        habits=Habits.of(study),
        value=value,
        trait=trait,
        log_prior=-(trait**2) / 2,
        rater=np.repeat([[slope], [0], [1]], study.n_annotators, axis=1),
        cut=logit(below) * np.sqrt(1 + slope**2 / NOISE),
        draw=np.zeros(study.n_annotators),
    )
