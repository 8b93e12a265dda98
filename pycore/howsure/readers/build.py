"""The one step that all readers share: clean the answers and make a study of each question."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from howsure import progress
from howsure.arrays import Bools, Ints
from howsure.errors import InputError
from howsure.readers import labels, limits, names
from howsure.readers.answers import NO_ANSWER, Answers
from howsure.readers.cells import fold, natural, number, quoted
from howsure.readers.column import Column, occurrence
from howsure.readers.doubts import doubts
from howsure.readers.ledger import Ledger
from howsure.readers.options import ReadOptions
from howsure.readers.receipt import Entry
from howsure.study import Study

EXCLUDED = "by an annotator who was left out"
NO_ITEM = "no item id"
NO_ANNOTATOR = "no annotator named"
SAME_AGAIN = "repeated with the same label"
CHANGED = "repeated with a different label, so the last counts"

_SMALL_TEAM = 100
_MOST_GROUPS = 1_000


@dataclass
class Question:
    """A question's study, and what was noticed on the way."""

    name: str
    rows: Ints  # of the answers that it keeps
    study: Study | None = None
    flaw: InputError | None = None  # why it holds no labels, if it is asked for
    gold: dict[str, str] = field(default_factory=dict)  # from the same file, as written
    label_keys: set[str] = field(default_factory=set)
    merged: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Builder:
    """Holds all files' answers end to end. The ledger has the fate of each."""

    def __init__(self, parts: list[Answers], options: ReadOptions) -> None:
        self.parts, self.options = parts, options
        self.ledger = Ledger(parts)
        self.question = Column.stacked([part.question for part in parts])
        self.question = self.question.renamed(_usual_spellings(self.question))
        self.item = Column.stacked([part.item for part in parts]).ranked(natural)
        self.label = Column.stacked([part.label for part in parts])
        self.annotator = self._annotators()
        self.unnamed = self._flag([part.identity == "none" for part in parts])
        self.ledger.skip_each(np.arange(len(self.item)), self._stack("left_out"))
        self._exclude()
        self.texts = self._stack("text").by(self.item) if self._any("text") else {}
        self.item_columns = dict(self._item_columns())

    def questions(self) -> list[Question]:
        names = self.question.values
        limits.check(
            len(names), limits.QUESTIONS, "questions", "This", "Check the question column."
        )
        whole_record = ~self.question.filled
        self.ledger.skip(np.flatnonzero(whole_record), NO_ANSWER)
        listed = set(self.item.take(whole_record).values)
        found = []
        for done, name in enumerate(filter(None, names)):
            progress.report("Checking the labels", done / len(names))
            rows = np.flatnonzero(self.question.codes == names.index(name))
            found.append(self._question(name, rows, listed))
        return [question for question in found if len(question.rows)]

    def _question(self, name: str, every: Ints, listed: set[str]) -> Question:
        rows = self.ledger.open(every)
        raw = self.label.take(rows)
        measured = self.options.get("level") in ("interval", "ratio")
        if raw.n_distinct > (most := limits.MEASUREMENTS if measured else limits.LABELS):
            flaw = self._wrong_labels(name, rows, f"past the limit of {most:,}")
            return Question(name, rows, flaw=flaw)
        meaning = labels.clean(raw.tally(), self.options, self._shows_gaps(rows, raw))
        self.ledger.skip_each(rows, raw.map(lambda cell: meaning.left_out.get(cell, "")))
        self.ledger.note_missing(raw, meaning.left_out)
        rows = self._identified(self.ledger.open(rows))
        question = Question(name, rows, None, None, {}, meaning.keys, meaning.merged, meaning.notes)
        if not len(rows):
            return question
        anonymous = bool(self.unnamed[rows].any())
        label = self.label.take(rows).renamed(meaning.label).ranked(labels.label_order)
        kept = self._last_of_each(rows, label, anonymous)
        question.flaw = self._flaw(name, rows, label)
        question.rows, label = rows[kept], label.take(kept)
        item, annotator = self.item.take(question.rows), self.annotator.take(question.rows)
        known = listed.union(self.item.take(every).values) - {""}
        question.study = Study(
            items=tuple(item.values),
            annotators=() if anonymous else tuple(annotator.values),
            labels=tuple(label.values),
            item=item.codes.astype(np.intp),
            annotator=np.full(len(kept), -1, np.intp)
            if anonymous
            else annotator.codes.astype(np.intp),
            label=label.codes.astype(np.intp),
            question=name,
            choices=tuple(map(meaning.choices.__getitem__, label.values))
            if meaning.multi_label
            else None,
            unlabelled=tuple(sorted(known.difference(item.values), key=natural)),
            texts=self.texts,
            item_columns=self.item_columns,
        )
        question.notes += doubts(question.study, self.options)
        if self._any("gold"):
            question.gold = self._stack("gold").take(every).tidied.by(self.item.take(every))
        return question

    def _identified(self, rows: Ints) -> Ints:
        """Without the answers that lack an item or an annotator, which must be the exception."""
        lacking = {
            NO_ITEM: ~self.item.filled[rows],
            NO_ANNOTATOR: ~self.annotator.filled[rows] & ~self.unnamed[rows],
        }
        for reason, without in lacking.items():
            if np.count_nonzero(without) > max(2, len(rows) / 4):
                raise InputError(
                    f"{np.count_nonzero(without):,} labels have {reason}, the first in "
                    f"{self.ledger.place(rows[without][0])}. Fill in every row, also under "
                    "merged cells, or choose another column."
                )
            self.ledger.skip(rows[without], reason)
        return self.ledger.open(rows)

    def _last_of_each(self, rows: Ints, label: Column, anonymous: bool) -> Ints:
        """Among `rows`, each annotator's last answer to each item, by item and annotator."""
        item = self.item.codes[rows].astype(np.int64)
        who = self.annotator.codes[rows].astype(np.int64)
        if anonymous:
            # An answer with no name is known by its place among its item's, in its own file.
            place = occurrence(item * len(self.parts) + self.ledger.part_of(rows))
            who = np.where(self.unnamed[rows], len(self.annotator.values) + place, who)
        keys = item * (int(who.max()) + 1) + who
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        is_last = np.append(keys[1:] != keys[:-1], True)
        kept, repeated = order[is_last], order[~is_last]
        final = kept[np.searchsorted(keys[is_last], keys[~is_last])]
        same = label.codes[repeated] == label.codes[final]
        self.ledger.skip(rows[repeated[same]], SAME_AGAIN)
        self.ledger.skip(rows[repeated[~same]], CHANGED)
        if anonymous:
            kept = kept[np.lexsort((label.codes[kept], item[kept]))]
        return np.asarray(kept, dtype=np.intp)

    def _shows_gaps(self, rows: Ints, raw: Column) -> bool:
        """Whether gaps are empty cells or absent rows, which leaves NA free to be a label."""
        parts = [
            self.parts[n]
            for n in np.unique(self.ledger.part_of(rows[[0, -1]] if len(rows) else rows))
        ]
        if "" in raw.values or any(part.blanks or not part.layout for part in parts):
            return True
        grid = self.item.take(rows).n_distinct * self.annotator.take(rows).n_distinct
        return len(rows) < grid

    def _flaw(self, name: str, rows: Ints, label: Column) -> InputError | None:
        """A sign that some column was given the wrong role."""
        item = self.item.take(rows)
        part = self.parts[self.ledger.part_of(rows[:1])[0]]
        key = part.columns("item")
        repeats = self.annotator.take(rows).n_distinct < len(rows)
        is_file = part.sheet.origin.container not in ("rows", "data frame")
        if key and self.item.n_distinct == 1 and len(part.sheet) > 1 and (repeats or is_file):
            return InputError(
                f"The item column {quoted(key)} of {part.sheet.name} holds {quoted(item.values)} "
                "in every row, which makes one item in all. Name the right one with --item-column."
            )
        numeric = all(number(value) is not None for value in label.values)
        if len(rows) < 10 or (numeric and self.options.get("level") not in (None, "nominal")):
            return None
        if label.n_distinct > 0.9 * len(rows):
            return self._wrong_labels(name, rows, "nearly one for each row", numeric)
        if label.n_distinct == item.n_distinct >= 10 and label.follows(item):
            return self._wrong_labels(name, rows, "one for each item", numeric)
        return None

    def _wrong_labels(self, name: str, rows: Ints, many: str, numeric: bool = False) -> InputError:
        part = self.parts[self.ledger.part_of(rows[:1])[0]]
        held = part.columns("label")
        return InputError(
            f"The label column {quoted([name] if name in held else held or [name])} of "
            f"{part.sheet.name} has {self.label.take(rows).n_distinct:,} different values, {many}. "
            "Name the right one with --label-column"
            + (", or give --level interval if these are measurements." if numeric else ".")
        )

    def _annotators(self) -> Column:
        column = Column.stacked([part.annotator for part in self.parts])
        if len(column.values) <= _SMALL_TEAM:
            # Typed names vary in case. Short ids that do are different people.
            usual = {a: b for a, b in _usual_spellings(column).items() if a != b and len(a) > 2}
            if usual:
                counts = column.tally()
                examples = tuple(f'"{old}" as "{new}"' for old, new in sorted(usual.items()))
                reason = "another spelling of the same annotator"
                self.ledger.merged.append(
                    Entry(reason, sum(map(counts.__getitem__, usual)), examples)
                )
                column = column.renamed(usual)
        return column.ranked(natural)

    def _exclude(self) -> None:
        known = [name for name in self.annotator.values if name]
        for wanted in self.options.get("exclude") or ():
            same = [wanted] if wanted in known else [n for n in known if fold(n) == fold(wanted)]
            if not same:
                there = f"There are {quoted(known, 12)}." if known else "The file names none."
                raise InputError(f'There is no annotator "{wanted}" to leave out. {there}')
            self.ledger.skip(np.flatnonzero(self.annotator.where(same.__contains__)), EXCLUDED)

    def _item_columns(self) -> Iterator[tuple[str, dict[str, str]]]:
        """The facts that hold for an item in all its rows, and sort the items into groups."""
        spellings = {fold(name): name for part in reversed(self.parts) for name in part.facts}
        for folded, name in spellings.items():
            role = names.role(name)
            if role in ("bookkeeping", "gold", "annotator", "aggregate") and folded != "date":
                continue
            own = [{fold(n): column for n, column in part.facts.items()} for part in self.parts]
            column = self._filled([facts.get(folded) for facts in own])
            is_nested = any(value.startswith(("[", "{")) for value in column.values[:20])
            if 0 < column.n_distinct <= _MOST_GROUPS and not is_nested:
                column = column.tidied
                column = column.renamed(_usual_spellings(column))
                is_unique = column.n_distinct == self.item.n_distinct > 2
                if not is_unique and column.follows(self.item):
                    yield name, column.by(self.item)

    def _any(self, what: str) -> bool:
        return any(getattr(part, what) is not None for part in self.parts)

    def _stack(self, what: str) -> Column:
        return self._filled([getattr(part, what) for part in self.parts])

    def _filled(self, columns: list[Column | None]) -> Column:
        pairs = zip(self.parts, columns, strict=True)
        return Column.stacked([Column.constant("", len(p)) if c is None else c for p, c in pairs])

    def _flag(self, by_part: list[bool]) -> Bools:
        return np.repeat(by_part, [len(part) for part in self.parts])


def _usual_spellings(column: Column) -> dict[str, str]:
    """For each value, the commonest of those that differ from it only in case or spacing."""
    variants = defaultdict[str, Counter[str]](Counter)
    for value, times in column.tally().items():
        variants[fold(value)][value] = times
    return {value: labels.commonest(seen) for seen in variants.values() for value in seen}
