"""Questions whose answers can hold several choices: each choice is decided on its own.

Two people who tick {a, b} and {a, c} agree about a, which a model of whole answers cannot see.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from howsure import models
from howsure.models import Fit
from howsure.study import Study


def fit_choices(study: Study, model: str, seed: int) -> dict[str, Fit]:
    return {choice: models.fit(part, model, seed) for choice, part in study.per_choice().items()}


def with_likeliest_sets(study: Study, choices: Mapping[str, Fit]) -> Study:
    """The study with a label for each item's likeliest set, which maybe nobody gave whole."""
    if not choices:
        return study
    known = study.choices or ()
    patterns = np.unique(np.array([fit.label for fit in choices.values()]), axis=1).T
    likeliest = (frozenset(np.array(list(choices), dtype=object)[row > 0]) for row in patterns)
    new = [answer for answer in likeliest if answer not in known]
    names = tuple(" | ".join(sorted(answer)) or "(none)" for answer in new)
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
    # Sets that are not among the labels leave some probability over, which is shared out evenly.
    p += (1 - p.sum(axis=0)).clip(0) / study.n_labels
    top, fits = p.max(axis=0), choices.values()
    return replace(
        whole,
        p=p,
        p_low=np.minimum(np.prod([fit.p_low for fit in fits], axis=0), top),
        p_high=np.maximum(np.prod([fit.p_high for fit in fits], axis=0), top),
        converged=whole.converged and all(fit.converged for fit in fits),
        labels_by_model={},
    )
