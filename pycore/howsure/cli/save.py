"""howsure save"""

from pathlib import Path
from typing import Annotated

from typer import Option

from howsure.cli.options import (
    EscalateAfter,
    Files,
    Force,
    Json,
    Model,
    Seed,
    SettleAfter,
    Threshold,
    with_reading_options,
)
from howsure.cli.terminal import progress_bar, say, show_json
from howsure.exports import saved
from howsure.readers import ReadOptions


@with_reading_options
def save(
    files: Files,
    reading: ReadOptions,
    out: Annotated[Path, Option(metavar="STUDY.howsure", help="The file to write.")],
    model: Model = None,
    threshold: Threshold = None,
    settle_after: SettleAfter = None,
    escalate_after: EscalateAfter = None,
    seed: Seed = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Save the files, how they are read, the settings and your own work as one study."""
    with progress_bar():
        written = saved.save(
            files,
            out,
            model=model,
            threshold=threshold,
            settle_after=settle_after,
            escalate_after=escalate_after,
            seed=seed,
            force=force,
            **reading,
        )
    if as_json:
        show_json(written)
    else:
        say(f"Saved the study as {out}. Give it to any command, or drop it on the page.")
