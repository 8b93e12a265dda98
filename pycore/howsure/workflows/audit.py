"""A random sample of items to check, which is the only way to measure the labels' accuracy."""

from dataclasses import dataclass, replace
from typing import Unpack

from howsure.checks import check_count, check_seed
from howsure.data.results import OneTable, Table
from howsure.project.model import Audit, Project
from howsure.project.sample import drawn
from howsure.readers import Dataset, ReadOptions, Source
from howsure.wording import count, sentences
from howsure.workflows.analyze import Analysis, dataset_of
from howsure.workflows.read import opened

_USUAL_SIZE = 100


@dataclass(frozen=True)
class AuditSheet(OneTable):
    size: int
    population: int  # the judged items without gold, from which the sample was drawn
    instructions: str
    labels: tuple[str, ...]  # the answers to choose from
    choices: tuple[str, ...]  # or, where an answer can hold several, those to tick
    rows: Table  # in random order, so that the first few are a random sample too


def audit(
    source: Source | Analysis,
    size: int | None = None,
    seed: int | None = None,
    **reading: Unpack[ReadOptions],
) -> AuditSheet:
    """Draw items to check, without the model's answers or the votes. Filled in, they are gold.

    Args:
        source: Paths of label files or a saved study, (item, annotator, label) rows, a data
            frame, or an earlier Analysis. A saved study keeps the sample that it has,
            with its answers.
        size: How many items: 100, or as many as a saved study has drawn.
        seed: Of the draw: the saved study's, or 0.
        reading: The reading options, with `gold` and `decisions`, as in docs/formats.md.
    """
    check_count("size", size, 1, optional=True)
    source, settings = opened(source)
    check_seed(seed := settings.told(seed=seed).seed)
    dataset = dataset_of(source, **reading)
    study = dataset.study()
    earlier = source.audit_of(study.question) if isinstance(source, Project) else None
    if earlier is None:  # a sheet given as gold is no part of the new sample
        study = replace(study, audited=frozenset())
    return sheet_of(drawn(study, earlier, size or (0 if earlier else _USUAL_SIZE), seed), dataset)


def sheet_of(sample: Audit, dataset: Dataset) -> AuditSheet:
    study = dataset.study()
    present = set(study.items)
    items, population = (
        [i for i in sample.items if i in present],
        len(present & {*sample.population}),
    )
    rows = Table(item=study.as_given("item", items), text=[study.texts.get(i, "") for i in items])
    for name in shown if (shown := study.text_fields())[1:] else ():
        rows[f"item:{name}"] = [study.fields[name].get(item, "") for item in items]
    if dataset.receipt.all_questions[1:]:
        rows["question"] = [study.question] * len(items)
    rows["label"] = [sample.answers.get(item, "") for item in items]
    rows["sample"] = ["random"] * len(items)
    had_gold = len(study.gold) > len(study.audited) and population < study.n_items
    instructions = sentences(
        f"Here {count(len(items), 'item is', 'items are')} drawn at random from "
        f"{population:,}{' that had no gold label' * had_gold}.",
        "Give each its right label without looking at the votes or the model's answer.",
        "Work from the top and skip none: if you stop early, what you did is still a fair sample.",
    )
    return AuditSheet(
        len(items),
        population,
        instructions,
        study.labels,
        study.choice_names,
        rows,
        paths=dataset.receipt.paths,
    )
