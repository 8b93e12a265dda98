"""The one value that the page edits, the saved file holds and the commands read."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar, cast

from howsure.data.study import Decision, Study
from howsure.readers.plan import Pinned

Held = TypeVar("Held")  # a file: its name and bytes, or a number that stands for them
Other = TypeVar("Other")


@dataclass(frozen=True)
class Settings:
    """Each is the option of the same name."""

    model: str = "auto"
    threshold: float = 0.95
    settle_after: int = 2
    escalate_after: int | None = None
    seed: int = 0

    def told(self, **given: Any) -> "Settings":
        """With those that are not None."""
        return replace(self, **{name: own for name, own in given.items() if own is not None})


@dataclass(frozen=True)
class Audit:
    items: tuple[str, ...]  # the random sample, in the order drawn
    population: tuple[str, ...]  # what it was drawn from, by which to tell the items that are new
    answers: dict[str, str] = field(default_factory=dict)  # by item
    added: tuple[str, ...] = ()  # the items that were drawn when the study last grew


@dataclass(frozen=True)
class Ranking:
    """How to compare systems. Each is the option of `compare`, or empty to leave it to howsure."""

    by: str = ""
    prompt_column: str = ""
    label: str = ""
    better: str = ""


@dataclass(frozen=True)
class JudgeTest:
    """How to test judges. The first three are the options of `judge`."""

    epsilon: float = 0.15
    by: str = ""
    sample: str = ""
    sample_size: int = 0  # how many items people had labelled when that was said


@dataclass(frozen=True)
class Work:
    """What the user has done on one question."""

    decisions: dict[str, Decision] = field(default_factory=dict)  # by item
    audit: Audit | None = None
    ranking: Ranking = Ranking()
    judge_test: JudgeTest = JudgeTest()


@dataclass(frozen=True)
class Project(Generic[Held]):
    files: tuple[Held, ...] = ()  # labels, known answers and lists; no two have one name
    reading: dict[str, Any] = field(default_factory=dict)  # the reading options
    pinned: Pinned | None = None  # how the files were read when they were last saved
    settings: Settings = Settings()
    work: dict[str, Work] = field(default_factory=dict)  # by question
    unlabelled: Held | None = None  # items for the next batch
    question: str | None = None  # the one that the page shows

    def with_files(self, change: Callable[[Held], Other]) -> "Project[Other]":
        files: Any = tuple(map(change, self.files))
        unlabelled: Any = None if self.unlabelled is None else change(self.unlabelled)
        return cast(Project[Other], replace(self, files=files, unlabelled=unlabelled))

    def with_work(self, question: str, **changes: Any) -> "Project[Held]":
        work = replace(self.work.get(question, Work()), **changes)
        return replace(self, work=self.work | {question: work})

    def audit_of(self, question: str | None) -> Audit | None:
        return self.work.get(str(question), Work()).audit

    def ranking_of(self, question: str | None) -> Ranking:
        return self.work.get(str(question), Work()).ranking

    def judge_options(self, study: Study) -> dict[str, Any]:
        """Without a field that the study no longer has, or a word on a sample that has changed."""
        kept = self.work.get(str(study.question), Work()).judge_test
        return {
            "epsilon": kept.epsilon,
            "by": kept.by if kept.by in study.fields else "",
            "sample": kept.sample if kept.sample_size == study.n_items else "",
        }

    def __repr__(self) -> str:
        decided = sum(len(work.decisions) for work in self.work.values())
        return f"Project({len(self.files):,} files, {decided:,} decisions or notes)"
