"""From a study and the name of a model to a Fit."""

from dataclasses import replace
from typing import cast, get_args

from howsure import progress
from howsure.data.study import Study
from howsure.errors import InputError
from howsure.labels.models.accuracy import Accuracy
from howsure.labels.models.calibration import Calibrated, calibrate
from howsure.labels.models.camps import has_rival_camp
from howsure.labels.models.fit import Confusions, Fit, ModelName, Skills
from howsure.labels.models.glad import Glad
from howsure.labels.models.intervals import label_intervals
from howsure.labels.models.majority import equal_votes
from howsure.labels.models.panel import Panel
from howsure.labels.models.posterior import Posterior
from howsure.labels.models.readiness import WarmUp, given_camps, warm_up
from howsure.labels.models.votes import likeliest, majority
from howsure.stats.arrays import Floats

MODELS: tuple[ModelName, ...] = get_args(ModelName)

# One table of probabilities of this size takes 800 MB, and a fit holds several.
MOST_PROBABILITIES = 100_000_000
_LAST_STAGE = "Working out the error bars"


def fit(study: Study, model: str = "auto") -> Fit:
    """Fit any study: by its votes alone where it cannot support a model of the annotators."""
    _check(study, model)
    warm = warm_up(study)
    if warm.ready:
        panel = Panel(study, cast(ModelName, model))
        if has_rival_camp(panel.mace):
            warm = given_camps(warm, panel.taught)
        if warm.ready:
            return _by_panel(panel, warm)
    posterior = equal_votes(study)
    return _labels(study, "majority", warm, posterior, calibrate(study, posterior.p, biases=False))


def _by_panel(panel: Panel, warm: WarmUp) -> Fit:
    study = panel.study
    progress.report(_LAST_STAGE, 0)
    other_labels, posterior = panel.other_labels(), panel.posterior()
    weighs_annotators = panel.name != "majority"
    calibrated = calibrate(study, posterior.p, biases=weighs_annotators)
    scores = panel.accuracy(calibrated.p)
    progress.report(_LAST_STAGE, 0.5)
    inflation = scores.inflation if weighs_annotators else None
    labels = _labels(study, panel.name, warm, posterior, calibrated, inflation)
    return replace(
        labels,
        skills=_skills(panel.glad, scores, calibrated.p),
        converged=panel.convergence.converged,
        iterations=panel.convergence.steps,
        labels_by_model={**labels.labels_by_model, **other_labels},
    )


def _labels(
    study: Study,
    model: ModelName,
    warm: WarmUp,
    posterior: Posterior,
    calibrated: Calibrated,
    inflation: Floats | None = None,
) -> Fit:
    """The fit as far as it concerns the labels."""
    low, high = label_intervals(study, posterior, calibrated, inflation)
    return Fit(
        model=model,
        p=calibrated.p,
        p_low=low,
        p_high=high,
        weight=posterior.weight * calibrated.sharpness,
        skills=None,
        warm_up=warm,
        converged=True,
        iterations=0,
        labels_by_model={model: likeliest(calibrated.p), "majority": majority(study)[0]},
    )


def _skills(glad: Glad, scores: Accuracy, p: Floats) -> Skills:
    return Skills(
        ability=glad.ability,
        ability_se=glad.ability_se(scores.inflation),
        accuracy=scores.value,
        accuracy_low=scores.low,
        accuracy_high=scores.high,
        difficulty=glad.difficulty(),
        confusions=Confusions(glad.study, p, scores.value),
    )


def _check(study: Study, model: str) -> None:
    if model not in MODELS:
        raise InputError(f'There is no model "{model}". Choose one of: {", ".join(MODELS)}.')
    if study.n_items * study.n_labels > MOST_PROBABILITIES:
        raise InputError(
            f"{study.n_items:,} items with {study.n_labels:,} different labels need more than "
            f"{MOST_PROBABILITIES:,} probabilities. Check that the label column is the right one, "
            "merge rare labels, or analyse the items in parts."
        )
