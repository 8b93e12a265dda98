"""Agreement on every question."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np

from howsure import coefficients, progress
from howsure.annotators.copies import originals
from howsure.checks import check_seed, check_source, check_switch, check_text
from howsure.coefficients import QuestionAgreement
from howsure.coefficients.explanations import machines_note
from howsure.coefficients.groups import groups_of
from howsure.data.cells import natural, quoted
from howsure.data.results import Result, Table
from howsure.data.study import MOST_GROUPS, Study
from howsure.errors import AmbiguousInput, InputError
from howsure.readers import ReadOptions, Receipt, Source
from howsure.wording import sentences
from howsure.workflows.analyze import Analysis, dataset_of

NO_GROUP = "(none)"


@dataclass(frozen=True)
class Agreement(Result):
    table: Table  # a row for each question, followed by a row for each of its groups
    questions: tuple[QuestionAgreement, ...]
    by: str | None
    item_columns: tuple[str, ...]  # what `by` can be
    receipt: Receipt

    def parts(self) -> Iterator[QuestionAgreement]:
        """What each row of the table is about."""
        return _parts(self.questions)

    def _highlights(self) -> dict[str, Any]:
        readings = {
            f"Agreement on {part.question or 'the labels'}": sentences(
                part.alpha.reading, *part.notes
            )
            for part in self.questions
        }
        return readings | {
            "table": self.table,
            "questions": self.questions,
            "receipt": self.receipt,
        }


def agreement(
    source: Source | Analysis,
    by: str | None = None,
    seed: int | None = None,
    detail: bool = True,
    **reading: Unpack[ReadOptions],
) -> Agreement:
    """Krippendorff's alpha and the other coefficients for each question, with 95% intervals.

    Args:
        source: Paths of label files or a saved study, (item, annotator, label) rows, a data
            frame, or an earlier Analysis.
        by: A field of the items, such as a round, to break the figures down by.
        seed: Nothing here is random, so it changes nothing.
        detail: Whether to add the tables that explain each alpha.
        reading: The reading options, with `gold` and `decisions`, as in docs/formats.md.
    """
    check_source("source", source)
    check_text("by", by)
    check_seed(seed)
    check_switch("detail", detail)
    dataset = dataset_of(source, **reading)
    columns = tuple(dict.fromkeys(name for s in dataset.studies for name in s.groupings()))
    if by is not None and not any(by in study.fields for study in dataset.studies):
        _refuse(by, columns)
    questions = []
    for done, study in enumerate(dataset.studies):
        progress.report("Measuring agreement", done / len(dataset.studies))
        groups = () if by is None else tuple(_groups(study, by))
        explained = coefficients.detail(study) if detail else None
        summary = coefficients.summarise(study)
        notes = (
            *filter(None, [machines_note(study), _copies(study) if detail else None]),
            *summary.notes,
        )
        questions.append(
            replace(
                summary,
                notes=notes,
                groups=groups,
                detail=explained,
                annotator_groups=groups_of(study),
            )
        )
    rows = [_row(part, by) for part in _parts(tuple(questions))]
    return Agreement(Table.from_rows(rows), tuple(questions), by, columns, dataset.receipt)


def _copies(study: Study) -> str | None:
    names = [study.annotators[j] for j, own in enumerate(originals(study)) if own != j]
    why = f"The answers of {quoted(names)} nearly repeat another annotator's."
    return f"{why} If they are copies, alpha is too high: leave them out." if names else None


def _refuse(by: str, columns: tuple[str, ...]) -> None:
    cause = f'There is no column "{by}" with one value for each item.'
    if columns:
        raise AmbiguousInput(cause, "by", columns)
    raise InputError(f"{cause} Add it to the file to break agreement down by it.")


def _groups(study: Study, by: str) -> Iterator[QuestionAgreement]:
    column = study.fields.get(by, {})
    values = [column.get(item) or NO_GROUP for item in study.items]
    if len(distinct := set(values)) > MOST_GROUPS:
        raise InputError(
            f'The column "{by}" has {len(distinct):,} values, and agreement can be broken down by '
            f"at most {MOST_GROUPS}. Choose a coarser column."
        )
    names = sorted(distinct, key=lambda name: (name == NO_GROUP, natural(name)))
    code = {name: k for k, name in enumerate(names)}
    group = np.array([code[value] for value in values])[study.item]
    for k, name in enumerate(names):
        progress.report("Measuring agreement in each group", k / len(names))
        yield replace(coefficients.summarise(study.keep(group == k)), group=name)


def _parts(questions: tuple[QuestionAgreement, ...]) -> Iterator[QuestionAgreement]:
    return (part for question in questions for part in (question, *question.groups))


def _row(part: QuestionAgreement, by: str | None) -> dict[str, Any]:
    rated = part.alpha.as_rating
    return {
        "question": part.question,
        **({} if by is None else {"group": part.group}),
        "items": part.items,
        "annotators": part.annotators,
        "judgments": part.judgments,
        "level": part.alpha.level,
        "alpha": part.alpha.value,
        "alpha_low": part.alpha.low,
        "alpha_high": part.alpha.high,
        "verdict": part.alpha.verdict,
        "percent_agreement": part.percent_agreement.value,
        "unanimous_items": part.unanimous_items,
        "compared_items": part.compared_items,
        "alpha_as_rating": rated and rated.value,
        "alpha_as_rating_low": rated and rated.low,
        "alpha_as_rating_high": rated and rated.high,
    }
