"""howsure save"""

from pathlib import Path
from typing import Any

from howsure.cli.options import (
    FORCE,
    JSON,
    LABEL_FILES,
    MODEL,
    PATH,
    RULES,
    SEED,
    Option,
    command,
)
from howsure.cli.terminal import progress_bar, say, show_json
from howsure.exports import saved


@command(
    LABEL_FILES,
    Option("--out", "The file to write.", type=PATH, required=True, metavar="STUDY.howsure"),
    FORCE,
    MODEL,
    *RULES,
    SEED,
    JSON,
)
def save(files: list[Path], out: Path, as_json: bool, **given: Any) -> None:
    """Save the files, how they are read, the settings and your own work as one study."""
    with progress_bar():
        written = saved.save(files, out, **given)
    if as_json:
        show_json(written)
    else:
        say(f"Saved the study as {out}. Give it to any command, or drop it on the page.")
