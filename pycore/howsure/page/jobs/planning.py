"""Budgets, the next batch and examples for the next round."""

from pathlib import Path
from typing import Any

from howsure.exports import batch as batch_exports
from howsure.exports.tables import format_of, to_bytes
from howsure.page.fields import numbers, typed
from howsure.page.session import Session, Source
from howsure.readers.options import split_list
from howsure.workflows import next_batch as batching
from howsure.workflows import plan as planning
from howsure.workflows import select as selecting


def plan(session: Session, source: Source | None = None, **fields: str) -> planning.Plan:
    given = typed(
        fields,
        wholes="items classes min_annotators max_annotators",
        numbers="accuracy spread target_ci cost budget target_accuracy target_reliability",
        required="items accuracy classes target_ci",
    )
    if "shares" in given:
        given["shares"] = numbers("shares", given["shares"])
    seed = source.settings.seed if source else None
    return planning.plan(source and session.analysis(source), seed=seed, **given)


def next_batch(
    session: Session,
    away: list[str],
    newcomers: str,
    unlabelled: int | None,
    source: Source | None = None,
    **fields: Any,
) -> batching.Batch:
    given = typed(fields, "judgments capacity redundancy", "cost", required="judgments")
    analysis = session.analysis(source) if source else None
    if source:
        given["seed"] = source.settings.seed
    if (away or newcomers.strip()) and not given["items_only"]:
        team = analysis.study.annotators if analysis else ()
        given["available"] = [*sorted(set(team) - set(away)), *split_list(newcomers)]
    new_items = None if unlabelled is None else session.files[unlabelled]
    key = "batch", analysis, unlabelled, given
    return session.kept(key, lambda: batching.next_batch(analysis, unlabelled=new_items, **given))


def batch_file(session: Session, name: str, format: str, **request: Any) -> bytes:
    return batch_exports.batch_file(next_batch(session, **request), format)


def select(
    session: Session, checkpoints: int, source: Source | None = None, **fields: str
) -> selecting.Selection:
    given = typed(fields, wholes="extra", numbers="share min_score")
    labels = source and session.dataset(source)
    return selecting.select(labels, checkpoints=session.files[checkpoints], **given)


def selection_file(session: Session, name: str, **request: Any) -> bytes:
    return to_bytes(select(session, **request).table, format_of(Path(name)))
