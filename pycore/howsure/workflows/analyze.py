"""Labels with error bars, and what the judgments say of the annotators and the codebook."""

from collections import Counter
from dataclasses import replace
from numbers import Integral
from typing import Unpack

import numpy as np

from howsure import coefficients, models, progress
from howsure.diagnostics import audit, choices
from howsure.diagnostics.analysis import Analysis, Fits, Leads, Summary
from howsure.diagnostics.annotators import PERSONNEL_WARNING, annotator_table, annotators_lead
from howsure.diagnostics.caveats import caveats, undefined_columns
from howsure.diagnostics.codebook import codebook_lead, review_codebook
from howsure.diagnostics.items import item_table
from howsure.diagnostics.overview import labels_lead, overview
from howsure.diagnostics.status import STATUSES, check_rules, expected_wrong, item_status
from howsure.errors import InputError
from howsure.readers import Dataset, ReadOptions, Source, read
from howsure.readers.options import checked
from howsure.study import Study
from howsure.version import __version__

__all__ = ["Analysis", "analysis_of", "analyze", "check_seed", "dataset_of"]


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
    model, the seed and the data are the same.
    """
    rules = threshold, settle_after, escalate_after
    check_rules(*rules)
    check_seed(seed)
    dataset = dataset_of(source, **reading)
    earlier = source if isinstance(source, Analysis) and not checked(reading) else None
    if earlier and (earlier.fits.model, earlier.summary.seed) == (model, seed):
        study, fits, alpha = earlier.study, earlier.fits, earlier.summary.alpha
    else:
        alpha = coefficients.alpha(dataset.study(), seed)
        study, fits = _fit(dataset.study(), model, seed)
    fit, warm_up = fits.fit, models.warm_up(study)

    progress.report("Assessing the annotators", 0)
    people = annotator_table(study, fit)
    progress.report("Looking for codebook problems", 0)
    codebook = review_codebook(study, fit, np.array(people["verdict"], dtype=object) == "chance")
    progress.report("Listing the labels", 0)
    status = item_status(study, fit, *rules)
    decisions = item_table(study, fit, status, codebook.flags)
    tally = Counter(decisions["status"])
    summary = Summary(
        question=study.question,
        items=study.n_items,
        annotators=None if study.anonymous else study.n_annotators,
        judgments=study.n_judgments,
        label_counts=dataset.study().label_counts,
        alpha=alpha,
        model=fit.model,
        receipt=dataset.receipt,
        version=__version__,
        seed=int(seed),
        threshold=float(threshold),
        settle_after=settle_after,
        escalate_after=escalate_after,
        converged=bool(fit.converged),
        status={name: tally[name] for name in STATUSES},
        expected_wrong=expected_wrong(fit, status),
        warm_up=warm_up,
        caveats=tuple(dict.fromkeys(caveats(study, fit, warm_up))),
        undefined=undefined_columns(study, fit, warm_up),
        audit=fits.blind
        and audit.measure(
            study,
            fits.blind,
            item_status(_without_gold(study), fits.blind, *rules),
            getattr(dataset.receipt, "audit_blank", 0),
        ),
    )
    leads = Leads(
        labels=labels_lead(summary, decisions),
        annotators=annotators_lead(study, fit, people),
        personnel=PERSONNEL_WARNING,
        codebook=codebook_lead(study, fit, codebook),
    )
    answer = overview(study, fit, status, summary, people, codebook)
    return Analysis(answer, decisions, people, codebook, leads, summary, study, fits)


def analysis_of(
    source: Source | Analysis, seed: int = 0, **reading: Unpack[ReadOptions]
) -> Analysis:
    """The source itself if it is an Analysis that no reading option changes, or else a new one."""
    if not isinstance(source, Analysis):
        return analyze(source, seed=seed, **reading)
    if not checked(reading):
        return source
    was = source.summary
    rules = was.threshold, was.settle_after, was.escalate_after
    return analyze(source, source.fits.model, *rules, seed, **reading)


def dataset_of(source: Source | Analysis, **reading: Unpack[ReadOptions]) -> Dataset:
    """Like `read`, and an Analysis stands for the data that it was made from."""
    if not isinstance(source, Analysis):
        return read(source, **reading)
    dataset = Dataset((source.study,), source.summary.receipt)
    return read(dataset, **reading) if checked(reading) else dataset


def check_seed(seed: int) -> None:
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"--seed is a whole number, 0 or more, not {seed}.")


def _fit(study: Study, model: str, seed: int) -> tuple[Study, Fits]:
    """The study comes back too: aggregating choice by choice can add labels to it."""
    versions = [study, _without_gold(study)] if len(audit.audited_items(study)) else [study]
    by_choice = [choices.fit_choices(version, model, seed) for version in versions]
    for parts in filter(None, by_choice):
        study = choices.with_likeliest_sets(study, parts)
    fits = []
    for version, parts in zip((study, _without_gold(study)), by_choice, strict=False):
        fit = models.fit(version, model, seed)
        fits.append(choices.combine(version, fit, parts) if parts else fit)
    return study, Fits(model, fits[0], by_choice[0], fits[1] if len(fits) > 1 else None)


def _without_gold(study: Study) -> Study:
    return replace(study, gold={}, audited=frozenset())
