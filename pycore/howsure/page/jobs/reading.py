"""Trying another way to read the files, before it takes the place of the one on screen."""

from dataclasses import replace
from typing import Any

from howsure.errors import AmbiguousReading, InputError
from howsure.page.fields import in_page_words
from howsure.page.session import Session, Source
from howsure.page.shapes import Offer
from howsure.readers import LAYOUTS
from howsure.readers.guess.summary import summary_of
from howsure.readers.options import OF_COLUMNS, ReadOptions, combined, without
from howsure.readers.reading import bare_previews


def layouts(session: Session) -> dict[str, str]:
    return LAYOUTS


def tried(
    session: Session, source: Source, changes: dict[str, Any], roles: dict[str, dict[str, str]]
) -> Offer:
    """With other options, and with some columns of some tables in other roles."""
    reading = source.reading
    if changes.keys() & {"layout", "header", "encoding"}:  # columns then mean something else
        for option in OF_COLUMNS:
            reading = without(reading, option, ())
    base = _offer(session, source, combined(reading, changes))
    options = base.options
    for preview in (preview for preview in base.previews if preview.name in roles):
        own = preview.options(roles[preview.name])
        options = combined(options, {"only_for": {preview.name: own}} if base.previews[1:] else own)
    return replace(_offer(session, source, options), previews=base.previews) if roles else base


def _offer(session: Session, source: Source, options: ReadOptions) -> Offer:
    try:
        dataset = session.whole(replace(source, reading=dict(options)))
        return Offer(summary_of(dataset, {}), options, dataset.previews)
    except AmbiguousReading as question:
        likeliest = question.readings[0]
        return Offer(likeliest.summary, options, tuple(likeliest.previews))
    except InputError as error:
        previews = bare_previews(session.project(source).files, options)
        return Offer(in_page_words(error.message), options, tuple(previews), works=False)
