"""The dataset's files and the report."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from howsure.coefficients.interpretation import RELIABLE, TENTATIVE
from howsure.comparisons.design import system_fields
from howsure.curation import filters
from howsure.data.results import Table
from howsure.exports import analysis as analysis_exports
from howsure.exports.pseudonyms import pseudonymous, pseudonymous_judging
from howsure.exports.writeup import methods
from howsure.page import shapes
from howsure.page.jobs.agreement import summary
from howsure.page.jobs.systems import compare
from howsure.page.session import Session, Source
from howsure.version import __version__
from howsure.workflows.agreement import Agreement
from howsure.workflows.compare import Comparison
from howsure.workflows.judge import Judging, judge


@dataclass(frozen=True)
class Download:
    reading: str
    balance: Table
    files: list[str]


@dataclass(frozen=True)
class Report:
    """Under pseudonyms, unless the user asked for names."""

    version: str
    question: str
    label_counts: list[tuple[str, int]]
    thresholds: list[float]
    receipt: list[str]
    analysis: shapes.Analysis
    agreement: Agreement
    methods: str
    comparison: Comparison | None  # where the study plainly compares systems
    judging: Judging | None


def curate(session: Session, source: Source, keep: str, format: str, pseudonyms: bool) -> Download:
    analysis = session.analysis(source)
    analysis = pseudonymous(analysis) if pseudonyms and analysis.groups else analysis
    kept = filters.curate(analysis, keep)
    return Download(kept.reading, kept.balance, analysis_exports.file_names(analysis, format))


def analysis_file(
    session: Session, name: str, source: Source, keep: str, pseudonyms: bool
) -> Iterator[bytes]:
    analysis = session.analysis(source)
    shared = pseudonymous(analysis) if pseudonyms else analysis
    return analysis_exports.analysis_file(shared, name, keep)


def report(session: Session, source: Source, by: str, keep: str, pseudonyms: bool) -> Report:
    analysis = session.analysis(source)
    shared = pseudonymous(analysis) if pseudonyms else analysis
    has_systems = source.ranking_of(analysis.study.question).by or system_fields(analysis.study)
    return Report(
        version=__version__,
        question=shared.study.question or "",
        label_counts=list(shared.summary.label_counts.items()),
        thresholds=[TENTATIVE, RELIABLE],
        receipt=shared.summary.receipt.sentences(),
        analysis=shapes.Analysis.of(shared),
        agreement=summary(session, source, by, pseudonyms),
        methods=methods(shared, keep),
        comparison=_without_names(compare(session, source)) if has_systems else None,
        judging=pseudonymous_judging(
            judge(
                replace(shared, study=replace(shared.study, fields=analysis.study.fields)),
                **source.judge_options(analysis.study),
            )
        )
        if analysis.study.judges
        else None,
    )


def _without_names(comparison: Comparison) -> Comparison:
    return replace(comparison, receipt=comparison.receipt.without_names())
