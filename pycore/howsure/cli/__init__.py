"""The terminal front: one module per command."""

import sys

import typer

from howsure.cli.plan import plan
from howsure.cli.terminal import fail
from howsure.errors import InputError

app = typer.Typer(
    help="How sure can you be of your labels, your annotators, your agreement and your budget?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(plan)


def main() -> None:
    try:
        app()
    except InputError as error:
        fail(str(error))
        sys.exit(2)
