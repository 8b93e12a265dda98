"""From a study so far to who should judge what next."""

import math
from dataclasses import dataclass

import numpy as np

from howsure.arrays import Bools, Floats, Ints
from howsure.errors import InputError
from howsure.models import Fit
from howsure.planning.at_random import OVERLAP, assign_at_random
from howsure.planning.by_gain import Beliefs, list_items, pair_items
from howsure.planning.gain import freshness, pooled_confusion
from howsure.planning.ledger import Ledger, pair_keys
from howsure.planning.request import Request
from howsure.study import Study

_NEWCOMER_OVERLAP = 10  # shared items, below which someone is a newcomer
_NEWCOMER_SHARE = 0.2  # of a batch, kept for newcomers' overlap


@dataclass(frozen=True, eq=False)
class Field:
    """Every item and person that a batch could use: the study's own, then the new ones."""

    study: Study
    items: tuple[str, ...]
    people: tuple[str, ...]
    judgments: Ints  # (items,) so far
    servable: Bools  # (items,)
    available: Bools  # (people,)
    newcomer: Bools  # (people,)


def survey(study: Study, is_open: Bools, unlabelled: list[str], request: Request) -> Field:
    if study.anonymous and study.n_judgments and (request.available or request.capacity):
        raise InputError(
            "These files do not say who judged what, so someone could get an item twice. "
            "Leave out --available and --capacity for a list of items only."
        )
    named = set(study.annotators if request.available is None else request.available)
    people = (*study.annotators, *sorted(named.difference(study.annotators)))
    sharing = study.annotator[(study.per_item[study.item] > 1) & (study.annotator >= 0)]
    return Field(
        study=study,
        items=(*study.items, *unlabelled),
        people=people,
        judgments=np.pad(study.per_item, (0, len(unlabelled))),
        servable=np.pad(is_open, (0, len(unlabelled)), constant_values=True),
        available=np.array([name in named for name in people], dtype=bool),
        newcomer=np.bincount(sharing, minlength=len(people)) < _NEWCOMER_OVERLAP,
    )


def open_ledger(field: Field, request: Request, at_random: bool) -> Ledger:
    """An item gets two judgments from one batch, or three if the batch cannot be filled without."""
    crowded = request.judgments > 2 * np.count_nonzero(field.servable)
    room = np.where(field.servable, OVERLAP if at_random or crowded else 2, 0)
    if request.escalate_after is not None:
        room = np.clip(request.escalate_after - field.judgments, 0, room)
    study = field.study
    named = study.annotator >= 0
    return Ledger(
        size=request.judgments,
        room=room,
        capacity=np.where(field.available, request.capacity or request.judgments, 0),
        judged=pair_keys(study.item[named], study.annotator[named], len(field.people)),
    )


def assign(
    ledger: Ledger, field: Field, fit: Fit | None, items_only: bool, rng: np.random.Generator
) -> None:
    """Fill the ledger by information gain or, with no `fit` to go by, at random."""
    if fit is None:
        assign_at_random(ledger, field.judgments, items_only, rng)
    elif items_only:
        list_items(ledger, _beliefs(field, fit, rng))
    else:
        people = _most_informative_first(field, fit, rng)
        newcomers, regulars = people[field.newcomer[people]], people[~field.newcomer[people]]
        study = field.study
        known = np.zeros(len(field.items), dtype=bool)
        known[study.item[~field.newcomer[study.annotator]]] = True
        overlap = _overlap(ledger, newcomers, study)
        pair_items(ledger, _beliefs(field, fit, rng), regulars, newcomers, overlap, known)


def _beliefs(field: Field, fit: Fit, rng: np.random.Generator) -> Beliefs:
    """A new item is taken to be like the study's items, and a new person like its annotators."""
    study, pooled = field.study, pooled_confusion(field.study, fit.p)

    def confusions(people: Ints) -> Floats:
        matrices = np.tile(pooled, (len(people), 1, 1))
        if fit.skills is not None and (seen := people < study.n_annotators).any():
            matrices[seen] = fit.skills.confusions.of(people[seen])
        return matrices

    unjudged = np.tile(fit.shares[:, None], len(field.items) - study.n_items)
    p, order = np.hstack([fit.p, unjudged]), rng.permutation(len(field.items))
    return Beliefs(p, pooled, confusions, freshness(field.judgments), order)


def _most_informative_first(field: Field, fit: Fit, rng: np.random.Generator) -> Ints:
    """Those available, by how far they are from chance. Strangers lead, so that they get a turn."""
    from_chance = np.ones(len(field.people))
    if fit.skills is not None:
        study = field.study
        from_chance[: study.n_annotators] = np.abs(fit.skills.accuracy - 1 / study.n_labels)
    people = rng.permutation(np.flatnonzero(field.available))
    return people[np.argsort(-from_chance[people].round(9), kind="stable")]


def _overlap(ledger: Ledger, newcomers: Ints, study: Study) -> int:
    """Shared items for each newcomer. A crowd of passers-by, too many to serve, gets none."""
    each = _NEWCOMER_SHARE * ledger.size / max(len(newcomers), 1)
    rounded = math.ceil(each) if (newcomers >= study.n_annotators).any() else round(each)
    return min(rounded, _NEWCOMER_OVERLAP, ledger.limits()[0])
