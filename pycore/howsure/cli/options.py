"""The arguments and options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from howsure.errors import InputError
from howsure.readers.options import LAYOUTS, checked, flag, split_list

Files = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="Label files, folders or zips.", show_default=False),
]

# Each option's type, placeholder and help.
_OPTIONS: dict[str, tuple[Any, str, str]] = {
    "question": (str, "NAME", "The question to read, where the files hold several."),
    "item_column": (list[str], "NAME", "The column of item ids. Repeat to combine columns."),
    "annotator_column": (str, "NAME", "The column that says who judged."),
    "label_column": (list[str], "NAME", "A column of labels. Repeat for several."),
    "text_column": (str, "NAME", "The column of item texts."),
    "question_column": (str, "NAME", "The column that says which question a row answers."),
    "layout": (str, "LAYOUT", f"One of {', '.join(LAYOUTS)}."),
    "header": (str, "yes|no", "Whether the first row names the columns."),
    "encoding": (str, "NAME", "The text encoding, such as utf-8 or shift-jis."),
    "level": (str, "LEVEL", "One of nominal, ordinal, interval, ratio."),
    "order": (str, "A,B,C", "The labels from lowest to highest."),
    "missing": (str, "A,B", "Values that mean no answer, such as 99,-9."),
    "not_missing": (str, "A,B", "Values such as NA that are real labels."),
    "multi_label": (str, "yes|no", "Whether an answer can hold several choices, as a;b."),
    "treat_as": (str, "gold|annotator", "What a lone file of items and labels is."),
    "merge": (list[str], "OLD=NEW", "Count one label as another. Repeat for several."),
    "exclude": (str, "A,B", "Annotators to leave out."),
    "gold": (Path, "FILE", "Known answers, or a filled-in audit sheet."),
}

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


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reading flags, which reach it as `reading: ReadOptions`."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _OPTIONS}
        given["merge"] = dict(map(_pair, given["merge"] or ()))
        command(**arguments, reading=checked(given))

    own = inspect.signature(command, eval_str=True).parameters.values()
    parameters = [*(p for p in own if p.name != "reading"), *map(_parameter, _OPTIONS)]
    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _parameter(name: str) -> inspect.Parameter:
    kind, placeholder, words = _OPTIONS[name]
    option = typer.Option(flag(name), metavar=placeholder, help=words, rich_help_panel="Reading")
    annotated: Any = Annotated
    annotation = annotated[kind | None, option]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def _pair(text: str) -> list[str]:
    if len(pair := split_list(text, "=")) != 2:
        raise InputError(f'--merge takes two labels as OLD=NEW, not "{text}".')
    return pair
