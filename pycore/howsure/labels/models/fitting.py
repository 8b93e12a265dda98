"""From a study and the name of a model to a Fit."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import cast, get_args

import numpy as np

from howsure import progress
from howsure.annotators import copies
from howsure.checks import check_choice
from howsure.data.scales import is_ordered
from howsure.data.study import NO_GOLD, Study
from howsure.errors import InputError
from howsure.labels.models import auto
from howsure.labels.models.base import Model
from howsure.labels.models.calibration import calibrate
from howsure.labels.models.camps import has_rival_camp
from howsure.labels.models.choices import chance_right, likeliest_sets, with_some_choice
from howsure.labels.models.dawid_skene import fit_dawid_skene, fit_two_kinds
from howsure.labels.models.fit import Fit, ModelName, Posterior, places
from howsure.labels.models.glad import fit_glad, fit_held
from howsure.labels.models.groups import Candidates
from howsure.labels.models.intervals import label_intervals
from howsure.labels.models.mace import Mace, fit_mace
from howsure.labels.models.majority import hedged, majority_vote, vote_with_shares
from howsure.labels.models.readiness import WarmUp, given_camps, warm_up
from howsure.labels.models.skills import skills
from howsure.labels.models.topics import ByTopic, Fitter, by_topic, teams_of, topics_of
from howsure.labels.models.votes import likeliest, with_gold, with_random_gold
from howsure.records import record
from howsure.stats.arrays import Ints

MODELS: tuple[ModelName, ...] = get_args(ModelName)
ByOrder = Callable[[Study], Model]

# One table of probabilities of this size takes 800 MB, and a fit holds several.
MOST_PROBABILITIES = 100_000_000
# In public crowd studies, the labels are seldom wrong unseen more often than this share of the
# votes is seen to be. Random gold, from about this many items, shrinks that.
UNSEEN, _TELLING_GOLD = 0.4, 30
_LAST_STAGE = "Working out the error bars"


@record
class _Models:
    """Lists have a model for each part of the study."""

    chosen: list[Model]
    plain: list[Model]  # that takes mistakes for independent
    shared: float = 1.0  # the probability that annotators err together
    converged: bool = True
    candidates: Candidates | None = None  # of the first part, which are costly to list again


def fit(study: Study, model: str = "auto") -> Fit:
    """Fit any study: by its votes alone where it cannot support a model of the annotators."""
    return fit_with_labels(study, model, copies.originals(study))[1]


def fit_with_labels(
    study: Study, model: str, original: Ints, by_order: ByOrder | None = None
) -> tuple[Study, Fit]:
    """The study comes back too, since deciding choice by choice can add labels to it.

    For ratings, `by_order` gives a model that knows the scale, and nobody is assessed here.
    """
    _check(study, model)
    counted = copies.counted(study, original)
    votes = _nameless(with_random_gold(study if counted.all() else study.keep(counted)))
    votes.share_counts(study)
    warm, fitted = _fit_parts(votes, cast(ModelName, model), by_order)
    weighs = warm.weighs_votes and model != "majority"

    progress.report(_LAST_STAGE, 0)
    calibrated = [
        calibrate(part, chosen.infer(), biases=weighs)
        for part, chosen in zip(study.parts(), fitted.chosen, strict=True)
    ]
    tables = [own.p for own in calibrated]
    right = chance_right(study, tables)
    checked = np.count_nonzero(votes.gold_label != NO_GOLD)
    unseen = UNSEEN * fitted.shared * float(1 - right.mean()) / (1 + checked / _TELLING_GOLD) ** 0.5
    unseen *= float(np.mean(study.gold_label == NO_GOLD))

    progress.report(_LAST_STAGE, 0.5)
    found, difficulty, converged = None, None, fitted.converged
    labels = [likeliest(p) for p in tables]
    if warm.ready and not is_ordered(study):
        plain = [with_gold(s, m.infer()) for s, m in zip(study.parts(), fitted.plain, strict=True)]
        plainly = chance_right(study, plain)
        known = None if study.gold or study.choices or not counted.all() else fitted.candidates
        glad, settled = fit_held(known or Candidates.of(study), plainly)
        compared = ((votes.per_item > 1) | (study.gold_label != NO_GOLD))[study.item]
        found = skills(
            glad,
            plain,
            (right if weighs else plainly, plainly),
            compared,
            unseen * (model == "auto"),
        )
        difficulty, converged = glad.difficulty(), converged and settled
        del plain, glad
    inflation = found.inflation[study.annotator[counted]] if found and weighs else None
    parts = tuple(
        Posterior(own.p, label, *label_intervals(part, chosen, own, inflation), chosen)
        for part, chosen, own, label in zip(
            study.parts(), fitted.chosen, calibrated, labels, strict=True
        )
    )
    label, figures = parts[0].label, np.array([parts[0].confidence, parts[0].low, parts[0].high])
    if study.choices:
        parts = with_some_choice(study, parts)
        study, label, figures = likeliest_sets(study, parts)
    return study, Fit(
        cast(ModelName, model) if warm.weighs_votes or by_order else "majority",
        parts,
        label,
        confidence=figures[0],
        p_low=figures[1],
        p_high=figures[2],
        right=right,
        place=places(counted),
        original=original,
        skills=found,
        difficulty=difficulty,
        warm_up=warm,
        unseen=unseen,
        by_topic=any(isinstance(own, ByTopic) for own in fitted.plain),
        converged=converged,
        changes_with_model=np.any([part.contested for part in parts], axis=0) & weighs,
    )


def _fit_parts(votes: Study, name: ModelName, by_order: ByOrder | None) -> tuple[WarmUp, _Models]:
    warm = warm_up(votes)
    maces = [fit_mace(part) for part in votes.parts()] if warm.weighs_votes else []
    if warm.ready and not (votes.choices or by_order) and has_rival_camp(maces[0][0]):
        warm = given_camps(warm, votes)
    if warm.weighs_votes:
        fitted = _fit_models(name, maces)
    else:
        by_shares = name != "majority" and warm.shows_shares
        equal = vote_with_shares if by_shares else majority_vote
        models: list[Model] = [equal(part) for part in votes.parts()]
        fitted = _Models(models, models)
    if by_order and name == "auto":
        fitted = replace(fitted, chosen=[auto.with_order(fitted.chosen[0], by_order(votes))])
    if warm.may_be_guessing:
        fitted = replace(fitted, chosen=[hedged(model) for model in fitted.chosen])
    return warm, fitted


def _fit_models(name: ModelName, maces: list[tuple[Mace, bool]]) -> _Models:
    """MACE starts the others."""
    fits: list[Fitter] = []
    if name == "glad":
        fits = [fit_glad]
    elif name == "dawid-skene":
        fits = [fit_dawid_skene]
    elif name == "auto" and len(maces[0][0].shares) <= auto.MOST_LABELS_FOR_MATRICES:
        fits = (
            [fit_dawid_skene] if is_ordered(maces[0][0].study) else [fit_dawid_skene, fit_two_kinds]
        )
    # The models that have a name stay as they were published.
    team = teams_of(maces[0][0].study) if name == "auto" else None
    done = [_fit_each(fits or [lambda own: (own, True)], mace, team) for mace, _ in maces]
    models = [tuple(model for model, _ in own) for own in done]
    plain = [own[0] for own in models]
    shared, chosen = auto.shared_mistakes(plain), plain
    if name == "auto":
        chosen = [
            auto.ensemble(own, mace, shared) for own, (mace, _) in zip(models, maces, strict=True)
        ]
    elif name == "majority":
        chosen = [majority_vote(mace.study) for mace, _ in maces]
    converged = all(ok for _, ok in chain(maces, *done))
    return _Models(chosen, plain, shared, converged, maces[0][0].candidates)


def _fit_each(fits: list[Fitter], mace: Mace, team: Ints | None) -> list[tuple[Model, bool]]:
    if team is not None and (topic := topics_of(mace.study, team)).any():
        return by_topic(fits, mace.study, topic)
    return [fit(mace) for fit in fits]


def _nameless(study: Study) -> Study:
    """A fit outlives the names where they are replaced by pseudonyms."""
    return replace(study.bare(), annotators=("",) * study.n_annotators)


def _check(study: Study, model: str) -> None:
    check_choice("model", model, MODELS)
    labels = 2 * len(study.choice_names) or study.n_labels
    if study.n_items * labels > MOST_PROBABILITIES:
        raise InputError(
            f"{study.n_items:,} items with {labels:,} different labels need more than "
            f"{MOST_PROBABILITIES:,} probabilities. Check that the label column is the right one, "
            "merge rare labels, or analyse the items in parts."
        )
