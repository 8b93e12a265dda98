"""The terminal front: one module per command."""

import sys

import typer

from howsure.cli.agreement import agreement
from howsure.cli.analyze import analyze
from howsure.cli.audit import audit
from howsure.cli.next_batch import next_batch
from howsure.cli.plan import plan
from howsure.cli.select import select
from howsure.cli.terminal import fail
from howsure.errors import InputError

app = typer.Typer(
    help="How sure can you be of your labels, your annotators, your agreement and your budget?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(analyze)
app.command()(agreement)
app.command()(audit)
app.command()(plan)
app.command("next")(next_batch)
app.command()(select)


def main() -> None:
    try:
        app()
    except InputError as error:
        fail(str(error))
        sys.exit(2)
