"""From a study and the name of a model to a Fit."""

from typing import get_args

import numpy as np

from howsure.arrays import Floats
from howsure.errors import InputError
from howsure.models.confusions import Confusions
from howsure.models.fit import Fit, ModelName, Skills
from howsure.models.readiness import warm_up
from howsure.models.votes import likeliest, majority
from howsure.study import NO_GOLD, Study

MODELS: tuple[ModelName, ...] = get_args(ModelName)


def fit(study: Study, model: str = "auto", seed: int = 0) -> Fit:
    if model not in MODELS:
        raise InputError(f'There is no model "{model}". Choose one of: {", ".join(MODELS)}.')
    ready = warm_up(study).ready
    n, k = study.per_item, study.n_labels
    p = (study.votes + 1 / k) / (n + 1)
    weight, skills, variance = np.ones(study.n_judgments), None, 4 / n.astype(float)
    if ready:
        glad_p, skills = _glad(study, p)
        if model != "majority":
            p, weight = glad_p, skills.ability[study.annotator]
            variance = np.bincount(study.item, skills.ability_se[study.annotator] ** 2)
    p = _with_gold(study, p)
    top, spread = p.max(axis=0), np.exp(np.minimum(1.96 * np.sqrt(variance), 30))
    low, high = top / (top + (1 - top) * spread), top / (top + (1 - top) / spread)
    name: ModelName = "glad" if ready and model != "majority" else "majority"
    labels = {"majority": majority(study)[0], name: likeliest(p)}
    return Fit(name, p, low, high, weight, skills, True, 30, labels)


def _with_gold(study: Study, p: Floats) -> Floats:
    known = study.gold_label != NO_GOLD
    return np.where(known, np.arange(study.n_labels)[:, None] == study.gold_label, p)


def _glad(study: Study, p: Floats) -> tuple[Floats, Skills]:
    item, who, k, n = study.item, study.annotator, study.n_labels, study.n_items
    log_easiness = 0.5 * np.array([-1.732, 0, 1.732])[:, None]
    easiness, mass = np.exp(log_easiness), np.array([1, 4, 1])[:, None] / 6
    ability = np.ones(study.n_annotators)
    for _ in range(30):
        support = np.bincount(study.label * n + item, ability[who], k * n).reshape(k, n)
        norm = np.logaddexp(easiness * ability, np.log(k - 1))
        log = easiness[:, None] * support
        log -= np.array([np.bincount(item, row[who]) for row in norm])[:, None]
        joint = np.exp(log - log.max(axis=(0, 1))) * mass[:, None]
        joint /= joint.sum(axis=(0, 1))
        right = np.array([np.bincount(who, node[study.label, item]) for node in joint])
        seen = np.array([np.bincount(who, node[item]) for node in joint.sum(axis=1)])
        chance = np.exp(easiness * ability - norm)
        information = (easiness**2 * seen * chance * (1 - chance)).sum(axis=0) + 1
        slope = (easiness * (right - seen * chance)).sum(axis=0) + 1 - ability
        ability = ability + np.clip(slope / information, -1, 1)
    p, se = joint.sum(axis=0), np.sqrt(2 / information)
    low, accuracy, high = (
        (mass / (1 + (k - 1) * np.exp(-easiness * (ability + z * se)))).sum(axis=0)
        for z in (-1.96, 0, 1.96)
    )
    difficulty = -(joint.sum(axis=1) * log_easiness).sum(axis=0)
    confusions = Confusions(study, p, accuracy)
    return p, Skills(ability, se, accuracy, low, high, difficulty, 0.5, confusions)
