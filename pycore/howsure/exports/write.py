"""Results and studies as files on disk, for the library and the terminal alike."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from howsure.data.cells import quoted
from howsure.data.results import Result
from howsure.errors import InputError
from howsure.exports import agreement as agreement_exports
from howsure.exports import comparison as comparison_exports
from howsure.exports import judging as judging_exports
from howsure.exports.analysis import analysis_file, file_names
from howsure.exports.batch import batch_file, batch_format
from howsure.exports.files import Content, write_files, written_in
from howsure.exports.pseudonyms import pseudonymous, pseudonymous_groups
from howsure.exports.tables import FORMATS, format_of, to_bytes
from howsure.project import saved
from howsure.project.intake import is_saved_file
from howsure.project.model import Project
from howsure.readers import File, ReadOptions, Source
from howsure.workflows.agreement import Agreement
from howsure.workflows.analyze import Analysis
from howsure.workflows.audit import AuditSheet
from howsure.workflows.compare import Comparison
from howsure.workflows.generate import Generation
from howsure.workflows.judge import Judging
from howsure.workflows.next_batch import Batch
from howsure.workflows.save import project_of
from howsure.workflows.select import Selection
from howsure.workflows.train import Training

_WITH_NAMES = ("annotators", "votes", "disagreements", "timeline", "groups")


@dataclass(frozen=True)
class Written(Result):
    files: tuple[str, ...]
    notes: tuple[str, ...] = ()


def write(
    result: Analysis
    | Agreement
    | Comparison
    | Judging
    | Batch
    | AuditSheet
    | Selection
    | Training
    | Generation,
    out: str | PathLike[str],
    *,
    format: str | None = None,
    keep: str = "all",
    pseudonyms: bool = False,
    force: bool = False,
    inputs: tuple[object, ...] = (),
) -> Written:
    """Write the files that the command of the same name writes.

    Args:
        result: What the function of a command returned.
        out: A folder for `analyze`, `agreement`, `compare` and `judge`, and a file for the others.
        format: "csv", "jsonl", "xlsx" or, for a batch, "label-studio". A file's ending decides if
            this is not given.
        keep: Of an analysis: "all", "unanimous", "settled" or "ambiguous" items.
        pseudonyms: Leave out annotators' and files' names.
        force: Also replace files that howsure did not write, or that were changed since.
        inputs: Paths that must not be written over or into, even by force.
    """
    if pseudonyms and not isinstance(result, Analysis | Agreement):
        raise InputError("Only an analysis or agreement can be written under pseudonyms.")
    out, files = Path(out), dict[Path, Content]()
    if isinstance(result, Analysis):
        shared = pseudonymous(result) if pseudonyms else result
        files = {
            out / n: analysis_file(shared, n, keep) for n in file_names(shared, format or "csv")
        }
    elif isinstance(result, Agreement):
        tables = pseudonymous_groups(result) if pseudonyms else result
        made = agreement_exports.files(tables, format or "csv")
        files = {out / n: made[n] for n in made if not (pseudonyms and n.startswith(_WITH_NAMES))}
    elif isinstance(result, Comparison):
        names = comparison_exports.file_names(format or "csv")
        files = {out / name: comparison_exports.file(result, name) for name in names}
    elif isinstance(result, Judging):
        names = judging_exports.file_names(result, format or "csv")
        files = {out / name: judging_exports.file(result, name) for name in names}
    elif isinstance(result, Batch):
        files = {out: batch_file(result, format or batch_format(out))}
    elif isinstance(result, AuditSheet | Selection):
        table = result.rows if isinstance(result, AuditSheet) else result.table
        files = {out: to_bytes(table, format or format_of(out))}
    elif isinstance(result, Training):
        files = {out: to_bytes(result.checkpoints, format or format_of(out))}
    elif isinstance(result, Generation):
        files = {out: result.batch_file or to_bytes(result.candidates, format or format_of(out))}
    else:
        raise InputError("write takes what one of howsure's functions returned, such as analyze.")
    write_files(files, inputs, force)
    notes = _older_files(out, {path.name for path in files}) if pseudonyms else ()
    return Written(tuple(map(str, files)), notes)


def _older_files(folder: Path, new: set[str]) -> tuple[str, ...]:
    usual = (f"{stem}.{format}" for stem in (*_WITH_NAMES, "labels") for format in FORMATS)
    if older := sorted(n for n in {*usual, *written_in(folder)} - new if (folder / n).exists()):
        return (
            f"{folder} also holds {quoted(older, 20)} from before, which may have real names in "
            "them. Move those away before you share the folder.",
        )
    return ()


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
            f'"{out}" holds decisions or an audit that this would lose. Give it among the files to '
            "add to it, choose another place with --out, or replace it with --force."
        )
    inputs = [path for path in paths if path.is_file() and not is_saved_file(path)]
    write_files({out: saved.to_bytes(project)}, inputs, force or is_update)
    return Written((str(out),))


def _holds_more(path: Path, project: Project[File]) -> bool:
    try:
        return saved.from_file(File(path.name, path.read_bytes())).work not in ({}, project.work)
    except InputError:
        return False
