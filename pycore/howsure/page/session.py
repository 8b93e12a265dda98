"""The files that the page has handed over, and the latest results, kept to answer quickly.

Every request says in full what it is about, so an empty session gives the same answers.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar, cast

import msgspec

from howsure.project.model import Project
from howsure.project.reading import read_files, with_work
from howsure.readers import Dataset, File, read
from howsure.workflows.analyze import Analysis, analyze

Source = Project[int]  # with each file named by its id

Kept = TypeVar("Kept")

_READINGS_KEPT = 8


class Session:
    def __init__(self) -> None:
        self.files: dict[int, File] = {}
        self._readings: dict[tuple[tuple[int, ...], bytes], Dataset] = {}
        self._latest: tuple[Any, Any, Analysis] | None = None  # what was fitted, and assembled
        self._kept: dict[str, tuple[tuple[Any, ...], Any]] = {}

    def hold(self, file_id: int, name: str, content: bytes) -> None:
        self.files[file_id] = File(name, content)

    def keep_only(self, file_ids: list[int]) -> None:
        kept = set(file_ids)
        self.files = {id_: file for id_, file in self.files.items() if id_ in kept}

    def project(self, source: Source) -> Project[File]:
        return source.with_files(self.files.__getitem__)

    def whole(self, source: Source) -> Dataset:
        """Every question, without the user's work."""
        return self._read(source, {})

    def question(self, source: Source) -> dict[str, str]:
        """The option that picks the question on screen, if there is a choice."""
        known = [str(study.question) for study in self.whole(source).studies]
        shown = source.question if source.question in known else known[0]
        return {"question": str(shown)} if known[1:] else {}

    def dataset(self, source: Source) -> Dataset:
        """The question on screen."""
        return with_work(self._read(source, self.question(source)), self.project(source))

    def analysis(self, source: Source) -> Analysis:
        read = self._read(source, self.question(source))
        question, settings = str(read.study().question), source.settings
        fitted = read.studies, source.audit_of(question), settings.seed
        assembled = (
            settings,
            {name: (own.decisions, own.audit) for name, own in source.work.items()},
        )
        if self._latest and self._latest[:2] == (fitted, assembled):
            return self._latest[2]
        dataset = self.dataset(source)
        start: Dataset | Analysis = dataset
        if self._latest and self._latest[0] == fitted:  # no decision changes a fit
            old = self._latest[2]
            study = replace(old.study, decisions=dataset.study().decisions)
            start = replace(old, study=study, summary=replace(old.summary, receipt=dataset.receipt))
        self._kept.clear()
        self._latest = None  # two large studies may not fit in memory together
        self._latest = fitted, assembled, analyze(start, **vars(settings))
        return self._latest[2]

    def kept(self, key: tuple[Any, ...], make: Callable[[], Kept]) -> Kept:
        """The latest of its kind, which `key` begins with. A table and its download share it."""
        if key[0] not in self._kept or self._kept[key[0]][0] != key:
            self._kept.pop(key[0], None)
            self._kept[key[0]] = key, make()
        return cast(Kept, self._kept[key[0]][1])

    def _read(self, source: Source, more: dict[str, str]) -> Dataset:
        key = source.files, msgspec.json.encode([source.reading, source.pinned, more])
        dataset = self._readings.pop(key, None) or (
            read(self.whole(source), question=more["question"])
            if more
            else read_files(self.project(source), {})
        )
        recent = [(other, kept) for other, kept in self._readings.items() if other[0] == key[0]]
        self._readings = dict([*recent[1 - _READINGS_KEPT :], (key, dataset)])
        return dataset
