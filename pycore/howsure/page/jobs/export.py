"""The dataset's files and the report."""

from collections.abc import Iterator
from typing import Any

from howsure.coefficients.interpretation import RELIABLE, TENTATIVE
from howsure.curation import filters
from howsure.exports import analysis as analysis_exports
from howsure.exports.pseudonyms import pseudonymous
from howsure.exports.writeup import methods
from howsure.page import shapes
from howsure.page.jobs.agreement import summary
from howsure.page.session import Session, Source
from howsure.version import __version__


def curate(session: Session, source: Source, keep: str, format: str) -> Any:
    analysis = session.analysis(source)
    kept = filters.curate(analysis, keep)
    files = analysis_exports.file_names(analysis, format)
    return {"reading": kept.reading, "balance": kept.balance, "files": files}


def analysis_file(
    session: Session, name: str, source: Source, keep: str, pseudonyms: bool
) -> Iterator[bytes]:
    analysis = session.analysis(source)
    shared = pseudonymous(analysis) if pseudonyms else analysis
    return analysis_exports.analysis_file(shared, name, keep)


def report(session: Session, source: Source, by: str, pseudonyms: bool) -> Any:
    analysis = session.analysis(source)
    shared = pseudonymous(analysis) if pseudonyms else analysis
    agreed = summary(session, source, by)
    return {
        "version": __version__,
        "question": shared.study.question or "",
        "label_counts": list(shared.summary.label_counts.items()),
        "thresholds": (TENTATIVE, RELIABLE),
        "receipt": shared.summary.receipt.sentences(),
        "analysis": shapes.findings(shared),
        "agreement": {"table": agreed.table, "questions": agreed.questions},
        "methods": methods(shared),
    }
