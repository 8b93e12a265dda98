"""Results and studies as files on disk, for the library and the terminal alike."""

from dataclasses import dataclass
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from howsure.data.cells import quoted
from howsure.data.results import OneTable, Result
from howsure.errors import InputError
from howsure.exports.files import Content, write_files, written_in
from howsure.exports.tables import FORMATS, format_of, to_bytes
from howsure.readers import Receipt

_FOLDERS = {
    "Analysis": "analysis",
    "Agreement": "agreement",
    "Comparison": "comparison",
    "Judging": "judging",
}
_TABLES = {
    "Batch": "rows",
    "AuditSheet": "rows",
    "Selection": "table",
    "Training": "checkpoints",
    "Generation": "candidates",
}
_WITH_NAMES = ("annotators", "votes", "disagreements", "timeline", "groups")


@dataclass(frozen=True)
class Written(Result):
    files: tuple[str, ...]
    notes: tuple[str, ...] = ()


def write(
    result: Result,
    out: str | PathLike[str],
    *,
    format: str | None = None,
    keep: str = "all",
    pseudonyms: bool = False,
    force: bool = False,
) -> Written:
    """Write the files that the command of the same name writes.

    Args:
        result: What the function of a command returned.
        out: A folder for `analyze`, `agreement`, `compare` and `judge`, and a file for the others.
        format: "csv", "jsonl", "xlsx" or, for a batch, "label-studio". A file's ending decides if
            this is not given.
        keep: Of an analysis: "all", "unanimous", "settled" or "ambiguous" items.
        pseudonyms: Leave out annotators' and files' names.
        force: Also replace files that howsure did not write, or that were changed since. The files
            that the result was made from are never replaced.
    """
    out, kind = Path(out), type(result).__name__
    if not isinstance(result, Result) or kind not in (*_FOLDERS, *_TABLES):
        raise InputError("write takes what one of howsure's functions returned, such as analyze.")
    if pseudonyms and kind not in ("Analysis", "Agreement"):
        raise InputError("Only an analysis or agreement can be written under pseudonyms.")
    files = _files(result, out, format, keep, pseudonyms)
    write_files(files, _inputs(result), force)
    notes = _older_files(out, {path.name for path in files}) if pseudonyms else ()
    return Written(tuple(map(str, files)), notes)


def table_file(result: Any, format: str | None, out: Path = Path()) -> bytes:
    """Of a result that is one table. Without a `format`, the ending of `out` decides."""
    kind = type(result).__name__
    if kind == "Batch":
        from howsure.exports.batch import batch_file, batch_format

        return batch_file(result, format or batch_format(out))
    made = getattr(result, "batch_file", None)
    return made or to_bytes(getattr(result, _TABLES[kind]), format or format_of(out))


def _inputs(result: Any) -> tuple[Path, ...]:
    if isinstance(result, OneTable):
        return result.paths
    receipt: Receipt = getattr(result, "receipt", None) or result.summary.receipt
    return receipt.paths


def _files(
    result: Any, out: Path, format: str | None, keep: str, pseudonyms: bool
) -> dict[Path, Content]:
    """By the result's kind, whose modules are loaded only when it is met."""
    kind = type(result).__name__
    if kind in _TABLES:
        return {out: table_file(result, format, out)}
    if pseudonyms:
        from howsure.exports.pseudonyms import pseudonymous, pseudonymous_groups

        result = pseudonymous(result) if kind == "Analysis" else pseudonymous_groups(result)
    module = import_module(f"howsure.exports.{_FOLDERS[kind]}")
    names = module.file_names(result, format or "csv")
    if kind == "Analysis":
        return {out / name: module.analysis_file(result, name, keep) for name in names}
    return {
        out / n: module.file(result, n)
        for n in names
        if not (pseudonyms and n.startswith(_WITH_NAMES))
    }


def _older_files(folder: Path, new: set[str]) -> tuple[str, ...]:
    usual = (f"{stem}.{format}" for stem in (*_WITH_NAMES, "labels") for format in FORMATS)
    if older := sorted(n for n in {*usual, *written_in(folder)} - new if (folder / n).exists()):
        return (
            f"{folder} also holds {quoted(older, 20)} from before, which may have real names in "
            "them. Move those away before you share the folder.",
        )
    return ()
