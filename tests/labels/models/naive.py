"""Slow twins of the models, in plain loops over whole tables, written from the methods page."""

from itertools import product

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.optimize import minimize
from scipy.special import logsumexp


def judgments(study):
    return list(zip(study.item, study.annotator, study.label, strict=True))


def shares_of(study, p):
    counts = p.sum(axis=1) + 60 * (study.votes / study.per_item).mean(axis=1) + 1
    return counts / counts.sum()


def usual(study):
    counts = (study.votes / study.per_item).sum(axis=1) + 1
    return counts / counts.sum()


def infer(study, prior, matrices):
    """`matrices` is (annotators, classes, votes)."""
    p = np.tile(prior[:, None], study.n_items)
    for i, j, vote in judgments(study):
        p[:, i] *= matrices[j, :, vote]
    return p / p.sum(axis=0)


def clamp(study, p):
    p = p.copy()
    for i in np.flatnonzero(study.gold_label >= 0):
        p[:, i] = np.eye(study.n_labels)[study.gold_label[i]]
    return p


def mace(study, steps=150):
    """The probabilities, the confusion matrices that MACE implies, and competence."""
    k, p = study.n_labels, study.votes / study.per_item
    competence, habit = np.full(study.n_annotators, 0.6), np.full((study.n_annotators, k), 1 / k)
    for _ in range(steps):
        knew, guessed = (
            np.ones(study.n_annotators),
            np.tile(2 * usual(study), (study.n_annotators, 1)),
        )
        for i, j, vote in judgments(study):
            known = competence[j] / (competence[j] + (1 - competence[j]) * habit[j, vote])
            knew[j] += p[vote, i] * known
            guessed[j, vote] += 1 - p[vote, i] * known
        competence = knew / (study.per_annotator + 2)
        habit = guessed / guessed.sum(axis=1, keepdims=True)
        knows = competence[:, None, None]
        matrices = knows * np.eye(k) + (1 - knows) * habit[:, None]
        p = clamp(study, infer(study, shares_of(study, p), matrices))
    return p, matrices, competence


def count(study, p, imagined):
    counts = imagined.copy()
    for i, j, vote in judgments(study):
        counts[j, :, vote] += p[:, i]
    return counts / counts.sum(axis=2, keepdims=True)


def dawid_skene(study, steps=100):
    k, p = study.n_labels, study.votes / study.per_item
    imagined = k * mace(study)[1] + usual(study)
    for _ in range(steps):
        shares = shares_of(study, p)
        p = clamp(study, infer(study, shares, count(study, p, imagined)))
    return p, shares


def two_kinds(study, steps=300):
    k, share = study.n_labels, study.votes / study.per_item
    q = np.array([share[c] * part[c] for c, part in product(range(k), (share, 1 - share))])
    imagined = np.tile((1.5 * np.eye(k) + 2 / k).repeat(2, axis=0), (study.n_annotators, 1, 1))
    for _ in range(steps):
        shares, kinds = shares_of(study, q[::2] + q[1::2]), q.sum(axis=1).reshape(k, 2) + 0.5
        prior = shares[:, None] * kinds / kinds.sum(axis=1, keepdims=True)
        q = infer(study, prior.ravel(), count(study, q, imagined))
    return q, prior.ravel()


def auto(study):
    """For up to three votes an item, which cannot show that mistakes are independent."""
    p, _, competence = mace(study)
    members = [np.tile(shares_of(study, p)[:, None] / 10, study.n_items)]
    for i, j, vote in judgments(study):
        members[0][vote, i] += competence[j] ** 2
    worth = 1 / (1 + 0.2 * (study.per_item - 1))
    for p, prior in (dawid_skene(study), two_kinds(study)):
        joint = prior[:, None] * (p / prior[:, None]) ** worth
        members.append(joint.reshape(study.n_labels, -1, study.n_items).sum(axis=1))
    return np.mean([member / member.sum(axis=0) for member in members], axis=0)


def glad(study, shares, precision):
    """The probabilities, abilities and their standard errors, by a general optimiser."""
    k, (nodes, mass) = study.n_labels, hermegauss(5)

    def log_joint(x):
        table = np.zeros((study.n_items, len(nodes), k)) + np.log(np.outer(mass, shares))
        logit = np.outer(x[study.annotator], np.exp(np.exp(x[-1]) * nodes))[:, :, None]
        log_vote = logit * np.eye(k)[study.label][:, None] - np.log(np.exp(logit) + k - 1)
        np.add.at(table, study.item, log_vote)
        return table

    def cost(x):
        prior = precision * np.square(x[:-1] - 1).sum() + 4 * (x[-1] - np.log(0.6)) ** 2
        return prior / 2 - logsumexp(log_joint(x), axis=(1, 2)).sum()

    x = minimize(cost, np.append(np.ones(study.n_annotators), 0)).x
    steps = 1e-3 * np.eye(len(x))
    hessian = [
        [cost(x + a + b) - cost(x + a - b) - cost(x - a + b) + cost(x - a - b) for a in steps]
        for b in steps
    ]
    se = np.sqrt(np.linalg.inv(np.array(hessian) / 4e-6).diagonal())
    p = np.exp(log_joint(x)).sum(axis=1).T
    return p / p.sum(axis=0), x[:-1], se[:-1]
