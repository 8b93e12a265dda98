"""The files of `judge`."""

from howsure.exports.references import bibtex
from howsure.exports.tables import check_format, to_bytes, utf8
from howsure.workflows.judge import Judging

_TABLES = {
    "judges": "judges",
    "judges-by-person": "people",
    "judges-misses": "misses",
    "estimates": "estimates",
}


def file_names(judging: Judging, format: str = "csv") -> list[str]:
    check_format(format)
    tables = [f"{stem}.{format}" for stem, own in _TABLES.items() if getattr(judging, own).height]
    return [*tables, "judges-methods.txt", "judges.bib"]


def file(judging: Judging, name: str) -> bytes:
    """One of `file_names`."""
    stem, _, format = name.partition(".")
    if format in ("txt", "bib"):
        return utf8(f"{judging.methods if format == 'txt' else bibtex(judging.methods)}\n")
    return to_bytes(getattr(judging, _TABLES[stem]), format)
