"""What the page can ask. Each job turns form values into one call of the library."""

from collections.abc import Callable
from typing import Any

from howsure import coefficients, progress
from howsure.coefficients.reading import RELIABLE, TENTATIVE
from howsure.curation import filters
from howsure.example import example_csv
from howsure.example_checkpoints import example_checkpoints_csv
from howsure.exports import agreement as agreement_exports
from howsure.exports import analysis as analysis_exports
from howsure.exports import batch as batch_exports
from howsure.exports.pseudonyms import pseudonymous
from howsure.exports.tables import to_bytes
from howsure.exports.writeup import methods
from howsure.page import shapes
from howsure.page.fields import number, typed
from howsure.page.session import Session, Source, settings
from howsure.readers import LAYOUTS, preview
from howsure.readers.options import split_list
from howsure.results import Table
from howsure.version import __version__
from howsure.workflows import agreement as agreeing
from howsure.workflows import audit as auditing
from howsure.workflows import details
from howsure.workflows import next_batch as batching
from howsure.workflows import plan as planning
from howsure.workflows import select as selecting

JOBS: dict[str, Callable[..., Any]] = {
    "version": lambda _: __version__,
    "example": lambda _, name=None: example_csv(),
    "example_checkpoints": lambda _, name=None: example_checkpoints_csv(),
}


def job(function: Callable[..., Any]) -> Callable[..., Any]:
    JOBS[function.__name__] = function
    return function


@job
def glimpse(session: Session, files: list[int], encoding: str = "", header: str = "") -> Any:
    held = [session.files[file_id] for file_id in files]
    return {"preview": preview(held, encoding or None, header or None), "layouts": LAYOUTS}


@job
def read(session: Session, source: Source) -> Any:
    """The counts and alpha, which the page shows while the model is being fitted."""
    progress.report("Reading the files", 0)
    dataset = session.dataset(source)
    study = dataset.study()
    names = [session.files[file_id].name for file_id in source["files"]]
    return {
        "receipt": dataset.receipt,
        "questions": session.questions(source),
        "question": study.question or "",
        "level": study.level,
        "numeric": dataset.receipt.questions[0].numeric,
        "items": study.n_items,
        "judgments": study.n_judgments,
        "annotators": study.annotators,
        "labels": study.labels,
        "alpha": coefficients.alpha(study),
        "thresholds": (TENTATIVE, RELIABLE),
        "command": shapes.command(names, session.options(source), settings(source)),
    }


@job
def analyze(session: Session, source: Source) -> Any:
    return shapes.analysis_answer(session.analysis(source))


@job
def item(session: Session, source: Source, item: str) -> Any:
    return details.item_detail(session.analysis(source), item)


@job
def annotator(session: Session, source: Source, annotator: str) -> Any:
    return details.annotator_detail(session.analysis(source), annotator)


@job
def agreement(session: Session, source: Source, by: str) -> Any:
    return agreeing.agreement(session.all_questions(source), by or None, detail=False)


@job
def agreement_detail(session: Session, source: Source) -> Any:
    return coefficients.detail(session.dataset(source).study())


@job
def agreement_file(session: Session, name: str, **request: Any) -> bytes:
    return agreement_exports.files(agreement(session, **request))[name]


@job
def disagreements_file(session: Session, name: str, source: Source) -> bytes:
    return _table_file(name, coefficients.disagreements(session.dataset(source).study()))


@job
def audit(session: Session, source: Source, size: str) -> Any:
    given = typed({"size": size}, wholes="size", required="size")
    return auditing.audit(session.dataset(source), seed=_seed(source), **given)


@job
def audit_file(session: Session, name: str, answers: dict[str, str], **request: Any) -> bytes:
    rows = audit(session, **request).rows
    return _table_file(name, Table(rows, label=[answers.get(item, "") for item in rows["item"]]))


@job
def plan(session: Session, source: Source | None = None, **fields: str) -> Any:
    given = typed(
        fields,
        wholes="items classes min_annotators max_annotators",
        numbers="accuracy spread target_ci cost budget target_accuracy",
        required="items accuracy classes target_ci",
    )
    if "shares" in given:
        shares = given["shares"].replace(", ", " ").replace(";", " ").split()
        given["shares"] = [number("shares", share) for share in shares]
    return planning.plan(source and session.analysis(source), seed=_seed(source), **given)


@job
def next_batch(
    session: Session,
    away: list[str],
    newcomers: str,
    unlabelled: int | None,
    source: Source | None = None,
    **fields: Any,
) -> Any:
    given = typed(fields, "judgments capacity redundancy", "cost", required="judgments")
    analysis = session.analysis(source) if source else None
    if source:
        given |= {name: value for name, value in settings(source).items() if name != "model"}
    if (away or newcomers.strip()) and not given["items_only"]:
        team = analysis.study.annotators if analysis else ()
        given["available"] = [*sorted(set(team) - set(away)), *split_list(newcomers)]
    new_items = None if unlabelled is None else session.files[unlabelled]
    return batching.next_batch(analysis, unlabelled=new_items, **given)


@job
def batch_file(session: Session, name: str, format: str, **request: Any) -> bytes:
    return batch_exports.batch_file(next_batch(session, **request), format)


@job
def select(session: Session, checkpoints: int, source: Source | None = None, **fields: str) -> Any:
    given = typed(fields, wholes="extra", numbers="share min_score")
    labels = source and session.dataset(source)
    return selecting.select(labels, checkpoints=session.files[checkpoints], **given)


@job
def selection_file(session: Session, name: str, **request: Any) -> bytes:
    return _table_file(name, select(session, **request).table)


@job
def curate(session: Session, source: Source, keep: str, format: str) -> Any:
    analysis = session.analysis(source)
    kept = filters.curate(analysis, keep)
    files = analysis_exports.file_names(analysis, format)
    return {"reading": kept.reading, "balance": kept.balance, "files": files}


@job
def analysis_file(
    session: Session, name: str, source: Source, keep: str, pseudonyms: bool
) -> bytes:
    analysis = session.analysis(source)
    shared = pseudonymous(analysis) if pseudonyms else analysis
    return analysis_exports.analysis_file(shared, name, keep)


@job
def report(session: Session, source: Source, by: str, pseudonyms: bool) -> Any:
    analysis = session.analysis(source)
    shared = pseudonymous(analysis) if pseudonyms else analysis
    agreed = agreement(session, source, by)
    return {
        "version": __version__,
        "question": shared.study.question or "",
        "labels": shared.study.labels,
        "thresholds": (TENTATIVE, RELIABLE),
        "receipt": shared.summary.receipt.sentences(),
        "analysis": shapes.findings(shared),
        "agreement": {"table": agreed.table, "questions": agreed.questions},
        "methods": methods(shared),
    }


def _table_file(name: str, table: Table) -> bytes:
    return to_bytes(table, name.rpartition(".")[2])


def _seed(source: Source | None) -> int:
    return int(settings(source).get("seed", 0)) if source else 0
