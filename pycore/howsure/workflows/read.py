"""Whatever stands for a study, as its data and its settings."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from howsure import readers
from howsure.labels.analysis import Analysis
from howsure.project.intake import saved_project, told
from howsure.project.model import Project, Settings
from howsure.project.reading import read_project
from howsure.readers import Dataset, File, ReadOptions, Source
from howsure.readers.containers.sources import paths_of
from howsure.readers.options import FILES, checked


@dataclass(frozen=True)
class _Opened(Project[File]):
    paths: tuple[Path, ...] = ()  # that it was made from


def read(source: Source, **reading: Unpack[ReadOptions]) -> Dataset:
    """Read labels into a study for each question, with a receipt that accounts for every row.

    Where more than one reading may be right, this raises `AmbiguousReading`, which lists them.

    Args:
        source: Paths of files, folders or a saved study; (item, annotator, label) rows; or a data
            frame.
        reading: The reading options, as in docs/formats.md.
    """
    if (project := saved_project(source)) is None:
        dataset = readers.read(source, **reading)
    else:
        dataset = read_project(*told(project, checked(reading)))
    paths = source.paths if isinstance(source, _Opened) else paths_of(source)
    paths += paths_of(*map(reading.get, FILES))
    receipt = replace(dataset.receipt, paths=dataset.receipt.paths + paths)
    return replace(dataset, receipt=receipt) if paths else dataset


def opened(source: Source) -> tuple[Source, Settings]:
    """A saved study is opened once. It lends its settings, as an earlier analysis does."""
    if isinstance(source, Analysis):
        return source, Settings(source.fits.model, *source.summary.rules, source.summary.seed)
    if not isinstance(source, Project) and (project := saved_project(source)):
        source = _Opened(**vars(project), paths=paths_of(source))
    return source, source.settings if isinstance(source, Project) else Settings()
