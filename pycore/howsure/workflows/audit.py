"""A random sample of items to check, which is the only way to measure the labels' accuracy."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np

from howsure.checks import check_count, check_seed
from howsure.data.results import Result, Table
from howsure.errors import InputError
from howsure.readers import ReadOptions, Source
from howsure.wording import count, sentences
from howsure.workflows.analyze import Analysis, dataset_of


@dataclass(frozen=True)
class AuditSheet(Result):
    size: int
    population: int  # the judged items without gold, from which the sample was drawn
    instructions: str
    labels: tuple[str, ...]  # the answers to choose from
    rows: Table  # in random order, so that the first few are a random sample too


def audit(
    source: Source | Analysis, size: int = 100, seed: int = 0, **reading: Unpack[ReadOptions]
) -> AuditSheet:
    """Draw items to check, without the model's answers or the votes. Filled in, they are gold."""
    check_count("size", size, 1)
    check_seed(seed)
    study = dataset_of(source, **reading).study()
    unchecked = [item for item in study.items if item not in study.gold]
    if not unchecked:
        raise InputError("Every item has a gold label, so none is left to audit. Leave out --gold.")
    order = np.argsort(np.random.default_rng(seed).random(len(unchecked)), kind="stable")
    items = [unchecked[i] for i in order[: min(size, len(order))]]
    rows = {
        "item": items,
        "text": [study.texts.get(item, "") for item in items],
        "label": [""] * len(items),
        "sample": ["random"] * len(items),
    }
    instructions = sentences(
        f"Here {count(len(items), 'item is', 'items are')} drawn at random from "
        f"{len(unchecked):,}{' that have no gold label' if study.gold else ''}.",
        "Give each its right label without looking at the votes or the model's answer.",
        "Work from the top and skip none: if you stop early, what you did is still a fair sample.",
    )
    return AuditSheet(len(items), len(unchecked), instructions, study.labels, Table(rows))
