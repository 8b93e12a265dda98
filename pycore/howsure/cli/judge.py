"""howsure judge"""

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
from howsure.cli.terminal import paragraph, progress_bar, say, show_json, show_table, show_written
from howsure.data.results import Table
from howsure.exports.tables import check_format
from howsure.exports.write import write
from howsure.readers import ReadOptions
from howsure.workflows import judge as workflow

_JUDGES = "judge winning_rate advantage baseline_advantage agreement people_agreement verdict"
_ESTIMATES = "measure group labelled judge_alone people estimate low high items_saved"


@with_reading_options
def judge(
    files: Files,
    reading: ReadOptions,
    epsilon: Annotated[
        float,
        Option(help="What its lower cost is worth: 0.2 against experts, 0.1 against a crowd."),
    ] = 0.15,
    by: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Give the estimates for each value, such as each system."),
    ] = None,
    sample: Annotated[
        str | None,
        Option(metavar="random|picked", help="How the items that people labelled were chosen."),
    ] = None,
    out: OutFolder = None,
    format: Format = "csv",
    seed: Seed = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Test whether a model can replace your annotators, and correct its figures by theirs."""
    check_format(format)
    with progress_bar():
        result = workflow.judge(files, epsilon=epsilon, by=by, sample=sample, seed=seed, **reading)
        inputs = inputs_of(files, reading)
        written = write(result, out, format=format, force=force, inputs=inputs) if out else None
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
