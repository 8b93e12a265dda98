"""Saving results so that no input, no good earlier result and nobody's work is lost."""

import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from howsure.data.cells import quoted
from howsure.errors import InputError

Content = bytes | Iterable[bytes]

RECORD = (
    ".howsure-outputs.json"  # in each folder: the digest of every file that howsure wrote there
)


def write_files(
    files: Mapping[Path, Content], inputs: Iterable[object] = (), force: bool = False
) -> None:
    """Write every file in full under another name, and only then move them all into place."""
    check_targets(files, inputs)
    drafts: dict[Path, Path] = {}
    records = {path.parent: written_in(path.parent) for path in files}
    theirs = []

    def draft(path: Path, data: Content) -> str:
        target = path.resolve()
        drafts[path] = target.with_name(f".howsure-{secrets.token_hex(8)}.tmp")
        return _write_draft(drafts[path], data, target)

    try:
        for path, data in files.items():
            record, new = records[path.parent], draft(path, data)
            is_there = path.exists() and path.stat().st_size > 0
            if is_there and not force and _digest(path) not in (record.get(path.name), new):
                theirs.append(path)
            record[path.name] = new
        if theirs:
            raise InputError(
                f"Nothing was written: {quoted(own.name for own in theirs)} in {theirs[0].parent} "
                "would be overwritten, and is not as howsure last wrote it. "
                "Choose another place with --out, or replace it with --force."
            )
        for folder, record in records.items():
            draft(path := folder / RECORD, json.dumps(record, indent=1, sort_keys=True).encode())
        for path, written in drafts.items():
            written.replace(path.resolve())
    except OSError as error:
        raise InputError(
            f'Could not write "{path}": {error.strerror}. Choose another place, or mend this one.'
        ) from error
    finally:
        for written in drafts.values():
            with suppress(OSError):
                written.unlink()


def written_in(folder: Path) -> dict[str, str]:
    """Without a sound record, nothing counts as howsure's."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / RECORD).read_bytes()))
    return {}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_targets(targets: Iterable[Path], inputs: Iterable[object]) -> None:
    """Refuse to replace an input. Of `inputs` only the paths count, of files or of folders."""
    sources = [Path(source) for source in inputs if isinstance(source, str | Path)]
    for target in targets:
        try:
            if cause := _obstacle(target, sources):
                raise InputError(f'"{target}" {cause}. Choose another place with --out.')
        except OSError as error:
            raise InputError(f'Could not write "{target}": {error.strerror}.') from error


def _obstacle(target: Path, sources: list[Path]) -> str | None:
    if target.exists() and not target.is_file():
        return "is not a plain file"
    if target.parent.is_file():
        return f'needs a folder where the file "{target.parent}" is'
    for source in filter(Path.exists, sources):
        if target.exists() and target.samefile(source):
            return "is one of the inputs, and would be overwritten"
        if source.resolve() in target.resolve().parents:
            return f'is inside the input folder "{source}", where it would be read as labels'
    return None


def _write_draft(draft: Path, data: Content, target: Path) -> str:
    """It returns the digest."""
    digest = hashlib.sha256()
    draft.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("xb") as file:
        if target.exists():
            shutil.copymode(target, draft)  # a file that its owner made private stays private
        for chunk in [data] if isinstance(data, bytes) else data:
            file.write(chunk)
            digest.update(chunk)
        file.flush()
        os.fsync(file.fileno())
    return digest.hexdigest()
