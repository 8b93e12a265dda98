"""Whatever the user passes, as sheets."""

import reprlib
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from io import IOBase
from itertools import accumulate, chain
from os import PathLike
from pathlib import Path, PurePath
from typing import Any, Literal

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
from howsure.readers.plan import Pin
from howsure.readers.sheet import NoLabels, Origin, Sheet

_TRIPLE = ("item", "annotator", "label")


@dataclass
class Opened:
    sheets: list[Sheet] = field(default_factory=list)
    copies: list[Sheet] = field(default_factory=list)  # of files that were given again
    unread: list[str] = field(default_factory=list)  # why some file or sheet was passed over
    others: list[str] = field(default_factory=list)  # files of kinds that hold no tables
    gold: range = range(0)  # the sheets that were given as known answers
    annotators: range = range(0)  # and as tables of annotators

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


def each_of(source: Any) -> list[Any]:
    """A list of files is several sources, and any other list the rows of one."""
    is_several = isinstance(source, list | tuple) and all(map(is_file, source))
    return list(source) if is_several else [source]


def paths_of(*sources: Any) -> tuple[Path, ...]:
    """What a result keeps, so that it is never written over its inputs."""
    given = chain.from_iterable(map(each_of, sources))
    return tuple(Path(own).resolve() for own in given if isinstance(own, str | PathLike))


def is_text(file: Unpacked) -> bool:
    return not workbook.is_workbook(file) and not parquet.is_parquet(file)


def open_source(source: Any, options: ReadOptions, pins: Sequence[Pin] = ()) -> Opened:
    """With the known answers in the option `gold` last."""
    gold, people = side_sheets("gold", options), side_sheets("annotators", options)
    opened = _open_files(list(source), options, pins) if pins else _open(source, options)
    aside = [*gold, *people, *side_sheets("decisions", options)]
    sheets = [sheet for sheet in opened.sheets if not any(map(sheet.equals, aside))]
    ends = list(accumulate(map(len, (sheets, people, gold))))
    return replace(
        opened, sheets=sheets + people + gold, annotators=range(*ends[:2]), gold=range(*ends[1:])
    )


def side_sheets(
    option: Literal["gold", "decisions", "annotators"], options: ReadOptions
) -> list[Sheet]:
    given: Any = options.get(option)
    held = "known answers" if option == "gold" else option
    if given is None:
        return []
    if hasattr(given, "items") and not hasattr(given, "columns") and option != "annotators":
        pairs = [{"item": item, "label": label} for item, label in given.items()]
        return [from_records(Origin((f"the {held}",), "rows"), pairs)] * bool(pairs)
    if not is_file(given) and not hasattr(given, "columns"):
        other = "" if option == "annotators" else ", a mapping from item to label"
        raise InputError(f"{option} is a file{other} or a data frame.")
    sheets = _open(given, {"encoding": options.get("encoding")}).sheets
    if not any(sheets):
        name = quoted(sheet.name for sheet in sheets)
        raise InputError(f"{name} holds no {held}. Fill it in, or leave it out.")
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
    records = _records(entries)
    top = next(records)
    origin = Origin(("the rows",), "rows", integers=_integers(top))
    sheet = from_records(origin, chain([top], records))
    # Three annotators' ratings have the shape of (item, annotator, label) rows too.
    return Opened([sheet if isinstance(first, Mapping) else replace(sheet, titles={})])


def _open_matrix(rows: Iterable[Iterable[Any]], options: ReadOptions) -> Opened:
    origin = Origin(("the array",), "array")
    return Opened([from_rows(origin, map(_texts, rows), options.get("header"))])


def _open_files(sources: list[FileLike], options: ReadOptions, pins: Sequence[Pin] = ()) -> Opened:
    if not all(map(is_file, sources)):
        raise InputError("Give either files or rows, not both.")
    opened, unpacker = Opened(), Unpacker()
    seen: dict[tuple[Any, ...], list[Sheet]] = {}
    for file in unpacker.unpack(sources):
        checksum = zlib.crc32(file.data)
        identity = (*map(names.stem, file.path), len(file.data), checksum)
        if identity in seen:
            opened.copies += seen[identity]
            continue
        try:
            sheets = _sheets_in(file, _as_before(pins, checksum) | options)
            seen[identity] = [
                replace(s, origin=replace(s.origin, checksum=checksum)) for s in sheets
            ]
            opened.sheets += seen[identity]
        except InputError as error:
            if not file.found or not (isinstance(error, NoLabels) or names.is_aside(file.path)):
                raise
            opened.unread.append(error.message)
    opened.others = unpacker.passed_over
    return opened


def _as_before(pins: Sequence[Pin], checksum: int) -> ReadOptions:
    own = {(pin.encoding, pin.header) for pin in pins if pin.checksum == checksum}
    if len(own) != 1:
        return {}
    ((encoding, header),) = own
    return {"encoding": encoding, "header": "yes" if header else "no"}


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
        top = {name: next(iter(frame[name]), None) for name in header}
        return from_columns(replace(origin, integers=_integers(top)), _texts(header), columns)
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    elif frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(names="index", allow_duplicates=True)
    header = [": ".join(filter(None, _texts(n if isinstance(n, tuple) else [n]))) for n in frame]
    series = (frame.iloc[:, place].astype(object) for place in range(len(header)))
    columns = [Column.of(map(as_text, cells.where(cells.notna(), None))) for cells in series]
    whole = (name for name, kind in zip(header, frame.dtypes, strict=True) if kind.kind in "iu")
    return from_columns(replace(origin, integers=frozenset(whole)), header, columns)


def _integers(record: Mapping[Any, Any]) -> frozenset[str]:
    whole = (key for key, cell in record.items() if isinstance(cell, int | np.integer))
    return frozenset(as_text(key) for key in whole if not isinstance(record[key], bool))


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
