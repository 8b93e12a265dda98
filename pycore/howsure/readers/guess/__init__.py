"""Proposes plans for some tables. It alone goes by columns' names and by thresholds.

    tables, families   which tables hold labels, and which belong together by their `kinship`
    file_names         whose each file is, and which part of the work it holds
    file_people        whether each file is a person, and another than the rest
    editions, versions whether a file takes the place of another: by its cells, or by its answers
    corrections        whether a later file corrects answers, or gives the same ids to other items
    candidates         the plans that a table could have, from its `keys`, `columns` and `groups`
    evidence           what speaks against each
    describe           the texts, times and facts beside the answers
    annotators         who is a machine, and how dates are written
    labels, gaps       what each question's cells mean
    *_warnings         what the finished study may still have wrong in labels, items, annotators
    column_checks      and in one person's answers

A stage that is not sure raises `Unsure` with its choices. Each choice is then tried in turn, so
that every reading on offer is one that works.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from howsure.data.cells import quoted
from howsure.errors import AmbiguousReading, InputError, Reading, Unmatched
from howsure.readers.apply import apply, finished
from howsure.readers.clean.labels import EMPTY_LIST, choices_in, keyed
from howsure.readers.clean.scale import Unplaced
from howsure.readers.containers.sources import Opened
from howsure.readers.guess.annotator_warnings import team_faults
from howsure.readers.guess.annotators import annotator_plan, without_machines
from howsure.readers.guess.auxiliary_files import Study
from howsure.readers.guess.corrections import check_repeats, has_repeats
from howsure.readers.guess.file_names import check_item_sets, check_splits
from howsure.readers.guess.file_people import check_people
from howsure.readers.guess.gold import gold_plan
from howsure.readers.guess.item_warnings import check_clashes, check_spellings, loners
from howsure.readers.guess.label_warnings import check_labels, where_to_place
from howsure.readers.guess.labels import label_plans
from howsure.readers.guess.summary import summary_of
from howsure.readers.guess.tables import Attempt, Tables
from howsure.readers.guess.unsure import Unsure
from howsure.readers.guess.versions import check_versions
from howsure.readers.join import join
from howsure.readers.options import (
    NONE,
    ReadOptions,
    as_arguments,
    combined,
    said_anywhere,
    said_of,
    without,
)
from howsure.readers.plan import Pinned, Plan, TablePlan
from howsure.readers.receipt import Dataset
from howsure.readers.reshape import Part
from howsure.readers.sheet import Sheet
from howsure.wording import sentences

MOST_READINGS = 4
_MOST_NOTES = 5


class Proposal(NamedTuple):
    options: ReadOptions  # those that select it, beyond what the user has said
    dataset: Dataset  # with its plan
    reasons: tuple[str, ...] = ()  # for leaving someone out, which the question did not give


def guess(
    opened: Opened, options: ReadOptions, pinned: Pinned | None, kept: Mapping[str, Any] | None
) -> Dataset:
    """The one reading that is clearly right. Otherwise `AmbiguousReading` has the likeliest.

    Of the options, those `kept` from before may lapse, and so stand in no reading's way.
    """
    tables = Tables(opened, options, pinned, kept)
    if pinned and pinned.annotators and tables.pins.is_whole:
        plans = tuple(tables.pins.tables[n].plan for n in range(len(opened.sheets)))
        plan = Plan(plans, pinned.questions, pinned.exclude, pinned.join, pinned.annotators)
        dataset = apply(opened, plan, options)
        with suppress(Unsure):  # what was settled stays settled
            dataset = dataset.noted(*_checked(dataset, options))
        return dataset
    try:
        return _attempt(tables, options, {}).dataset
    except Unsure as unsure:
        faults: list[InputError] = []
        found = _distinct(_settled(tables, options, {}, unsure, faults))
        if readings := list(map(_reading, islice(found, MOST_READINGS))):
            raise AmbiguousReading(unsure.why, readings) from None
        raise next(iter(faults), InputError(unsure.why)) from None


def _reading(proposal: Proposal) -> Reading:
    options, dataset, further = proposal
    arguments = tuple(as_arguments(options))
    summary = sentences(summary_of(dataset, options), *further)
    return Reading(summary, arguments, dict(options), dataset.previews)


def _settled(
    tables: Tables, said: ReadOptions, chosen: ReadOptions, unsure: Unsure, faults: list[InputError]
) -> Iterator[Proposal]:
    """Each choice with its likeliest sequel first, and only then the sequels' alternatives."""

    def following(choice: ReadOptions, said: ReadOptions = said) -> Iterator[Proposal]:
        if (more := combined(chosen, choice)) == chosen:
            return
        try:
            yield _attempt(tables, said, more)
        except Unsure as further:
            why = [further.why] * any("include" in own for own in further.choices)
            for own in _settled(tables, said, more, further, faults):
                yield own._replace(reasons=(*why, *own.reasons))
        except Unmatched as fault:
            fewer = combined(without(said, fault.option, fault.names))
            kept = tables.kept or {}
            if fewer != said and without(kept, fault.option, fault.names) != kept:
                yield from following(choice, fewer)
            faults.append(fault)
        except InputError as fault:
            faults.append(fault)

    first, *others = map(following, unsure.choices)
    # The likeliest choice's own alternative outranks the fourth choice.
    order = [first, *others[:2], first, *others[2:], first, first, *others]
    return filter(None, (next(branch, None) for branch in order))


def _distinct(proposals: Iterator[Proposal]) -> Iterator[Proposal]:
    seen = []
    for proposal in proposals:
        # That repeats count apart holds within a file, so would be untrue of those between files.
        is_untrue = proposal.options.get("repeats") == "apart" and has_repeats(proposal.dataset)
        if (plan := proposal.dataset.plan) not in seen and not is_untrue:
            seen.append(plan)
            yield proposal


def _attempt(tables: Tables, said: ReadOptions, chosen: ReadOptions) -> Proposal:
    options = combined(said, chosen)
    attempt = Attempt(tables, options)
    parts = attempt.in_order
    judgments, notes = join(parts)
    if parts[1:] and "item_column" not in options:
        check_clashes(judgments, parts[0].plan.item_column)
    who = annotator_plan(judgments, parts, options)
    people = without_machines(judgments, who)
    questions, faults = label_plans(people, parts, options, attempt.pins.questions)
    questions = {name: attempt.pins.label_plan(name, own) for name, own in questions.items()}
    _check_names(tables.opened, options, [*questions, *faults])
    wanted = options.get("question") or ""
    if faults and (not questions or (wanted in faults)):
        raise faults.get(wanted) or next(iter(faults.values()))
    gold = _gold_plans(attempt, list(questions))
    exclude = tuple(name for name in options.get("exclude") or () if name != NONE)
    plan = Plan(tuple(attempt.plans(gold)), questions, exclude, options.get("join") or {}, who)
    opened = replace(tables.opened, unread=[*tables.opened.unread, *attempt.unread.values()])
    try:
        dataset = finished(opened, plan, parts, judgments, list(gold.items()), notes, options)
    except Unplaced as unplaced:
        raise where_to_place(unplaced, options) from None
    if has_repeats(dataset):
        check_versions(judgments, attempt.named, options)
    check_people(attempt.labelled, options)
    (check_item_sets if said_anywhere("item_set", options) else check_splits)(attempt.labelled)
    check_repeats(judgments, attempt, dataset, options, tables.kept, chosen)
    notes = [*_unmatched(parts, options, has_gold=bool(gold)), *_checked(dataset, options)]
    previews = tuple(own.without(exclude) for own in attempt.previews)
    return Proposal(chosen, replace(dataset.noted(*notes), previews=previews))


def _gold_plans(attempt: Attempt, questions: list[str]) -> dict[Sheet, TablePlan]:
    if not attempt.gold or not questions:
        return {}
    parts = attempt.in_order
    study, ids = Study(parts), parts[0].plan.item_column
    asked = {q: scale for q, scale in study.questions.items() if q in questions}
    by_position = not any(part.plan.item_column for part in parts)
    return {
        sheet: attempt.pinned.get(sheet)
        or gold_plan(sheet, asked, attempt.said_of(sheet), ids, study.items, by_position)
        for sheet in attempt.gold
    }


def _check_names(opened: Opened, options: ReadOptions, questions: list[str]) -> None:
    known = {name.casefold() for name in questions}
    for name in options.get("only_for") or ():
        if name.casefold() not in known and not opened.named(name):
            there = f"--only-for takes {quoted([*opened.names, *questions], 12)}."
            raise Unmatched(f'There is no table or question "{name}".', there, "only_for", [name])


def _checked(dataset: Dataset, options: ReadOptions) -> list[str]:
    """What only the finished studies can show."""
    receipt, studies, notes = dataset.receipt, dataset.studies, []
    plans = [plan for plan in dataset.plan.tables if plan.treat_as == "annotator"]
    are_matched = said_anywhere("match_by", options) or said_anywhere("item_set", options)
    if not are_matched and any(plan.item_column or plan.layout == "transposed" for plan in plans):
        notes += check_spellings(studies[0])
    are_all_kept, kept = NONE in (options.get("exclude") or ()), {*(options.get("include") or ())}
    for fault in team_faults(studies, plans):
        if not (are_all_kept or kept.issuperset(fault.who)):
            raise fault.asked(options)
        notes += [fault.why] * (fault.why not in notes and len(notes) < _MOST_NOTES)
    for study in studies:
        own = check_labels(
            study, said_of(str(study.question), options), len(receipt.all_questions) == 1
        )
        notes += [f"{study.question}: {note}" if studies[1:] else note for note in own]
    return notes + min(map(loners, studies), key=len)


def _unmatched(parts: Sequence[Part], options: ReadOptions, has_gold: bool) -> Iterator[str]:
    """Labels that the options name, and nobody gave."""
    missing = [code for own in said_anywhere("missing", options) for code in own]
    merges = {old: new for own in said_anywhere("merge", options) for old, new in own.items()}
    if not missing and not merges:
        return
    key, cells = keyed(options.get("level") or "nominal"), set[str]()
    cells.update(*(part.judgments.answer.values for part in parts))
    split = (choices_in(cell, mark) for cell in cells for mark in ("", ";", "|", ","))
    known = {key(choice) for choices in split for choice in choices or ()} | cells & {EMPTY_LIST}
    if unused := [code for code in missing if key(code) not in known]:
        yield f"No answer is {quoted(unused)}, which was to be read as missing. Check its spelling."
    known |= set(map(key, merges.values()))
    if (unknown := [old for old in merges if key(old) not in known]) and not has_gold:
        cause = f"There is no label {quoted(unknown)} to merge."
        raise Unmatched(cause, "Check its spelling.", "merge", unknown)
