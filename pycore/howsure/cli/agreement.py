"""howsure agreement"""

from typing import Annotated

from typer import Option

from howsure.cli.options import (
    Files,
    Force,
    Format,
    Json,
    OutFolder,
    Seed,
    inputs_of,
    with_reading_options,
)
from howsure.cli.terminal import (
    paragraph,
    progress_bar,
    say,
    show_groups,
    show_json,
    show_printed,
    show_table,
    show_written,
)
from howsure.coefficients import QuestionAgreement
from howsure.exports import agreement as exports
from howsure.exports.tables import check_format
from howsure.exports.write import write
from howsure.readers import ReadOptions
from howsure.workflows import agreement as workflow

_ROWS_SHOWN = 40


@with_reading_options
def agreement(
    files: Files,
    reading: ReadOptions,
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Item column to break down by.")
    ] = None,
    details: Annotated[
        bool, Option("--details", help="Show why each alpha is what it is.")
    ] = False,
    out: OutFolder = None,
    format: Format = "csv",
    seed: Seed = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Measure how well annotators agree on each question."""
    check_format(format)
    with progress_bar():
        result = workflow.agreement(files, by=by, seed=seed, detail=details or as_json, **reading)
        inputs = inputs_of(files, reading)
        written = write(result, out, format=format, force=force, inputs=inputs) if out else None
    if as_json:
        show_json(result)
        return
    say(*result.receipt.sentences())
    print()
    show_printed(next(exports.printed_tables(result)))
    for question in result.questions:
        _show_question(question, alone=len(result.questions) == 1)
    hint = "--details shows why, and the disagreements. --out DIR saves the tables."
    show_written(written, None if details else hint)


def _show_question(question: QuestionAgreement, alone: bool) -> None:
    paragraph(None if alone else f"{question.question}:", question.alpha.reading, *question.notes)
    for group in question.groups:
        if group.alpha.value is None:
            say(f"{group.group}:", group.alpha.reading)
    show_groups(question.annotator_groups)
    if alone or question.detail:
        print()
        show_table(question.coefficients)
    for section in vars(question.detail).values() if question.detail else ():
        paragraph(f"{section.title}.", section.note)
        if height := section.table.height:
            show_table(section.table.take(range(min(height, _ROWS_SHOWN))))
        if height > _ROWS_SHOWN:
            say(f"--json has the other {height - _ROWS_SHOWN:,} rows.")
