"""Scores, severity and consistency on the scale's own units, with their intervals."""

from dataclasses import replace

import numpy as np

from howsure.annotators import copies
from howsure.annotators.overlap import busiest, linked_groups
from howsure.data.scales import is_fine, values_of
from howsure.data.study import Study
from howsure.labels.models.information import is_confounded, products, variances
from howsure.ratings.model import NOISE, GradedResponse, fit_graded_response
from howsure.records import record
from howsure.stats.arrays import Floats, Ints, blocks, total
from howsure.stats.special import Z95, t_quantile

FEWEST_COMPARED = 10  # items rated twice; with fewer, noise cannot be told from real differences
_TEAM = 3  # two raters' correlation fixes only the product of their consistencies
# Raters' severities are taken to differ by at least this share of the ratings' standard deviation.
_LEAST_SEVERITY_SD = 0.35
_LITTLE_WORK = 10  # ratings: someone with so few counts half in the average rater
_PRECISE = 0.9  # reliability; below it, a score gains more from being drawn toward the middle
_COARSE = 1.5  # standard errors of an item's mean, from one bin to the next
_BORROWED = 6  # degrees of freedom, from like items
_CONSISTENCY_SD = 0.4  # and their consistencies by this, on Fisher's scale


@record
class Scores:
    """Arrays of three rows hold a value, then both ends of its interval. NaN is undefined."""

    mean: Floats  # (items,) the plain one
    score: Floats  # (3, items) the mean rating that the raters would give, each by their work
    severity: Floats  # (3, raters) how far below the average rater's each one's ratings lie
    consistency: Floats  # (3, raters) the correlation of each one's judgment with the trait
    source: Ints  # (raters,) whom the model knows each as; copies are one
    model: GradedResponse | None = None
    converged: bool = True
    is_even: bool = False

    def in_order(self, people: Ints) -> "Scores":
        """With the raters in another order. The model knows them only by number."""
        own = self.severity[:, people], self.consistency[:, people]
        return replace(self, severity=own[0], consistency=own[1], source=self.source[people])


def fit_scores(study: Study, original: Ints | None = None, is_even: bool = False) -> Scores:
    """With `is_even`, every rater has the same say, and so the same consistency."""
    rating = values_of(study)[study.label]
    mean = total(study.item, rating, study.n_items) / study.per_item
    original = copies.originals(study) if original is None else original
    counted = copies.counted(study, original)
    sources = replace(study.bare(), annotators=("",) * study.n_annotators)
    if not counted.all():
        sources = replace(sources, annotator=original[study.annotator]).keep(counted)
    unknown = np.full((3, study.n_annotators), np.nan)
    if np.count_nonzero(sources.per_item > 1) < FEWEST_COMPARED or not np.ptp(rating[counted]):
        return Scores(mean, np.array([mean, *[mean * np.nan] * 2]), unknown, unknown, original)

    model, converged = fit_graded_response(sources, is_even)
    steps, expected = model.study, model.expected()
    # What binning took from each rating goes back, or close measurements would be rounded off.
    lost = rating[counted] - model.value[steps.label]
    work = steps.per_annotator / steps.n_judgments
    score, share = _item_scores(model, expected @ work)
    reliability = _reliability(model, share)
    score += total(steps.item, lost, steps.n_items) / steps.per_item * reliability

    severity = share @ ((expected @ work)[:, None] - expected)
    consistency = _consistency(model, share)
    for _ in range(1 + is_fine(study)):  # the bins' error at first passes for noise
        severity, own, common = _checked_severity(steps, rating[counted], severity)
    if is_fine(study):
        finer = _within_bins(model, score, rating[counted] + severity[steps.annotator])
        score = np.where(reliability > _PRECISE, finer, score)
    n = steps.per_item
    doubt = (
        total(steps.item, own[steps.annotator] / n[steps.item] + common[steps.annotator], len(n))
        / n
    )
    if (n < steps.n_annotators).any():  # the raters are then a sample of those who could have rated
        doubt += (work @ severity**2) * (work @ work)
    ends = score[0] + [[-1], [1]] * np.hypot(score[1:] - score[0], Z95 * np.sqrt(doubt))
    score = np.vstack([score[0], ends]).clip(rating.min(), rating.max())
    if study.anonymous:
        return Scores(mean, score, unknown, unknown, original, model, converged)
    source = np.unique(original, return_inverse=True)[1]
    # People are set against the average person, or a busy, harsh lead makes the rest lenient.
    say = steps.per_annotator / (steps.per_annotator + _LITTLE_WORK)
    severity -= np.average(severity, weights=say)
    severities = severity + np.outer([0, -Z95, Z95], np.sqrt(own + common))
    consistency = consistency[:, source]
    return Scores(
        mean, score, severities[:, source], consistency, source, model, converged, is_even
    )


def _item_scores(model: GradedResponse, curve: Floats) -> tuple[Floats, Floats]:
    """(3, items) from the mean rating at each node, and (nodes,) the share of items at each."""
    fine = model.finer(2)
    values, n = np.interp(fine.trait, model.trait, curve), model.study.n_items
    edges = np.concatenate([values[:1], (values[1:] + values[:-1]) / 2, values[-1:]])
    score, share = np.empty((3, n)), np.zeros(len(values))
    for items in blocks(n, len(values) // 20):
        belief = fine.posterior(items)
        share += belief.sum(axis=1)
        score[0, items], below, each = (
            values @ belief,
            belief.cumsum(axis=0),
            np.arange(belief.shape[1]),
        )
        for row, level in (1, 0.025), (2, 0.975):
            node = np.count_nonzero(below < level, axis=0)
            beyond = (below[node, each] - level) / belief[node, each]
            score[row, items] = edges[node + 1] - beyond * np.diff(edges)[node]
    score[1:] = (
        np.minimum(score[1:].min(axis=0), score[0]),
        np.maximum(score[1:].max(axis=0), score[0]),
    )
    share = np.convolve(share, [0.5, 1, 0.5], "same")[::2]
    return score, share / share.sum()


def _within_bins(model: GradedResponse, score: Floats, rating: Floats) -> Floats:
    """Where ratings are finer than their bins, their mean says more than the model can.

    They are free of severity. Their noise may grow along the scale, so is pooled only nearby.
    """
    item, n = model.study.item, model.study.per_item
    mean = total(item, rating, len(n)) / n
    squares, place = total(item, (rating - mean[item]) ** 2, len(n)), model.value.searchsorted(mean)
    usual = squares.sum() / (n - 1).sum()
    near = (np.bincount(place, squares) + 2 * usual) / (np.bincount(place, n - 1) + 2)
    gaps = np.pad(np.diff(model.value), 2, "edge") if model.value[1:].size else np.zeros(4)
    gap = np.max([gaps[place + step] for step in range(3)], axis=0)
    df, of_item = np.unique(n - 1 + _BORROWED, return_inverse=True)
    se = np.sqrt((squares + _BORROWED * near[place]) / df[of_item] / n)
    plain = mean + np.outer([0, -1, 1], t_quantile(0.975, df)[of_item] * se)
    return np.where(gap > _COARSE * np.sqrt(near[place] / n), plain, score)


def _correlation(model: GradedResponse, share: Floats) -> Floats:
    """(raters,): of what lies behind each one's ratings with the trait."""
    signal = model.rater[0] * np.sqrt(share @ model.trait**2 - (share @ model.trait) ** 2)
    correlation: Floats = signal / np.sqrt(signal**2 + NOISE)
    return correlation


def _signal(model: GradedResponse, share: Floats) -> Floats:
    """(judgments,): each one's ratio of signal to noise."""
    squared = _correlation(model, share) ** 2
    signal: Floats = (squared / (1 - squared))[model.study.annotator]
    return signal


def _reliability(model: GradedResponse, share: Floats) -> Floats:
    """(items,): of all their ratings together."""
    signal = total(model.study.item, _signal(model, share), model.study.n_items)
    return signal / (1 + signal)


def _consistency(model: GradedResponse, share: Floats) -> Floats:
    """(3, raters). It is seen only through the other raters, whose noise widens the interval."""
    study, value, signal = model.study, _correlation(model, share), _signal(model, share)
    others = total(study.item, signal, study.n_items)[study.item] - signal
    n = total(study.annotator, study.per_item[study.item] > 1, study.n_annotators)
    worth = total(study.annotator, others / (1 + others), study.n_annotators)
    se = (1 - value**2 * worth / n.clip(1)) / np.sqrt(worth + 1) / (1 - value**2)
    group = linked_groups(study)
    team = np.bincount(group)[group]
    se *= np.sqrt(team / (team - 1).clip(1))  # theirs are estimates too
    fisher = np.arctanh(value)
    se = 1 / np.hypot(1 / se, 1 / np.hypot(fisher.std(), _CONSISTENCY_SD))
    ends: Floats = np.tanh(fisher + np.outer([0, -Z95, Z95], se))
    size = study.per_item[study.item]
    beside_two = total(study.annotator, size > 2, study.n_annotators)
    alone = (team < _TEAM) | is_confounded(
        1 / variances(study, 1.0 * (size == 2), beside_two + 1), n
    )
    is_turned = np.isin(group, group[alone & (ends[2] < 0)])  # and the votes cannot say by whom
    # A partner is as consistent as their best match shows, and so cannot take all the blame.
    proven = _best_partner(study, _best_partner(study, ends[1])).clip(1e-9)
    ends[1, alone] = np.where(is_turned, -1, ends[1] * np.abs(ends[1]))[alone]
    ends[2, alone] = np.where(is_turned, 1, (ends[2] / proven).clip(0, 1))[alone]
    return ends


def _best_partner(study: Study, values: Floats) -> Floats:
    """(raters,): the greatest value, or 0, of those with whom each rated as a pair."""
    pairs, best = study.annotator[study.per_item[study.item] == 2].reshape(-1, 2), values * 0
    np.maximum.at(best, pairs, values[pairs[:, ::-1]])
    return best


def _checked_severity(
    study: Study, rating: Floats, severity: Floats
) -> tuple[Floats, Floats, Floats]:
    """Severity, less what the ratings show of its error; then its variance from each rater's own
    noise, and from weak links between groups of raters.

    Only differences within an item count, so nothing is assumed about who drew which items.
    """
    raters, who = study.n_annotators, study.annotator
    prior = 1 / max(severity.var(), _LEAST_SEVERITY_SD**2 * rating.var())
    apart = rating + severity[who]
    apart -= (total(study.item, apart, study.n_items) / study.per_item)[study.item]
    free = 1 - 1 / study.per_item[study.item]
    usual = (apart @ apart + 0.1 * rating.var()) / (free.sum() + 1)
    noise = (total(who, apart**2, raters) + 10 * usual) / (total(who, free, raters) + 10)
    weight = 1 / noise[who]
    link = weight / np.sqrt(total(study.item, weight, study.n_items))[study.item]
    diagonal = total(who, weight - link**2, raters) + prior
    group = linked_groups(study)
    team = np.bincount(group)[group]
    own, common = (1 - 1 / team) ** 2 / diagonal, (1 / team - 1 / raters) / prior
    if len(joined := busiest(study)) == raters:
        inverse = np.linalg.inv(np.diag(diagonal) - products(study, link, joined))
        centred = inverse.diagonal() - 2 * inverse.mean(axis=1) + inverse.mean()
        common = (centred - own).clip(0)
    # What sets a whole group apart may be its severity, or the items that it drew.
    offset = (
        total(group[who], rating - rating.mean(), raters)[group] / np.bincount(group[who])[group]
    )
    common += (offset / Z95) ** 2
    seen = (1 - prior / diagonal) * (
        1 - 1 / team
    )  # the less data, the more the model's word stands
    return severity - seen * total(who, weight * apart, raters) / diagonal, own, common
