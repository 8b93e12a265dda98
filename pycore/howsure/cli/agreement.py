"""howsure agreement"""

from pathlib import Path
from typing import Any

from howsure.cli.options import (
    JSON,
    LABEL_FILES,
    SEED,
    TO_FOLDER,
    Option,
    command,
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
from howsure.workflows import agreement as workflow

_ROWS_SHOWN = 40


@command(
    LABEL_FILES,
    Option("--by", "Item column to break down by.", metavar="COLUMN"),
    Option("--details", "Show why each alpha is what it is.", is_flag=True),
    *TO_FOLDER,
    SEED,
    JSON,
)
def agreement(
    files: list[Path],
    out: Path | None,
    format: str,
    force: bool,
    as_json: bool,
    details: bool,
    **given: Any,
) -> None:
    """Measure how well annotators agree on each question."""
    check_format(format)
    with progress_bar():
        result = workflow.agreement(files, detail=details or as_json, **given)
        written = write(result, out, format=format, force=force) if out else None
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
