"""The same results with the annotators' names gone."""

from dataclasses import replace
from hashlib import sha256

import numpy as np

from howsure.data.study import Study
from howsure.labels.analysis import Analysis
from howsure.labels.models import Fit
from howsure.stats.arrays import Ints


def pseudonymous(analysis: Analysis) -> Analysis:
    """Every figure stays as it is. Outside the receipt, no sentence holds a name."""
    study, people, judgments = _rename(analysis.study)
    table = analysis.annotators.take(people.tolist())
    table["annotator"] = list(study.annotators)
    fits, parts = analysis.fits, study.per_choice()
    return replace(
        analysis,
        annotators=table,
        summary=replace(analysis.summary, receipt=analysis.summary.receipt.without_names()),
        study=study,
        fits=replace(
            fits,
            fit=_reorder(fits.fit, study, people, judgments),
            choices={c: _reorder(f, parts[c], people, judgments) for c, f in fits.choices.items()},
            blind=fits.blind and _reorder(fits.blind, study, people, judgments),
        ),
    )


def _rename(study: Study) -> tuple[Study, Ints, Ints]:
    """The new study, and the old position of each of its annotators and of its judgments.

    Annotators become A1, A2 and so on. Fields, attributes and times go: any could give one away.
    """
    study = replace(study, fields={}, attributes={}, time=None, duration=None)
    if study.anonymous:
        return study, np.arange(0), np.arange(study.n_judgments)
    people = _order(study)
    annotator = np.argsort(people)[study.annotator]
    judgments = np.lexsort((annotator, study.item))
    renamed = replace(
        study,
        annotators=_pseudonyms(study.annotators),
        annotator=annotator[judgments],
        label=study.label[judgments],
    )
    return renamed, people, judgments


def _order(study: Study) -> Ints:
    """By a digest of each one's judgments. An order of names would give a small team away."""
    by_person = np.argsort(study.annotator, kind="stable")
    work = np.column_stack([study.item, study.label])[by_person].astype("<i8")
    each = np.split(work, study.per_annotator.cumsum()[:-1])
    digests = [sha256(rows.tobytes()).digest() for rows in each]
    return np.array(sorted(range(study.n_annotators), key=digests.__getitem__), dtype=np.intp)


def _pseudonyms(names: tuple[str, ...]) -> tuple[str, ...]:
    """None is also a real name, which would pass one person off as another."""
    prefix, width, taken = "A", len(str(len(names))), {name.upper() for name in names}
    while taken.intersection(new := [f"{prefix}{n + 1:0{width}}" for n in range(len(names))]):
        prefix = "P" + prefix.removesuffix("A")
    return tuple(new)


def _reorder(fit: Fit, study: Study, people: Ints, judgments: Ints) -> Fit:
    skills = fit.skills and replace(
        fit.skills,
        ability=fit.skills.ability[people],
        ability_se=fit.skills.ability_se[people],
        accuracy=fit.skills.accuracy[people],
        accuracy_low=fit.skills.accuracy_low[people],
        accuracy_high=fit.skills.accuracy_high[people],
        confusions=replace(
            fit.skills.confusions, study=study, accuracy=fit.skills.confusions.accuracy[people]
        ),
    )
    return replace(fit, weight=fit.weight[judgments], skills=skills)
