"""A reading in plain words: its counts, and then what sets it apart."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from howsure.data.cells import quoted
from howsure.data.study import Study
from howsure.readers.options import NONE, USES, ReadOptions
from howsure.readers.plan import FILE, PLAIN_QUESTION, ROW_PER_JUDGMENT, TablePlan
from howsure.readers.receipt import Dataset
from howsure.readers.unfold import systems_among
from howsure.wording import count, sentences

_LAYOUTS = {
    "long": 'Labels are in {labels}, and "{who}" says who gave them.',
    "unnamed": "Labels are in {labels}, and nobody is named.",
    "per-annotator": "Labels are in {labels}, and each file or sheet is an annotator.",
    "transposed": "Each row is an annotator, and {labels} are items.",
    "wide": "{labels} are annotators.",
    "anonymous": "{labels} are each item's labels, by whoever gave them.",
    "counts": "{labels} are labels, and their cells count the votes.",
    "grouped": "Each annotator has a column for {asked}, as in {first}.",
    "pairs": "Each pair of columns is a question.",
}
_OWN_ITEMS = "Each set of files has items of its own, though the ids are the same."
_CHOICES = {
    ("repeats", "last"): "Of repeated answers, the last counts.",
    ("repeats", "apart"): "Every repeat counts, and a named annotator's as another item.",
    ("repeats", "together"): "An annotator's rows for an item are the choices of one answer.",
    ("match_by", "id"): "Ids that are written differently are different items.",
    ("match_by", "stem"): "An id is the same in any case, folder, extension or padding.",
    ("match_by", "folder"): "An id is its name and its last folder, however they are written.",
    ("match_by", "number"): "Ids with the same number are one item.",
    ("date_order", "day-first"): "Dates give the day first: 01/02 is the first of February.",
    ("date_order", "month-first"): "Dates give the month first: 01/02 is the second of January.",
    ("multi_label", "yes"): "An answer is several choices, in any order.",
    ("multi_label", "ordered"): "Each list is one answer, and its order matters.",
    ("multi_label", "no"): "A comma is a decimal point.",
}


def summary_of(dataset: Dataset, chosen: ReadOptions) -> str:
    scopes: dict[str, Mapping[str, Any]] = {"": chosen, **(chosen.get("only_for") or {})}
    held = defaultdict[str, list[str]](list)
    for name, said in scopes.items():
        for words in _choices(name, said):
            held[words] += [name] * (bool(name) and name not in words)
    choices = [f"In {quoted(own, 3)}: {words}" if own else words for words, own in held.items()]
    if called := dict.fromkeys(said["called"] for said in scopes.values() if "called" in said):
        choices.insert(0, f"The files are by {quoted(called, 6)}.")
    is_about_layout = not choices or (
        any("layout" in own for own in scopes.values()) and not called
    )
    plans = [table.plan for table in dataset.previews[:2] if table.plan and is_about_layout]
    return sentences(_counts(dataset.studies), *dict.fromkeys(map(_layout, plans)), *choices)


def _counts(studies: Sequence[Study]) -> str:
    people = len(set().union(*(study.annotators for study in studies)))
    counts = [
        count(people, "annotator") if people else "Unnamed annotators",
        count(len(studies), "question"),
        count(len(set().union(*(study.items for study in studies))), "item"),
        count(sum(study.n_judgments for study in studies), "judgment"),
    ]
    return f"{', '.join(counts)}."


def _layout(plan: TablePlan) -> str:
    questions = [question for question, _ in plan.label_group]
    kind = "unnamed" if plan.layout == "long" and not plan.who else plan.layout
    held = _LAYOUTS[kind].format(
        labels=quoted(plan.labels, 6),
        who=plan.who,
        asked=quoted(questions, 4),
        first=quoted(plan.label_group[0][1] if questions else (), 8),
    )
    item = " with ".join("its file" if name == FILE else f'"{name}"' for name in plan.item_column)
    item = f"An item is known by {item or 'its row'}."
    if plan.layout == "transposed":
        item = f"They answer {quoted(questions, 4)}." * (questions != [PLAIN_QUESTION])
    asked = f'"{plan.question_column}" says what is asked.' * bool(plan.question_column)
    if plan.question_column == FILE:
        asked = "Each file or sheet is a question."
    folded = f"Each row holds several judgments, in {quoted(plan.unfold, 3)}."
    if systems := systems_among(plan.unfold):
        folded = f"{quoted(systems, 4)} are systems with columns of their own."
    runs = [own for _, own in plan.label_group if own[1:] and plan.layout in ROW_PER_JUDGMENT]
    ticks = (f"{quoted(own, 3)} are the labels of one question." for own in runs[:2])
    return sentences(folded * bool(plan.unfold), held, *ticks, item, asked)


def _choices(name: str, said: Mapping[str, Any]) -> Iterator[str]:
    yield from (words for (option, value), words in _CHOICES.items() if said.get(option) == value)
    if mark := said.get("separator"):
        yield "Each answer is one label." if mark == NONE else f'"{mark}" joins several choices.'
    if "called" in said and "label_group" in said:
        yield "The rest of a file's name says what is asked."
    if item_set := said.get("item_set"):
        yield "An id is one item in every file." if item_set == NONE else _OWN_ITEMS
    if use := said.get("treat_as"):
        yield f"{name} is {'read too, as ' * (use == 'annotator')}{USES[use]}."
    if merges := [f'"{old}" counts as "{new}"' for old, new in said.get("merge", {}).items()]:
        yield ", ".join(merges[:4]) + (", and so on." if merges[4:] else ".")
    joined = said.get("join", {})
    yield from (f'"{a}" is the same person as "{b}".' for a, b in joined.items() if a != b)
    if apart := [old for old, new in joined.items() if old == new]:
        yield f"{quoted(apart, 3)} {'are each' if apart[1:] else 'is'} another annotator."
    if order := said.get("order"):
        yield f"From lowest to highest: {quoted(order, 12)}."
    if said.get("similar_labels") or said.get("not_missing"):
        yield "Every label stays as it is written."
    if missing := said.get("missing"):
        yield f"{quoted(missing)} mean{'s' * (len(missing) == 1)} no answer."
    for option, kind in ("machines", "a machine"), ("people", "a person"):
        yield from (f'"{own}" is {kind}.' for own in said.get(option, ()))
    if ticks := said.get("tick_column"):
        yield "An empty cell is " + ("no answer." if ticks == [NONE] else 'the answer "0".')
    if status := said.get("status_column"):
        yield (
            "Every row counts."
            if status == NONE
            else f'The rows that "{status}" marks are left out.'
        )
    if level := said.get("level"):
        yield f"The answers are {'names' if level == 'nominal' else 'ratings'}."
    if named := [name for name in said.get("exclude", ()) if name != NONE]:
        yield f"{quoted(named)} {'are' if named[1:] else 'is'} left out."
    if kept := said.get("include"):
        yield f"{quoted(kept)} {'stay' if kept[1:] else 'stays'} in."
