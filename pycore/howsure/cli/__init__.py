"""The terminal front: one module per command."""

import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from howsure.cli.terminal import say
from howsure.errors import InputError
from howsure.version import __version__

_NO_MEMORY = (
    "This computer ran out of memory. Close other programs, or give howsure less at once: one "
    "question, or the items in parts."
)

# By name, the module and function of each.
_COMMANDS = {
    own.removesuffix("_batch"): own
    for own in (
        "analyze",
        "agreement",
        "compare",
        "judge",
        "audit",
        "plan",
        "next_batch",
        "generate",
        "train",
        "select",
        "rounds",
        "save",
    )
}


def _app(asked: str) -> typer.Typer:
    """With only the command that is asked for, since all take longer to load than to run."""
    app = typer.Typer(
        help="How sure can you be of your labels, your annotators, your agreement and your budget?",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(_root)
    for name in [asked] if asked in _COMMANDS else _COMMANDS:
        app.command(name)(getattr(import_module(f"howsure.cli.{_COMMANDS[name]}"), _COMMANDS[name]))
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"howsure {__version__}")
        raise typer.Exit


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
        _app("".join(sys.argv[1:2]))()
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
