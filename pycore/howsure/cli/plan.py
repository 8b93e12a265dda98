"""howsure plan"""

from typing import Annotated

from typer import Option

from howsure.cli.options import Cost, Files, Json, Seed, with_reading_options
from howsure.cli.terminal import paragraph, progress_bar, say, show_json, show_table
from howsure.data.results import Table
from howsure.errors import InputError
from howsure.readers import ReadOptions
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


@with_reading_options
def plan(
    reading: ReadOptions,
    items: Annotated[int, Option(help="Items to label.")],
    files: Files = [],  # noqa: B006
    cost: Cost = None,
    budget: Annotated[float | None, Option(help="Ask what this much money buys.")] = None,
    target_accuracy: Annotated[float | None, Option(help="Ask what this accuracy costs.")] = None,
    target_reliability: Annotated[
        float, Option(help="For ratings: how reliable a mean should be.")
    ] = 0.8,
    target_ci: Annotated[float, Option(help="Widest acceptable interval for alpha.")] = 0.10,
    accuracy: Annotated[
        float | None, Option(help="Share that an annotator gets right.", rich_help_panel=_NO_PILOT)
    ] = None,
    classes: Annotated[
        int | None, Option(help="Number of labels; 2 if not given.", rich_help_panel=_NO_PILOT)
    ] = None,
    shares: Annotated[
        str | None,
        Option(
            metavar="A,B",
            help="How common each label is, such as 90,10.",
            rich_help_panel=_NO_PILOT,
        ),
    ] = None,
    spread: Annotated[
        float | None,
        Option(
            help="Standard deviation of accuracy between annotators.", rich_help_panel=_NO_PILOT
        ),
    ] = None,
    min_annotators: Annotated[int | None, Option(help="Fewest annotators an item.")] = None,
    max_annotators: Annotated[int, Option(help="Most annotators an item.")] = 8,
    sims: Annotated[int, Option(help="Studies to simulate for each row.")] = 10_000,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Say how many judgments to buy, from a pilot's files or from an assumed accuracy."""
    with progress_bar():
        result = workflow.plan(
            files or None,
            items=items,
            accuracy=accuracy,
            classes=classes,
            shares=None if shares is None else _numbers(shares),
            spread=spread,
            target_ci=target_ci,
            cost=cost,
            budget=budget,
            target_accuracy=target_accuracy,
            target_reliability=target_reliability,
            min_annotators=min_annotators,
            max_annotators=max_annotators,
            sims=sims,
            seed=seed,
            **reading,
        )
    if as_json:
        show_json(result)
        return
    about_accuracy = result.recommendation != result.precision
    if about_accuracy:
        say(result.recommendation)
    if about_accuracy or spread:
        show_table(result.reliability.filled() or _headed(result.curves, _CURVE_HEADINGS))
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
    return Table({headings[name]: table[name] for name in headings if table[name][0] is not None})
