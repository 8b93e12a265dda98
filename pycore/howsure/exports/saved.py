"""A study as one file on disk."""

from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from howsure.errors import InputError
from howsure.exports.files import write_files
from howsure.exports.write import Written
from howsure.project import saved
from howsure.project.intake import is_saved_file
from howsure.project.model import Project
from howsure.readers import File, ReadOptions, Source
from howsure.workflows.save import project_of


def save(
    source: Source,
    out: str | PathLike[str],
    *,
    model: str | None = None,
    threshold: float | None = None,
    settle_after: int | None = None,
    escalate_after: int | None = None,
    seed: int | None = None,
    force: bool = False,
    **reading: Unpack[ReadOptions],
) -> Written:
    """Save a study as one file, which can then stand wherever label files can.

    Args:
        source: Label files, rows or a data frame. With a saved study among the files, the others
            are added to it, and it may be `out` too.
        out: The file to write, ending in .howsure.
        model: As in `analyze`.
        threshold: As in `analyze`.
        settle_after: As in `analyze`.
        escalate_after: As in `analyze`.
        seed: As in `analyze`.
        force: Also replace a file that howsure did not write, or that was changed since.
        reading: The reading options, with `gold` and `decisions`, as in docs/formats.md.
    """
    out = Path(out)
    if out.suffix.lower() != saved.SUFFIX:
        raise InputError(f'A saved study\'s name ends in {saved.SUFFIX}, unlike "{out}".')
    settings = {"model": model, "threshold": threshold, "seed": seed}
    settings |= {"settle_after": settle_after, "escalate_after": escalate_after}
    project = project_of(source, settings, reading)
    given: list[Any] = list(source) if isinstance(source, list | tuple) else [source]
    paths = [Path(own) for own in given if isinstance(own, str | PathLike)]
    is_update = out.exists() and any(map(out.samefile, paths))
    # All that a study held is in its update, so nothing is lost. Any other may hold work.
    if is_saved_file(out) and not (is_update or force) and _holds_more(out, project):
        raise InputError(
            f'"{out}" holds files, decisions or an audit that this would lose. Give it among the '
            "files to add to it, choose another place with --out, or replace it with --force."
        )
    inputs = [path for path in paths if path.is_file() and not is_saved_file(path)]
    write_files({out: saved.to_bytes(project)}, inputs, force or is_update)
    return Written((str(out),))


def _holds_more(path: Path, project: Project[File]) -> bool:
    try:
        old = saved.from_file(File(path.name, path.read_bytes()))
    except InputError:
        return False
    names, contents = {own.name for own in project.files}, {own.data for own in project.files}
    is_kept = all(own.name in names or own.data in contents for own in old.files)
    return not is_kept or old.work not in ({}, project.work)
