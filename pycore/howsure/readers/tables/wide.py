"""Tables with a column per annotator, and their kin."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

import numpy as np

from howsure.errors import AmbiguousInput, InputError
from howsure.readers import limits, names
from howsure.readers.answers import PLAIN_QUESTION, Answers, is_prose
from howsure.readers.cells import natural, quoted
from howsure.readers.column import Column
from howsure.readers.options import ReadOptions
from howsure.readers.sheet import NoLabels, Sheet
from howsure.readers.tables import columns
from howsure.readers.tables.columns import chosen, row_ids, texts_in, unassigned
from howsure.readers.tables.vocabulary import (
    could_be_labels,
    groups,
    is_numeric,
    match_rate,
    vocabulary,
)
from howsure.wording import count

_BOUNDARY = re.compile(r"[\s_.:/|(\[-]+|(?<=[a-z])(?=[A-Z])|(?<=[0-9])(?=[A-Za-z])")
_ABOUT_THE_ITEM = ("bookkeeping", "group", "property", "id", "item", "text", "question")


def annotator_columns(sheet: Sheet, options: ReadOptions) -> list[str]:
    """The largest set of columns that share their labels, with any that are still empty."""
    if given := chosen(sheet, options, "label_column"):
        return given
    free = _candidates(sheet, options)
    plain = [name for name in free if names.role(name) not in _ABOUT_THE_ITEM]
    # Beside several people's columns, one called just "label" or "category" is nobody's.
    nobodys = [name for name in free.named("label") if f"{name} (2)" not in free]
    found = set((groups({n: sheet[n] for n in plain if n not in nobodys}) or [[]])[0])
    if len(found) < 2:
        found, nobodys = set((groups({name: sheet[name] for name in plain}) or [[]])[0]), []
    if len(found) < 2 and "layout" in options:
        found = {name for name in plain if could_be_labels(sheet[name])}
    if not sheet.titles:
        found |= {name for name in free if is_numeric(vocabulary(sheet[name]))}
    members = {name for name in plain if names.role(name) == "member"}
    if len(members) > 1:
        found = members | found if found & members else members
    words = vocabulary(Column.stacked([sheet[name] for name in list(found)[:50]]))
    for name in set(free) - found - set(nobodys):
        own = vocabulary(sheet[name])
        # A person may be called Page or Day. Among numbers, such a name is taken at its word.
        if (own.keys() <= words.keys() and not is_numeric(words)) if own else name in plain:
            found.add(name)
    return [name for name in free if name in found]


def grid(sheet: Sheet, options: ReadOptions) -> dict[str, tuple[str, str]]:
    """Each column's question and annotator, where names cross the two, as `tone_ana`."""
    free = chosen(sheet, options, "label_column") or [
        name for name in _candidates(sheet, options) if names.role(name) != "bookkeeping"
    ]
    cuts = {name: _cuts(name) for name in free if sheet.titles.get(name)}
    lefts, rights = defaultdict(set), defaultdict(set)
    for left, right in (cut for options in cuts.values() for cut in options):
        lefts[left].add(right)
        rights[right].add(left)
    pairs = {}
    for name, possible in cuts.items():
        sizes = {cut: (len(lefts[cut[0]]), len(rights[cut[1]])) for cut in possible}
        if crossing := [cut for cut in possible if min(sizes[cut]) > 1]:
            pairs[name] = max(crossing, key=lambda cut: np.prod(sizes[cut]))
    sides = [set(side) for side in zip(*pairs.values(), strict=True)]
    if len(pairs) < max(4, len(free) / 2) or len(pairs) < 0.7 * len(sides[0]) * len(sides[1]):
        return {}
    who = _annotator_side(sheet, pairs, sides)
    found = {name: (pair[1 - who], pair[who]) for name, pair in pairs.items()}
    return {name: pair for name, pair in found.items() if names.role(pair[0]) != "bookkeeping"}


def _candidates(sheet: Sheet, options: ReadOptions) -> Sheet:
    free = unassigned(sheet, options, *_item_columns(sheet, options))
    gone = {*free.named("gold", "aggregate")}
    gone |= {name for name in free if is_prose(free[name]) and _seldom_repeats(free[name])}
    gone |= {name for name in list(free)[:1] if sheet.titles.get(name) == ""}
    return free.only(name for name in free if name not in gone)


def _seldom_repeats(column: Column) -> bool:
    return column.n_distinct > 0.8 * column.n_filled


def _item_columns(sheet: Sheet, options: ReadOptions) -> list[str]:
    return chosen(sheet, options, "item_column") or row_ids(unassigned(sheet, options))


def _cuts(name: str) -> list[tuple[str, str]]:
    cuts = ((name[: m.start()], name[m.end() :].rstrip(")]")) for m in _BOUNDARY.finditer(name))
    return [cut for cut in cuts if all(cut)][:8]


def _annotator_side(sheet: Sheet, pairs: dict[str, tuple[str, str]], sides: list[set[str]]) -> int:
    named = [all(names.role(part) == "member" for part in side) for side in sides]
    if sum(named) == 1:
        return named.index(True)

    def agreement(who: int) -> float:
        ordered = sorted(pairs, key=lambda name: pairs[name][1 - who])[:200]
        same = [(a, b) for a, b in pairwise(ordered) if pairs[a][1 - who] == pairs[b][1 - who]]
        return fmean(match_rate(sheet[a], sheet[b]) for a, b in same) if same else 0.0

    # Two people's answers to one question match more often than one person's to two.
    return int(agreement(1) >= agreement(0))


def read(sheet: Sheet, options: ReadOptions, layout: str | None) -> Answers:
    crossed = grid(sheet, options) if layout in (None, "grouped") else {}
    if layout == "grouped" and not crossed:
        raise InputError(
            f"The columns of {sheet.name} are not named by question and annotator, as tone_ana, "
            "tone_ben, topic_ana, topic_ben. Rename them, or choose another layout."
        )
    held = list(crossed) or annotator_columns(sheet, options)
    if layout in ("pairs", "counts") and "label_column" not in options:
        held = [n for n in _candidates(sheet, options) if names.role(n) not in _ABOUT_THE_ITEM]
    if not held:
        raise NoLabels(f"{sheet.name} has no column that looks like labels, only {quoted(sheet)}.")
    if layout is None and not crossed:
        _ask_if_counts(sheet, held)
    layout = layout or ("grouped" if crossed else "wide")
    key = _item_columns(sheet, options)
    rest = unassigned(sheet, options, *held, *key)
    item = Column.combined([sheet[name] for name in key] or [sheet.positions()])
    question = chosen(sheet, options, "question_column")
    if key and not question:
        question, more = columns.explain_repeats(rest, [item], options)
        item = Column.combined([item, *(sheet[name] for name in more)])
    if layout == "counts":
        answers = _from_counts(sheet, held, item)
    else:
        pairs = crossed or (_in_pairs(sheet, held) if layout == "pairs" else {})
        asked, who = zip(*(pairs.get(name, (PLAIN_QUESTION, name)) for name in held), strict=True)
        answers = from_cells(sheet, f"{layout} table", held, asked, item, Column.of(who))
    if question:
        answers.question = sheet[question[0]].take(answers.row).ranked(natural)
    answers.identity = "none" if layout in ("anonymous", "counts") else "given"
    answers.ids = "own" if key else "position"
    answers.layout, answers.layouts = layout, _offers(sheet, held, crossed)
    answers.roles |= dict.fromkeys(key, "item") | dict.fromkeys(question, "question")
    _describe(answers, rest.only(name for name in rest if name not in question), key, options)
    if "layout" not in options:
        answers.notes += _doubts(sheet, held, key)
    return answers


def _describe(answers: Answers, rest: Sheet, key: list[str], options: ReadOptions) -> None:
    sheet = answers.sheet
    texts = chosen(sheet, options, "text_column") or texts_in(sheet.only([*key, *rest]))
    answers.describe({name: sheet.raw[name] for name in (*texts, *rest)}, texts)
    if answers.question.n_distinct == 1 and (gold := rest.named("gold")):
        answers.gold, answers.roles[gold[0]] = sheet[gold[0]].take(answers.row), "gold"
    unused = (name for name in rest if name not in answers.roles and sheet[name].n_distinct)
    answers.notes += columns.unused_note(unused)


def _offers(sheet: Sheet, held: list[str], crossed: object) -> tuple[str, ...]:
    offered = {
        "wide": True,
        "transposed": True,
        "grouped": bool(crossed),
        "pairs": len(held) > 2 and len(held) % 2 == 0,
        "anonymous": True,
        "counts": _all_counts(sheet, held),
        "long": len(sheet.raw) >= 3,
    }
    return tuple(layout for layout, fits in offered.items() if fits)


def _doubts(sheet: Sheet, held: list[str], key: list[str]) -> list[str]:
    notes = []
    if not key:
        notes.append(
            f"This is a bare matrix{'' if sheet.titles else ' with no header'}, read as one "
            f"question with {count(len(sheet), 'item')} in rows and "
            f"{count(len(held), 'annotator')} in columns. If the rows are the annotators, or "
            "each pair of columns is a question of its own (ReCal2), choose another layout."
        )
    elif len(held) > len(sheet):
        notes.append("There are more annotators than items. If rows are annotators, swap them.")
    if all(names.role(name) == "subject" and name[-1].isdigit() for name in held):
        notes.append(
            "Each column was taken for one person. If the columns are only the first, second and "
            "third label of each item, choose the anonymous layout."
        )
    return notes


def read_transposed(sheet: Sheet, options: ReadOptions, annotator: str | None) -> Answers:
    key = [annotator] if annotator else row_ids(unassigned(sheet, options), by_text=False)
    rest = unassigned(sheet, options, *key)
    held = chosen(sheet, options, "label_column") or [
        name for name in rest if names.role(name) not in ("bookkeeping", "aggregate", "group")
    ]
    if not held:
        raise NoLabels(f"{sheet.name} has no column that looks like labels, only {quoted(sheet)}.")
    who = sheet[key[0]] if key else sheet.positions().map(lambda row: f"row {row}")
    items = Column.of(held if sheet.titles else (name.removeprefix("column ") for name in held))
    questions = [PLAIN_QUESTION] * len(held)
    answers = from_cells(sheet, "transposed table", held, questions, who, items)
    answers.item, answers.annotator = answers.annotator, answers.item
    answers.ids = "own" if sheet.titles else "position"
    answers.layout, answers.layouts = "transposed", ("wide", "transposed")
    answers.roles |= dict.fromkeys(key[:1], "annotator")
    return answers


def from_cells(
    sheet: Sheet,
    format: str,
    held: Sequence[str],
    questions: Sequence[str],
    of_row: Column,
    of_column: Column,
) -> Answers:
    """An answer for each filled cell, with the item `of_row` and the annotator `of_column`.

    A row or a column with no answer keeps one empty cell, so that it can be listed.
    """
    answered = {question: np.zeros(len(sheet), dtype=np.bool_) for question in questions}
    for name, question in zip(held, questions, strict=True):
        answered[question] |= sheet[name].filled
    rows = []
    for name, question in zip(held, questions, strict=True):
        kept = sheet[name].filled | ~answered.pop(question, np.True_)
        kept[:1] |= not kept.any()
        rows.append(np.flatnonzero(kept))
    row = np.concatenate(rows)
    column = np.repeat(np.arange(len(held)), [len(own) for own in rows])
    order = np.argsort(row, kind="stable")
    label = Column.stacked([sheet[name].take(own) for name, own in zip(held, rows, strict=True)])
    row, column = row[order], column[order]
    return Answers(
        sheet,
        format,
        row,
        Column.of(questions).take(column),
        of_row.take(row),
        of_column.take(column),
        label.take(order),
        Column.constant("", len(row)),
        blanks=len(sheet) * len(held) - len(row),
        roles=dict.fromkeys(held, "label"),
    )


def _in_pairs(sheet: Sheet, held: list[str]) -> dict[str, tuple[str, str]]:
    if len(held) % 2:
        raise InputError(
            f"{sheet.name} has {len(held)} columns of labels, which do not make pairs. "
            "Remove the odd one, or choose another layout."
        )
    pairs: dict[str, tuple[str, str]] = {}
    for first, second in zip(held[::2], held[1::2], strict=True):
        question = f"columns {sheet.number_of(first)} and {sheet.number_of(second)}"
        pairs |= {first: (question, "coder 1"), second: (question, "coder 2")}
    return pairs


def _all_counts(sheet: Sheet, held: list[str]) -> bool:
    return all(re.fullmatch("[0-9]{0,6}", v) for name in held for v in sheet[name].values)


def _counts(column: Column) -> "np.typing.NDArray[np.int64]":
    return np.array([int(value or 0) for value in column.values], dtype=np.int64)[column.codes]


def _ask_if_counts(sheet: Sheet, held: list[str]) -> None:
    """Ratings do not add up to the same number in every row, and counts of votes do."""
    if len(sheet) < 6 or not _all_counts(sheet, held):
        return
    totals = np.sum([_counts(sheet[name]) for name in held[:200]], axis=0)
    varied = sum(sheet[name].n_distinct > 1 for name in held) > 1
    if varied and totals[0] > 1 and np.all(totals == totals[0]):
        raise AmbiguousInput(
            f"Every row of {sheet.name} adds up to {totals[0]}. Are its cells counts of votes, "
            "with a column per label, or ratings, with a column per annotator (wide)?",
            "layout",
            ["counts", "wide"],
        )


def _from_counts(sheet: Sheet, held: list[str], item: Column) -> Answers:
    if not _all_counts(sheet, held):
        raise InputError(f"Not every cell of {sheet.name} is a count. Choose another layout.")
    votes = np.column_stack([_counts(sheet[name]) for name in held])
    limits.check(int(votes.sum()), limits.ROWS, "judgments", sheet.name)
    cells = np.repeat(np.arange(votes.size), votes.ravel().astype(np.intp))
    row, column = np.divmod(cells, len(held))
    nothing = Column.constant("", len(row))
    return Answers(
        sheet,
        "table of counts",
        row,
        Column.constant(PLAIN_QUESTION, len(row)),
        item.take(row),
        nothing,
        Column.of(held).take(column),
        nothing,
        roles=dict.fromkeys(held, "label"),
    )
