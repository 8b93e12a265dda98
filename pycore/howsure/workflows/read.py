"""Whatever stands for a study, as its data and its settings."""

from typing import Unpack

from howsure import readers
from howsure.project.intake import saved_project, told
from howsure.project.model import Project, Settings
from howsure.project.reading import read_project
from howsure.readers import Dataset, ReadOptions, Source
from howsure.readers.options import checked


def read(source: Source, **reading: Unpack[ReadOptions]) -> Dataset:
    """Read labels into a study for each question, with a receipt that accounts for every row.

    Where more than one reading may be right, this raises `AmbiguousReading`, which lists them.

    Args:
        source: Paths of files, folders or a saved study; (item, annotator, label) rows; or a data
            frame.
        reading: The reading options, as in docs/formats.md.
    """
    if (project := saved_project(source)) is None:
        return readers.read(source, **reading)
    return read_project(*told(project, checked(reading)))


def opened(source: Source) -> tuple[Source, Settings]:
    """A saved study is opened once, and lends its settings."""
    source = saved_project(source) or source
    return source, source.settings if isinstance(source, Project) else Settings()
