"""Known answers: from a file, a mapping, a returned audit sheet or a column of the labels' file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from howsure.data.cells import GAP_SIGNS, fold, quoted, tidy
from howsure.data.column import Column
from howsure.data.study import Study
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.assigned import assigned
from howsure.readers.cleaning.doubts import is_slip
from howsure.readers.cleaning.labels import (
    choices_in,
    keyed,
    label_of,
    label_order,
    merge_targets,
    separator_in,
)
from howsure.readers.containers.sources import is_file, open_source
from howsure.readers.joining.items import respelled, respelled_note
from howsure.readers.joining.questions import matching_questions, question_for
from howsure.readers.options import ReadOptions
from howsure.readers.sheet import Sheet
from howsure.readers.tables.keys import row_ids
from howsure.readers.vocabulary import vocabulary
from howsure.wording import count

_Choices = dict[str, frozenset[str]]  # by item


@dataclass(frozen=True)
class Known:
    """Known answers to one question, as written."""

    source: str
    question: str
    labels: dict[str, str]  # by item
    random: frozenset[str] = frozenset()  # the items of an audit's random sample, filled or not
    roles: dict[str, str] = field(default_factory=dict)


def sheets_of(gold: Any, options: ReadOptions) -> list[Sheet]:
    """The option `gold` as sheets."""
    if gold is None:
        return []
    if hasattr(gold, "items") and not hasattr(gold, "columns"):
        pairs = [{"item": item, "label": label} for item, label in gold.items()]
        return open_source(pairs, {}).sheets if pairs else []
    if not is_file(gold) and not hasattr(gold, "columns"):
        raise InputError("gold is a file, a data frame or a mapping from item to label.")
    return open_source(gold, {"encoding": options.get("encoding")}).sheets


def known_in(
    sheet: Sheet, studies: Sequence[Study], options: ReadOptions, by_position: bool
) -> Iterator[Known]:
    if not len(sheet):
        raise InputError(f"{sheet.name} holds no known answers. Fill it in, or leave it out.")
    key = assigned(sheet, options).chosen("item") if sheet.titles else []
    key = key or (["item"] if "item" in sheet else row_ids(sheet) or list(sheet)[:-1][:1])
    rest = sheet.but(*key)
    if not rest.raw or not (key or by_position):
        raise InputError(f"{sheet.name} needs a column of items and one of their known labels.")
    item = sheet.ids(key)
    asked = {names.key(str(study.question)) for study in studies}
    held = rest.named("gold") or [name for name in rest if names.key(name) in asked]
    held = held or rest.named("label", "subject")[:1] or list(rest)[-1:]
    random = frozenset(item.take(sheet["sample"].where(lambda cell: fold(cell) == "random")))
    for name in held:
        column = sheet[name]
        if not column.map(keyed(options)).follows(item):
            raise InputError(f"{sheet.name} gives some item two different labels. Keep one.")
        roles = dict.fromkeys(key, "item") | {name: "gold"}
        labels = column.by(item)
        if key and any(key[0] in study.items for study in studies):
            labels[key[0]] = name  # the first row was no header
        yield Known(sheet.name, name, labels, random, roles)


def question_of(known: Known, studies: Sequence[Study], options: ReadOptions) -> str:
    """The question that these answers belong to."""
    if len(studies) == 1:
        return str(studies[0].question)
    asked = {str(study.question): vocabulary(Column.of(_choices(study))) for study in studies}
    words = vocabulary(Column.of(known.labels.values()))
    name = "".join(word for word in names.words(known.question) if word not in names.GOLD_FILES)
    question = question_for(name, words, asked, known.source, options)
    wanted = matching_questions(options.get("question") or "", list(asked))
    return question or next(iter(wanted or asked))


def with_gold(study: Study, known: Known, options: ReadOptions) -> tuple[Study, list[str]]:
    """The study with these known answers added, and notes."""
    items = {*study.items, *study.unlabelled}
    restored = respelled(known.labels.keys() | known.random, items)
    given = {restored.get(i, i): own for i, own in _cleaned(known.labels, study, options).items()}
    gold = _of_items(given, items, study, known.source)
    notes = [f"Known answers for {count(len(gold), 'item')} came from {known.source}."]
    if not gold:
        notes = [f"No known answer is filled in yet in {known.source}."]
    if restored:
        notes.append(respelled_note(known.source, restored))
    if len(given) > len(gold):
        notes.append(f"{len(given) - len(gold):,} more are for items that are not in the study.")
    if unused := sorted(set().union(*gold.values()) - _choices(study)):
        _check_unused(unused, gold, study, known.source)
        notes.append(f"No annotator chose the known label {quoted(unused)}.")
    labels = {item: label_of(choices) for item, choices in gold.items()}
    audited = study.audited | ({restored.get(item, item) for item in known.random} & labels.keys())
    study = _with_labels(study, set(gold.values()), known.source)
    return replace(study, gold={**study.gold, **labels}, audited=audited), notes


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


def left_blank(known: Known, study: Study) -> int:
    """How many items of an audit's random sample have no answer."""
    drawn = known.random - respelled(known.random, study.audited).keys()
    return len(drawn - study.audited)


def with_own_gold(
    study: Study, labels: Mapping[str, str], options: ReadOptions
) -> tuple[Study, list[str]]:
    """Gold from a column beside the labels, unless it is something else under that name."""
    try:
        golden, notes = with_gold(study, Known("a column of the file", "", dict(labels)), options)
    except InputError:
        return study, ["The gold column does not hold this question's labels, so it was not used."]
    code = golden.gold_label
    has = np.flatnonzero(code >= 0)
    covers = len(has) > 0.8 * study.n_items and golden.n_labels == study.n_labels
    if covers and np.all(study.votes[code[has], has] == study.votes.max(axis=0)[has]):
        return study, [
            "The gold column never departs from the majority, so it was probably made from "
            "the votes and was not used. If it is independent, give it as a file of its own."
        ]
    return golden, notes


def _choices(study: Study) -> frozenset[str]:
    return frozenset().union(*study.choices) if study.choices else frozenset(study.labels)


def _cleaned(labels: Mapping[str, str], study: Study, options: ReadOptions) -> _Choices:
    """Each item's choices, spelled as in the study. Items with no answer are dropped."""
    key, targets = keyed(options), merge_targets(options)
    spelling = {key(choice): choice for choice in _choices(study)}
    gaps = GAP_SIGNS.union(map(key, options.get("missing") or ())) - spelling.keys()
    cells = dict.fromkeys(labels.values())
    separator = separator_in(cells, {"multi_label": "yes" if study.choices else "no"})
    meaning = {}
    for cell in cells:
        choices = [cell] if key(cell) in spelling else choices_in(cell, separator)
        if study.choices:
            choices = [part for choice in choices or () for part in choice.split(" + ")]
        merged = [targets.get(key(c), c) for c in choices or () if key(c) not in gaps]
        meaning[cell] = frozenset(spelling.setdefault(key(c), c) for c in merged)
    return {item: meaning[cell] for item, cell in labels.items() if meaning[cell]}


def _check_unused(unused: list[str], gold: _Choices, study: Study, source: str) -> None:
    used = sorted(_choices(study), key=label_order)
    foreign = sum(not choices.isdisjoint(unused) for choices in gold.values())
    slips = [label for label in unused if is_slip(label, used)]
    if slips or (foreign > len(gold) / 2 and study.n_labels > 1) or study.level != "nominal":
        raise InputError(
            f"{source} has the label {quoted(slips or unused)}, and the annotators chose from "
            f"{quoted(used)}. Correct it there, or map it with --merge OLD=NEW."
        )


def _with_labels(study: Study, answers: set[frozenset[str]], source: str) -> Study:
    new = sorted((a for a in answers if label_of(a) not in study.labels), key=label_of)
    if not study.choices and any(len(answer) > 1 for answer in new):
        raise InputError(f"{source} gives an item several labels, and annotators chose one.")
    labels = (*study.labels, *map(label_of, new))
    return replace(study, labels=labels, choices=study.choices and (*study.choices, *new))
