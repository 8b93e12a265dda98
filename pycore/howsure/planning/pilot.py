"""The crowd that a pilot points to, and the others that could as well have produced it."""

from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from howsure.arrays import Bools, Floats, Ints
from howsure.errors import InputError
from howsure.models import Fit
from howsure.planning.outlook import MOST_LABELS, Outlook
from howsure.planning.resample import resample
from howsure.planning.simulate import Crowd, even_confusion, luck_bounds
from howsure.study import NO_GOLD, Study

FEWEST_COMPARED = 10  # items with two judgments or more
FEWEST_CHECKED = 30  # items with gold
_MOST_ITEMS = 4_000
_DRAWS = 40
_PANELS = 1_000
_MOST_CELLS = 100_000  # of all the team's confusion matrices


@dataclass(frozen=True, eq=False)
class _Tally:
    """What a set of items says of the crowd as a whole."""

    joint: Floats  # (truth, vote), in items
    agreement: float  # chance that two votes on an item are the same


def pilot_outlook(
    study: Study, fit: Fit, distance: Floats, alpha: float, depth: int, rng: np.random.Generator
) -> Outlook:
    """The fit says how annotators differ; resampled items say how good they are together."""
    checked = checked_items(study)
    items = np.flatnonzero(checked) if checked.any() else np.arange(study.n_items)
    items = _some_of(items, study, rng)
    tallies = _tallies(study, fit, items, rng)
    mean = _Tally(
        np.mean([tally.joint for tally in tallies], axis=0),
        float(np.mean([tally.agreement for tally in tallies])),
    )
    confusion, panels = _team(study, fit, depth, rng)
    crowd = _matching(mean, confusion, panels)
    others = tuple(_matching(tally, crowd.confusion, panels) for tally in tallies)
    return Outlook(crowd, distance, alpha, resample(study, alpha, depth, rng), others)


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


def _some_of(items: Ints, study: Study, rng: np.random.Generator) -> Ints:
    """A random few thousand, with a few that were judged twice even where those are rare."""
    items = rng.permutation(items)
    return np.union1d(items[:_MOST_ITEMS], items[study.per_item[items] > 1][: _MOST_ITEMS // 10])


def _tallies(study: Study, fit: Fit, items: Ints, rng: np.random.Generator) -> list[_Tally]:
    """Rubin's (1981) Bayesian bootstrap, drawing each item's truth from its probabilities."""
    votes, n = study.votes[:, items], study.per_item[items].astype(np.float64)
    agreement = (votes * (votes - 1)).sum(axis=0) / np.maximum(n * (n - 1), 1)
    p = fit.p[:, items]
    if fit.model == "majority":
        guessed = _if_all_alike(votes, float(agreement[n > 1].mean()))
        p = np.where(study.gold_label[items] == NO_GOLD, guessed, p)
    label, item = np.nonzero(votes)
    share = votes[label, item] / n[item]
    bounds, k = p[:-1].cumsum(axis=0), study.n_labels
    tallies = []
    for _ in range(_DRAWS):
        weight = rng.exponential(size=len(items))
        truth = (bounds <= rng.random(len(items))).sum(axis=0)
        joint = np.bincount(truth[item] * k + label, weight[item] * share, k * k).reshape(k, k)
        # Half an item of guesswork, so that a pilot without a mistake promises no perfection.
        guess = 0.5 * rng.exponential()
        compared = weight * (n > 1)
        same = (compared @ agreement + guess / k) / (compared.sum() + guess)
        tallies.append(_Tally(joint.astype(np.float64) + guess / k**2, float(same)))
    return tallies


def _if_all_alike(votes: Floats, agreement: float) -> Floats:
    """(labels, items): the posterior if everyone has the accuracy that explains their `agreement`.

    That accuracy solves agreement = a² + (1 - a)² / (labels - 1).
    """
    k = len(votes)
    right = min((1 + np.sqrt(max((k - 1) * (k * agreement - 1), 0))) / k, 0.999)
    log_p = votes * np.log(right * (k - 1) / (1 - right))
    p: Floats = np.exp(log_p - log_p.max(axis=0)) * (votes.sum(axis=1, keepdims=True) + 1)
    p /= p.sum(axis=0)
    return p


def _team(study: Study, fit: Fit, depth: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
    """Confusion matrices, and panels of their owners: real ones, made up to `depth` people."""
    k = study.n_labels
    if fit.skills is None:
        return even_confusion(0.5, k), np.zeros((depth, 1), dtype=np.intp)
    count = _PANELS
    if study.n_annotators * k**2 > _MOST_CELLS:
        count = int(np.clip(_MOST_CELLS // (depth * k**2), 8, _PANELS))
    items = rng.choice(np.flatnonzero(study.per_item > 1), count)
    starts = np.searchsorted(study.item, items)
    spares = study.annotator[rng.integers(study.n_judgments, size=(count, 6 * depth))]
    panels = []
    for start, size, spare in zip(starts, study.per_item[items], spares, strict=True):
        real = study.annotator[start + rng.permutation(size)[:depth]]
        # A team smaller than the panel is joined by more people like them.
        panels.append(list(islice(cycle(dict.fromkeys([*real.tolist(), *spare.tolist()])), depth)))
    team, seats = np.unique(panels, return_inverse=True)
    return fit.skills.confusions.of(team), seats.reshape(count, depth).T


def _matching(tally: _Tally, confusion: Floats, panels: Ints) -> Crowd:
    """The crowd with this team whose label shares, mistakes and agreement are the tally's."""
    items = tally.joint.sum(axis=1)
    workload = np.bincount(panels[:3].ravel(), minlength=len(confusion)) / panels[:3].size
    confusion = _rake(confusion, workload, tally.joint / items[:, None])
    shares = items / items.sum()
    return Crowd(shares, confusion, panels, _dependence(tally.agreement, shares, confusion, panels))


def _rake(confusion: Floats, workload: Floats, pooled: Floats) -> Floats:
    """Scale everyone's confusion until its mean is `pooled` (Deming and Stephan 1940)."""
    for _ in range(8):
        confusion = confusion * (pooled / np.einsum("j,jtv->tv", workload, confusion))
        confusion /= np.einsum("jtv->jt", confusion)[:, :, None]
    return confusion


def _dependence(agreement: float, shares: Floats, confusion: Floats, panels: Ints) -> float:
    """Where `agreement` lies between that of independent votes and of votes with the same luck."""
    first, second = panels[:2, : max(_MOST_CELLS // len(shares) ** 2, 8)]
    apart = np.einsum("ptv,ptv,t->", confusion[first], confusion[second], shares) / len(first)
    upper = luck_bounds(confusion)
    lower = upper - np.diff(upper, axis=2, prepend=0)
    overlap = np.minimum(upper[first], upper[second]) - np.maximum(lower[first], lower[second])
    together = np.einsum("ptv,t->", np.maximum(overlap, 0), shares) / len(first)
    return float(np.clip((agreement - apart) / max(together - apart, 1e-9), 0, 0.95))
