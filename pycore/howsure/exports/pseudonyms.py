"""The same results with the annotators' names gone."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

import numpy as np

from howsure.annotators.timeline import Timeline, changes_note
from howsure.coefficients.groups import Groups
from howsure.data.cells import fold
from howsure.data.results import Table
from howsure.data.study import Study
from howsure.labels.analysis import Analysis
from howsure.labels.annotators import copies_note
from howsure.labels.models import Fit, Skills
from howsure.readers.guess.annotators import is_model
from howsure.readers.names import hint, is_person
from howsure.stats.arrays import Ints
from howsure.workflows.agreement import Agreement
from howsure.workflows.judge import Judging

_CROWD = 3


def pseudonymous(analysis: Analysis) -> Analysis:
    """The analysis with annotators called A1, A2 and so on. Every figure stays as it is.

    Args:
        analysis: What `analyze` returned.
    """
    study, people, judgments = _rename(analysis.study)
    table = analysis.annotators.take(people.tolist())
    table["annotator"] = list(study.annotators)
    new = dict(
        zip(map(analysis.study.annotators.__getitem__, people), study.annotators, strict=True)
    )
    table["copy_of"] = [new.get(str(own)) if own is not None else None for own in table["copy_of"]]
    fits, groups = analysis.fits, _shareable(analysis.groups, analysis.study)
    table["group"] = [None] * table.height
    table["changed_at"] = [own and "(withheld)" for own in table["changed_at"]]
    timeline = analysis.timeline and _numbered(analysis.timeline, new)
    items = Table(
        {
            n: own
            for n, own in analysis.items.items()
            if groups or n not in (fits.group_labels or ())
        }
    )
    steps = analysis.overview.steps
    steps = steps.take(n for n, view in enumerate(steps["view"]) if groups or view != "groups")
    study = replace(
        study,
        machines=frozenset(map(new.__getitem__, analysis.study.machines)),
        judges=_named_as_models(analysis.study.judges),
    )
    return replace(
        analysis,
        annotators=table,
        leads=replace(analysis.leads, copies=copies_note(table), changes=changes_note(table)),
        overview=replace(analysis.overview, steps=steps),
        groups=groups,
        timeline=timeline,
        items=Table(items, note=_without_names(items["note"], _everyone(analysis))),
        summary=replace(analysis.summary, receipt=analysis.summary.receipt.without_names()),
        study=study,
        fits=replace(
            fits,
            people=table,
            groups=groups,
            group_labels=fits.group_labels if groups else None,
            timeline=timeline,
            fit=_reorder(fits.fit, people, judgments),
            scores=fits.scores and fits.scores.in_order(people),
            blind=fits.blind and _reorder(fits.blind, people, judgments),
        ),
    )


def _shareable(groups: Groups | None, study: Study) -> Groups | None:
    """A group's figures show who is in it, so each must be large enough to hide in. So must the
    people who are in none, since the others would give them away. Nor may a group be called
    after one of them."""
    if (
        groups is None
        or _without_names(groups.table["group"], study.annotators) != groups.table["group"]
    ):
        return None
    sizes = np.unique(groups.of_annotator, return_counts=True)[1]
    return replace(groups, of_annotator=np.arange(0)) if sizes.min() >= _CROWD else None


def _numbered(timeline: Timeline, new: dict[str, str]) -> Timeline:
    """With no dates, files or pace, and in the order of the pseudonyms."""
    place = {name: f"period {n}" for n, name in enumerate(timeline.periods["period"], start=1)}
    rows = Table(timeline.annotators, seconds=[None] * timeline.annotators.height)
    rows["annotator"], rows["period"] = (
        [new[own] for own in rows["annotator"]],
        [place[own] for own in rows["period"]],
    )
    rows = rows.take(sorted(range(rows.height), key=rows["annotator"].__getitem__))
    return replace(
        timeline, periods=Table(timeline.periods, period=[*place.values()]), annotators=rows
    )


def _named_as_models(judges: Study | None) -> Study | None:
    """A machine may be called after the person who ran it."""
    if judges is None:
        return None
    names = (own if is_model(own) else f"model {n}" for n, own in enumerate(judges.annotators, 1))
    return replace(judges, annotators=tuple(names))


def pseudonymous_judging(judging: Judging) -> Judging:
    return replace(judging, people=Table(), receipt=judging.receipt.without_names())


def pseudonymous_groups(agreement: Agreement) -> Agreement:
    """Groups are numbered, unless their column is plainly about the items and names nobody."""
    groups = dict.fromkeys(part.group for part in agreement.parts() if part.group is not None)
    people = {fold(name) for own in agreement.questions for name in own.study.annotators}
    are_people = any(is_person(group) or fold(group) in people for group in groups)
    is_safe = hint(agreement.by or "") in ("fact", "part") and not are_people
    new = {group: group if is_safe else f"group {n}" for n, group in enumerate(groups, start=1)}
    questions = (
        replace(
            own,
            annotator_groups=_shareable(own.annotator_groups, own.study),
            groups=tuple(replace(g, group=new[str(g.group)]) for g in own.groups),
        )
        for own in agreement.questions
    )
    table = Table(agreement.table)
    if "group" in table:
        table["group"] = list(map(new.get, table["group"]))
    receipt = agreement.receipt.without_names()
    return replace(agreement, table=table, questions=tuple(questions), receipt=receipt)


def _everyone(analysis: Analysis) -> list[str]:
    """Those who were left out too."""
    receipt = analysis.summary.receipt
    return [*analysis.study.annotators, *receipt.idle_annotators, *receipt.excluded]


def _without_names(notes: list[str], people: Sequence[str]) -> list[str]:
    """A reviewer's note may well say whose vote it overrules, and by a first name only."""
    if not any(notes):
        return notes
    parts = Counter(
        part for name in people for part in re.findall(r"[^\W\d_]{3,}", name.partition("@")[0])
    )
    named = {name for name in people if len(name) > 1} | {
        own for own in parts if parts[own] < _CROWD and not hint(own)
    }
    # Korean and Japanese join a name to the next word.
    each = (
        re.escape(name) if name[-1] >= "\u2e80" else rf"(?<!\w){re.escape(name)}(?!\w)"
        for name in sorted(named, key=len, reverse=True)
    )
    pattern = re.compile("|".join(each) or "(?!)", re.IGNORECASE)
    return [note and pattern.sub("(an annotator)", note) for note in notes]


def _rename(study: Study) -> tuple[Study, Ints, Ints]:
    """The new study, and the old position of each of its annotators and of its judgments.

    Annotators become A1, A2 and so on. Fields, attributes and times go: any could give one away.
    """
    study = study.bare()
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


def _reorder(fit: Fit, people: Ints, judgments: Ints) -> Fit:
    return replace(
        fit,
        right=fit.right[judgments],
        place=fit.place[judgments],
        outdated=None if fit.outdated is None else fit.outdated[judgments],
        original=np.argsort(people)[fit.original[people]],
        skills=fit.skills and Skills(*(own[people] for own in vars(fit.skills).values())),
    )
