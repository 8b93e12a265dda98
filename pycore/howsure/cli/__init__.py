"""The terminal front: one module per command."""

import io
import sys
from typing import Annotated

import typer

from howsure.cli.agreement import agreement
from howsure.cli.analyze import analyze
from howsure.cli.audit import audit
from howsure.cli.compare import compare
from howsure.cli.generate import generate
from howsure.cli.judge import judge
from howsure.cli.next_batch import next_batch
from howsure.cli.plan import plan
from howsure.cli.rounds import rounds
from howsure.cli.save import save
from howsure.cli.select import select
from howsure.cli.terminal import say
from howsure.cli.train import train
from howsure.errors import InputError
from howsure.version import __version__

_NO_MEMORY = (
    "This computer ran out of memory. Close other programs, or give howsure less at once: one "
    "question, or the items in parts."
)

app = typer.Typer(
    help="How sure can you be of your labels, your annotators, your agreement and your budget?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(analyze)
app.command()(agreement)
app.command()(compare)
app.command()(judge)
app.command()(audit)
app.command()(plan)
app.command("next")(next_batch)
app.command()(generate)
app.command()(train)
app.command()(select)
app.command()(rounds)
app.command()(save)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"howsure {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Text that the terminal cannot show is no error, and a failed write shows at once.
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        app()
    except InputError as error:
        message, status = error.message, 2
    except MemoryError:
        message, status = _NO_MEMORY, 1
    except OSError as error:  # files report their own, and typer ends quietly on a closed pipe
        message, status = f"Could not print the result: {error.strerror}. Send it elsewhere.", 2
        sys.stdout = None  # or Python tries to print it again on the way out
    else:
        return
    say(f"howsure: {message}", aside=True)  # out here, the failed work's memory is free again
    sys.exit(status)
