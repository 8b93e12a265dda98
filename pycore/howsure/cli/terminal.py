"""Printing. Users' text is never read as markup or as terminal control codes."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from math import floor, log10
from pathlib import Path
from typing import Any

import rich.table
from rich.console import Console
from rich.text import Text

from howsure import progress
from howsure.coefficients.groups import Groups
from howsure.data.results import Table, plain
from howsure.exports.markup import PrintedTable
from howsure.exports.write import Written

_ROUNDING = 1e-10

# Control codes, marks that turn the rest of a line round, and halves of surrogate pairs.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def say(*sentences: str | None, aside: bool = False) -> None:
    """Print a paragraph. An aside goes to standard error, clear of data on standard output."""
    if text := " ".join(filter(None, sentences)):
        print(_inert(text).plain, file=sys.stderr if aside else sys.stdout)


def paragraph(*sentences: str | None) -> None:
    """Like `say`, after an empty line."""
    if any(sentences):
        print()
        say(*sentences)


def show_table(table: Table, title: str | None = None) -> None:
    grid = rich.table.Table(title=title and _inert(title), title_justify="left", box=None)
    for name, column in table.items():
        is_text = any(isinstance(cell, str) for cell in column)
        grid.add_column(_inert(name), justify="left" if is_text else "right", overflow="fold")
    for row in zip(*map(_cells, table.values()), strict=True):
        grid.add_row(*map(_inert, row))
    Console().print(grid)


def show_printed(table: PrintedTable) -> None:
    show_table(Table.of(dict(zip(table.header, zip(*table.rows, strict=True), strict=True))))


def show_groups(groups: Groups | None) -> None:
    if groups:
        paragraph(groups.headline, groups.test)
        show_table(groups.table)


def show_written(written: Written | None, otherwise: str | None) -> None:
    if written is None:
        paragraph(otherwise)
        return
    files = list(map(Path, written.files))
    paragraph(f"Wrote {', '.join(file.name for file in files)} to {files[0].parent}.")


def show_file(content: bytes) -> None:
    """Exactly as it is, unless a terminal would act on it."""
    if sys.stdout.isatty():
        say(content.decode().replace("\r\n", "\n").removesuffix("\n"))
    else:
        sys.stdout.buffer.write(content)
        sys.stdout.flush()


def show_json(result: Any) -> None:
    print(json.dumps(plain(result), indent=2, allow_nan=False))


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show the core's progress on standard error, where that is a terminal."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task("Starting", total=1)

        def update(stage: str, done: float) -> None:
            # A bar that reaches its total stops its clock, and another stage may follow.
            bar.update(task, description=_inert(stage).plain, completed=min(done, 0.999))

        with progress.listening(update):
            yield


def _cells(column: list[Any]) -> list[str]:
    """With three decimals, or as many as give the largest figure two digits."""
    largest = max((abs(own) for own in column if isinstance(own, float)), default=0)
    decimals = max(3, 1 - floor(log10(largest))) if _ROUNDING < largest < 1 else 3
    return [_cell(own, decimals) for own in column]


def _cell(value: Any, decimals: int) -> str:
    if isinstance(value, float):
        return f"{value:z,.{decimals}f}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return "" if value is None else str(value)


def _inert(text: str) -> Text:
    return Text(_CONTROL.sub("\ufffd", text))
