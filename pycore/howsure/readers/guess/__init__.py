"""Proposes plans for some tables. It alone goes by columns' names and by thresholds.

    tables, families   which tables hold labels, and which belong together
    candidates         the plans that a table could have, from its `keys`, `columns` and `groups`
    evidence           what speaks against each
    describe           the texts, times and facts beside the answers
    labels             what each question's cells mean
    label_warnings     what the finished study may still have wrong

A stage that is not sure raises `Unsure` with its choices. Each choice is then tried in turn, so
that every reading on offer is one that works.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from howsure.data.cells import as_text, quoted
from howsure.errors import AmbiguousReading, InputError, Reading
from howsure.readers import reasons
from howsure.readers.apply import finished
from howsure.readers.clean.labels import choices_in, keyed
from howsure.readers.containers.sources import Opened
from howsure.readers.guess.auxiliary_files import Study
from howsure.readers.guess.evidence import are_few
from howsure.readers.guess.gold import gold_plan
from howsure.readers.guess.label_warnings import check_annotators, check_labels
from howsure.readers.guess.labels import label_plans, said_of
from howsure.readers.guess.summary import summary_of
from howsure.readers.guess.tables import Attempt, Tables
from howsure.readers.guess.unsure import Unsure
from howsure.readers.join import join
from howsure.readers.options import NONE, ReadOptions, as_arguments, combined
from howsure.readers.plan import FILE, Plan
from howsure.readers.receipt import Dataset
from howsure.readers.reshape import Part

MOST_READINGS = 4


class Proposal(NamedTuple):
    options: ReadOptions  # those that select it, beyond what the user has said
    dataset: Dataset  # with its plan


def guess(opened: Opened, options: ReadOptions) -> Dataset:
    """The one reading that is clearly right. Otherwise `AmbiguousReading` has the likeliest."""
    tables = Tables(opened, options)
    try:
        return _attempt(tables, options, {}).dataset
    except Unsure as unsure:
        faults: list[InputError] = []
        found = _distinct(_settled(tables, options, {}, unsure, faults))
        if readings := list(map(_reading, islice(found, MOST_READINGS))):
            raise AmbiguousReading(unsure.why, readings) from None
        raise next(iter(faults), InputError(unsure.why)) from None


def _reading(proposal: Proposal) -> Reading:
    options, dataset = proposal
    arguments = tuple(as_arguments(options))
    return Reading(summary_of(dataset, options), arguments, dict(options), dataset.previews)


def _settled(
    tables: Tables, said: ReadOptions, chosen: ReadOptions, unsure: Unsure, faults: list[InputError]
) -> Iterator[Proposal]:
    """Each choice with its likeliest sequel first, and only then the sequels' alternatives."""

    def following(choice: ReadOptions) -> Iterator[Proposal]:
        if (more := combined(chosen, choice)) == chosen:
            return
        try:
            yield _attempt(tables, said, more)
        except Unsure as further:
            yield from _settled(tables, said, more, further, faults)
        except InputError as fault:
            faults.append(fault)

    first, *others = map(following, unsure.choices)
    # The likeliest choice's own alternative outranks the fourth choice.
    order = [first, *others[:2], first, *others[2:], first, first, *others]
    return filter(None, (next(branch, None) for branch in order))


def _distinct(proposals: Iterator[Proposal]) -> Iterator[Proposal]:
    seen = []
    for proposal in proposals:
        if (plan := proposal.dataset.plan) not in seen:
            seen.append(plan)
            yield proposal


def _attempt(tables: Tables, said: ReadOptions, chosen: ReadOptions) -> Proposal:
    options = combined(said, chosen)
    attempt = Attempt(tables, options)
    parts = attempt.in_order
    judgments, notes = join(parts)
    questions, faults = label_plans(judgments, parts, options)
    _check_names(tables.opened, options, [*questions, *faults])
    wanted = options.get("question") or ""
    if faults and (not questions or (wanted in faults)):
        raise faults.get(wanted) or next(iter(faults.values()))
    asked = (
        {q: scale for q, scale in Study(parts).questions.items() if q in questions}
        if attempt.gold
        else {}
    )
    by_position = not any(part.plan.item_column for part in parts)
    gold = {sheet: gold_plan(sheet, asked, options, by_position) for sheet in attempt.gold if asked}
    exclude = tuple(name for name in options.get("exclude") or () if name != NONE)
    plan = Plan(tuple(attempt.plans(gold)), questions, exclude)
    unread = [*tables.opened.unread, *attempt.unread.values()]
    opened = replace(tables.opened, unread=unread)
    dataset = finished(opened, plan, parts, judgments, list(gold.items()), notes, options)
    notes = _checked(dataset, parts, options, has_gold=bool(gold))
    receipt = replace(dataset.receipt, notes=(*dataset.receipt.notes, *notes))
    return Proposal(chosen, replace(dataset, receipt=receipt, previews=tuple(attempt.previews)))


def _check_names(opened: Opened, options: ReadOptions, questions: list[str]) -> None:
    known = {name.casefold() for name in questions}
    for name in options.get("only_for") or ():
        if name.casefold() not in known and not opened.named(name):
            there = quoted([*opened.names, *questions], 12)
            raise InputError(
                f'There is no table or question "{name}" for --only-for, only {there}.'
            )


def _checked(
    dataset: Dataset, parts: Sequence[Part], options: ReadOptions, has_gold: bool
) -> list[str]:
    """What only the finished studies can show."""
    receipt, studies = dataset.receipt, dataset.studies
    skipped = {entry.reason: entry.count for entry in receipt.skipped}
    everything = [options, *(options.get("only_for") or {}).values()]
    is_told = any("repeats" in own for own in everything)
    if not is_told and not are_few(lost := skipped.get(reasons.CHANGED, 0), receipt.rows_kept):
        why = f"{lost:,} answers differ from a later one by the same annotator to the same item."
        raise Unsure(why, [{"repeats": "last"}, {"repeats": "apart"}])
    notes = list(_unmatched(parts, options, has_gold))
    files = [part.plan.called for part in parts if part.plan.who == FILE]
    for study in studies:
        if "exclude" not in options and all(part.plan.who for part in parts if part.plan.labels):
            check_annotators(study, files if study is studies[0] else [])
        own = check_labels(
            study, said_of(str(study.question), options), len(receipt.all_questions) == 1
        )
        notes += [f"{study.question}: {note}" if studies[1:] else note for note in own]
    return notes


def _unmatched(parts: Sequence[Part], options: ReadOptions, has_gold: bool) -> Iterator[str]:
    """Labels that the options name, and nobody gave."""
    missing, merges = options.get("missing") or (), options.get("merge") or {}
    cells = (
        {cell for part in parts for cell in part.judgments.answer.values}
        if missing or merges
        else ()
    )
    key = keyed(options.get("level") or "nominal")
    known = {
        key(own)
        for cell in cells
        for mark in ("", ";", "|", ",")
        for own in choices_in(cell, mark) or ()
    }
    if unused := [code for code in missing if key(code) not in known]:
        yield f"No answer is {quoted(unused)}, which was to be read as missing. Check its spelling."
    known |= {key(as_text(new)) for new in merges.values()}
    if (
        unknown := [as_text(old) for old in merges if key(as_text(old)) not in known]
    ) and not has_gold:
        raise InputError(f"There is no label {quoted(unknown)} to merge. Check its spelling.")
