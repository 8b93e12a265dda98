"""What all results share: tables, plain data for JSON, and a display in notebooks."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from howsure.data import notebook

_PLAIN = {str, int, bool, type(None)}


class Table(dict[str, list[Any]]):
    """Columns by name, as `pandas.DataFrame` takes them. An undefined figure is None."""

    @classmethod
    def of(cls, columns: Mapping[str, Iterable[Any]]) -> "Table":
        """Build from arrays or lists. NaN in an array becomes None."""
        return cls({name: as_list(column) for name, column in columns.items()})

    @classmethod
    def from_rows(cls, rows: Sequence[Mapping[str, Any]]) -> "Table":
        return cls({name: [row[name] for row in rows] for name in (rows[0] if rows else ())})

    @property
    def height(self) -> int:
        return len(next(iter(self.values()), ()))

    def rows(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self, row, strict=True)) for row in zip(*self.values(), strict=True))

    def take(self, positions: Iterable[int]) -> "Table":
        kept = list(positions)
        return Table({name: [column[i] for i in kept] for name, column in self.items()})

    def filled(self) -> "Table":
        """Without the columns that hold nothing."""
        return Table({name: cells for name, cells in self.items() if set(cells) - {None, ""}})

    def __repr__(self) -> str:
        return f"Table({self.height:,} rows: {', '.join(self)})"

    def _repr_html_(self) -> str:
        return notebook.framed(_html(self))


@dataclass(frozen=True)
class Result:
    """Base of results. A field with `repr=False` is working data, left out of JSON and display."""

    def _highlights(self) -> dict[str, Any]:
        """What to show of it, by name."""
        return _shown_fields(self)

    def __str__(self) -> str:
        parts = self._highlights().items()
        return "\n".join(
            f"{name}: {part}" for name, part in parts if _html(part) and not _is_nested(part)
        )

    def _repr_html_(self) -> str:
        """Sentences and figures first, then the tables, then the rest folded away."""
        parts = self._highlights()
        tables = {name: part for name, part in parts.items() if isinstance(part, Table)}
        nested = {name: part for name, part in parts.items() if _is_nested(part)}
        return notebook.framed(
            _html({name: part for name, part in parts.items() if name not in tables | nested}),
            *(f"<h4>{name}</h4>{_html(table)}" for name, table in tables.items() if table.height),
            *(f"<details><summary>{n}</summary>{_html(p)}</details>" for n, p in nested.items()),
        )


@dataclass(frozen=True)
class OneTable(Result):
    """A result that is written as one file, which is never one of the `paths` it was made from."""

    paths: tuple[Path, ...] = field(default=(), repr=False, compare=False, kw_only=True)


@dataclass(frozen=True)
class Estimate(Result):
    """A figure with its 95% interval. Where any part is undefined, `reason` says why."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str | None = None


def plain(value: Any) -> Any:
    """The value as lists, dicts and scalars for `json.dumps`. A Table becomes a list of rows."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Table):
        return list(Table({name: plain(column) for name, column in value.items()}).rows())
    if is_dataclass(value):
        return plain(_shown_fields(value))
    if isinstance(value, Mapping):
        return {key: plain(entry) for key, entry in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [entry if type(entry) in _PLAIN else plain(entry) for entry in value]
    return value


def _is_nested(part: Any) -> bool:
    first = part[0] if isinstance(part, tuple) and part else part
    return isinstance(first, Result) and not isinstance(first, Estimate)


def as_list(column: Iterable[Any]) -> list[Any]:
    """Of Python's own numbers, with None for NaN."""
    if not isinstance(column, np.ndarray):
        return list(column)
    if column.dtype.kind == "f" and (undefined := np.isnan(column)).any():
        column = column.astype(object)
        column[undefined] = None
    cells: list[Any] = column.tolist()
    return cells


def _shown_fields(result: Any) -> dict[str, Any]:
    return {own.name: getattr(result, own.name) for own in fields(result) if own.repr}


def _html(value: Any) -> str:
    if isinstance(value, Table):
        return notebook.table(value, value.height)
    if is_dataclass(value):
        return _html(_shown_fields(value))
    if isinstance(value, Mapping):
        return notebook.record({name: _html(entry) for name, entry in value.items()})
    if isinstance(value, list | tuple):
        more = ["…"] if len(value) > notebook.ROWS_SHOWN else []
        return "<br>".join([*map(_html, value[: notebook.ROWS_SHOWN]), *more])
    return notebook.cell(value)
