"""A file's bytes as lines of text, or as JSON values."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from howsure import progress
from howsure.data import limits
from howsure.data.cells import loads
from howsure.errors import InputError
from howsure.readers.containers.files import Unpacked
from howsure.readers.containers.header import ROWS_SEARCHED
from howsure.readers.sheet import NoLabels, Origin

_OTHER_KINDS = {
    "a PDF": (b"%PDF",),
    "an image": (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"RIFF", b"II*\0", b"MM\0*"),
    "an SPSS file": (b"$FL2", b"$FL3"),
    "a web page or XML": (b"<!DOCTYPE", b"<!doctype", b"<html", b"<?xml", b"<svg"),
}
SAVE_AS = "Save the labels as CSV, JSON, Parquet or a workbook."
_BLOCK = 2**14  # letters; their cells then stay in the cache
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a]")
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{"])')


class Text:
    """A file that should be text, read a line at a time."""

    def __init__(self, file: Unpacked, encoding: str | None) -> None:
        self.file = file
        for kind, signatures in _OTHER_KINDS.items():
            if file.data.startswith(signatures):
                raise NoLabels(f"{file.name} is {kind}, not a table of labels. {SAVE_AS}")
        self.encoding = _codec(encoding) if encoding else _detected(file)
        self.top = list(islice(self.lines(), 200))
        start = "".join(self.top)[:20_000]
        if not start.strip():
            raise NoLabels(f"{file.name} is empty. Export or save it again.")
        if len(_CONTROL.findall(start)) > 1 + len(start) / 50:
            raise NoLabels(f"{file.name} is not text. {SAVE_AS}")
        named_json = file.name.lower().endswith((".json", ".jsonl", ".ndjson"))
        self.is_json = named_json or bool(_JSON.match(start))

    def origin(self, container: str) -> Origin:
        return Origin(self.file.path, container, self.file.found, self.encoding)

    def lines(self) -> Iterator[str]:
        return lines_in(self.blocks())

    def blocks(self) -> Iterator[str]:
        """Whole lines: first those in which a header is looked for, then a few at a time."""
        buffer = io.BytesIO(self.file.data)
        stream = io.TextIOWrapper(buffer, self.encoding, newline="")
        try:
            yield "".join(islice(stream, ROWS_SEARCHED)).removeprefix("\ufeff")
            while block := stream.read(_BLOCK) + stream.readline():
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
        if not by_line:
            yield self._parsed("".join(self.blocks()), 0)
            return
        done = 0
        for block in (list(lines_in([own])) for own in self.blocks()):
            filled = list(filter(str.strip, block))
            values = []
            with suppress(ValueError, RecursionError):  # then a line at a time, to say which
                values = loads(f"[{','.join(filled)}]")
            if len(values) != len(filled):
                numbered = enumerate(block, done + 1)
                values = [self._parsed(line, n) for n, line in numbered if line.strip()]
            done += len(block)
            yield from values

    def _parsed(self, text: str, line: int) -> Any:
        """`line` is 0 for the whole file."""
        try:
            return loads(text)
        except RecursionError as error:
            raise InputError(
                f"{self.file.name} is past the limit of {limits.JSON_DEPTH} levels of nesting. "
                "Check that it is the export you meant."
            ) from error
        except ValueError as error:
            raise InputError(
                f"{self.file.name} is cut off or is not valid JSON, at line "
                f"{line or getattr(error, 'lineno', 1):,} "
                f"({getattr(error, 'msg', 'a number is too long')}). Export it again."
            ) from error


def lines_in(blocks: Iterable[str]) -> Iterator[str]:
    return chain.from_iterable(io.StringIO(block, newline="") for block in blocks)


def _detected(file: Unpacked) -> str:
    import chardet  # which is slow to load, and not needed for a workbook or a data frame

    # All of the file, since its first accent may come late.
    encoding = chardet.detect(file.data, max_bytes=len(file.data) + 1)["encoding"]
    if encoding is None:
        raise NoLabels(f"{file.name} is not text in a usual encoding. Name it with --encoding.")
    return _codec(encoding)


def _codec(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError) as error:
        raise InputError(f'"{name}" is no encoding. Try utf-8, cp1252 or shift-jis.') from error
