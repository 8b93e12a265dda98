"""Columns of ticks: an empty cell may mean no, and several columns may hold one answer."""

import re

import numpy as np

from howsure.data.cells import label_key
from howsure.data.column import Column
from howsure.readers.plan import FILE, PLAIN_QUESTION, Groups, Names
from howsure.readers.sheet import Sheet
from howsure.readers.ticks import MARKS, TICKS, ticked
from howsure.stats.arrays import Ints

_FEWEST = 3  # ticks, and empty cells between them
_MOST_FILES = 50
_NEARLY_ALL = 0.95
_FEWEST_ROWS = 15  # with fewer, separate questions may have one tick a row by chance


def tick_columns(sheet: Sheet) -> dict[str, Column]:
    """Each with its empty cells filled, so that it is weighed like any other yes and no."""
    gapped = [] if sheet.format else [n for n in sheet if sheet[n].n_filled < len(sheet)]
    found = {name: tick for name in gapped if (tick := _tick_in(sheet[name], sheet[FILE]))}
    # In a crowd's sparse table, someone who gave only one label ticks nothing.
    sparse = (n for n in gapped if n not in found and sheet[n].n_filled < 0.8 * len(sheet))
    varied = (sheet[name] for name in sparse if found and sheet[name].n_distinct > 1)
    labels = {label_key(cell) for column in varied for cell in column.values[:12]}
    return {
        name: sheet[name].renamed({"": "0" if tick == "1" else "no"})
        for name, tick in found.items()
        if tick not in labels
    }


def _tick_in(column: Column, files: Column) -> str:
    """The one mark that some file has in this column, or nothing."""
    if not 0 < column.n_distinct <= 4 or files.n_distinct > _MOST_FILES:
        return ""
    by_file = (column.take(rows) for _, rows in files.rows_by_value())
    for own in by_file if files.n_distinct > 1 else [column]:
        marks = {*map(label_key, own.values)} - {""}
        if len(marks) == 1 and marks <= TICKS and _is_scattered(np.flatnonzero(own.filled)):
            return min(marks)
    return ""


def _is_scattered(ticked: Ints) -> bool:
    """Unlike the rows of someone who has only begun."""
    return len(ticked) >= _FEWEST and int(np.ptp(ticked)) + 1 - len(ticked) >= _FEWEST


def one_hot_runs(sheet: Sheet, columns: Names) -> Groups:
    """Neighbours of which nearly every row ticks exactly one, each with a name for its question."""
    left = [n for n in columns[:200] if all(label_key(own) in MARKS for own in sheet[n].values)]
    runs, every = [], np.array([ticked(sheet[name])[:2_000] for name in left])
    while left[1:] and len(sheet) >= _FEWEST_ROWS:
        ticks = every[-len(left) :]
        single = (ticks.cumsum(axis=0, dtype=np.uint8) == 1).mean(axis=1)
        size = len(left) - int(single[::-1].argmax())
        if single[size - 1] >= _NEARLY_ALL > ticks[:size].mean(axis=1).max():
            runs.append(tuple(left[:size]))
            del left[1:size]
        del left[0]
    return tuple((_question_over(run, is_alone=run == columns), run) for run in runs)


def _question_over(run: Names, is_alone: bool) -> str:
    starts = (run[0][: sign.start()] for sign in re.finditer(r"(?<=[^\W_])[\W_]", run[0]))
    shared = [own for own in starts if all(re.match(rf"{re.escape(own)}[\W_].", n) for n in run)]
    return shared[-1] if shared else PLAIN_QUESTION if is_alone else f"{run[0]} to {run[-1]}"
