"""A study of each question, and what became of every answer on the way."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from howsure import progress
from howsure.data.cells import GAP_SIGNS, fold, label_key, name_key, natural, quoted
from howsure.data.column import Column, occurrence, row_keys
from howsure.data.judgments import Judgments
from howsure.data.study import STAND_IN, Study
from howsure.errors import AmbiguousInput, InputError, Unmatched
from howsure.readers import names, reasons
from howsure.readers.clean import labels
from howsure.readers.join import LOOSE_KEYS
from howsure.readers.options import NONE
from howsure.readers.plan import FILE, LabelPlan, Plan
from howsure.readers.receipt import EXAMPLES, Entry
from howsure.readers.reshape import Part
from howsure.readers.sheet import Sheet
from howsure.stats.arrays import Ints

_SMALL_TEAM = 100


class Cleaned:
    """The first reason to skip an answer is the one that it keeps."""

    def __init__(self, judgments: Judgments, parts: Sequence[Part], plan: Plan) -> None:
        self.parts, self.plan, self.merged = parts, plan, list[Entry]()
        self.missing = Counter({"": sum(part.blanks for part in parts)})
        self._all, self._reasons, self._fate = judgments, [""], np.zeros(len(judgments), np.uint8)
        self.notes = list[str]()
        self._unnamed = np.array([part.plan.is_anonymous for part in parts])[judgments.table]
        self._item = judgments.item.ranked(natural)
        self._who = self._with_stand_ins(self._annotators()).ranked(natural)
        self._skip_each(np.arange(len(judgments)), judgments.left_out)
        self._exclude()
        self._of_judges = plan.annotators.apart(judgments) & (self._fate == 0)
        self._skip(np.flatnonzero(self._of_judges), reasons.MACHINE)
        self._rows, self.studies = dict[str, Ints](), dict[str, Study]()
        asked = dict(judgments.question.rows_by_value())
        self._listed = asked.pop("", np.arange(0))  # these name items without answering
        self._skip(self._listed[~judgments.answer.filled[self._listed]], reasons.NO_ANSWER)
        self._skip(self._listed, reasons.NO_QUESTION)
        for done, (question, rows) in enumerate(asked.items()):
            progress.report("Checking the labels", done / len(asked))
            if question in plan.questions:
                self._add(question, rows, plan.questions[question])
            else:
                self._skip(rows[~judgments.answer.filled[rows]], reasons.NO_ANSWER)
                self._skip(rows, reasons.FREE_TEXT)

    def wanted(self, name: str | None) -> tuple[list[str], list[str]]:
        """The question asked for, or all that hold labels to compare; and notes on the others."""
        compared = [q for q, study in self.studies.items() if study.n_judgments > study.n_items]
        wanted = [the_question(name, list(self.studies))] if name else compared or [*self.studies]
        others = [question for question in self.studies if question not in wanted]
        for question in others:
            self._skip(
                self._rows[question], reasons.ANOTHER_QUESTION if name else reasons.NOT_COMPARED
            )
        return wanted, [f'"{q}" was left out: {reasons.NOT_COMPARED}.' for q in others if not name]

    def _annotators(self) -> Column:
        """Typed names vary in case. Short ids that do, or a crowd's, are different people."""
        column, variants = self._all.annotator, defaultdict[str, Counter[str]](Counter)
        for name, times in column.tally().items() if len(column.values) <= _SMALL_TEAM else ():
            variants[name_key(name)][name] = times
        usual = {name: labels.commonest(seen) for seen in variants.values() for name in seen}
        if usual := {old: new for old, new in usual.items() if old != new}:
            times = sum(map(column.tally().__getitem__, usual))
            examples = tuple(f'"{old}" as "{new}"' for old, new in sorted(usual.items()))
            self.merged.append(Entry("another spelling of the same name", times, examples))
        column = column.renamed(usual)
        if absent := [name for name in self.plan.join if name not in column.values]:
            cause = f"There is no annotator {quoted(absent)} to join with another."
            raise Unmatched(cause, f"There are {quoted(column.tally(), 12)}.", "join", absent)
        if joined := {old: new for old, new in self.plan.join.items() if old != new}:
            times = sum(map(column.tally().__getitem__, joined))
            examples = tuple(f'"{old}" as "{new}"' for old, new in joined.items())
            self.merged.append(Entry("another name of the same annotator", times, examples))
        return column.renamed(joined)

    def _with_stand_ins(self, who: Column) -> Column:
        """Answers with no name do not make the others anonymous, unless those are very few."""
        unnamed, source = self._unnamed & self._all.answer.filled, self._all
        if not unnamed.any() or np.count_nonzero(who.filled) < np.count_nonzero(unnamed) / 10:
            return who
        rows = np.flatnonzero(unnamed)
        turn = np.zeros(len(who), dtype=np.intp)
        turn[rows] = 1 + occurrence(row_keys([source.item.take(rows), source.question.take(rows)]))
        self._unnamed = np.zeros_like(unnamed)
        self.notes.append(
            f"{len(rows):,} labels name no annotator. Each item's first, second and further such "
            'label count as by "unnamed 1", "unnamed 2" and so on, who stand for a crowd.'
        )
        names = Column.of(["", *(f"{STAND_IN} {n}" for n in range(1, turn.max() + 1))])
        return who.otherwise(names.take(turn))

    def _skipped(self, rows: Ints) -> frozenset[tuple[str, str]]:
        """Who passed an item over: in so many words, or by a blank in a batch that they began."""
        rows = np.concatenate([rows, self._listed])
        if not self._fate[rows].any():
            return frozenset()
        fate = np.array(self._reasons, dtype=object)[self._fate[rows]]
        is_batch = np.array([part.plan.tool == "batch" for part in self.parts])[
            self._all.table[rows]
        ]
        began = np.isin(self._who.codes[rows], self._who.codes[rows[is_batch & (fate == "")]])
        is_blank = (fate == reasons.NO_ANSWER) | (fate == reasons.MISSING)
        rows = rows[(fate == reasons.CANCELLED) | (is_batch & began & is_blank)]
        return frozenset(zip(self._item.take(rows), self._who.take(rows), strict=True))

    def _integers(self) -> frozenset[str]:
        part = self.parts[0]
        whole, key = part.sheet.origin.integers, part.plan.item_column
        roles = {"item": len(key) == 1 and key[0] in whole, "annotator": part.plan.who in whole}
        return frozenset({*filter(roles.get, roles), *(f"item:{name}" for name in whole)})

    def _match_by(self) -> str:
        return next((p.plan.match_by for p in self.parts if p.plan.match_by in LOOSE_KEYS), "id")

    def _exclude(self) -> None:
        known = [name for name in self._who.values if name]
        for wanted in self.plan.exclude:
            same = [wanted] if wanted in known else [n for n in known if fold(n) == fold(wanted)]
            if not same:
                there = f"There are {quoted(known, 12)}." if known else "The file names none."
                cause = f'There is no annotator "{wanted}" to leave out.'
                raise Unmatched(cause, there, "exclude", [wanted])
            self._skip(np.flatnonzero(self._who.where(same.__contains__)), reasons.EXCLUDED)

    def _add(self, question: str, every: Ints, plan: LabelPlan) -> None:
        rows = self._open(every)
        cells = self._all.answer.take(rows)
        meaning = labels.clean(cells.tally(), plan)
        self._skip_each(rows, cells.map(lambda cell: meaning.left_out.get(cell, "")))
        for cell, times in zip(cells.values, cells.counts.tolist(), strict=True):
            if (reason := meaning.left_out.get(cell)) in (reasons.MISSING, reasons.NO_ANSWER):
                self.missing[cell if reason == reasons.MISSING else ""] += times
        if not len(rows := self._identified(self._open(rows))):
            return
        anonymous = bool(self._unnamed[rows].any())
        label = self._all.answer.take(rows).renamed(meaning.label).ranked(labels.label_order)
        kept = self._last_of_each(rows, label, anonymous)
        rows, label = rows[kept], label.take(kept)
        item, who, source = self._item.take(rows), self._who.take(rows), self._all
        offered = {own for part in self.parts for own in part.sheet.offered.get(question, ())}
        used = set(map(label_key, [*label.values, *plan.merge, *plan.missing]))
        self._rows[question] = rows
        self.merged += [replace(entry, question=question) for entry in meaning.merged]
        self.studies[question] = Study(
            items=tuple(item.values),
            annotators=() if anonymous else tuple(who.values),
            labels=tuple(label.values),
            item=item.codes.astype(np.intp),
            annotator=np.full(len(rows), -1, np.intp) if anonymous else who.codes.astype(np.intp),
            label=label.codes.astype(np.intp),
            question=question,
            choices=tuple(map(meaning.choices.__getitem__, label.values))
            if meaning.multi_label
            else None,
            unused_labels=()
            if meaning.multi_label
            else tuple(sorted(n for n in offered if label_key(n) not in used)),
            unlabelled=self._unlabelled(every, rows),
            time=source.time.take(rows) if source.time.n_distinct else None,
            date_order=self.plan.annotators.date_order,
            file=self._files(rows),
            duration=_floats(source.duration.take(rows)) if source.duration.n_distinct else None,
            texts=source.texts if source.texts.value.n_distinct else {},
            fields=source.fields,
            attributes=source.attributes,
            group_by=self.plan.annotators.group,
            machines=frozenset(self.plan.annotators.machines).intersection(who.values),
            independent=self.plan.annotators.independent,
            judges=self._judges(every[self._of_judges[every]], plan, label.values),
            subjective=plan.truth == NONE,
            skipped=self._skipped(every),
            integers=self._integers(),
            match_by=self._match_by(),
        )

    def _judges(self, rows: Ints, plan: LabelPlan, usual: Sequence[str]) -> Study | None:
        """The machines' answers, spelled as the people's are."""
        key, cells = labels.keyed(plan.level), self._all.answer.take(rows)
        spelling = {key(label): label for label in usual} if len(rows) else {}
        gaps = (*plan.missing, *(GAP_SIGNS - spelling.keys()))
        meaning = labels.clean(cells.tally(), replace(plan, missing=gaps))
        said = {cell: spelling.get(key(own), own) for cell, own in meaning.label.items()}
        rows = rows[cells.where(said.__contains__) & self._item.filled[rows]]
        if not len(rows):
            return None
        label = self._all.answer.take(rows).renamed(said).ranked(labels.label_order)
        kept = self._last_of_each(rows, label, anonymous=False)
        columns = self._item.take(rows[kept]), self._who.take(rows[kept]), label.take(kept)
        names: Any = (tuple(own.values) for own in columns)
        codes: Any = (own.codes.astype(np.intp) for own in columns)
        return Study(*names, *codes)

    def _files(self, rows: Ints) -> Column | None:
        """Files that are each somebody's, or each a question, are in no order of time."""
        if sum(FILE not in (p.plan.who, p.plan.question_column) for p in self.parts) < 2:
            return None
        files = Column.of(part.sheet.name for part in self.parts).take(self._all.table[rows])
        return files if files.n_distinct > 1 else None

    def _unlabelled(self, every: Ints, judged: Ints) -> tuple[str, ...]:
        lacks_labels = np.zeros(len(self._item.values), dtype=np.bool_)
        for rows, lacks in (
            (every, True),
            (self._listed, True),
            (np.flatnonzero(self._of_judges), True),
            (judged, False),
        ):
            lacks_labels[self._item.codes[rows]] = lacks
        return tuple(filter(None, compress(self._item.values, lacks_labels.tolist())))

    def _identified(self, rows: Ints) -> Ints:
        """Without the answers that lack an item or an annotator, which must be the exception."""
        lacking = {
            reasons.NO_ITEM: ~self._item.filled[rows],
            reasons.NO_ANNOTATOR: ~self._who.filled[rows] & ~self._unnamed[rows],
        }
        for reason, without in lacking.items():
            if np.count_nonzero(without) > max(2, len(rows) / 4):
                raise InputError(
                    f"{np.count_nonzero(without):,} labels have {reason}, the first in "
                    f"{self._place(rows[without][0])}. Fill in every row, also under "
                    "merged cells, or choose another column."
                )
            self._skip(rows[without], reason)
        return self._open(rows)

    def _last_of_each(self, rows: Ints, label: Column, anonymous: bool) -> Ints:
        """Among `rows`, each annotator's last answer to each item, by item and annotator."""
        item, who = self._item.codes[rows].astype(np.int64), self._who.codes[rows]
        if anonymous:
            # An answer with no name is known by its place among its item's, in its own file.
            table = self._all.table[rows].astype(np.int64)
            place = occurrence(item * len(self.parts) + table).astype(np.int64)
            is_new = np.array([part.plan.repeats == "apart" for part in self.parts])
            place += is_new[table] * (1 + table) * (place.max() + 1)
            who = np.where(self._unnamed[rows], len(self._who.values) + place, who)
        keys = item * (int(who.max()) + 1) + who
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        is_last = np.append(keys[1:] != keys[:-1], True)
        repeated = order[~is_last]
        final = order[np.searchsorted(keys, keys[~is_last], side="right") - 1]
        same = label.codes[repeated] == label.codes[final]
        self._skip(rows[repeated[same]], reasons.SAME_AGAIN)
        self._skip(rows[repeated[~same]], reasons.CHANGED)
        kept: Ints = order[is_last]
        return kept[np.lexsort((label.codes[kept], item[kept]))] if anonymous else kept

    def _open(self, rows: Ints) -> Ints:
        is_open = self._fate[rows] == 0
        return rows if is_open.all() else rows[is_open]

    def _skip(self, rows: Ints, reason: str) -> None:
        if reason not in self._reasons:
            self._reasons.append(reason)
        self._fate[self._open(rows)] = self._reasons.index(reason)

    def _skip_each(self, rows: Ints, why: Column) -> None:
        for code, reason in enumerate(why.values):
            if reason:
                self._skip(rows[why.codes == code], reason)

    def _place(self, answer: int) -> str:
        return _place(self.parts[self._all.table[answer]].sheet, self._all.line[answer])

    def idle_annotators(self) -> tuple[str, ...]:
        is_out = np.array(
            [own in (reasons.EXCLUDED, reasons.LISTED, reasons.MACHINE) for own in self._reasons]
        )
        present = self._who.take(~is_out[self._fate] & ~self._unnamed).values
        active = {""}.union(*(study.annotators for study in self.studies.values()))
        return tuple(name for name in present if name not in active)

    def total(self, copies: Iterable[Sheet]) -> int:
        """Everything that came in, counted apart from what became of it."""
        dropped = sum(len(lines) for part in self.parts for lines in part.sheet.dropped.values())
        entered = sum(len(part.judgments) + part.blanks for part in self.parts)
        return entered + dropped + sum(map(len, copies))

    def skipped(self, copies: Iterable[Sheet]) -> Iterator[Entry]:
        """By reason and, where it is known, by question."""
        answers, question = np.flatnonzero(self._fate), self._all.question
        kinds = question.codes[answers].astype(np.intp) * len(self._reasons) + self._fate[answers]
        order = np.argsort(kinds, kind="stable")
        for same in np.split(answers[order], np.flatnonzero(np.diff(kinds[order])) + 1):
            if len(same):
                places = tuple(map(self._place, same[: 10 * EXAMPLES]))
                yield Entry(
                    self._reasons[self._fate[same[0]]], len(same), places, question[same[0]]
                )
        for part in self.parts:
            asked = part.judgments.question.values
            yield Entry(
                reasons.NO_ANSWER, part.blanks, question=asked[0] if len(asked) == 1 else ""
            )
            for reason, lines in part.sheet.dropped.items():
                yield Entry(
                    reason, len(lines), tuple(_place(part.sheet, n) for n in lines[:EXAMPLES])
                )
        for sheet in copies:
            yield Entry("in a file that was given twice", len(sheet), (sheet.name,))


def the_question(wanted: str, questions: Sequence[str]) -> str:
    matching = names.matching(wanted, questions)
    if len(matching) == 1:
        return matching[0]
    cause = "Several questions match" if matching else "There is no question"
    raise AmbiguousInput(f'{cause} "{wanted}".', "question", matching or questions)


def _floats(column: Column) -> np.typing.NDArray[np.float64]:
    return np.array([float(value or "nan") for value in column.values])[column.codes]


def _place(sheet: Sheet, line: int) -> str:
    return f"{sheet.name}, {'record' if sheet.origin.container == 'JSON' else 'row'} {line:,}"
