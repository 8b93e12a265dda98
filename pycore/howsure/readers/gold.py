"""Known answers: from a file, a mapping, a returned audit sheet or a column of the labels' file."""

from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import replace

import numpy as np

from howsure.data.cells import GAP_SIGNS, fold, number, quoted, tidy
from howsure.data.population import drawn_from, population_of
from howsure.data.scales import MAX_SCALE_POINTS
from howsure.data.study import Study
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.clean.labels import (
    SEPARATORS,
    choices_in,
    is_slip,
    keyed,
    label_of,
    label_order,
    merge_targets,
)
from howsure.readers.join import respelled, respelled_note
from howsure.readers.plan import LabelPlan, TablePlan
from howsure.readers.receipt import Dataset, file_read
from howsure.readers.reshape import Part
from howsure.readers.sheet import Sheet
from howsure.wording import count

_Choices = dict[str, frozenset[str]]  # by item


def with_gold(dataset: Dataset, sheet: Sheet, plan: TablePlan) -> Dataset:
    """The dataset with this table's known answers."""
    studies, receipt = {str(study.question): study for study in dataset.studies}, dataset.receipt
    stated, notes = sheet[plan.question_column], []
    keys = stated.map(names.key)
    for question, (name,) in plan.label_group:
        if question not in studies:
            notes.append(f'The known answers in {sheet.name} are for "{question}".')
            continue
        study = studies[question]
        rules = dataset.plan.questions.get(question, LabelPlan(study.level))
        rows = keys.where({names.key(question)}.__contains__) | (keys.n_distinct < 2)
        studies[question], more = _from_column(study, sheet.rows(rows), name, plan, rules)
        notes += more
    asked = {names.key(own) for own in (*receipt.all_questions, *studies)}
    if plan.question_column and (strays := [q for q in stated.values if names.key(q) not in asked]):
        left = count(int(stated.where(strays.__contains__).sum()), "row")
        notes.append(f"{sheet.name} has {left} for {quoted(strays)}, which is no question here.")
    files, told = (*receipt.files, file_read(sheet, plan)), (*receipt.notes, *notes)
    receipt = replace(receipt, files=files, notes=told)
    return replace(dataset, studies=tuple(studies.values()), receipt=receipt)


def _from_column(
    study: Study, sheet: Sheet, name: str, plan: TablePlan, rules: LabelPlan
) -> tuple[Study, list[str]]:
    item = sheet.ids(plan.item_column)
    marked = set(item.take(sheet["sample"].where(lambda cell: fold(cell) == "random")))
    drawn = {"random": set(item.values) - {""}, "picked": set()}.get(plan.gold_sample, marked)
    if not sheet[name].map(keyed(rules.level)).follows(item):
        raise InputError(f"{sheet.name} gives some item two different labels. Keep one.")
    labels = sheet[name].by(item)
    if plan.item_column and plan.item_column[0] in study.items:
        labels[plan.item_column[0]] = name  # the first row was no header
    # Whoever fills in an audit sheet was given the labels, so any other is a slip.
    if marked and (unknown := _unknown(labels, study, rules)):
        raise _foreign(unknown, study, sheet.name)
    study, notes = _added(study, labels, drawn, rules, sheet.name)
    return _sampled(study, drawn) if drawn else study, notes


def _sampled(study: Study, drawn: Set[str]) -> Study:
    """With what the random sample still lacks."""
    blank = drawn - respelled(drawn, study.audited, study.match_by).keys() - study.audited
    covered = len(drawn_from(study, study.audited | blank))
    behind = len(study.audited) * (len(population_of(study)) / max(covered, 1) - 1)
    return replace(study, audit_blank=len(blank), audit_behind=round(behind))


def in_columns(part: Part) -> Iterator[tuple[str, dict[str, str]]]:
    """By question, the known answers that stand beside a table's labels."""
    for question, (name,) in part.plan.gold_column:
        yield question, part.sheet[name].by(part.sheet.ids(part.plan.item_column))


def with_own_gold(
    study: Study, labels: Mapping[str, str], rules: LabelPlan
) -> tuple[Study, list[str]]:
    """Gold from a column beside the labels, unless it is something else under that name."""
    if "-1" not in study.labels:  # which datasets write where the answer is unknown
        labels = {item: label for item, label in labels.items() if label != "-1"}
    with suppress(InputError):
        golden, notes = _added(study, labels, set(), rules, "a column of the file")
        code = golden.gold_label
        has = np.flatnonzero(code >= 0)
        covers = len(has) > 0.8 * study.n_items and golden.n_labels == study.n_labels
        if covers and np.all(study.votes[code[has], has] == study.votes.max(axis=0)[has]):
            return study, [
                "The gold column never departs from the majority, so it was probably made from "
                "the votes and was not used. If it is independent, give it as a file of its own."
            ]
        return golden, notes
    return study, ["The gold column does not hold this question's labels, so it was not used."]


def _added(
    study: Study, labels: Mapping[str, str], drawn: Set[str], rules: LabelPlan, source: str
) -> tuple[Study, list[str]]:
    """`drawn` are the items of an audit's random sample, filled in or not."""
    items = {*study.items, *study.unlabelled}
    restored = respelled(labels.keys() | drawn, items, study.match_by)
    given = {restored.get(item, item): own for item, own in _cleaned(labels, study, rules).items()}
    gold = _of_items(given, items, study, source)
    notes = [f"Known answers for {count(len(gold), 'item')} came from {source}."]
    if not gold:
        notes = [f"No known answer is filled in yet in {source}."]
    if restored:
        notes.append(respelled_note(source, restored))
    if len(given) > len(gold):
        notes.append(f"{len(given) - len(gold):,} more are for items that are not in the study.")
    if unused := sorted(set().union(*gold.values()) - choices_of(study)):
        _check_unused(unused, gold, study, source)
        is_fine = study.n_labels > MAX_SCALE_POINTS and None not in map(number, unused)
        notes += [f"No annotator chose the known label {quoted(unused)}."] * (not is_fine)
    known = {item: label_of(choices) for item, choices in gold.items()}
    audited = study.audited | ({restored.get(item, item) for item in drawn} & known.keys())
    study = _with_labels(study, set(gold.values()), source)
    return replace(study, gold={**study.gold, **known}, audited=audited), notes


def _of_items(given: _Choices, items: set[str], study: Study, source: str) -> _Choices:
    """Those that are for the study's items, by their ids or else by their texts."""
    if items.isdisjoint(given):
        by_text = {tidy(text): item for item, text in study.texts.items()}
        given = {by_text.get(item, item): choices for item, choices in given.items()}
    if given and items.isdisjoint(given):
        raise InputError(
            f"No item of {source} is in the study: it has {quoted(given, 3)}, and the study "
            f"{quoted(study.items, 3)}. Use the same ids in both, if need be with --item-column."
        )
    return {item: choices for item, choices in given.items() if item in items}


def items_of(dataset: Dataset) -> set[str]:
    return {item for study in dataset.studies for item in (*study.items, *study.unlabelled)}


def choices_of(study: Study) -> frozenset[str]:
    return frozenset().union(*study.choices) if study.choices else frozenset(study.labels)


def _cleaned(labels: Mapping[str, str], study: Study, rules: LabelPlan) -> _Choices:
    """Each item's choices, spelled as in the study. Items with no answer are dropped."""
    key, targets = keyed(rules.level), merge_targets(rules)
    spelling = {key(choice): choice for choice in choices_of(study)}
    gaps = GAP_SIGNS.union(map(key, rules.missing)) - spelling.keys()
    meaning = {}
    for cell in dict.fromkeys(labels.values()):
        separator = next((own for own in SEPARATORS if own in cell and study.choices), "")
        choices = [cell] if key(cell) in spelling else choices_in(cell, separator)
        merged = [targets.get(key(c), c) for c in choices or () if key(c) not in gaps]
        meaning[cell] = frozenset(spelling.setdefault(key(c), c) for c in merged)
    return {item: meaning[cell] for item, cell in labels.items() if meaning[cell]}


def known_answers(labels: Mapping[str, str], study: Study, rules: LabelPlan) -> dict[str, str]:
    """Those that the study has or offers, as it spells them."""
    known = choices_of(study).union(study.unused_labels)
    fit = (own for own in _cleaned(labels, study, rules).items() if own[1] <= known)
    given = {item: label_of(choices) for item, choices in fit if study.choices or len(choices) == 1}
    return given | {item: label for item, label in labels.items() if label in study.labels}


def _unknown(labels: Mapping[str, str], study: Study, rules: LabelPlan) -> list[str]:
    given = frozenset[str]().union(*_cleaned(labels, study, rules).values())
    return sorted(given - choices_of(study) - {*study.unused_labels, *rules.order})


def _foreign(labels: list[str], study: Study, source: str) -> InputError:
    return InputError(
        f"{source} has the label {quoted(labels)}, and the annotators chose from "
        f"{quoted(sorted(choices_of(study), key=label_order))}. Correct it there, or say which "
        "of these it means, with --merge."
    )


def _check_unused(unused: list[str], gold: _Choices, study: Study, source: str) -> None:
    used = sorted(choices_of(study), key=label_order)
    foreign = sum(not choices.isdisjoint(unused) for choices in gold.values())
    slips = [label for label in unused if is_slip(label, used)]
    if slips or (foreign > len(gold) / 2 and study.n_labels > 1) or study.level != "nominal":
        raise _foreign(slips or unused, study, source)


def _with_labels(study: Study, answers: set[frozenset[str]], source: str) -> Study:
    new = sorted((a for a in answers if label_of(a) not in study.labels), key=label_of)
    if not study.choices and any(len(answer) > 1 for answer in new):
        raise InputError(f"{source} gives an item several labels, and annotators chose one.")
    labels = (*study.labels, *map(label_of, new))
    return replace(study, labels=labels, choices=study.choices and (*study.choices, *new))


def is_audit(sheet: Sheet) -> bool:
    return sheet.has("item", "label", "sample") and "random" in map(fold, sheet["sample"].values)
