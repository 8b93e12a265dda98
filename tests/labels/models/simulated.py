"""Synthetic studies drawn from GLAD and from Dawid-Skene, with what the true parameters imply."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logsumexp, softmax

from howsure.data.study import Study
from howsure.labels import models
from howsure.stats.special import Z95


@dataclass(frozen=True)
class Known:
    study: Study
    truth: np.ndarray
    accuracy: np.ndarray  # expected, over all the study's items
    p: np.ndarray  # from the true parameters, with difficulty integrated out
    ability: np.ndarray | None = None


def _design(rng, items=None, annotators=None, per_item=None, labels=None, lopsided=False):
    items, annotators = items or rng.integers(200, 501), annotators or rng.integers(8, 21)
    per_item, labels = per_item or rng.integers(3, 6), labels or rng.integers(2, 5)
    shares = rng.dirichlet(np.full(labels, 4)) if lopsided else np.full(labels, 1 / labels)
    item = np.repeat(np.arange(items), per_item)
    who = rng.random((items, annotators)).argsort(axis=1)[:, :per_item].ravel()
    return shares, rng.choice(labels, items, p=shares), item, who


def from_glad(seed, sd=None, skill=(0.55, 0.92), **design):
    rng = np.random.default_rng(seed)
    shares, truth, item, who = _design(rng, **design)
    k, sd = len(shares), rng.uniform(0.3, 0.8) if sd is None else sd
    typical = rng.uniform(*skill, who.max() + 1)
    ability = np.log(typical * (k - 1) / (1 - typical))
    chance = expit(np.outer(ability, rng.lognormal(0, sd, len(truth))) - np.log(k - 1))
    wrong = (truth[item] + rng.integers(1, k, len(item))) % k
    vote = np.where(rng.random(len(item)) < chance[who, item], truth[item], wrong)

    support = np.array([np.bincount(item, ability[who] * (vote == c)) for c in range(k)])
    log_joint = [
        b * support - np.bincount(item, np.logaddexp(b * ability, np.log(k - 1))[who]) - z**2 / 2
        for z in np.linspace(-4, 4, 41)
        for b in [np.exp(sd * z)]
    ]
    p = softmax(logsumexp(log_joint, axis=0) + np.log(shares)[:, None], axis=0)
    return Known(Study.from_codes(item, who, vote, k), truth, chance.mean(axis=1), p, ability)


def from_dawid_skene(seed, skill=(0.55, 0.92), **design):
    rng = np.random.default_rng(seed)
    shares, truth, item, who = _design(rng, **design)
    k, people = len(shares), who.max() + 1
    right = (rng.uniform(*skill, (people, 1)) + rng.normal(0, 0.08, (people, k))).clip(0.05, 0.98)
    matrix = rng.gamma(3, size=(people, k, k)) * (1 - np.eye(k))
    matrix *= (1 - right[:, :, None]) / matrix.sum(axis=2, keepdims=True)
    matrix += right[:, :, None] * np.eye(k)
    vote = (rng.random((len(item), 1)) > matrix[who, truth[item], :-1].cumsum(axis=1)).sum(axis=1)
    evidence = np.array([np.bincount(item, np.log(matrix[who, c, vote])) for c in range(k)])
    p = softmax(evidence + np.log(shares)[:, None], axis=0)
    return Known(Study.from_codes(item, who, vote, k), truth, right[:, truth].mean(axis=1), p)


def coverage(studies, model):
    """How often the intervals for accuracy, ability and p hold the truth."""
    held = {"accuracy": [], "ability": [], "p": []}
    for known in studies:
        fit = models.fit(known.study, model)
        if fit.skills is None:
            continue
        skills, p = fit.skills, known.p[fit.label, np.arange(known.study.n_items)]
        low, high = skills.accuracy_low, skills.accuracy_high
        held["accuracy"].append((low <= known.accuracy) & (known.accuracy <= high))
        held["p"].append((fit.p_low <= p) & (p <= fit.p_high))
        if known.ability is not None:
            held["ability"].append(abs(skills.ability - known.ability) <= Z95 * skills.ability_se)
    return {name: np.concatenate(hits).mean() for name, hits in held.items() if hits}
