"""The options that several commands share, apart from those for reading."""

from pathlib import Path
from typing import Annotated

from typer import Option

Seed = Annotated[int, Option(help="Seed of every random draw.")]
Json = Annotated[bool, Option("--json", help="Print JSON instead of prose.")]
Out = Annotated[
    Path | None, Option(metavar="FILE", help="File to write, in place of standard output.")
]
Cost = Annotated[float | None, Option(help="Price of one judgment.")]
Threshold = Annotated[float, Option(help="Probability at which a label is settled.")]
SettleAfter = Annotated[int, Option(help="Fewest judgments of a settled label.")]
EscalateAfter = Annotated[
    int | None, Option(help="Judgments after which an unsettled item goes to an expert.")
]
