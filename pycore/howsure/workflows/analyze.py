"""Labels with error bars, and what the judgments say of the annotators and the codebook."""

from collections import Counter
from typing import Unpack

from howsure import coefficients, progress
from howsure.checks import check_seed
from howsure.coefficients import Alpha
from howsure.data.study import Study
from howsure.labels.analysis import Analysis, Leads, Summary
from howsure.labels.annotators import PERSONNEL_WARNING, annotator_table, annotators_lead
from howsure.labels.audit import measure
from howsure.labels.caveats import caveats, undefined_columns
from howsure.labels.codebook.review import codebook_lead, review_codebook
from howsure.labels.fits import Fits, as_given, fit_all
from howsure.labels.items import (
    STATUSES,
    Rules,
    check_rules,
    expected_wrong,
    item_status,
    item_table,
)
from howsure.labels.overview import labels_lead, overview
from howsure.readers import Dataset, ReadOptions, Receipt, Source, read
from howsure.readers.options import checked
from howsure.version import __version__

__all__ = ["Analysis", "analysis_of", "analyze", "dataset_of"]


def analyze(
    source: Source | Analysis,
    model: str = "auto",
    threshold: float = 0.95,
    settle_after: int = 2,
    escalate_after: int | None = None,
    seed: int = 0,
    **reading: Unpack[ReadOptions],
) -> Analysis:
    """Give each item a label and its probability, and assess the annotators and the codebook.

    An item is settled at `threshold` once it has `settle_after` judgments, and goes to an expert
    if still unsettled at `escalate_after`. An earlier Analysis as `source` lends its fit where the
    model and the data are the same. Nothing here is drawn at random, so `seed` is only recorded.
    """
    rules = threshold, settle_after, escalate_after
    check_rules(*rules)
    check_seed(seed)
    if isinstance(source, Analysis) and source.fits.model == model and not checked(reading):
        was = source.summary
        return _assemble(source.study, source.fits, was.alpha, was.receipt, rules, seed)
    dataset = dataset_of(source, **reading)
    study, fits = fit_all(dataset.study(), model)
    alpha = coefficients.alpha(dataset.study())
    return _assemble(study, fits, alpha, dataset.receipt, rules, seed)


def analysis_of(
    source: Source | Analysis, seed: int = 0, **reading: Unpack[ReadOptions]
) -> Analysis:
    """The source itself if it is an Analysis that no reading option changes, or else a new one."""
    if not isinstance(source, Analysis):
        return analyze(source, seed=seed, **reading)
    if not checked(reading):
        return source
    return analyze(source, source.fits.model, *source.summary.rules, seed, **reading)


def dataset_of(source: Source | Analysis, **reading: Unpack[ReadOptions]) -> Dataset:
    """Like `read`, and an Analysis stands for the data that it was made from."""
    if not isinstance(source, Analysis):
        return read(source, **reading)
    dataset = Dataset((as_given(source.study),), source.summary.receipt)
    return read(dataset, **reading) if checked(reading) else dataset


def _assemble(
    study: Study, fits: Fits, alpha: Alpha, receipt: Receipt, rules: Rules, seed: int
) -> Analysis:
    fit, blank = fits.fit, receipt.audit_blank
    progress.report("Assessing the annotators", 0)
    people = annotator_table(study, fit)
    progress.report("Looking for codebook problems", 0)
    codebook = review_codebook(study, fit, people)
    progress.report("Listing the labels", 0)
    status = item_status(study, fit, *rules)
    decisions = item_table(study, fit, status, codebook.flags)
    tally = Counter(decisions["status"])
    summary = Summary(
        question=study.question,
        items=study.n_items,
        annotators=None if study.anonymous else study.n_annotators,
        judgments=study.n_judgments,
        label_counts=as_given(study).label_counts,
        alpha=alpha,
        model=fit.model,
        receipt=receipt,
        version=__version__,
        seed=int(seed),
        threshold=float(rules[0]),
        settle_after=rules[1],
        escalate_after=rules[2],
        converged=bool(fit.converged),
        status={name: tally[name] for name in STATUSES},
        expected_wrong=expected_wrong(fit, status),
        warm_up=fit.warm_up,
        caveats=tuple(dict.fromkeys(caveats(study, fit, alpha, blank))),
        undefined=undefined_columns(study, fit),
        audit=measure(study, fits.blind, rules, blank) if fits.blind else None,
    )
    leads = Leads(
        labels=labels_lead(summary, decisions),
        annotators=annotators_lead(study, fit, people),
        personnel=PERSONNEL_WARNING,
        codebook=codebook_lead(study, codebook),
    )
    answer = overview(study, fit, status, summary, people, codebook)
    return Analysis(answer, decisions, people, codebook, leads, summary, study, fits)
