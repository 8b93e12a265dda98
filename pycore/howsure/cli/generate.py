"""howsure generate"""

from pathlib import Path
from typing import Any

import click

from howsure.cli.options import (
    FORCE,
    JSON,
    PATH,
    SEED,
    Option,
    command,
    inputs,
)
from howsure.cli.terminal import progress_bar, say, show_json
from howsure.exports.files import check_targets
from howsure.exports.tables import format_of
from howsure.exports.write import write
from howsure.workflows import generate as workflow


@command(
    click.Argument(["recipe"]),
    Option(
        "--targets", "What to write about, a row each.", type=PATH, required=True, metavar="FILE"
    ),
    Option(
        "--out",
        "The candidates or, with --write-requests, the batch file.",
        type=PATH,
        required=True,
        metavar="FILE",
    ),
    FORCE,
    Option(
        "--demonstrations",
        "The pool of examples. Repeat for several.",
        type=PATH,
        multiple=True,
        metavar="FILE",
    ),
    Option("--n", "Replies for each target and class.", default=8),
    Option("--endpoint", "An OpenAI-compatible server. The key is OPENAI_API_KEY.", metavar="URL"),
    Option("--write-requests", "Write an OpenAI batch file, and call nothing.", is_flag=True),
    Option(
        "--responses",
        "That batch's results. Repeat for several.",
        type=PATH,
        multiple=True,
        metavar="FILE",
    ),
    Option("--llm", "The model to ask.", metavar="NAME"),
    Option("--round", "Which round this is.", default=1),
    Option("--concurrency", "Most requests under way at once.", default=4),
    SEED,
    JSON,
)
def generate(recipe: str, out: Path, force: bool, as_json: bool, **given: Any) -> None:
    """Have a language model write candidates, from a recipe and a pool of demonstrations.

    RECIPE is questions, responses or a TOML file.
    """
    check_targets([out], workflow.inputs_of(recipe, inputs()))  # before anything is paid for
    if not given["write_requests"]:
        format_of(out)
    with progress_bar():
        result = workflow.generate(
            recipe, journal=out.with_name(f"{out.stem}.replies.jsonl"), **given
        )
    write(result, out, force=force)
    if as_json:
        show_json(result)
    else:
        say(result.summary, *result.notes, f"Wrote {out}.")
