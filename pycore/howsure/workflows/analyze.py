"""Labels with error bars, and what the judgments say of the annotators and the codebook."""

from collections import Counter
from dataclasses import replace
from itertools import chain
from typing import Unpack

from howsure import coefficients, progress
from howsure.annotators.timeline import changes_note
from howsure.coefficients import Alpha
from howsure.data.results import Table
from howsure.data.scales import is_ordered, kind_of
from howsure.data.study import Study
from howsure.labels.analysis import Analysis, Leads, Summary
from howsure.labels.annotators import (
    PERSONNEL_WARNING,
    annotators_lead,
    copies_note,
)
from howsure.labels.audit import measure
from howsure.labels.caveats import caveats, undefined_columns
from howsure.labels.codebook.review import codebook_lead, review_codebook
from howsure.labels.errors import by_label, expected_wrong
from howsure.labels.fits import Fits, fit_all
from howsure.labels.items import (
    STATUSES,
    item_status,
    item_table,
)
from howsure.labels.models.choices import as_given
from howsure.labels.opinions import as_opinions, not_judged
from howsure.labels.overview import labels_lead, overview, with_who
from howsure.project.model import Settings
from howsure.ratings.findings import (
    as_ratings,
    rating_caveats,
    rating_warm_up,
)
from howsure.readers import Dataset, ReadOptions, Receipt, Source
from howsure.readers.options import checked
from howsure.version import __version__
from howsure.workflows.read import opened, read
from howsure.workflows.save import checked_settings

__all__ = ["Analysis", "analysis_of", "analyze", "dataset_of"]


def analyze(
    source: Source | Analysis,
    model: str | None = None,
    threshold: float | None = None,
    settle_after: int | None = None,
    escalate_after: int | None = None,
    seed: int | None = None,
    **reading: Unpack[ReadOptions],
) -> Analysis:
    """Give each item a label and its probability, and assess the annotators and the codebook.

    A setting that is not given is that of the saved study or earlier Analysis, or else the
    default named here.

    Args:
        source: Paths of label files or a saved study, (item, annotator, label) rows, a data
            frame, or an earlier Analysis, which lends its fit where the model and the data are
            the same.
        model: "auto" (the default), "glad", "dawid-skene", "mace" or "majority".
        threshold: The probability at which a label is settled: 0.95.
        settle_after: The fewest judgments of a settled label: 2.
        escalate_after: An item still unsettled with this many judgments goes to an expert.
        seed: 0. Nothing here depends on it, so it is only recorded.
        reading: The reading options, with `gold` and `decisions`, as in docs/formats.md.
    """
    source, settings = opened(source)
    given = {"threshold": threshold, "settle_after": settle_after, "escalate_after": escalate_after}
    settings = checked_settings(settings.told(model=model, seed=seed, **given))
    if (
        isinstance(source, Analysis)
        and source.fits.model == settings.model
        and not checked(reading)
    ):
        was = source.summary
        return _assemble(source.study, source.fits, was.alpha, was.receipt, settings)
    dataset = dataset_of(source, **reading)
    study, fits = fit_all(dataset.study(), settings.model)
    return _assemble(study, fits, coefficients.alpha(dataset.study()), dataset.receipt, settings)


def analysis_of(
    source: Source | Analysis, seed: int | None = None, **reading: Unpack[ReadOptions]
) -> Analysis:
    """The source itself if it is an Analysis that no reading option changes, or else a new one."""
    is_done = isinstance(source, Analysis) and not checked(reading)
    return source if is_done else analyze(source, seed=seed, **reading)


def dataset_of(source: Source | Analysis, **reading: Unpack[ReadOptions]) -> Dataset:
    """Like `read`, and an Analysis stands for the data that it was made from."""
    if not isinstance(source, Analysis):
        return read(source, **reading)
    dataset = Dataset((as_given(source.study),), source.summary.receipt)
    return read(dataset, **reading) if checked(reading) else dataset


def _assemble(
    study: Study, fits: Fits, alpha: Alpha, receipt: Receipt, settings: Settings
) -> Analysis:
    rules = settings.threshold, settings.settle_after, settings.escalate_after
    fit = fits.fit
    people, scores = Table(fits.people), fits.scores if is_ordered(study) else None
    if scores:
        fit = replace(fit, warm_up=rating_warm_up(study, scores, fit.warm_up))
    if study.subjective:
        people = not_judged(people)
    progress.report("Looking for codebook problems", 0)
    codebook = review_codebook(study, fit, people)
    progress.report("Listing the labels", 0)
    status = item_status(study, fit, *rules)
    items = item_table(study, fit, status, codebook.flags)
    items |= fits.group_labels or {}
    tally = Counter(items["status"])
    audit = measure(study, fits.blind, rules) if fits.blind else None
    wrong = expected_wrong(fit, status, audit)
    summary = Summary(
        question=study.question,
        kind=kind_of(study),
        machines=len(study.machines),
        items=study.n_items,
        annotators=None if study.anonymous else study.n_annotators,
        judgments=study.n_judgments,
        label_counts=as_given(study).label_counts,
        alpha=alpha,
        model=fit.model,
        receipt=receipt,
        version=__version__,
        seed=int(settings.seed),
        threshold=float(rules[0]),
        settle_after=rules[1],
        escalate_after=rules[2],
        converged=bool(fit.converged),
        status={name: tally[name] for name in STATUSES},
        expected_wrong=wrong.expected,
        expected_wrong_low=wrong.low,
        expected_wrong_high=wrong.high,
        by_label=Table() if study.subjective else by_label(study, fit, status),
        warm_up=fit.warm_up,
        caveats=tuple(
            dict.fromkeys(
                chain(
                    caveats(study, fit, alpha),
                    rating_caveats(study, scores) if scores else (),
                )
            )
        ),
        undefined=undefined_columns(study, fit),
        audit=audit,
    )
    leads = Leads(
        labels=labels_lead(summary, items),
        annotators=annotators_lead(study, people),
        copies=copies_note(people),
        changes=changes_note(people),
        personnel=PERSONNEL_WARNING * (not 0 < study.n_annotators == len(study.machines)),
        codebook=codebook_lead(study, codebook),
    )
    answer = overview(study, fit, status, summary, people, codebook)
    found = Analysis(
        answer, items, people, codebook, leads, summary, fits.groups, fits.timeline, study, fits
    )
    if scores:
        found = as_ratings(found, scores)
    if study.subjective:
        found = as_opinions(found, is_rated=bool(scores))
    people["annotator"] = study.as_given("annotator", people["annotator"])
    people["copy_of"] = [own and study.as_given("annotator", [own])[0] for own in people["copy_of"]]
    return replace(found, overview=with_who(found.overview, study, fits))
