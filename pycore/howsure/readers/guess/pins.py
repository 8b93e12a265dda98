"""A saved reading, as far as it still holds under the options and files of today."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from howsure.errors import InputError
from howsure.readers.containers.sources import Opened
from howsure.readers.options import OF_A_QUESTION, OF_A_TABLE, OF_ANNOTATORS, ReadOptions, said_of
from howsure.readers.plan import LabelPlan, Pin, Pinned


@dataclass(frozen=True)
class Pins:
    tables: Mapping[int, Pin] = field(default_factory=dict)  # by the sheet's place
    questions: Mapping[str, LabelPlan] = field(default_factory=dict)
    is_whole: bool = False  # nothing has changed, so nothing is left to guess

    def label_plan(self, question: str, guessed: LabelPlan) -> LabelPlan:
        """New files may bring new gaps, but do not change what the old cells meant."""
        if (old := self.questions.get(question)) is None:
            return guessed
        missing = tuple(sorted({*old.missing, *guessed.missing}))
        separator, merge = old.separator or guessed.separator, {**guessed.merge, **old.merge}
        return replace(old, missing=missing, separator=separator, merge=merge)


def pins_for(opened: Opened, options: ReadOptions, pinned: Pinned | None) -> Pins:
    if pinned is None:
        return Pins()
    then: Any = pinned.options
    by_file = {(pin.path, pin.checksum): pin for pin in pinned.tables}
    found = (
        (n, by_file.get((s.origin.path, s.origin.checksum))) for n, s in enumerate(opened.sheets)
    )
    tables = {n: pin for n, pin in found if pin}

    def of_table(n: int, said: ReadOptions) -> list[Any]:
        both: Any = said | opened.said_of(n, said)
        return [both.get(name) for name in (*OF_A_TABLE, "header", "encoding")]

    def of_question(question: str, said: ReadOptions) -> list[Any]:
        return [said_of(question, said).get(name) for name in OF_A_QUESTION]

    changed = [n for n in tables if of_table(n, options) != of_table(n, then)]
    if any(tables[n].plan.treat_as != "gold" for n in changed):
        return Pins()
    tables = {n: pin for n, pin in tables.items() if n not in changed}
    for n, pin in tables.items():
        if len(opened.sheets[n]) != pin.rows:
            raise InputError(
                f"{opened.sheets[n].name} had {pin.rows:,} rows when the study was saved, and this "
                "version of howsure finds another number. Please report it."
            )
    questions = {
        name: plan
        for name, plan in pinned.questions.items()
        if of_question(name, options) == of_question(name, then)
    }
    is_whole = len(tables) == len(opened.sheets) == len(pinned.tables)
    is_whole &= len(questions) == len(pinned.questions)
    is_whole &= all(
        options.get(name) == then.get(name) for name in ("exclude", "join", *OF_ANNOTATORS)
    )
    return Pins(tables, questions, is_whole)
