"""howsure plan"""

from typing import Annotated

from typer import Option

from howsure.cli.terminal import Json, Seed, progress_bar, say, show_json, show_table
from howsure.results import Table
from howsure.workflows import plan as workflow


def plan(
    items: Annotated[int, Option(help="Items to label.")],
    accuracy: Annotated[float | None, Option(help="Share that an annotator gets right.")] = None,
    classes: Annotated[int | None, Option(help="Number of labels.")] = None,
    target_ci: Annotated[float, Option(help="Widest acceptable interval for alpha.")] = 0.10,
    cost: Annotated[float | None, Option(help="Price of one judgment.")] = None,
    min_annotators: int = 2,
    max_annotators: int = 8,
    sims: int = 10_000,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Say how many judgments to buy."""
    with progress_bar():
        result = workflow.plan(
            items=items,
            accuracy=accuracy,
            classes=classes,
            target_ci=target_ci,
            cost=cost,
            min_annotators=min_annotators,
            max_annotators=max_annotators,
            sims=sims,
            seed=seed,
        )
    if as_json:
        show_json(result)
        return
    say(result.recommendation)
    show_table(Table({name: column for name, column in result.rows.items() if any(column)}))
    say(result.double_coding)
