"""howsure judge"""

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
from howsure.cli.terminal import paragraph, progress_bar, say, show_json, show_table, show_written
from howsure.data.results import Table
from howsure.exports.tables import check_format
from howsure.exports.write import write
from howsure.workflows import judge as workflow

_JUDGES = "judge winning_rate advantage agreement people_agreement verdict"
_ESTIMATES = "measure group labelled judge_alone people estimate low high items_saved"


@command(
    LABEL_FILES,
    Option(
        "--epsilon",
        "What its lower cost is worth: 0.2 against experts, 0.1 against a crowd. Default: 0.15.",
        type=float,
    ),
    Option("--by", "Give the estimates for each value, such as each system.", metavar="COLUMN"),
    Option("--sample", "How the items that people labelled were chosen.", metavar="random|picked"),
    *TO_FOLDER,
    SEED,
    JSON,
)
def judge(
    files: list[Path], out: Path | None, format: str, force: bool, as_json: bool, **given: Any
) -> None:
    """Test whether a model can replace your annotators, and correct its figures by theirs."""
    check_format(format)
    with progress_bar():
        result = workflow.judge(files, **given)
        written = write(result, out, format=format, force=force) if out else None
    if result.estimates.height and result.sample is None:
        say(
            "Say whether people labelled a random part, with --sample random or --sample picked.",
            aside=True,
        )
    if as_json:
        show_json(result)
        return
    say(*result.receipt.sentences())
    paragraph(result.headline)
    _show(result.judges, _JUDGES)
    paragraph(result.estimates_reading)
    if judges := result.estimates.get("judge"):
        _show(result.estimates.take(range(judges.count(judges[0]))), _ESTIMATES)
    for words in (*result.notes, result.methods):
        paragraph(words)
    show_written(written, "--out DIR saves every table, with the items that each judge missed.")


def _show(table: Table, columns: str) -> None:
    show_table(Table({name.replace("_", " "): table[name] for name in columns.split()}).filled())
