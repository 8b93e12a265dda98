"""Whatever the user passes, as sheets."""

import reprlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from io import IOBase
from itertools import chain
from os import PathLike
from pathlib import PurePath
from typing import Any

import numpy as np

from howsure.data.cells import as_text, quoted
from howsure.data.column import Column
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.containers import parquet, separated, workbook
from howsure.readers.containers.files import FileLike, Unpacked, Unpacker
from howsure.readers.containers.records import records_in
from howsure.readers.containers.rows import from_columns, from_records, from_rows
from howsure.readers.containers.text import Text
from howsure.readers.options import File, ReadOptions, combined
from howsure.readers.sheet import NoLabels, Origin, Sheet

_TRIPLE = ("item", "annotator", "label")


@dataclass
class Opened:
    sheets: list[Sheet] = field(default_factory=list)
    copies: list[Sheet] = field(default_factory=list)  # of files that were given again
    unread: list[str] = field(default_factory=list)  # why some file or sheet was passed over
    others: list[str] = field(default_factory=list)  # files of kinds that hold no tables
    gold: range = range(0)  # the sheets that were given as known answers

    @cached_property
    def names(self) -> list[str]:
        """What options call each sheet: as little of its path as tells it from the others."""
        paths = [sheet.origin.path for sheet in self.sheets]
        endings = Counter(path[-n:] for path in set(paths) for n in range(1, len(path) + 1))
        found, seen = [], Counter[tuple[str, ...]]()
        for path in paths:
            seen[path] += 1
            short = next((path[-n:] for n in range(1, len(path)) if endings[path[-n:]] == 1), path)
            found.append("/".join(short) + f"#{seen[path]}" * (seen[path] > 1))
        return found

    def named(self, name: str) -> list[int]:
        """The sheets that an option means by this name."""
        if name in self.names:
            return [self.names.index(name)]
        return [n for n, sheet in enumerate(self.sheets) if f"/{name}/" in f"/{sheet.name}/"]

    def said_of(self, n: int, options: ReadOptions) -> ReadOptions:
        only_for = options.get("only_for") or {}
        own = [
            only_for[name]
            for name in only_for
            if name == self.names[n] or (name not in self.names and n in self.named(name))
        ]
        return combined(*own)


def is_file(source: object) -> bool:
    return isinstance(source, str | PathLike | File)


def is_text(file: Unpacked) -> bool:
    return not workbook.is_workbook(file) and not parquet.is_parquet(file)


def open_source(source: Any, options: ReadOptions) -> Opened:
    """With the known answers in the option `gold` last."""
    gold, opened = gold_sheets(options), _open(source, options)
    sheets = [sheet for sheet in opened.sheets if not any(map(sheet.equals, gold))]
    return replace(opened, sheets=sheets + gold, gold=range(len(sheets), len(sheets + gold)))


def gold_sheets(options: ReadOptions) -> list[Sheet]:
    gold: Any = options.get("gold")
    if gold is None:
        return []
    if hasattr(gold, "items") and not hasattr(gold, "columns"):
        pairs = [{"item": item, "label": label} for item, label in gold.items()]
        return [from_records(Origin(("the known answers",), "rows"), pairs)] * bool(pairs)
    if not is_file(gold) and not hasattr(gold, "columns"):
        raise InputError("gold is a file, a data frame or a mapping from item to label.")
    sheets = _open(gold, {"encoding": options.get("encoding")}).sheets
    if not any(sheets):
        name = quoted(sheet.name for sheet in sheets)
        raise InputError(f"{name} holds no known answers. Fill it in, or leave it out.")
    return list(filter(None, sheets))


def _open(source: Any, options: ReadOptions) -> Opened:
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
    # Three annotators' ratings have the shape of (item, annotator, label) rows too.
    return Opened([sheet if isinstance(first, Mapping) else replace(sheet, titles={})])


def _open_matrix(rows: Iterable[Iterable[Any]], options: ReadOptions) -> Opened:
    origin = Origin(("the array",), "array")
    return Opened([from_rows(origin, map(_texts, rows), options.get("header"))])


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
            if not file.found or not (isinstance(error, NoLabels) or names.is_aside(file.path)):
                raise
            opened.unread.append(str(error))
    opened.others = unpacker.passed_over
    return opened


def _sheets_in(file: Unpacked, options: ReadOptions) -> list[Sheet]:
    if workbook.is_workbook(file):
        return workbook.sheets_of(file, options.get("header"))
    if parquet.is_parquet(file):
        return [parquet.sheet_of(file)]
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
