"""The fits behind an analysis: the slow part, which a change of threshold leaves as it is."""

from dataclasses import replace
from functools import partial

import numpy as np

from howsure import progress
from howsure.annotators import copies
from howsure.annotators.drift import Change, find_changes, in_phases
from howsure.annotators.timeline import Timeline, change_columns, timeline
from howsure.coefficients.groups import UNGROUPED, Groups, groups_of
from howsure.data.results import Table
from howsure.data.scales import is_fine, is_ordered
from howsure.data.study import Study
from howsure.labels.annotators import allowing_for_items, annotator_table
from howsure.labels.audit import audited_items, without_gold
from howsure.labels.models import Fit, Skills
from howsure.labels.models.fitting import fit_with_labels
from howsure.labels.models.votes import majority
from howsure.labels.verdicts import WORSE
from howsure.ratings.grades import Grades, nearest_grades
from howsure.ratings.raters import with_raters, with_verdicts_withheld
from howsure.ratings.scores import Scores, fit_scores
from howsure.records import record
from howsure.stats.arrays import Ints


@record
class Fits:
    model: str  # as asked for
    fit: Fit
    people: Table  # the table of annotators
    blind: Fit | None = None  # without gold, where there is an audit to measure
    scores: Scores | None = None  # of ratings, and of numbers that may be ratings
    groups: Groups | None = None
    group_labels: Table | None = None  # where the groups differ: columns for the table of items
    within_groups: bool = False  # people were assessed so, even if the groups are withheld
    timeline: Timeline | None = None


def fit_all(study: Study, model: str) -> tuple[Study, Fits]:
    """The study comes back too, since deciding choice by choice can add labels to it."""
    original, groups, clock = copies.originals(study), groups_of(study), study.clock()
    changes: list[Change] = []
    if clock and not study.subjective:
        progress.report("Looking for changes over time", 0)
        is_alone = np.bincount(original, minlength=len(original))[original] == 1
        changes = [own for own in find_changes(study, clock.moment) if is_alone[own.annotator]]
    phases = in_phases(study, clock.moment, changes) if clock and changes else study
    original = np.append(original, np.arange(study.n_annotators, phases.n_annotators))

    differ = groups is not None and groups.differ
    fit = _fit_evenly if differ or study.subjective else _fit
    grown, fits = fit(phases, model, original)
    if groups and differ:
        group = np.append(
            groups.of_annotator, groups.of_annotator[[own.annotator for own in changes]]
        )
        fits = _by_group(fits, phases, groups, group, original)

    n = study.n_annotators
    if grown.labels != study.labels:  # a copy would have to count its votes again
        study = replace(study, labels=grown.labels, choices=grown.choices)
    people = (
        fits.people.take(range(n)) | _who(study, groups) | change_columns(study, clock, changes)
    )
    people["judgments"] = study.per_annotator.tolist()
    for j in (own.annotator for own in changes if own.is_worse):
        if people["verdict"][j] == "too_little_data":  # of the time since, which may be short
            people["verdict_name"][j] = WORSE
    right = fits.fit.right * (np.nan if study.subjective else 1)
    return study, replace(
        fits,
        fit=replace(
            _of_the_first(fits.fit, n), outdated=phases.annotator >= n if changes else None
        ),
        people=Table(people),
        blind=fits.blind and _of_the_first(fits.blind, n),
        scores=fits.scores and fits.scores.in_order(np.arange(n)),
        groups=groups,
        timeline=timeline(study, clock, changes, right) if clock else None,
    )


def _fit(study: Study, model: str, original: Ints) -> tuple[Study, Fits]:
    scores = fit_scores(study, original) if is_ordered(study) or study.undecided else None
    blind, by_order = None, None
    if scores and is_fine(study) and model == "auto":
        fit = nearest_grades(study, scores, original)
    else:
        if scores and scores.model and is_ordered(study) and model == "auto":
            by_order = partial(Grades.of, model=scores.model)
        if len(audited_items(study)):
            grown, blind = fit_with_labels(without_gold(study), model, original, by_order)
            study = replace(study, labels=grown.labels, choices=grown.choices)
        study, fit = fit_with_labels(study, model, original, by_order)
    return study, Fits(model, fit, _assessed(study, fit, scores), blind, scores)


def _assessed(study: Study, fit: Fit, scores: Scores | None) -> Table:
    progress.report("Assessing the annotators", 0)
    people = annotator_table(study, fit)
    if scores and is_ordered(study):
        return with_raters(people, study, scores)
    people = allowing_for_items(people, study)
    return with_verdicts_withheld(people, scores) if scores else people


def _fit_evenly(study: Study, model: str, original: Ints) -> tuple[Study, Fits]:
    """Where people differ in their views, weighing them by agreement would silence the fewer."""
    grown, fits = _fit_namelessly(study) if model == "auto" else _fit(study, model, original)
    scores = fit_scores(study, original, is_even=True) if is_ordered(study) else fits.scores
    return grown, replace(fits, people=_assessed(study, fits.fit, scores), scores=scores)


def _fit_namelessly(study: Study) -> tuple[Study, Fits]:
    nobody, everyone = np.full(study.n_judgments, -1, np.intp), np.arange(study.n_annotators)
    nameless = replace(study, annotators=(), annotator=nobody, undecided=False)
    grown, fits = _fit(nameless, "auto", everyone[:0])
    why = "Every vote counts the same, since the annotators differ in their views."
    warm = replace(
        fits.fit.warm_up, ready=True, progress=1.0, needs=(), explanation=why, caveats=()
    )
    blind = fits.blind and replace(fits.blind, original=everyone)
    return grown, replace(fits, fit=replace(fits.fit, original=everyone, warm_up=warm), blind=blind)


def _by_group(fits: Fits, study: Study, groups: Groups, group: Ints, original: Ints) -> Fits:
    """Each group is a study of its own. Anyone in no group is judged against everyone."""
    people, columns = fits.people, Table()
    if (group == UNGROUPED).any() and not (fits.fit.skills or study.subjective):
        people = _fit(study, fits.model, original)[1].people
    for k, name in enumerate(groups.table["group"]):
        theirs, members = group[study.annotator] == k, np.flatnonzero(group == k)
        part = study.keep(theirs)
        own_original = np.where(group[original] == k, original, np.arange(len(group)))[members]
        part, own = _fit(part, fits.model, np.searchsorted(members, own_original))
        for column in people.keys() & own.people.keys() - {"copy_of"}:
            cells = np.array(people[column], dtype=object)
            cells[members] = own.people[column]
            people = Table(people, **{column: cells.tolist()})
        figures = {
            "label": np.array(part.labels, dtype=object)[own.fit.label],
            "p": own.fit.confidence,
        }
        if study.subjective:
            figures = {"label": np.array(part.labels, dtype=object)[majority(part)[0]]}
        if own.scores and is_ordered(study):
            figures = {"score": own.scores.score[0]}
        judged = np.flatnonzero(np.bincount(study.item[theirs]))
        for what, values in Table.of(figures).items():
            cells = np.full(study.n_items + len(study.unlabelled), None)
            cells[judged] = values
            columns[f"group_{what}:{name}"] = cells.tolist()
    columns["divides_groups"] = [*groups.divides.tolist(), *[False] * len(study.unlabelled)]
    fit = replace(fits.fit, divides_groups=groups.divides)
    return replace(fits, fit=fit, people=people, group_labels=columns, within_groups=True)


def _who(study: Study, groups: Groups | None) -> Table:
    names = [*groups.table["group"], None] if groups else []
    return Table(
        kind=["machine" if name in study.machines else "person" for name in study.annotators],
        group=[names[k] for k in groups.of_annotator] if groups else [None] * study.n_annotators,
    )


def _of_the_first(fit: Fit, n: int) -> Fit:
    """Without the earlier selves of those who changed."""
    skills = fit.skills and Skills(*(own[:n] for own in vars(fit.skills).values()))
    return replace(fit, original=fit.original[:n], skills=skills)
