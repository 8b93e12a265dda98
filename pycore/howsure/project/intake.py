"""What a user brings, taken into a project: label files, a saved study, or work done in sheets."""

import csv
import io
import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from howsure.data.population import drawn_from
from howsure.errors import InputError
from howsure.project import saved
from howsure.project.later_files import with_new_coders
from howsure.project.model import Audit, Project, Work
from howsure.project.reading import read_files
from howsure.project.sample import extended
from howsure.readers import Dataset, File, ReadOptions
from howsure.readers.containers.files import loose_files
from howsure.readers.containers.sources import each_of, is_file, open_source, side_sheets
from howsure.readers.decisions import decisions_in, is_decisions
from howsure.readers.gold import is_audit, with_gold
from howsure.readers.guess.gold import gold_plan_for
from howsure.readers.join import respelled
from howsure.readers.options import FILES, NONE, combined
from howsure.readers.sheet import Sheet

_MOST_WORKBOOK_BYTES = 2_000_000
_NUMBER = r" \((\d+)\)(?=(?:\.\w+)?$)"


def saved_project(source: Any) -> Project[File] | None:
    """The project that the source is or starts from, with any files beside it added."""
    if isinstance(source, Project):
        return source
    given = each_of(source)
    if not all(map(is_file, given)) or not (studies := list(filter(is_saved_file, given))):
        return None
    if studies[1:]:
        raise InputError("Two saved studies cannot be joined. Open one, and add label files to it.")
    (file,) = loose_files(studies)
    project, others = saved.from_file(file), [own for own in given if own is not studies[0]]
    return with_files(project, list(loose_files(others)))


def is_saved_file(source: File | str | os.PathLike[str]) -> bool:
    if isinstance(source, File):
        return saved.is_saved(source.name, source.data[:64])
    with suppress(OSError, ValueError):  # the readers say what is wrong with a path
        if Path(source).is_file():
            with Path(source).open("rb") as file:
                return saved.is_saved(str(source), file.read(64))
    return False


def new_project(source: Any, options: ReadOptions) -> Project[File]:
    """Rows or a data frame are kept as a CSV file."""
    given = each_of(source)
    if given and all(map(is_file, given)):
        return with_files(Project(), list(loose_files(given)), options)
    sheets = open_source(source, {"layout": options.get("layout")}).sheets
    return _with_labels(Project(), [_as_file(sheet, "labels.csv") for sheet in sheets])


def _of_files(options: ReadOptions) -> Any:
    return {n: v for n, v in options.items() if n not in (*FILES, "gold_sample")}


def told(project: Project[File], options: ReadOptions) -> tuple[Project[File], ReadOptions]:
    """With the known answers and decisions among the options taken in; and the other options."""
    rest = _of_files(options)
    for name in ("exclude", "missing"):  # leaving out one more brings nothing back
        if rest.get(name) and (name != "exclude" or NONE not in rest[name]):
            kept = {*project.reading.get(name, ())} - {*rest.get(f"not_{name}", ())}
            rest[name] = list(dict.fromkeys([*sorted(kept), *rest[name]]))
    gold: Any = options.get("gold")
    people: Any = options.get("annotators")
    if sheets := side_sheets("annotators", options):
        for file in (
            loose_files([people]) if is_file(people) else [_as_file(sheets[0], "annotators.csv")]
        ):
            others = tuple(
                own
                for own in project.files
                if own.name != file.name or _use(own.name, project) != "attributes"
            )
            file = _renamed(file, replace(project, files=others))
            reading = combined(
                project.reading, {"only_for": {file.name: {"treat_as": "attributes"}}}
            )
            project = replace(project, files=(*others, file), reading=dict(reading))
    if sheets := side_sheets("gold", options):
        files = loose_files([gold]) if is_file(gold) else [_added(sheets[0], "gold.csv", project)]
        for file in files:
            project = with_known_answers(project, file, options.get("gold_sample"), rest)
    elif sample := options.get("gold_sample"):
        rest["gold_sample"] = sample
    for sheet in side_sheets("decisions", options):
        project = _with_decisions(project, sheet, rest)
    return project, rest


def with_files(
    project: Project[File], files: Sequence[File], options: ReadOptions | None = None
) -> Project[File]:
    """A returned audit sheet or sheet of decisions becomes the user's work. The rest are labels."""
    if studies := list(filter(is_saved_file, files)):
        raise InputError(f"{studies[0].name} is a saved study. Open it, and add label files to it.")
    work = {
        file.name: sheet
        for file in files
        if (project.files or files[1:]) and (sheet := _work_in(file))
    }
    if not project.files and len(work) == len(files):
        work = {}  # the readers say what is missing
    known = [f for f in files if f.name not in work and _use(f.name, project) == "gold"]
    project = _with_labels(project, [f for f in files if f.name not in work and f not in known])
    for file in known:
        said = project.reading["only_for"][file.name]
        project = with_known_answers(
            project, file, said.get("gold_sample"), {"question": said.get("called")}
        )
    for sheet in work.values():
        take = _with_audit if is_audit(sheet) else _with_decisions
        project = take(project, sheet, _of_files(options or {}))
    return project


def with_known_answers(
    project: Project[File], file: File, sample: str | None, options: Mapping[str, Any]
) -> Project[File]:
    """A corrected file takes the place of the one of its name."""
    if (sheet := _work_in(file)) and is_audit(sheet) and sample != "picked":
        return _with_audit(project, sheet, options)
    if _use(file.name, project) == "gold":
        project = replace(project, files=tuple(f for f in project.files if f.name != file.name))
    file = _renamed(file, project)
    own = {"treat_as": "gold", "gold_sample": sample or "picked"}
    if question := options.get("question") or project.question:
        own["called"] = question
    reading = dict(combined(project.reading, {"only_for": {file.name: own}}))
    return replace(project, files=(*project.files, file), reading=reading)


def _use(name: str, project: Project[File]) -> str:
    return str(project.reading.get("only_for", {}).get(name, {}).get("treat_as"))


def _with_labels(project: Project[File], files: Sequence[File]) -> Project[File]:
    held, namesakes = list(project.files), defaultdict[str, list[File]](list)
    for own in held:
        namesakes[_as_first(own.name)].append(own)
    earlier = set(namesakes)
    for file in files:
        kin = namesakes[_as_first(file.name)]
        if same := next((own for own in kin if own.data == file.data), None):
            project = project if files[1:] else _read_again(project, same)
            continue
        is_later = file.name in earlier or any(file.name == own.name for own in kin)
        held.append(_renamed(file, Project(tuple(kin))) if is_later else file)
        kin.append(held[-1])
    if not (new := held[len(project.files) :]):
        return project
    reading = with_new_coders(project, new)
    return replace(project, files=tuple(held), reading=reading)


def _read_again(project: Project[File], file: File) -> Project[File]:
    """A file that was passed over, and is given once more on its own, is wanted after all."""
    told = project.reading.get("only_for", {})
    kept = {
        name: said
        for name, said in told.items()
        if said.get("treat_as") != "nothing" or not f"{name}/".startswith(f"{file.name}/")
    }
    return (
        project if kept == told else replace(project, reading=project.reading | {"only_for": kept})
    )


def _as_first(name: str) -> str:
    return re.sub(_NUMBER, "", name)


def _renamed(file: File, project: Project[File]) -> File:
    """As a browser names a later download, which the readers take for the same name."""
    taken = [own.name for own in project.files if file.name in (own.name, _as_first(own.name))]
    last = max((int(n) for name in taken for n in re.findall(_NUMBER, name)), default=1)
    stem, dot, suffix = _as_first(file.name).rpartition(".")
    names = (f"{stem or suffix} ({n}){dot and dot + suffix}" for n in count(last + 1))
    free = (name for name in names if all(own.name != name for own in project.files))
    return File(next(free), file.data) if taken else file


def _added(sheet: Sheet, name: str, project: Project[File]) -> File:
    """Answers that came without a file name correct no earlier file, unless they repeat one."""
    file = _as_file(sheet, name)
    return next((own for own in project.files if own.data == file.data), _renamed(file, project))


def _work_in(file: File) -> Sheet | None:
    with suppress(InputError):
        if "/" not in file.name and _may_be_work(file):
            sheet, *others = open_source(file, {}).sheets
            return sheet if not others and (is_audit(sheet) or is_decisions(sheet)) else None
    return None


def _may_be_work(file: File) -> bool:
    """Cheaply, so that files of labels are not opened twice."""
    if file.name.lower().endswith((".xlsx", ".xls", ".ods")):
        return len(file.data) < _MOST_WORKBOOK_BYTES
    start = file.data[:2_000].replace(b"\0", b"").lower()
    return b"item" in start and (b"sample" in start or b"votes" in start)


def _every_question(project: Project[File], options: Mapping[str, Any]) -> Dataset:
    """A sheet may hold work on any of them, whichever is open."""
    kept, given = (
        {n: own[n] for n in own if n != "question"} for own in (project.reading, options)
    )
    return read_files(replace(project, reading=kept), given)


def _with_decisions(
    project: Project[File], sheet: Sheet, options: Mapping[str, Any]
) -> Project[File]:
    dataset = _every_question(project, options)
    found = decisions_in(sheet, dataset, options.get("question") or project.question)
    for question, decisions in found.items():
        earlier = project.work.get(question, Work()).decisions
        project = project.with_work(question, decisions=earlier | decisions)
    return project


def _with_audit(project: Project[File], sheet: Sheet, options: Mapping[str, Any]) -> Project[File]:
    """The sheet's answers replace earlier ones. Its blank rows leave them as they are."""
    dataset = _every_question(project, options)
    plan = gold_plan_for(sheet, dataset, {"called": options.get("question") or project.question})
    question = plan.label_group[0][0]
    before, after = (
        next(study for study in own.studies if study.question == question)
        for own in (dataset, with_gold(dataset, sheet, plan))
    )
    ids = list(sheet["item"].take(sheet["sample"].where(lambda cell: cell.lower() == "random")))
    restored = respelled(ids, set(before.items), before.match_by)
    items = [restored.get(item, item) for item in ids]
    kept = project.audit_of(question)
    audit = kept or Audit((), drawn_from(before, items))
    # A sheet holds rows for new items only if it was written after the study had grown.
    if kept and not set(items) <= set(kept.population):
        audit = extended(kept, before, project.settings.seed)
    answers = {item: after.gold[item] for item in items if item in after.audited}
    audit = replace(
        audit, items=tuple(dict.fromkeys([*audit.items, *items])), answers=audit.answers | answers
    )
    return project.with_work(question, audit=audit)


def pinned(project: Project[File], options: ReadOptions) -> Project[File]:
    """With these options as its own, and its reading fixed for good."""
    dataset = read_files(project, options)
    return as_read(replace(project, reading=dict(dataset.options)), dataset)


def as_read(project: Project[File], dataset: Dataset) -> Project[File]:
    """With the dataset's reading pinned, and the rows that new items have added to each audit."""
    for study in dataset.studies:
        if audit := project.audit_of(study.question):
            grown = extended(audit, study, project.settings.seed)
            project = project.with_work(str(study.question), audit=grown)
    return replace(project, pinned=dataset.pinned)


def _as_file(sheet: Sheet, name: str) -> File:
    text = io.StringIO()
    has_names = bool(sheet.titles) or sheet.origin.container == "rows"
    rows = zip(*sheet.raw.values(), strict=True)
    csv.writer(text).writerows([*[list(sheet)] * has_names, *rows])
    return File(name, text.getvalue().encode())
