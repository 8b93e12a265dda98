"""Whatever the user passes, as sheets."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from io import IOBase
from itertools import chain
from os import PathLike
from pathlib import PurePath
from typing import Any

import numpy as np

from howsure.data.cells import as_text
from howsure.data.column import Column, distinct_share
from howsure.errors import AmbiguousInput, InputError
from howsure.readers import names
from howsure.readers.containers import separated, workbook
from howsure.readers.containers.files import FileLike, Unpacked, Unpacker
from howsure.readers.containers.records import records_in
from howsure.readers.containers.rows import from_columns, from_records, from_rows
from howsure.readers.containers.text import Text
from howsure.readers.options import File, ReadOptions
from howsure.readers.sheet import NoLabels, Origin, Sheet

_TRIPLE = ("item", "annotator", "label")


@dataclass
class Opened:
    sheets: list[Sheet] = field(default_factory=list)
    copies: list[Sheet] = field(default_factory=list)  # of files that were given again
    unread: dict[str, str] = field(default_factory=dict)  # why, by the name of a file or sheet
    others: list[str] = field(default_factory=list)  # files of kinds that hold no tables

    def pass_over(self, origin: Origin | Unpacked, why: InputError) -> None:
        """Note an unrelated file that was found among others. One that was given is an error."""
        if not origin.found:
            raise why
        self.unread["/".join(origin.path)] = str(why)


def is_file(source: object) -> bool:
    return isinstance(source, str | PathLike | File)


def open_source(source: Any, options: ReadOptions) -> Opened:
    if is_file(source):
        return _open_files([source], options)
    if hasattr(source, "to_frame") and not hasattr(source, "columns"):  # a series
        source = source.to_frame(source.name or "label")
    if isinstance(source, IOBase):
        data, name = source.read(), str(getattr(source, "name", "the file"))
        file = File(PurePath(name).name, data.encode() if isinstance(data, str) else data)
        return _open_files([file], options)
    if hasattr(source, "columns") or isinstance(source, Mapping):
        return Opened([_from_frame(source)])
    if isinstance(source, np.ndarray) and source.ndim == 2:
        return _open_matrix(source.tolist(), options)
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise InputError(
            f"Give paths, (item, annotator, label) rows or a data frame as the source, "
            f"not {reprlib.repr(source)}."
        )
    entries = iter(source)
    if (first := next(entries, None)) is None:
        raise InputError("There is nothing to read. Give at least one file or row.")
    entries = chain([first], entries)
    if is_file(first):
        return _open_files(list(entries), options)
    if isinstance(first, list | tuple) and options.get("layout") not in (None, "long"):
        return _open_matrix(entries, options)
    sheet = from_records(Origin(("the rows",), "rows"), _records(entries))
    if not isinstance(first, Mapping) and "layout" not in options:
        _ask_if_matrix(sheet)
    return Opened([sheet])


def _open_matrix(rows: Iterable[Iterable[Any]], options: ReadOptions) -> Opened:
    origin = Origin(("the array",), "array")
    return Opened([from_rows(origin, map(_texts, rows), options.get("header"))])


def _ask_if_matrix(sheet: Sheet) -> None:
    """Three annotators' ratings have the shape of (item, annotator, label) rows too."""
    item, annotator, label = (sheet.raw[name] for name in _TRIPLE)
    if len(sheet) < 6 or max(item.n_distinct, annotator.n_distinct) > 2 * label.n_distinct:
        return
    shared = {*item.values} & {*annotator.values} & {*label.values}
    if len(shared) > max(1, label.n_distinct / 2) and distinct_share([item, annotator]) < 0.8:
        raise AmbiguousInput(
            "The rows repeat their items and annotators, and use the same values for all three. "
            "Is each (item, annotator, label) (long), or three annotators' labels (wide)?",
            "layout",
            ["long", "wide"],
        )


def _open_files(sources: list[FileLike], options: ReadOptions) -> Opened:
    if not all(map(is_file, sources)):
        raise InputError("Give either files or rows, not both.")
    opened, unpacker = Opened(), Unpacker()
    seen: dict[tuple[Any, ...], list[Sheet]] = {}
    for file in unpacker.unpack(sources):
        identity = (*map(names.stem, file.path), len(file.data), hash(file.data))
        if identity in seen:
            opened.copies += seen[identity]
            continue
        try:
            seen[identity] = _sheets_in(file, options)
            opened.sheets += seen[identity]
        except InputError as error:
            if not isinstance(error, NoLabels) and not names.is_aside(file.path):
                raise
            opened.pass_over(file, error)
    opened.others = unpacker.passed_over
    return opened


def _sheets_in(file: Unpacked, options: ReadOptions) -> list[Sheet]:
    if workbook.is_workbook(file):
        return workbook.sheets_of(file, options.get("header"))
    text = Text(file, options.get("encoding"))
    if text.is_json:
        return [from_records(text.origin("JSON"), records_in(text.json_values()))]
    return [separated.sheet_of(text, options.get("header"))]


def _from_frame(frame: Any) -> Sheet:
    """From pandas or polars, or a mapping of names to columns."""
    origin = Origin(("the data frame",), "data frame")
    if not hasattr(frame, "iloc"):
        header = list(frame if isinstance(frame, Mapping) else frame.columns)
        if any(isinstance(frame[n], str) or not isinstance(frame[n], Iterable) for n in header):
            raise InputError("A mapping must give a list of cells for each column's name.")
        if all(isinstance(frame[name], Mapping) for name in header):
            return from_records(origin, ({"key": key, **frame[key]} for key in header))
        columns = [Column.of(_texts(frame[name])) for name in header]
        if len(set(map(len, columns))) > 1:
            raise InputError("The columns differ in length. Fill the gaps with None.")
        return from_columns(origin, _texts(header), columns)
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    elif frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(names="index", allow_duplicates=True)
    header = [": ".join(filter(None, _texts(n if isinstance(n, tuple) else [n]))) for n in frame]
    series = (frame.iloc[:, place].astype(object) for place in range(len(header)))
    columns = [Column.of(map(as_text, cells.where(cells.notna(), None))) for cells in series]
    return from_columns(origin, header, columns)


def _records(rows: Iterable[Any]) -> Iterator[dict[Any, Any]]:
    for number, row in enumerate(rows, start=1):
        if isinstance(row, Mapping):
            yield dict(row)
            continue
        cells = tuple(row) if isinstance(row, Iterable) and not isinstance(row, str) else ()
        if len(cells) != len(_TRIPLE):
            raise InputError(f"Row {number:,} is not (item, annotator, label). Give three values.")
        yield dict(zip(_TRIPLE, cells, strict=True))


def _texts(cells: Iterable[Any]) -> list[str]:
    return list(map(as_text, cells))
