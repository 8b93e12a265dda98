"""The saved study: an ordinary zip of the input files, and a Project as versioned JSON."""

import io
import zlib
from dataclasses import dataclass

from howsure.data import limits
from howsure.data.cells import loads
from howsure.errors import InputError
from howsure.project.model import Project
from howsure.readers.containers.files import SAVED_INDEX
from howsure.readers.options import File, checked
from howsure.version import __version__

FORMAT = 1
SUFFIX = ".howsure"

_NO_DATE = (1980, 1, 1, 0, 0, 0)  # the same study, the same bytes


@dataclass(frozen=True)
class _Member:
    name: str  # as the user's file was called
    path: str  # in the zip


@dataclass(frozen=True)
class _Index:
    format: int
    version: str
    project: Project[_Member]


def is_saved(name: str, start: bytes) -> bool:
    """By its name or, since browsers and mail rename files, by the first entry of the zip."""
    return name.lower().endswith(SUFFIX) or start[30:].startswith(SAVED_INDEX.encode())


def to_bytes(project: Project[File]) -> bytes:
    import zipfile  # here, since most runs meet no saved study and need not wait for these

    import msgspec

    members: dict[str, bytes] = {}

    def member(file: File) -> _Member:
        # Only the last part of its name, so that unzipping can write nowhere else.
        path = f"files/{len(members) + 1}-{file.name.replace(chr(92), '/').rpartition('/')[2]}"
        members[path] = file.data
        return _Member(file.name, path)

    index = msgspec.json.encode(_Index(FORMAT, __version__, project.with_files(member)))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, data in ({SAVED_INDEX: msgspec.json.format(index)} | members).items():
            entry = zipfile.ZipInfo(path, _NO_DATE)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()


def from_file(file: File) -> Project[File]:
    import zipfile

    import msgspec

    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
            limits.check(size, limits.BYTES, "bytes, unpacked", file.name)
            index = loads(archive.read(SAVED_INDEX).decode())
            if index["format"] > FORMAT:
                raise InputError(
                    f"{file.name} was saved by a newer howsure, {index['version']}, and this is "
                    f"{__version__}. Update howsure, or reload the page, to open it."
                )
            project = msgspec.convert(index, _Index).project
            checked(project.reading)
            return project.with_files(lambda own: File(own.name, archive.read(own.path)))
    except InputError:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
        *(msgspec.ValidationError, LookupError, TypeError, ValueError),
    ) as error:
        raise InputError(
            f"{file.name} is damaged, or is no saved study. Use an earlier copy. If it still "
            "opens as a zip, your label files are in its folder “files”."
        ) from error
