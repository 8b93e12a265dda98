"""howsure rounds"""

from typing import Annotated

from typer import Option

from howsure.cli.options import Files, Json, Seed, with_reading_options
from howsure.cli.terminal import paragraph, progress_bar, say, show_json, show_table
from howsure.data.results import Table
from howsure.readers import ReadOptions
from howsure.workflows import rounds as workflow


@with_reading_options
def rounds(
    files: Files,
    reading: ReadOptions,
    label: Annotated[str | None, Option(help="The label that a good response has.")] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Show how each round went, and what choosing the filter's best response gains."""
    with progress_bar():
        result = workflow.rounds(files, label=label, seed=seed, **reading)
    if as_json:
        show_json(result)
        return
    say(result.headline)
    show_table(
        Table({n: own for n, own in result.rounds.items() if not n.endswith(("_low", "_high"))})
    )
    paragraph(result.moderation_reading)
    if result.moderation.height:
        show_table(result.moderation)
