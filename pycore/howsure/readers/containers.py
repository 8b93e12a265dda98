"""A file's bytes to sheets: a workbook, JSON, or text with separators."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import charset_normalizer

from howsure import progress
from howsure.errors import InputError
from howsure.readers import limits
from howsure.readers.cells import as_text, loads
from howsure.readers.files import Unpacked
from howsure.readers.options import ReadOptions
from howsure.readers.records import records_in
from howsure.readers.sheet import BATCH, NoLabels, Origin, Sheet, from_records, from_rows

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp949"]
_SEPARATORS = {"\t": "TSV", ";": "CSV", ",": "CSV", "|": "CSV", " ": "text"}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_KINDS = {
    "a PDF": (b"%PDF",),
    "an image": (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"RIFF", b"II*\0", b"MM\0*"),
    "a Parquet file": (b"PAR1",),
    "an SPSS file": (b"$FL2", b"$FL3"),
    "a web page or XML": (b"<!DOCTYPE", b"<!doctype", b"<html", b"<?xml", b"<svg"),
}
_SAVE_AS = "Save the labels as CSV, JSON or a workbook."
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a]")
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{"])')
# What our own CSV files put before text that a spreadsheet would run.
_ESCAPED = re.compile(r"'+(?![+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\Z)[=+\-@\t\r]", re.ASCII)


def sheets_in(file: Unpacked, options: ReadOptions) -> list[Sheet]:
    if is_workbook(file):
        return _workbook(file, options.get("header"))
    text = Text(file, options.get("encoding"))
    if text.is_json:
        return [from_records(text.origin("JSON"), records_in(text.json_values()))]
    return [_separated(text, options.get("header"))]


def is_workbook(file: Unpacked) -> bool:
    return file.data.startswith(_WORKBOOKS)


class Text:
    """A file that should be text, read a line at a time."""

    def __init__(self, file: Unpacked, encoding: str | None) -> None:
        self.file = file
        for kind, signatures in _OTHER_KINDS.items():
            if file.data.startswith(signatures):
                raise NoLabels(f"{file.name} is {kind}, not a table of labels. {_SAVE_AS}")
        self.encoding = _codec(encoding) if encoding else _detected(file)
        self.top = list(islice(self.lines(), 200))
        start = "".join(self.top)[:20_000]
        if not start.strip():
            raise NoLabels(f"{file.name} is empty. Export or save it again.")
        if len(_CONTROL.findall(start)) > 1 + len(start) / 50:
            raise NoLabels(f"{file.name} is not text. {_SAVE_AS}")
        named_json = file.name.lower().endswith((".json", ".jsonl", ".ndjson"))
        self.is_json = named_json or bool(_JSON.match(start))

    def origin(self, container: str) -> Origin:
        return Origin(self.file.path, container, self.file.found, self.encoding)

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(self._blocks())

    def _blocks(self) -> Iterator[list[str]]:
        buffer = io.BytesIO(self.file.data)
        stream = io.TextIOWrapper(buffer, self.encoding, newline="")
        try:
            yield [stream.readline().removeprefix("\ufeff")]
            while block := stream.readlines(2**18):
                yield block
                progress.report("Reading", buffer.tell() / len(self.file.data))
        except UnicodeError as error:
            raise InputError(
                f"{self.file.name} is not {self.encoding} text throughout. "
                "Name its encoding with --encoding, or save it as UTF-8."
            ) from error

    def json_values(self) -> Iterator[Any]:
        """The one value of a JSON file, or each value of JSON Lines."""
        filled = [line.strip() for line in self.top if line.strip()]
        by_line = len(filled) > 1 and filled[0][0] + filled[0][-1] in ("{}", "[]")
        for number, text in enumerate(self.lines() if by_line else ["".join(self.lines())]):
            try:
                if text.strip():
                    yield loads(text)
            except RecursionError as error:
                raise InputError(
                    f"{self.file.name} is past the limit of {limits.JSON_DEPTH} levels of nesting. "
                    "Check that it is the export you meant."
                ) from error
            except ValueError as error:
                line = number + (1 if by_line else getattr(error, "lineno", 1))
                raise InputError(
                    f"{self.file.name} is cut off or is not valid JSON, at line {line:,} "
                    f"({getattr(error, 'msg', 'a number is too long')}). Export it again."
                ) from error


def _detected(file: Unpacked) -> str:
    matches = charset_normalizer.from_bytes(
        file.data,
        cp_isolation=_ENCODINGS,
        threshold=10.0,
        language_threshold=1.0,
        preemptive_behaviour=False,
    )
    # The library ranks UTF-8 that is rich in emoji or signs below its own mojibake.
    match = next((m for m in matches if m.encoding == "utf_8" and 0 not in m.raw[:4]), None)
    if (match := match or matches.best()) is None:
        raise NoLabels(f"{file.name} is not text in a usual encoding. Name it with --encoding.")
    return _codec(match.encoding)


def _codec(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError) as error:
        raise InputError(f'"{name}" is no encoding. Try utf-8, cp1252 or shift-jis.') from error


def _separated(text: Text, has_header: str | None) -> Sheet:
    csv.field_size_limit(2**31 - 1)
    separator = _separator(text.top)
    origin = text.origin(_SEPARATORS[separator])
    try:
        sheet = from_rows(origin, _rows(text, separator, quotes=True), has_header)
    except _BadQuotes:
        if separator != "\t":
            raise
        # Many programs write tab-separated text with no quoting at all.
        sheet = from_rows(origin, _rows(text, separator, quotes=False), has_header)
    return replace(
        sheet,
        raw={_unescaped(name): column.map(_unescaped) for name, column in sheet.raw.items()},
        titles={_unescaped(name): _unescaped(title) for name, title in sheet.titles.items()},
    )


class _BadQuotes(InputError):
    pass


def _rows(text: Text, separator: str, quotes: bool) -> Iterator[list[str]]:
    return chain.from_iterable(_blocks_of_rows(text, separator, quotes))


def _blocks_of_rows(text: Text, separator: str, quotes: bool) -> Iterator[list[list[str]]]:
    padded = all(f"{separator} " in line for line in text.top[:5] if separator in line)
    reader = csv.reader(
        text.lines(),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
        skipinitialspace=padded,
        strict=True,
    )
    widths, row = set[int](), list[str]()  # of the rows before the last, and the last
    try:
        while block := list(islice(reader, BATCH)):
            widths.update(map(len, [row, *block[:-1]]))
            row = block[-1]
            yield block
    except csv.Error as error:
        raise _BadQuotes(
            f"{text.file.name} is cut off or has a stray quotation mark, at or before line "
            f"{reader.line_num:,}. Export it again, or double the marks inside quoted cells."
        ) from error
    ends_in_a_row = not text.file.data.rstrip(b"\0").endswith((b"\n", b"\r", b"```"))
    if ends_in_a_row and any(map(str.strip, row)) and len(row) < min(widths - {0}, default=0):
        raise InputError(
            f"{text.file.name} seems cut off: it stops in the middle of line {reader.line_num:,}. "
            "Export it again, or complete that line."
        )


def _separator(top: list[str]) -> str:
    """The one that splits the most lines, into the most even rows."""

    def fit(separator: str) -> float:
        rows = csv.reader(top, delimiter=separator, skipinitialspace=separator == " ")
        widths = [len(row) for row in rows if any(map(str.strip, row))]
        split = Counter(width for width in widths if width > 1)
        score = (split.total() + max(split.values(), default=0) / 4) / max(len(widths), 1)
        if separator == " ":
            return 0.51 if score == 1.25 and len(widths) > 3 else 0
        return score

    best = max(_SEPARATORS, key=fit)
    return best if fit(best) > 0.5 else "\t"


def _unescaped(cell: str) -> str:
    if cell[:1] == "'" and _ESCAPED.match(cell):
        return cell[1:]
    return cell


def _workbook(file: Unpacked, has_header: str | None) -> list[Sheet]:
    import python_calamine as calamine  # the page fetches it only when a workbook arrives

    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        tables = {}
        for about in book.sheets_metadata:
            if about.typ == calamine.SheetTypeEnum.WorkSheet:
                table = book.get_sheet_by_name(about.name, load_merged_cells=False)
                last_row, last_column = table.end or (-1, -1)
                cells = (last_row + 1) * (last_column + 1)
                limits.check(cells, limits.SHEET_CELLS, "cells", file.name, "Save it as CSV.")
                if cells:
                    tables[about.name] = table.to_python(skip_empty_area=False)
    except BaseException as error:
        # A damaged workbook can make the Rust library panic, which is no Exception.
        damaged = isinstance(error, calamine.CalamineError | OSError)
        if not damaged and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"{file.name} cannot be opened as a workbook: it is damaged, has a password or is "
            f"another kind of document. {_SAVE_AS}"
        ) from error
    if not tables:
        raise NoLabels(f"{file.name} is empty. Export or save it again.")
    several = len(tables) > 1
    return [
        from_rows(
            Origin((*file.path, name) if several else file.path, "workbook", file.found or several),
            _as_texts(rows),
            has_header,
        )
        for name, rows in tables.items()
    ]


def _as_texts(rows: Iterable[Iterable[Any]]) -> Iterator[list[str]]:
    return (list(map(as_text, row)) for row in rows)
