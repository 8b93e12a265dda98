"""A project's studies, with the user's work on them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from howsure.data.cells import quoted
from howsure.data.study import Study
from howsure.errors import Unmatched
from howsure.project.model import Audit, Project
from howsure.project.sample import extended
from howsure.readers import Dataset, File
from howsure.readers.containers.rows import from_records
from howsure.readers.decisions import with_decisions
from howsure.readers.gold import known_answers, with_gold
from howsure.readers.options import ReadOptions, combined, without
from howsure.readers.plan import TablePlan
from howsure.readers.reading import read_pinned
from howsure.readers.sheet import Origin
from howsure.wording import count


def read_project(project: Project[File], options: ReadOptions) -> Dataset:
    return with_work(read_files(project, options), project)


def read_files(project: Project[File], options: Mapping[str, Any]) -> Dataset:
    """An option of the project's that no longer applies lapses. One given now must apply."""
    kept, notes = project.reading, list[str]()
    while True:
        try:
            dataset = read_pinned(project.files, combined(kept, options), project.pinned, kept)
            return dataset.noted(*notes)
        except Unmatched as unmatched:
            if (fewer := without(kept, unmatched.option, unmatched.names)) == kept:
                raise
            kept = fewer
            notes.append(f"{unmatched.cause} That setting no longer applies.")


def with_work(dataset: Dataset, project: Project[File]) -> Dataset:
    return _with_decisions(_with_audits(dataset, project), project)


def _with_audits(dataset: Dataset, project: Project[File]) -> Dataset:
    for study in dataset.studies:
        if audit := project.audit_of(study.question):
            dataset = _with_audit(dataset, study, audit, project.settings.seed)
    return dataset


def _with_decisions(dataset: Dataset, project: Project[File]) -> Dataset:
    decisions = {question: work.decisions for question, work in project.work.items()}
    absent = [q for q in decisions if q not in dataset.receipt.all_questions]
    note = f"Your work on {quoted(absent)} is kept, though the files have no such question now."
    return with_decisions(dataset, decisions).noted(*[note] * bool(absent))


def _with_audit(dataset: Dataset, study: Study, kept: Audit, seed: int) -> Dataset:
    question, present = str(study.question), set(study.items)
    audit = extended(kept, study, seed)
    answers = known_answers(audit.answers, study, dataset.plan.questions[question])
    items = [item for item in audit.items if item in present]
    if absent := len(audit.answers.keys() - present):
        dataset = dataset.noted(
            f"{count(absent, 'answer')} of the audit went unused: the study has no such item now."
        )
    if not answers.keys() & present:
        return dataset
    rows = ({"item": item, "label": answers.get(item), "sample": "random"} for item in items)
    sheet = from_records(Origin(("the audit",), "rows"), rows)
    plan = TablePlan("gold", item_column=("item",), label_group=((question, ("label",)),))
    files, dataset = dataset.receipt.files, with_gold(dataset, sheet, plan)
    behind, added = len({*audit.added} & present - answers.keys()), len(audit.added)
    studies = (
        replace(own, audit_behind=behind) if own.question == study.question else own
        for own in dataset.studies
    )
    dataset = replace(dataset, studies=(*studies,), receipt=replace(dataset.receipt, files=files))
    if behind:
        dataset = dataset.noted(
            f"The study has grown, so {count(added, 'item was', 'items were')} added to the audit. "
            "Until they are checked, its accuracy speaks for the earlier items only."
        )
    if lapsed := len(audit.answers) - len(answers):
        dataset = dataset.noted(
            f"{count(lapsed, 'answer')} of the audit went unused: the study has no such label now."
        )
    return dataset
