"""The fits behind an analysis: the slow part, which a change of threshold leaves as it is.

Where an answer can hold several choices, each is decided on its own. Two people who tick {a, b}
and {a, c} agree about a, which a model of whole answers cannot see.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from howsure.data.study import Study
from howsure.labels import models
from howsure.labels.audit import audited_items, without_gold
from howsure.labels.models import Fit
from howsure.labels.models.votes import likeliest
from howsure.readers import label_of
from howsure.stats.arrays import Bools


def fit_choices(study: Study, model: str) -> dict[str, Fit]:
    return {choice: models.fit(part, model) for choice, part in study.per_choice().items()}


def with_likeliest_sets(study: Study, choices: Mapping[str, Fit]) -> Study:
    """The study with a label for each item's likeliest set, which maybe nobody gave whole."""
    if not choices:
        return study
    known = study.choices or ()
    patterns = np.unique(_ticks(study, choices), axis=1).T
    sets = (frozenset(np.array(list(choices), dtype=object)[row]) for row in patterns)
    new = [answer for answer in sets if answer not in known]
    names = tuple(label_of(answer) for answer in new)
    return replace(study, labels=study.labels + names, choices=(*known, *new))


def as_given(study: Study) -> Study:
    """Undo `with_likeliest_sets`."""
    if not study.choices:
        return study
    given = max([int(study.label.max()), *map(study.labels.index, set(study.gold.values()))]) + 1
    return replace(study, labels=study.labels[:given], choices=study.choices[:given])


def combine(study: Study, whole: Fit, choices: Mapping[str, Fit]) -> Fit:
    """The fit of whole answers, with each set's probability the product over the choices."""
    if not choices:
        return whole
    p = np.ones((study.n_labels, study.n_items))
    for choice, fit in choices.items():
        p *= fit.p[[int(choice in answer) for answer in study.choices or ()]]
    possible = 1.0 if _may_be_empty(study) else 1 - np.prod([f.p[0] for f in choices.values()], 0)
    possible = np.maximum(possible, 1e-12)
    p /= possible
    # Sets that are not among the labels leave some probability over, which is shared out evenly.
    p += (1 - p.sum(axis=0)).clip(0) / study.n_labels
    p /= p.sum(axis=0)

    bounds = np.ones((2, study.n_items))
    for ticked, fit in zip(_ticks(study, choices), choices.values(), strict=True):
        own = np.array([fit.p_low, fit.p_high])
        bounds *= np.where(ticked == fit.label, own, 1 - own[::-1])
    low, high = (bounds / possible).clip(max=1)
    return replace(
        whole,
        p=p,
        p_low=np.minimum(low, p.max(axis=0)),
        p_high=np.maximum(high, p.max(axis=0)),
        converged=whole.converged and all(fit.converged for fit in choices.values()),
        labels_by_model={},  # the other models' labels are of whole answers
    )


def _ticks(study: Study, choices: Mapping[str, Fit]) -> Bools:
    """(choices, items): those more likely than not, and at least one if an answer needs one."""
    ticks: Bools = np.array([fit.label == 1 for fit in choices.values()])
    if not _may_be_empty(study):
        best = likeliest(np.array([fit.p[1] for fit in choices.values()]))
        ticks[best, np.arange(study.n_items)] = True
    return ticks


def _may_be_empty(study: Study) -> bool:
    return frozenset() in (study.choices or ())


@dataclass(frozen=True, eq=False)
class Fits:
    model: str  # as asked for
    fit: Fit
    choices: Mapping[str, Fit]  # no or yes to each choice, where an answer can hold several
    blind: Fit | None  # without gold, where there is an audit to measure


def fit_all(study: Study, model: str) -> tuple[Study, Fits]:
    """The study comes back too, since deciding choice by choice can add labels to it."""
    audited = len(audited_items(study)) > 0
    choices = fit_choices(study, model)
    blind_choices = fit_choices(without_gold(study), model) if audited else {}
    study = with_likeliest_sets(with_likeliest_sets(study, choices), blind_choices)

    def fit(version: Study, parts: Mapping[str, Fit]) -> Fit:
        return combine(version, models.fit(version, model), parts)

    blind = fit(without_gold(study), blind_choices) if audited else None
    return study, Fits(model, fit(study, choices), choices, blind)
