"""From a study so far to who should judge what next."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from howsure.data.cells import name_key
from howsure.data.scales import is_ordered
from howsure.data.study import STAND_IN, Study
from howsure.errors import InputError
from howsure.labels.fits import Fits
from howsure.labels.models import Fit
from howsure.labels.models.confusions import confusions
from howsure.planning.batch.allocation import Allocation, Request, pair_keys
from howsure.planning.batch.at_random import OVERLAP, assign_at_random
from howsure.planning.batch.by_gain import MOST_LABELS, Beliefs, Roster, list_items, pair_items
from howsure.planning.batch.gain import freshness, pooled_confusion
from howsure.ratings.scores import Scores
from howsure.records import record
from howsure.stats.arrays import Bools, Floats, Ints

_NEWCOMER_OVERLAP = 10  # shared items, below which someone is a newcomer
_NEWCOMER_SHARE = 0.2  # of a batch, kept for newcomers' overlap
_TYPICAL = 200  # raters, who stand for an unknown one

# By part: its (truth, items) probabilities; anyone's (parts, truth, vote); and known people's.
_Knowledge = tuple[list[Floats], Floats, Callable[[Ints], Floats] | None]


@record
class Pool:
    """Every item and person that a batch could use: the study's own, then the new ones."""

    study: Study
    items: tuple[str, ...]
    people: tuple[str, ...]
    judgments: Ints  # (items,) so far
    servable: Bools  # (items,)
    available: Bools  # (people,)
    newcomer: Bools  # (people,)


def survey(study: Study, is_open: Bools, unlabelled: list[str], request: Request) -> Pool:
    if study.anonymous and study.n_judgments and (request.available or request.capacity):
        raise InputError(
            "These files do not say who judged what, so someone could get an item twice. "
            "Leave out --available and --capacity for a list of items only."
        )
    named = _available(study, request)
    people = (*study.annotators, *sorted(named.difference(study.annotators)))
    sharing = study.annotator[(study.per_item[study.item] > 1) & (study.annotator >= 0)]
    return Pool(
        study=study,
        items=(*study.items, *unlabelled),
        people=people,
        judgments=np.pad(study.per_item, (0, len(unlabelled))),
        servable=np.pad(is_open, (0, len(unlabelled)), constant_values=True),
        available=np.array([name in named for name in people], dtype=bool),
        newcomer=np.bincount(sharing, minlength=len(people)) < _NEWCOMER_OVERLAP,
    )


def _available(study: Study, request: Request) -> set[str]:
    """Spelled as the readers will spell them when the batch comes back. A stand-in is nobody."""
    named = set(study.annotators if request.available is None else request.available)
    if strangers := named.difference(study.annotators):
        known = {name_key(name): name for name in study.annotators}
        named = named - strangers | {known.get(name_key(name), name) for name in strangers}
    return {name for name in named if not re.fullmatch(rf"{STAND_IN} \d+", name)}


def open_allocation(pool: Pool, request: Request, at_random: bool) -> Allocation:
    """An item gets two judgments from one batch, or three if the batch cannot be filled without."""
    room = np.where(pool.servable, OVERLAP, 0)
    if request.escalate_after is not None:
        room = np.clip(request.escalate_after - pool.judgments, 0, room)
    if not at_random and np.minimum(room, 2).sum() >= request.judgments:
        room = np.minimum(room, 2)
    study = pool.study
    named = study.annotator >= 0
    judged = pair_keys(study.item[named], study.annotator[named], len(pool.people))
    return Allocation(
        size=request.judgments,
        room=room,
        capacity=np.where(pool.available, request.capacity or request.judgments, 0),
        judged=np.union1d(judged, _skipped(pool)) if study.skipped else judged,
    )


def _skipped(pool: Pool) -> NDArray[np.int64]:
    """Nobody gets an item back that they passed over."""
    item, person = ({name: n for n, name in enumerate(own)} for own in (pool.items, pool.people))
    pairs = [(item[i], person[who]) for i, who in pool.study.skipped if i in item and who in person]
    items, people = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
    return pair_keys(items, people, len(pool.people))


def assign(
    allocation: Allocation,
    pool: Pool,
    fits: Fits | None,
    items_only: bool,
    rng: np.random.Generator,
) -> None:
    """Fill the allocation by information gain or, with no `fits` to go by, at random."""
    if fits is None:
        assign_at_random(allocation, pool.study, pool.judgments, items_only, rng)
    elif items_only:
        list_items(allocation, _beliefs(pool, fits, rng))
    else:
        known = np.zeros(len(pool.items), dtype=bool)
        known[pool.study.item[~pool.newcomer[pool.study.annotator]]] = True
        roster = _roster(allocation, pool, _most_informative_first(pool, fits, rng))
        pair_items(allocation, _beliefs(pool, fits, rng), roster, known)


def _beliefs(pool: Pool, fits: Fits, rng: np.random.Generator) -> Beliefs:
    """A new item is taken to be like the study's items, and a new person like its annotators."""
    study = pool.study
    rated = _of_scores(fits.scores) if fits.scores and is_ordered(study) else None
    tables, pooled, known = rated or _of_labels(study, fits.fit)
    copies = np.flatnonzero(fits.fit.original != np.arange(study.n_annotators))
    usual = [table.mean(axis=1, keepdims=True) for table in tables]

    def p(items: Ints) -> Floats:
        columns = np.array([table[:, np.minimum(items, study.n_items - 1)] for table in tables])
        columns[..., items >= study.n_items] = usual
        return columns

    def of_people(people: Ints) -> Floats:
        matrices = np.tile(pooled, (len(people), 1, 1, 1))
        if known and (seen := people < study.n_annotators).any():
            matrices[seen] = known(people[seen])
        matrices[np.isin(people, copies)] = 1 / pooled.shape[-1]  # they would tell nothing new
        return matrices

    order = rng.permutation(len(pool.items))
    return Beliefs(p, pooled, of_people, freshness(pool.judgments), order[pool.servable[order]])


def _of_labels(study: Study, fit: Fit) -> _Knowledge:
    if study.n_labels > MOST_LABELS and not study.choices:
        raise InputError(
            f"A batch can weigh {MOST_LABELS:,} different labels, and this study has "
            f"{study.n_labels:,}. Merge some of them."
        )
    parts = list(zip(study.parts(), [own.p for own in fit.parts], strict=True))

    def known(people: Ints) -> Floats:
        """Someone who has changed will go on as they are now."""
        who = (
            study.annotator if fit.outdated is None else np.where(fit.outdated, -1, study.annotator)
        )
        each = [confusions(replace(part, annotator=who), p, people) for part, p in parts]
        return np.stack(each, axis=1)

    pooled = np.array([pooled_confusion(*part) for part in parts])
    return [p for _, p in parts], pooled, known if fit.warm_up.weighs_votes else None


def _of_scores(scores: Scores) -> _Knowledge | None:
    """What a rating tells is of the item's trait, and not of one grade."""
    if (model := scores.model) is None:
        return None
    busiest = np.argsort(-model.study.per_annotator, kind="stable")[:_TYPICAL]
    pooled = np.average(model.responses(busiest), 0, model.study.per_annotator[busiest])
    return (
        [model.posterior()],
        pooled[None],
        lambda who: model.responses(scores.source[who])[:, None],
    )


def _most_informative_first(pool: Pool, fits: Fits, rng: np.random.Generator) -> Ints:
    """Those available, by how far they are from chance. Strangers lead, so that they get a turn."""
    from_chance = np.ones(len(pool.people))
    if fits.fit.skills is not None:
        from_chance[: pool.study.n_annotators] = np.abs(fits.fit.skills.informedness)
    elif fits.scores and fits.scores.model:
        from_chance[: pool.study.n_annotators] = np.abs(fits.scores.consistency[0])
    people = rng.permutation(np.flatnonzero(pool.available))
    return people[np.argsort(-from_chance[people].round(9), kind="stable")]


def _roster(allocation: Allocation, pool: Pool, people: Ints) -> Roster:
    """Where a crowd has more passers-by than the batch can test, only strangers are owed a turn."""
    owed = newcomers = people[pool.newcomer[people]]
    kept = math.ceil(_NEWCOMER_SHARE * allocation.size)
    if len(owed) > kept:
        owed = owed[owed >= pool.study.n_annotators][:kept]
    overlap = min(kept // max(len(owed), 1), _NEWCOMER_OVERLAP, allocation.limits()[0])
    return Roster(people[~pool.newcomer[people]], newcomers, owed, overlap)
