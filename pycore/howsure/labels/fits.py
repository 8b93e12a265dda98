"""The fits behind an analysis: the slow part, which a change of threshold leaves as it is."""

from dataclasses import dataclass, replace
from functools import partial

from howsure.annotators import copies
from howsure.data.scales import is_fine, is_ordered
from howsure.data.study import Study
from howsure.labels.audit import audited_items, without_gold
from howsure.labels.models import Fit
from howsure.labels.models.fitting import fit_with_labels
from howsure.ratings.grades import Grades, nearest_grades
from howsure.ratings.scores import Scores, fit_scores


@dataclass(frozen=True, eq=False)
class Fits:
    model: str  # as asked for
    fit: Fit
    blind: Fit | None = None  # without gold, where there is an audit to measure
    scores: Scores | None = None  # of ratings, and of numbers that may be ratings


def fit_all(study: Study, model: str) -> tuple[Study, Fits]:
    """The study comes back too, since deciding choice by choice can add labels to it."""
    original = copies.originals(study)
    scores = fit_scores(study, original) if is_ordered(study) or study.undecided else None
    if scores and is_fine(study) and model == "auto":
        return study, Fits(model, nearest_grades(study, scores, original), None, scores)
    blind, by_order = None, None
    if scores and scores.model and is_ordered(study) and model == "auto":
        by_order = partial(Grades.of, model=scores.model)
    if len(audited_items(study)):
        grown, blind = fit_with_labels(without_gold(study), model, original, by_order)
        study = replace(study, labels=grown.labels, choices=grown.choices)
    study, fit = fit_with_labels(study, model, original, by_order)
    return study, Fits(model, fit, blind, scores)
