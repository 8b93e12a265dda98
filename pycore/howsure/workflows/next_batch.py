"""Which judgments to collect next."""

from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from io import IOBase
from os import PathLike
from typing import Any, Unpack, cast

import numpy as np

from howsure.checks import check_reading, checked_list
from howsure.data.cells import as_text, tidy
from howsure.data.results import OneTable, Table
from howsure.data.scales import is_ordered
from howsure.data.study import Study
from howsure.errors import InputError
from howsure.labels.errors import Wrong, expected_wrong
from howsure.labels.fits import Fits
from howsure.labels.items import (
    STATUSES,
    Statuses,
    item_status,
)
from howsure.labels.models import WarmUp
from howsure.planning.batch import report
from howsure.planning.batch.allocation import Request
from howsure.planning.batch.assignment import Pool, assign, open_allocation, survey
from howsure.planning.batch.cautions import cautions
from howsure.planning.batch.report import NOTHING_SETTLES, Savings, savings, settled_reading
from howsure.project.model import Project
from howsure.readers import File, ReadOptions, Source, read_items, reasons
from howsure.readers.containers.sources import paths_of
from howsure.readers.join import respelled
from howsure.readers.options import checked, split_list
from howsure.wording import sentences
from howsure.workflows.analyze import Analysis, analysis_of
from howsure.workflows.read import opened
from howsure.workflows.save import checked_settings

Unlabelled = str | PathLike[str] | File | Mapping[Any, str] | Iterable[Any]
Fields = Mapping[str, Mapping[str, str]]

_NOT_BEGUN = WarmUp(False, 0.0, (), "Nothing has been judged yet.", ())


@dataclass(frozen=True)
class Batch(OneTable):
    summary: str
    question: str | None  # where the files hold several
    rows: Table  # item, annotator (unless items only), gain in bits, text
    workload: Table  # annotator, judgments, newcomer
    status: dict[str, int]  # items, before this batch
    expert: Table  # the items that are handed to an expert: item, text, judgments
    expected_wrong: float  # among the settled labels
    settled_reading: str
    savings: Savings
    warm_up: WarmUp | None  # while assignment is random and gains are unknown
    notes: tuple[str, ...]
    fields: Fields = field(repr=False)  # of the items, for a tool that shows them by name

    def _highlights(self) -> dict[str, Any]:
        warming = self.warm_up.explanation if self.warm_up else None
        return {
            "Batch": sentences(self.summary, warming, *self.notes),
            "So far": sentences(self.settled_reading, self.savings.reading),
            "rows": self.rows.filled(),
            "workload": self.workload,
            "expert": self.expert.filled(),
        }


def next_batch(
    source: Source | Analysis | None = None,
    *,
    judgments: int,
    items_only: bool = False,
    available: Iterable[str] | None = None,
    capacity: int | None = None,
    unlabelled: Unlabelled | None = None,
    threshold: float | None = None,
    settle_after: int | None = None,
    escalate_after: int | None = None,
    cost: float | None = None,
    redundancy: int | None = None,
    seed: int | None = None,
    **reading: Unpack[ReadOptions],
) -> Batch:
    """The `judgments` (item, annotator) pairs that are expected to tell most about the labels.

    Args:
        source: The labels so far, as in `analyze`. Without them this is a study's first batch.
        judgments: The size of the batch.
        items_only: Name no annotators, as for an open crowd.
        available: Who can work, newcomers too. By default, everyone in the study.
        capacity: The most judgments for one person.
        unlabelled: Items that nobody has judged: a file or data frame, ids, or texts by id.
        threshold: As in `analyze`. An Analysis or a saved study lends its own.
        settle_after: Likewise.
        escalate_after: Likewise.
        cost: The price of one judgment.
        redundancy: The fixed number of judgments an item to count savings against.
        seed: Of every random choice: the saved study's, or 0.
        reading: The reading options, with `gold` and `decisions`, as in docs/formats.md.
    """
    source, settings = opened(source)
    rules = {"threshold": threshold, "settle_after": settle_after, "escalate_after": escalate_after}
    settings = checked_settings(settings.told(seed=seed, **rules))
    threshold, settle_after = settings.threshold, settings.settle_after
    escalate_after, seed = settings.escalate_after, settings.seed
    if unlabelled is None and isinstance(source, Project):
        unlabelled = source.unlabelled
    request = Request(
        judgments, items_only, _names(available), capacity, escalate_after, cost, redundancy
    )
    options = checked(reading)
    check_reading(source, options)
    new_items, new_fields = _new_items(
        unlabelled, options.get("encoding") if source is None else None
    )
    question, wrong, wasted = None, Wrong(0.0, 0, 0), 0
    paths = paths_of([unlabelled])  # in a list, since a list of ids is no list of files
    if source is None:
        study, fits, fit, status = (
            _no_study(new_items, request),
            None,
            None,
            np.zeros(0, dtype=object),
        )
    else:
        analysis = analysis_of(source, seed=seed, **reading)
        study, fits, fit = analysis.study, analysis.fits, analysis.fit
        restored = respelled(new_items, {*study.items, *study.unlabelled}, study.match_by)
        new_items = {restored.get(item, item): text for item, text in new_items.items()}
        question = study.question if len(analysis.summary.receipt.all_questions) > 1 else None
        status = item_status(study, fit, threshold, settle_after, escalate_after)
        wrong = expected_wrong(fit, status, analysis.summary.audit)
        skipped = analysis.summary.receipt.skipped
        paths += analysis.summary.receipt.paths
        wasted = sum(own.count for own in skipped if own.reason == reasons.EXCLUDED)
    pool = _pool(study, status, new_items, request)
    if not pool.people:
        request = replace(request, items_only=True)
    guide = fits if fits and _can_guide(study, fits) else None
    allocation = open_allocation(pool, request, at_random=guide is None)
    assign(allocation, pool, guide, request.items_only, np.random.default_rng(seed))
    tally = {name: int((status == name).sum()) for name in STATUSES}
    tally["unlabelled"] = len(pool.items) - study.n_items
    paid = status != "gold"
    saved = savings(study.per_item[paid], status[paid] == "settled", redundancy, cost, wasted)
    warm = fit.warm_up if fit else _NOT_BEGUN
    is_warming = not (guide or warm.ready)
    why_random = () if guide or is_warming else (warm.explanation,)
    return Batch(
        summary=report.summary(allocation, request, at_random=guide is None),
        question=question,
        rows=report.batch_rows(allocation, pool, request.items_only),
        workload=report.workload(allocation, pool),
        status=tally,
        expert=report.for_expert(pool, status),
        expected_wrong=wrong.expected,
        settled_reading=NOTHING_SETTLES if study.subjective else settled_reading(tally, wrong),
        savings=replace(saved, reading="") if study.subjective else saved,
        warm_up=warm if is_warming else None,
        notes=(*why_random, *cautions(allocation, pool, guide.fit if guide else None, request)),
        fields={
            name: ChainMap(dict(new_fields.get(name, {})), cast(Any, study.fields.get(name, {})))
            for name in {**study.fields, **new_fields}
        },
        paths=paths,
    )


def _names(available: Iterable[str] | None) -> tuple[str, ...] | None:
    if available is None:
        return None
    names = split_list(available) if isinstance(available, str) else available
    return tuple(filter(None, map(_name, checked_list("available", names, "annotators' names"))))


def _new_items(
    unlabelled: Unlabelled | None, encoding: str | None
) -> tuple[dict[str, str], Fields]:
    """Texts by item, empty where there is none, and any fields."""
    if unlabelled is None:
        return {}, {}
    if isinstance(unlabelled, str | PathLike | File | IOBase) or hasattr(unlabelled, "columns"):
        return read_items(unlabelled, encoding)
    if not isinstance(unlabelled, Mapping):
        unlabelled = dict.fromkeys(checked_list("unlabelled", unlabelled, "item ids"), "")
    texts = checked_list("unlabelled", unlabelled.values(), "item ids, or their texts by id")
    named = zip(map(_name, unlabelled), map(as_text, texts), strict=True)
    return {item: text for item, text in named if item}, {}


def _name(value: object) -> str:
    """As the readers would write it."""
    return tidy(as_text(value))


def _pool(study: Study, status: Statuses, new_items: Mapping[str, str], request: Request) -> Pool:
    waiting = {*study.unlabelled, *new_items}.difference(study.items, study.gold, study.decided)
    texts = {**study.texts, **{item: text for item, text in new_items.items() if text}}
    return survey(replace(study, texts=texts), status == "open", sorted(waiting), request)


def _no_study(new_items: Mapping[str, str], request: Request) -> Study:
    if not new_items:
        raise InputError("Give the label files so far or, for a first batch, --unlabelled.")
    if not (request.available or request.items_only):
        raise InputError(
            "A first batch needs the annotators' names in --available, or --items-only."
        )
    nothing = np.zeros(0, dtype=np.intp)
    return Study((), (), (), nothing, nothing, nothing)


def _can_guide(study: Study, fits: Fits) -> bool:
    """A file without names never gets a model, but its split votes still show where doubt is."""
    if fits.scores and is_ordered(study):
        return fits.scores.model is not None
    return fits.fit.warm_up.weighs_votes or (
        study.anonymous and study.n_labels > 1 and study.per_item.max() > 1
    )
