"""Trying another way to read the files, before it takes the place of the one on screen."""

from collections.abc import Sequence
from typing import Any

from howsure.errors import AmbiguousReading, InputError
from howsure.page.fields import in_page_words
from howsure.page.session import Session, Source
from howsure.readers import LAYOUTS
from howsure.readers.guess.families import STRUCTURE
from howsure.readers.guess.summary import summary_of
from howsure.readers.options import COLUMNS, ONE_COLUMN, combined
from howsure.readers.preview import Preview
from howsure.readers.reading import bare_previews

_ABOUT_COLUMNS = {*STRUCTURE, *COLUMNS, *ONE_COLUMN}


def layouts(session: Session) -> Any:
    return LAYOUTS


def tried(
    session: Session, source: Source, changes: dict[str, Any], roles: dict[str, dict[str, str]]
) -> Any:
    """With other options, and with some columns of some tables in other roles."""
    reading = source["reading"]
    if changes.keys() & {"layout", "header", "encoding"}:  # columns then mean something else
        reading = _without_columns(reading)
    reading = reading | changes
    outcome, previews = _outcome(session, source, reading)
    for preview in (preview for preview in previews if preview.name in roles):
        own = preview.options(roles[preview.name])
        reading = dict(
            combined(reading, {"only_for": {preview.name: own}} if previews[1:] else own)
        )
    if roles:
        outcome, _ = _outcome(session, source, reading)
    return outcome | {"options": reading, "previews": previews}


def _without_columns(reading: dict[str, Any]) -> dict[str, Any]:
    kept = {name: value for name, value in reading.items() if name not in _ABOUT_COLUMNS}
    if "only_for" in kept:
        kept["only_for"] = {name: _without_columns(own) for name, own in kept["only_for"].items()}
    return kept


def _outcome(
    session: Session, source: Source, reading: dict[str, Any]
) -> tuple[dict[str, Any], Sequence[Preview]]:
    try:
        dataset = session.whole(source | {"reading": reading})
        return {"summary": summary_of(dataset, {}), "works": True}, dataset.previews
    except AmbiguousReading as question:
        likeliest = question.readings[0]
        return {"summary": likeliest.summary, "works": True}, likeliest.previews
    except InputError as error:
        files = [session.files[file_id] for file_id in source["files"]]
        return {"summary": in_page_words(str(error)), "works": False}, bare_previews(files, reading)
