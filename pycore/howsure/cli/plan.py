"""howsure plan"""

from pathlib import Path
from typing import Any

from howsure.cli.options import (
    ANY_LABEL_FILES,
    COST,
    JSON,
    SEED,
    Option,
    command,
)
from howsure.cli.terminal import paragraph, progress_bar, say, show_json, show_table
from howsure.data.results import Table
from howsure.errors import InputError
from howsure.workflows import plan as workflow

_NO_PILOT = "Without a pilot"
_ROW_HEADINGS = {
    "annotators_per_item": "per item",
    "alpha": "alpha",
    "alpha_low": "low",
    "alpha_high": "high",
    "width": "width",
    "majority_accuracy": "majority accuracy",
    "judgments": "judgments",
    "cost": "cost",
}
_CURVE_HEADINGS = {
    "name": "strategy",
    "per_item": "per item",
    "judgments": "judgments",
    "cost": "cost",
    "accuracy": "accuracy",
    "accuracy_low": "low",
    "accuracy_high": "high",
}


@command(
    ANY_LABEL_FILES,
    Option("--items", "Items to label.", type=int, required=True),
    COST,
    Option("--budget", "Ask what this much money buys.", type=float),
    Option("--target-accuracy", "Ask what this accuracy costs.", type=float),
    Option("--target-reliability", "For ratings: how reliable a mean should be.", default=0.8),
    Option("--target-ci", "Widest acceptable interval for alpha.", default=0.1),
    Option("--accuracy", "Share that an annotator gets right.", _NO_PILOT, type=float),
    Option("--classes", "Number of labels; 2 if not given.", _NO_PILOT, type=int),
    Option("--shares", "How common each label is, such as 90,10.", _NO_PILOT, metavar="A,B"),
    Option("--spread", "Standard deviation of accuracy between annotators.", _NO_PILOT, type=float),
    Option("--min-annotators", "Fewest annotators an item.", type=int),
    Option("--max-annotators", "Most annotators an item.", default=8),
    Option("--sims", "Studies to simulate for each row.", default=10_000),
    SEED,
    JSON,
)
def plan(files: list[Path] | None, shares: str | None, as_json: bool, **given: Any) -> None:
    """Say how many judgments to buy, from a pilot's files or from an assumed accuracy."""
    with progress_bar():
        result = workflow.plan(files, shares=None if shares is None else _numbers(shares), **given)
    if as_json:
        show_json(result)
        return
    if result.recommendation != result.precision:
        say(result.recommendation)
    if result.recommendation != result.precision or given["spread"]:
        if table := result.reliability.filled() or _headed(result.curves, _CURVE_HEADINGS):
            show_table(table)
        print()
    say(result.precision)
    show_table(_headed(result.rows, _ROW_HEADINGS))
    for words in (result.double_coding, result.accuracy_means, *result.notes):
        paragraph(words)


def _numbers(shares: str) -> list[float]:
    try:
        return [float(share) for share in shares.split(",")]
    except ValueError:
        raise InputError(f'--shares takes numbers such as 90,10, not "{shares}".') from None


def _headed(table: Table, headings: dict[str, str]) -> Table:
    """The columns that have a heading and any figures."""
    filled = (name for name in headings if table.height and table[name][0] is not None)
    return Table({headings[name]: table[name] for name in filled})
