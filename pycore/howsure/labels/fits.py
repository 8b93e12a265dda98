"""The fits behind an analysis: the slow part, which a change of threshold leaves as it is."""

from dataclasses import dataclass, replace

from howsure.data.study import Study
from howsure.labels.audit import audited_items, without_gold
from howsure.labels.models import Fit
from howsure.labels.models.fitting import fit_with_labels


@dataclass(frozen=True, eq=False)
class Fits:
    model: str  # as asked for
    fit: Fit
    blind: Fit | None  # without gold, where there is an audit to measure


def fit_all(study: Study, model: str) -> tuple[Study, Fits]:
    """The study comes back too, since deciding choice by choice can add labels to it."""
    blind = None
    if len(audited_items(study)):
        grown, blind = fit_with_labels(without_gold(study), model)
        study = replace(study, labels=grown.labels, choices=grown.choices)
    study, fit = fit_with_labels(study, model)
    return study, Fits(model, fit, blind)
