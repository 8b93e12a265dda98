"""The fits behind an analysis: the slow part, which a change of threshold leaves as it is."""

from collections.abc import Mapping
from dataclasses import dataclass

from howsure import models
from howsure.diagnostics.audit import audited_items, without_gold
from howsure.diagnostics.choices import combine, fit_choices, with_likeliest_sets
from howsure.models import Fit
from howsure.study import Study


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
