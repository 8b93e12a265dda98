"""How many judgments to buy."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Unpack

import numpy as np

from howsure.checks import check_seed, check_source, check_unset
from howsure.coefficients import distances
from howsure.coefficients.icc import USUAL_AIM, intraclass
from howsure.coefficients.sampling_bias import without_checks
from howsure.data.results import Result, Table
from howsure.data.scales import is_fine, is_ordered
from howsure.data.study import Study
from howsure.errors import InputError
from howsure.planning import advice
from howsure.planning.assumptions import Assumptions, pilot_assumptions, stated_assumptions
from howsure.planning.crowd_model import Agreeing, CrowdModel, assumed_crowd_model, resample
from howsure.planning.forecast import Forecast, forecast, precision_only
from howsure.planning.goal import Goal
from howsure.planning.pilot import check_pilot, first_votes, pilot_crowd_model
from howsure.ratings.model import in_steps
from howsure.ratings.planning import rater_advice, reliabilities
from howsure.readers import ReadOptions, Source
from howsure.readers.options import checked
from howsure.wording import sentences
from howsure.workflows.analyze import Analysis, analysis_of
from howsure.workflows.read import opened

_RELIABILITY_MEANS = (
    "Reliability is the share of the differences between items' mean ratings that is real, and "
    "not the luck of who rated them. It assumes more raters and items like the pilot's."
)
_WITHOUT_CHECKS = (
    "The plan leaves out the few items of the pilot that have many times the usual judgments."
)
_NO_ACCURACY = "This question has no single truth, so there is no accuracy to plan for."


@dataclass(frozen=True)
class Plan(Result):
    recommendation: str  # the one sentence to forward
    items: int
    from_pilot: bool
    # How precisely alpha will be known.
    precision: str
    target_ci: float
    recommended: int | None  # annotators an item: the cheapest of `rows` that meets `target_ci`
    rows: Table
    double_coding: str
    double_code: int
    # How accurate the labels will be.
    accuracy_means: str
    budget: float | None
    target_accuracy: float | None
    choice: int | None  # the row of `curves` that `recommendation` describes
    curves: Table
    notes: tuple[str, ...]
    # How reliable an item's mean will be, from a pilot of ratings. `curves` is then empty.
    raters: int | None = None  # an item, as `recommendation` advises
    reliability: Table = field(default_factory=Table)

    def _highlights(self) -> dict[str, Any]:
        precision = None if self.precision == self.recommendation else self.precision
        return {
            "Recommendation": self.recommendation,
            "Precision": sentences(precision, self.double_coding),
            "Accuracy": sentences(self.accuracy_means, *self.notes),
            "reliability": self.reliability.filled(),
            "rows": self.rows.filled(),
            "curves": self.curves.filled(),
        }


def plan(
    source: Source | Analysis | None = None,
    *,
    items: int,
    accuracy: float | None = None,
    classes: int | None = None,
    shares: Sequence[float] | None = None,
    spread: float | None = None,
    target_ci: float = 0.10,
    cost: float | None = None,
    budget: float | None = None,
    target_accuracy: float | None = None,
    target_reliability: float = USUAL_AIM,
    min_annotators: int | None = None,
    max_annotators: int = 8,
    sims: int = 10_000,
    seed: int | None = None,
    **reading: Unpack[ReadOptions],
) -> Plan:
    """Plan a study of `items` items, from a pilot or from the annotators' assumed `accuracy`.

    Args:
        source: A pilot, as in `analyze`.
        items: How many items will be labelled.
        accuracy: Without a pilot: the share that an annotator gets right.
        classes: Without a pilot: the number of labels, 2 if not given.
        shares: Without a pilot: how common each label is.
        spread: Without a pilot: the standard deviation of accuracy between annotators.
        target_ci: The widest acceptable interval for alpha.
        cost: The price of one judgment.
        budget: Ask what this much money buys.
        target_accuracy: Ask what this accuracy costs.
        target_reliability: With a pilot of ratings: how reliable an item's mean should be.
        min_annotators: The fewest for an item. If not given, the table starts at 2, and the
            advice may be 1.
        max_annotators: The most for an item.
        sims: Studies to simulate for each row.
        seed: Of the simulation: the saved study's, or 0.
        reading: The reading options, with `gold` and `decisions`, as in docs/formats.md.
    """
    goal = Goal(
        items,
        target_ci,
        cost,
        budget,
        target_accuracy,
        min_annotators,
        max_annotators,
        sims,
        target_reliability,
    )
    source, settings = opened(source)
    check_seed(seed := settings.told(seed=seed).seed)
    rng = np.random.default_rng(seed)
    if source is None:
        check_unset(
            checked(reading), "needs the label files of a pilot. Name them, or leave it out."
        )
        crowd_model = assumed_crowd_model(accuracy, classes, shares, spread, max_annotators, rng)
        return _plan(crowd_model, stated_assumptions(crowd_model.crowd), goal, rng)
    check_source("source", source)
    assumed = {"accuracy": accuracy, "classes": classes, "shares": shares, "spread": spread}
    check_unset(assumed, "is measured from the pilot. Leave it out, or plan without the files.")
    pilot = analysis_of(source, seed=seed, **reading)
    if (rest := without_checks(pilot.study)) is pilot.study:
        return _from_pilot(pilot, goal, rng)
    found = _from_pilot(analysis_of(rest, seed=seed), goal, rng)
    return replace(found, notes=(_WITHOUT_CHECKS, *found.notes))


def _from_pilot(pilot: Analysis, goal: Goal, rng: np.random.Generator) -> Plan:
    study, fit = pilot.study, pilot.fit
    if study.undecided and goal.target_reliability != USUAL_AIM:
        raise InputError(
            "--target-reliability is for ratings. If these numbers are, give --level interval."
        )
    if is_ordered(study) and (goal.target_accuracy is None or is_fine(study)):
        return _of_ratings(pilot, goal, rng)
    if study.subjective:
        return _of_opinions(pilot, goal, rng)
    alpha = _checked_alpha(pilot)
    crowd_model = pilot_crowd_model(study, fit, pilot.fits.blind, alpha, goal.max_annotators, rng)
    return _plan(crowd_model, pilot_assumptions(study, fit, pilot.summary.alpha, goal), goal, rng)


def _checked_alpha(pilot: Analysis) -> float:
    check_pilot(pilot.study)
    if (alpha := pilot.summary.alpha).value is None:
        raise InputError(f"This pilot has no alpha to plan from. {alpha.reason}")
    return alpha.value


def _of_ratings(pilot: Analysis, goal: Goal, rng: np.random.Generator) -> Plan:
    check_unset(
        {"target_accuracy": goal.target_accuracy},
        "means nothing on so fine a scale, where ratings seldom match. Use --target-reliability.",
    )
    found = _precision(pilot, in_steps(pilot.study)[0], goal, rng)
    single = intraclass(pilot.study).single
    table = reliabilities(single, goal)
    raters, sentence = rater_advice(table, single, goal)
    plan = _worded(found, goal, True, sentence, None, Assumptions(_RELIABILITY_MEANS, ()))
    return replace(plan, raters=raters, reliability=table)


def _of_opinions(pilot: Analysis, goal: Goal, rng: np.random.Generator) -> Plan:
    check_unset(
        {"target_accuracy": goal.target_accuracy},
        "means nothing for a question with no single truth. Leave it out.",
    )
    found = _precision(pilot, pilot.study, goal, rng)
    sentence = advice.precision_advice(found, goal)
    if goal.budget is not None:
        sentence = advice.share_advice(goal.budget, goal)
    return _worded(found, goal, True, sentence, None, Assumptions("", (_NO_ACCURACY,)))


def _precision(pilot: Analysis, study: Study, goal: Goal, rng: np.random.Generator) -> Forecast:
    study, alpha = first_votes(study, _checked_alpha(pilot), rng)
    agreeing = Agreeing(distances(study), alpha, resample(study, alpha, goal.max_annotators, rng))
    return precision_only(agreeing, goal, rng)


def _plan(
    crowd_model: CrowdModel, assumptions: Assumptions, goal: Goal, rng: np.random.Generator
) -> Plan:
    found = forecast(crowd_model, goal, rng)
    recommendation, choice = advice.precision_advice(found, goal), None
    if crowd_model.from_pilot or goal.budget is not None or goal.target_accuracy is not None:
        choice = None if assumptions.obstacle else advice.choose(found.curves, goal)
        recommendation = assumptions.obstacle or advice.accuracy_advice(found.curves, choice, goal)
    return _worded(found, goal, crowd_model.from_pilot, recommendation, choice, assumptions)


def _worded(
    found: Forecast,
    goal: Goal,
    from_pilot: bool,
    recommendation: str,
    choice: int | None,
    assumptions: Assumptions,
) -> Plan:
    return Plan(
        recommendation=recommendation,
        items=goal.items,
        from_pilot=from_pilot,
        precision=advice.precision_advice(found, goal),
        target_ci=goal.target_ci,
        recommended=found.recommended,
        rows=found.rows,
        double_coding=advice.double_coding_advice(found.double_code, goal),
        double_code=found.double_code,
        accuracy_means=assumptions.accuracy_means,
        budget=goal.budget,
        target_accuracy=goal.target_accuracy,
        choice=choice,
        curves=found.curves,
        notes=(
            *advice.choice_notes(found.curves, choice, goal),
            *advice.alpha_notes(found),
            *assumptions.notes,
        ),
    )
