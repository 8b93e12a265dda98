"""howsure rounds"""

from pathlib import Path
from typing import Any

from howsure.cli.options import (
    JSON,
    LABEL_FILES,
    SEED,
    Option,
    command,
)
from howsure.cli.terminal import paragraph, progress_bar, say, show_json, show_table
from howsure.data.results import Table
from howsure.workflows import rounds as workflow


@command(
    LABEL_FILES,
    Option("--label", "The label that a good response has."),
    SEED,
    JSON,
)
def rounds(files: list[Path], as_json: bool, **given: Any) -> None:
    """Show how each round went, and what choosing the filter's best response gains."""
    with progress_bar():
        result = workflow.rounds(files, **given)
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
