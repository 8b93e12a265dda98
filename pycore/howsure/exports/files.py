"""Saving results so that neither an input nor a good earlier result is lost."""

import os
import secrets
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from howsure.errors import InputError

Content = bytes | Iterable[bytes]


def write_files(files: Mapping[Path, Content], inputs: Iterable[object] = ()) -> None:
    """Write every file in full under another name, and only then move them all into place."""
    check_targets(files, inputs)
    drafts: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            target = path.resolve()
            drafts[path] = target.with_name(f".howsure-{secrets.token_hex(8)}.tmp")
            _write_draft(drafts[path], data, target)
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        raise InputError(
            f'Could not write "{path}": {error.strerror}. Choose another place, or mend this one.'
        ) from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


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


def _write_draft(draft: Path, data: Content, target: Path) -> None:
    draft.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("xb") as file:
        if target.exists():
            shutil.copymode(target, draft)  # a file that its owner made private stays private
        file.writelines([data] if isinstance(data, bytes) else data)
        file.flush()
        os.fsync(file.fileno())
