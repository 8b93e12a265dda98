"""The terminal front: one module per command."""

import io
import signal
import sys
from importlib import import_module
from typing import Any

import click

from howsure.cli.terminal import say
from howsure.errors import InputError
from howsure.version import __version__

_NO_MEMORY = (
    "This computer ran out of memory. Close other programs, or give howsure less at once: one "
    "question, or the items in parts."
)

_COMMANDS = "analyze agreement compare judge audit plan next generate train select rounds save"


class _Commands(click.Group):
    """Loads only the command that is asked for, since all take longer to load than to run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS.split()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        name = {"next": "next_batch"}.get(cmd_name, cmd_name)
        found: click.Command = getattr(import_module(f"howsure.cli.{name}"), name)
        return found

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # for which click would give the status of any failure
            sys.exit(128 + signal.SIGINT)


@click.group(cls=_Commands, context_settings={"max_content_width": 120})
@click.version_option(__version__, message="howsure %(version)s")
def _howsure() -> None:
    """How sure can you be of your labels, your annotators, your agreement and your budget?

    Each FILE is a label file, a folder, a zip or a saved study.
    """


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Text that the terminal cannot show is no error, and a failed write shows at once.
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        _howsure(prog_name="howsure")
    except InputError as error:
        message, status = error.message, 2
    except MemoryError:
        message, status = _NO_MEMORY, 1
    except OSError as error:  # files report their own, and click ends quietly on a closed pipe
        message, status = f"Could not print the result: {error.strerror}. Send it elsewhere.", 2
        sys.stdout = None  # or Python tries to print it again on the way out
    else:
        return
    say(f"howsure: {message}", aside=True)  # out here, the failed work's memory is free again
    sys.exit(status)
