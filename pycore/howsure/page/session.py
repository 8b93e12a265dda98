"""The files that the page has handed over, and the latest results, kept to answer quickly.

Every request says in full what it is about, so an empty session gives the same answers.
"""

import json
from dataclasses import replace
from typing import Any, NotRequired, TypedDict

from howsure.page.fields import typed
from howsure.readers import Dataset, File, ReadOptions, read
from howsure.readers.options import combined
from howsure.workflows.analyze import Analysis, analyze

_READINGS_KEPT = 8


class Source(TypedDict):
    """As in web/state/source.ts. Files are named by id."""

    files: list[int]
    reading: dict[str, Any]
    scales: dict[str, dict[str, Any]]  # by question: level, order, merge
    question: NotRequired[str]
    gold: NotRequired[dict[str, int]]  # by question
    settings: NotRequired[dict[str, str]]


class Session:
    def __init__(self) -> None:
        self.files: dict[int, File] = {}
        self._readings: dict[tuple[tuple[int, ...], str], Dataset] = {}  # by files and options
        self._latest: tuple[Dataset, dict[str, Any], Analysis] | None = None

    def hold(self, file_id: int, name: str, content: bytes) -> None:
        self.files[file_id] = File(name, content)

    def keep_only(self, file_ids: list[int]) -> None:
        kept = set(file_ids)
        self.files = {id_: file for id_, file in self.files.items() if id_ in kept}

    def whole(self, source: Source) -> Dataset:
        return self._read(source, {})

    def questions(self, source: Source) -> list[str]:
        return [study.question or "" for study in self.whole(source).studies]

    def scales(self, source: Source) -> list[str]:
        """The questions whose labels are numbers, and so can be taken at any level."""
        read_as = self.whole(source).receipt.questions
        return [question.question or "" for question in read_as if question.numeric]

    def options(self, source: Source) -> ReadOptions:
        """What a command would need to read the question on screen."""
        return self._with_files(combined(source["reading"], self._for_question(source)))

    def dataset(self, source: Source) -> Dataset:
        """The question on screen."""
        return self._read(source, self._for_question(source))

    def all_questions(self, source: Source) -> Dataset:
        """Each question at the level, and with the merges, that the user has given it."""
        whole = self.whole(source)
        studies = [
            self.dataset(source | {"question": name}).study() if name in source["scales"] else study
            for name, study in zip(self.questions(source), whole.studies, strict=True)
        ]
        return replace(whole, studies=tuple(studies))

    def analysis(self, source: Source) -> Analysis:
        dataset, wanted = self.dataset(source), settings(source)
        start: Dataset | Analysis = dataset
        if self._latest and self._latest[0] is dataset:
            _, had, start = self._latest
            if had == wanted:
                return start
        self._latest = None  # two large studies may not fit in memory together
        self._latest = dataset, wanted, analyze(start, **wanted)
        return self._latest[2]

    def _for_question(self, source: Source) -> dict[str, Any]:
        questions = self.questions(source)
        question = source["question"] if source.get("question") in questions else questions[0]
        options = {
            "question": question if len(questions) > 1 else None,
            "gold": source.get("gold", {}).get(question),
            **source["scales"].get(question, {}),
        }
        return {name: value for name, value in options.items() if value}

    def _read(self, source: Source, more: dict[str, Any]) -> Dataset:
        options = combined(source["reading"], more)
        file_ids = tuple(source["files"])
        key = file_ids, json.dumps(options, sort_keys=True)
        dataset = self._readings.pop(key, None)
        if dataset is None:
            files = [self.files[file_id] for file_id in file_ids]
            dataset = read(files, **self._with_files(options))
        recent = [(other, kept) for other, kept in self._readings.items() if other[0] == file_ids]
        self._readings = dict([*recent[1 - _READINGS_KEPT :], (key, dataset)])
        return dataset

    def _with_files(self, options: Any) -> ReadOptions:
        result: ReadOptions = options.copy()
        if "gold" in options:
            result["gold"] = self.files[options["gold"]]
        return result


def settings(source: Source) -> dict[str, Any]:
    """The arguments of `analyze`."""
    return typed(source.get("settings", {}), "settle_after escalate_after seed", "threshold")


def seed(source: Source | None) -> int:
    return int(settings(source).get("seed", 0)) if source else 0
