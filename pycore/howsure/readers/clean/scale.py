"""A question's level of measurement, and the order of its labels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from howsure.data.cells import grade, number, quoted, tidy
from howsure.data.study import Level, Study
from howsure.errors import InputError
from howsure.readers.clean.labels import keyed
from howsure.readers.plan import LabelPlan


class Unplaced(InputError):
    """An order lacks some of the labels."""

    def __init__(self, question: str, order: list[str], absent: list[str]) -> None:
        self.question, self.order, self.absent = question, order, absent
        super().__init__(f"The order lacks {quoted(absent)}. List every label with --order.")


def on_scale(studies: Sequence[Study], plans: Sequence[LabelPlan]) -> tuple[list[Study], list[str]]:
    """Each study at its level. One that was asked of several need only suit some of them."""
    scaled, refused, suited = [], {}, set()
    for study, plan in zip(studies, plans, strict=True):
        try:
            scaled.append(_scaled(study, plan))
            suited.add((plan.level, plan.order))
        except InputError as error:
            scaled.append(study)
            refused[str(study.question)] = (plan.level, plan.order), error
    for wanted, why in refused.values():
        if wanted not in suited:
            raise why
    note = f"These questions stay nominal, as their labels do not fit the scale: {quoted(refused)}."
    return scaled, [note] if refused else []


def _scaled(study: Study, plan: LabelPlan) -> Study:
    level, order = cast(Level, plan.level), [tidy(label) for label in plan.order]
    if study.undecided != plan.undecided and not study.choices:
        study = replace(study, undecided=plan.undecided)
    if level == study.level and not order:
        return study
    if level == "nominal":
        listed = _in_order(study, order, level) if order and not study.choices else ()
        unused = tuple(label for label in listed if label not in study.labels)
        return replace(study, level=level, unused_labels=unused or study.unused_labels)
    if study.choices:
        raise InputError("Answers that hold several choices have no order. Leave out the level.")
    words = [label for label in study.labels if number(label) is None]
    is_graded = len({grade(label) for label in study.labels} - {None}) == study.n_labels
    if level != "ordinal" and words and not is_graded:
        raise InputError(
            f"The {level} level needs numbers, and {quoted(words)} is none. Declare it missing "
            "with --missing, or use --level ordinal with --order."
        )
    if level == "ratio" and any((grade(label) or 0) < 0 for label in study.labels):
        raise InputError("The ratio level has no negative values. Use --level interval.")
    if order:
        labels = _in_order(study, order, level)
    elif any(grade(label) is None for label in words):
        raise InputError(
            f"The order of {quoted(study.labels, 12)} cannot be told from the words. "
            "List them from lowest to highest with --order."
        )
    else:
        labels = list(study.labels)
    if level != "ordinal" or not order:
        labels = sorted((n for n in labels if grade(n) is not None), key=lambda n: grade(n) or 0)
    code = {label: position for position, label in enumerate(labels)}
    recoded = np.array([code[label] for label in study.labels], dtype=np.intp)
    unused = () if order else study.unused_labels
    return replace(
        study, level=level, labels=tuple(labels), unused_labels=unused, label=recoded[study.label]
    )


def _in_order(study: Study, order: list[str], level: str) -> list[str]:
    key = keyed(level)
    listed = {key(label): label for label in order}
    if len(listed) < len(order):
        raise InputError(f"The order {quoted(order, 12)} has a label twice. List each once.")
    if absent := [label for label in study.labels if key(label) not in listed]:
        raise Unplaced(str(study.question), order, absent)
    return list((listed | {key(label): label for label in study.labels}).values())
