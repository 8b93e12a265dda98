"""Paths, folders and archives to the files in them."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from os import PathLike
from pathlib import Path, PurePosixPath

from howsure.data import limits
from howsure.data.cells import encodable, natural
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.options import File
from howsure.records import record

FileLike = str | PathLike[str] | File

SAVED_INDEX = "howsure.json"  # the first entry of a saved study

_GZIP, _ZIP = (b"\x1f\x8b",), (b"PK\x03\x04", b"PK\x05\x06")
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


@record
class Unpacked:
    path: tuple[str, ...]
    data: bytes
    found: bool  # in a folder or an archive, so perhaps unrelated

    @property
    def name(self) -> str:
        return "/".join(self.path)


@dataclass
class Unpacker:
    """Opens everything, within the limits, and remembers what it passed over."""

    passed_over: list[str] = field(default_factory=list)
    _bytes: int = 0
    _files: int = 0

    def unpack(self, sources: Iterable[FileLike]) -> Iterator[Unpacked]:
        for source in _in_order(sources):
            if not isinstance(source, File):
                yield from self._path(Path(source))
                continue
            path = _parts(source.name)
            if self._wanted(path, found=len(path) > 1):
                self._spend(len(source.data), source.name)
                yield from self._open(Unpacked(path, bytes(source.data), len(path) > 1))

    def _path(self, root: Path) -> Iterator[Unpacked]:
        for path, data in self.contents(root):
            yield from self._open(Unpacked(_parts(str(path)), data, path != root))

    def contents(self, root: Path) -> Iterator[tuple[Path, bytes]]:
        """A file, or the tables in a folder."""
        try:
            if "\0" in str(root):
                raise InputError("The source is no path. Pass a file's contents as an open file.")
            found = root.is_dir()
            inside = filter(Path.is_file, root.rglob("*")) if found else [root]
            for path in sorted(inside, key=lambda own: _oldest_first(own.relative_to(root).parts)):
                if not found or self._wanted(path.relative_to(root).parts, found):
                    self._spend(path.stat().st_size, str(path))
                    yield path, path.read_bytes()
        except OSError as error:
            cause = f"Cannot read {error.filename or root}: {error.strerror}."
            raise InputError(f"{cause} Check the path.") from error

    def _open(self, file: Unpacked, depth: int = 0) -> Iterator[Unpacked]:
        limits.check(depth, limits.ARCHIVE_DEPTH, "nested archives", file.name, "Unpack it first.")
        if not file.data.startswith(_GZIP + _ZIP):
            yield file
            return
        import zipfile
        import zlib

        try:
            members = self._gunzip(file) if file.data.startswith(_GZIP) else self._unzip(file)
        except InputError:
            raise
        except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as why:
            raise InputError(
                f"{file.name} cannot be unpacked: it is cut off, damaged or has a password. "
                "Download or save it again."
            ) from why
        if members is None:
            yield file
        for member in members or ():
            yield from self._open(member, depth + 1)

    def _gunzip(self, file: Unpacked) -> list[Unpacked]:
        import gzip

        with gzip.open(io.BytesIO(file.data)) as stream:
            # Measure first, so that too much is refused before it takes any memory.
            while block := stream.read(2**22):
                self._spend(len(block), file.name, files=0)
        path = (*file.path[:-1], re.sub(r"(?i)\.gz$", "", file.path[-1]))
        return [Unpacked(path, gzip.decompress(file.data), file.found)]

    def _unzip(self, file: Unpacked) -> list[Unpacked] | None:
        """None for a workbook, which is a zip too."""
        import zipfile

        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            if archive.namelist()[:1] == [SAVED_INDEX]:
                raise InputError(
                    f"{file.name} is a saved study. Give it on its own, as the source."
                )
            if _WORKBOOK_PARTS & set(archive.namelist()):
                self._spend(sum(entry.file_size for entry in entries), file.name)
                return None
            wanted = [e for e in entries if self._wanted(_parts(e.filename), found=True)]
            self._spend(sum(entry.file_size for entry in wanted), file.name, len(wanted))
            return [
                Unpacked((*file.path, *_parts(entry.filename)), archive.read(entry), True)
                for entry in sorted(wanted, key=lambda entry: _oldest_first(_parts(entry.filename)))
            ]

    def _wanted(self, path: tuple[str, ...], found: bool) -> bool:
        if any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in path):
            return False
        if found and not path[-1].lower().endswith(names.SUFFIXES):
            self.passed_over.append("/".join(path))
            return False
        return True

    def _spend(self, size: int, name: str, files: int = 1) -> None:
        self._bytes += size
        self._files += files
        limits.check(self._bytes, limits.BYTES, "bytes, unpacked and all files together", name)
        limits.check(self._files, limits.FILES, "files", name)


def loose_files(sources: Iterable[FileLike]) -> Iterator[File]:
    """Each file's bytes, under no more of its path than tells it from the others."""
    sources = list(sources)
    parents = [Path(own).absolute().parent for own in sources if not isinstance(own, File)]
    # Files of one name are told apart by their folders, which may name the annotators.
    is_clear = len({Path(own).name for own in sources if not isinstance(own, File)}) == len(parents)
    unpacker = Unpacker()
    for source in sources:
        if isinstance(source, File):
            yield source
            continue
        root = Path(source)
        above = root.absolute().parent if is_clear else Path(os.path.commonpath(parents))
        for path, data in unpacker.contents(root):
            yield File(encodable(path.absolute().relative_to(above).as_posix()), data)


def _in_order(sources: Iterable[FileLike]) -> Iterator[FileLike]:
    """As given, but for the files of one dropped folder, which are in no order of the user's."""

    def path(source: FileLike) -> tuple[str, ...]:
        return _parts(source.name) if isinstance(source, File) else ()

    runs = groupby(sources, lambda own: re.split("[0-9]+", _name(own)))
    sources = (source for _, run in runs for source in _by_number([*run]))
    for _, run in groupby(sources, lambda own: path(own)[0] if path(own)[1:] else object()):
        yield from sorted(run, key=lambda own: _oldest_first(path(own)[1:]))


def _by_number(series: list[FileLike]) -> list[FileLike]:
    """A shell lists week10 before week2, and nobody means that. Files added later stay last."""
    numbers = zip(*(re.findall("[0-9]+", _name(own)) for own in series), strict=True)
    counters = [own for own in numbers if len({*own}) > 1]
    if len(counters) != 1 or max(map(len, counters[0])) > 4:  # as dates, which may start again
        return series
    (counter,) = counters
    end = next((n for n in range(1, len(series)) if counter[n][0] < counter[n - 1][0]), len(series))
    listed = sorted(range(end), key=lambda n: int(counter[n]))
    is_counted = int(counter[listed[-1]]) - int(counter[listed[0]]) < 3 * end
    return [*(series[n] for n in listed), *series[end:]] if is_counted else series


def _name(source: FileLike) -> str:
    return source.name if isinstance(source, File) else str(source)


def _oldest_first(path: Sequence[str]) -> tuple[int, str, int, list[str]]:
    """Later answers count: `old/` comes first, week2 before week10, and ana before "ana (1)".

    "final" tells only among files of one number, since week1_final is older than week2.
    """
    words = [word for own in path for word in names.words(names.stem(own))]
    tier = names.age(words)
    if numbers := [n for n, word in enumerate(words) if word.isdigit()]:
        tier, words = min(names.age(words[: numbers[0]]), 0), words[: numbers[-1] + 1]
    series = " ".join(word for word in words if word not in names.AGES)
    whole = [natural(own.rpartition(".")[0] or own) for own in path]
    return tier, natural(series), names.age(path), whole


def _parts(name: str) -> tuple[str, ...]:
    parts = PurePosixPath(encodable(name).replace("\\", "/")).parts
    return tuple("" if part == "/" else part for part in parts) or ("file",)
