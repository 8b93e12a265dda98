"""The user's own decisions on items, and notes: from a sheet, and onto the studies."""

from collections.abc import Mapping
from dataclasses import replace

from howsure.data.cells import quoted
from howsure.data.column import Column
from howsure.data.study import Decision, Study
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.answer_columns import last_word, with_one_id
from howsure.readers.clean.studies import the_question
from howsure.readers.gold import choices_of, is_audit, items_of, known_answers
from howsure.readers.join import respelled
from howsure.readers.plan import LabelPlan
from howsure.readers.receipt import Dataset
from howsure.readers.sheet import Sheet
from howsure.wording import count

Decisions = dict[str, dict[str, Decision]]  # by question and item

_HEADERS = ("decision", "decided", "resolution")


def is_decisions(sheet: Sheet) -> bool:
    """Whether it is the table of disagreements, which nobody would mean as labels."""
    return sheet.has("item", "votes", "who") and bool(_columns(sheet))


def _columns(sheet: Sheet) -> list[str]:
    """Those whose names could head decisions."""
    named = [name for name in sheet if names.key(name) in _HEADERS] + sheet.hinted("aggregate")
    named = [name for name in named if name != "disagreement"]
    return named + ([] if "votes" in sheet else sheet.hinted("label", "gold", "subject"))


def decisions_in(sheet: Sheet, dataset: Dataset, question: str | None) -> Decisions:
    """`question` is for a sheet that does not say."""
    if is_audit(sheet):
        raise InputError(
            f"{sheet.name} is an audit sheet, not one of decisions. Give it as --gold."
        )
    named, labels = _columns(sheet), set[str]().union(*map(choices_of, dataset.studies))
    sheet = with_one_id(sheet, dataset.plan.key, items_of(dataset))
    ids = sheet.find("item") or next(iter(sheet.hinted("item", "id")), "")
    decided = "".join(named[:1])
    if named and "votes" not in sheet:
        decided = last_word(sheet.but(ids), named, labels, "decision")
    if not decided or not ids:
        raise InputError(
            f'{sheet.name} needs the columns "item" and "decision", and may have "note" and '
            f'"question". It has {quoted(sheet)}.'
        )
    comments = (name for name in sheet if names.is_comment(name))
    note = next(comments, "")
    studies = {str(study.question): study for study in dataset.studies}
    sheet = sheet.rows(sheet[decided].filled | sheet[note].filled)
    known = dataset.receipt.all_questions
    asked = sheet["question"] if len(known) > 1 else Column.constant(known[0], len(sheet))
    found = {}
    for name, rows in asked.rows_by_value() if len(sheet) else ():
        if (name := the_question(name or question or "", known)) in studies:
            own = sheet.rows(rows)
            rules = dataset.plan.questions.get(name, LabelPlan())
            found[name] = _of_study(own, (ids, decided, note), studies[name], rules)
    return found


def _of_study(
    sheet: Sheet, columns: tuple[str, str, str], study: Study, rules: LabelPlan
) -> dict[str, Decision]:
    item, decided, note = (sheet[name] for name in columns)
    items = {*study.items, *study.unlabelled}
    item = item.renamed(respelled(item.values, items, study.match_by))
    if items.isdisjoint(item.values):
        raise InputError(
            f"No item of {sheet.name} is in the study: it has {quoted(item.values, 3)}, and the "
            f"study {quoted(study.items, 3)}. Use the same ids in both."
        )
    if not decided.map(str.casefold).follows(item):
        raise InputError(f"{sheet.name} gives some item two different decisions. Keep one.")
    typed, notes = decided.by(item), note.by(item)
    labels = known_answers(typed, study, rules)
    if wrong := [name for name in typed if name not in labels]:
        raise InputError(
            f'{sheet.name} has the decision "{typed[wrong[0]]}" for {wrong[0]}, and the labels '
            f"are {quoted(sorted(choices_of(study)), 12)}. Correct it there."
        )
    return {name: Decision(labels.get(name, ""), notes.get(name, "")) for name in labels | notes}


def with_decisions(dataset: Dataset, decisions: Mapping[str, Mapping[str, Decision]]) -> Dataset:
    """A decision follows its label through a merge. One on an absent item or label is not used."""
    studies, notes = [], []
    for study in dataset.studies:
        own = decisions.get(str(study.question), {})
        items = {*study.items, *study.unlabelled} if own else set()
        rules = dataset.plan.questions.get(str(study.question), LabelPlan())
        labels = known_answers({item: given.label for item, given in own.items()}, study, rules)
        used = {i: Decision(labels.get(i, ""), own[i].note) for i in own if i in items}
        studies.append(replace(study, decisions={**study.decisions, **used}) if used else study)
        if other := [i for i, label in labels.items() if study.gold.get(i, label) != label]:
            notes.append(
                f"{count(len(other), 'decision differs', 'decisions differ')} from the known "
                f"answer, and the decision stands: {quoted(other, 3)}."
            )
        if unused := [i for i in own if own[i].label and not (i in items and i in labels)]:
            notes.append(
                f"{count(len(unused), 'decision is', 'decisions are')} not used, as the study has "
                f"no such item or label: {quoted(unused, 3)}."
            )
    return replace(dataset, studies=tuple(studies)).noted(*notes)
