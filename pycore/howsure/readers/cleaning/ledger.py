"""What became of each answer."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from howsure.data.column import Column
from howsure.readers.answers import NO_ANSWER, Answers
from howsure.readers.cleaning.labels import MISSING
from howsure.readers.receipt import Entry
from howsure.readers.sheet import Sheet
from howsure.stats.arrays import Bools, Ints

_EXAMPLES = 3


class Ledger:
    """Answers are numbered through all files. The first reason to skip one is the one it keeps."""

    def __init__(self, parts: list[Answers]) -> None:
        self._parts = parts
        self._starts = np.cumsum([0, *map(len, parts)])
        self._reasons = [""]
        self._fate = np.zeros(self._starts[-1], dtype=np.uint8)
        self.missing = Counter({"": sum(part.blanks for part in parts)})
        self.merged: list[Entry] = []

    def open(self, rows: Ints) -> Ints:
        """Those of these answers that have not been skipped."""
        is_open = self._fate[rows] == 0
        return rows if is_open.all() else rows[is_open]

    def having(self, reason: str) -> Bools:
        return np.array([own == reason for own in self._reasons])[self._fate]

    def skip(self, rows: Ints, reason: str) -> None:
        if reason not in self._reasons:
            self._reasons.append(reason)
        self._fate[self.open(rows)] = self._reasons.index(reason)

    def skip_each(self, rows: Ints, reasons: Column) -> None:
        """Skip the answers whose reason is not empty."""
        for code, reason in enumerate(reasons.values):
            if reason:
                self.skip(rows[reasons.codes == code], reason)

    def note_missing(self, cells: Column, left_out: Mapping[str, str]) -> None:
        for cell, times in zip(cells.values, cells.counts.tolist(), strict=True):
            if left_out.get(cell) in (MISSING, NO_ANSWER):
                self.missing[cell if left_out[cell] == MISSING else ""] += times

    def part_of(self, rows: Ints) -> Ints:
        return np.searchsorted(self._starts, rows, side="right") - 1

    def place(self, answer: int) -> str:
        number = int(self.part_of(np.array([answer]))[0])
        part = self._parts[number]
        return _place(part.sheet, part.sheet.lines[part.row[answer - self._starts[number]]])

    def total(self, copies: Iterable[Sheet]) -> int:
        """Everything that came in, counted apart from what became of it."""
        dropped = sum(len(lines) for part in self._parts for lines in part.sheet.dropped.values())
        entered = sum(len(part) + part.blanks for part in self._parts)
        return entered + dropped + sum(map(len, copies))

    def skipped(self, copies: Iterable[Sheet], question: Column) -> Iterator[Entry]:
        """By reason and, where it is known, by question."""
        answers = np.flatnonzero(self._fate)
        kinds = question.codes[answers].astype(np.intp) * len(self._reasons) + self._fate[answers]
        order = np.argsort(kinds, kind="stable")
        for same in np.split(answers[order], np.flatnonzero(np.diff(kinds[order])) + 1):
            if len(same):
                places = tuple(map(self.place, same[: 10 * _EXAMPLES]))
                yield Entry(
                    self._reasons[self._fate[same[0]]], len(same), places, question[same[0]]
                )
        for part in self._parts:
            asked = part.question.values
            yield Entry(NO_ANSWER, part.blanks, question=asked[0] if len(asked) == 1 else "")
            for reason, lines in part.sheet.dropped.items():
                places = tuple(_place(part.sheet, line) for line in lines[:_EXAMPLES])
                yield Entry(reason, len(lines), places)
        for sheet in copies:
            yield Entry("in a file that was given twice", len(sheet), (sheet.name,))


def summed(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """One entry for each reason, the commonest first."""
    counts, places = Counter[str](), defaultdict[str, list[str]](list)
    for entry in entries:
        counts[entry.reason] += entry.count
        places[entry.reason] += entry.examples
    return tuple(
        Entry(reason, count, tuple(dict.fromkeys(places[reason]))[:_EXAMPLES])
        for reason, count in sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))
        if count
    )


def _place(sheet: Sheet, line: int) -> str:
    return f"{sheet.name}, {'record' if sheet.origin.container == 'JSON' else 'row'} {line:,}"
