"""The arguments and options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from howsure.cli.terminal import show_json
from howsure.errors import AmbiguousReading, flag
from howsure.labels.models import MODELS
from howsure.readers.options import FILES, LAYOUTS, USES, ReadOptions, from_typed, is_repeated

Files = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...", help="Label files, folders, zips or a saved study.", show_default=False
    ),
]

Force = Annotated[
    bool, Option("--force", help="Also replace files that are not as howsure wrote them.")
]
# A saved study's settings hold where these are not given.
Model = Annotated[str | None, Option(help=f"One of {', '.join(MODELS)}.", show_default="auto")]
Seed = Annotated[int | None, Option(help="Seed of every random draw.", show_default="0")]
Json = Annotated[bool, Option("--json", help="Print JSON instead of prose.")]
Out = Annotated[
    Path | None, Option(metavar="FILE", help="File to write, in place of standard output.")
]
OutFolder = Annotated[Path | None, Option(metavar="DIR", help="Folder to write the results to.")]
Format = Annotated[str, Option(help="Of the tables: csv, jsonl or xlsx.")]
Cost = Annotated[float | None, Option(help="Price of one judgment.")]
Threshold = Annotated[
    float | None, Option(help="Probability at which a label is settled.", show_default="0.95")
]
SettleAfter = Annotated[
    int | None, Option(help="Fewest judgments of a settled label.", show_default="2")
]
EscalateAfter = Annotated[
    int | None, Option(help="Judgments after which an unsettled item goes to an expert.")
]

_PEOPLE = "Reading: annotators"
_TABLES, _COLUMNS, _LABELS = "Reading: tables", "Reading: columns", "Reading: labels"
# Each option's panel, placeholder and help.
_OPTIONS = {
    "question": (_TABLES, "NAME", "The question to read, where the files hold several."),
    "gold": (_TABLES, "FILE", "Known answers, or a filled-in audit sheet."),
    "gold_sample": (_TABLES, "random|picked", "How the known answers' items were chosen."),
    "decisions": (_TABLES, "FILE", "Your own decisions: item, decision and note."),
    "join": (_PEOPLE, "OLD=NEW", "Count one annotator as another. Repeat for several."),
    "exclude": (_PEOPLE, "A,B", "Annotators to leave out."),
    "machines": (_PEOPLE, "A,B|none", "Annotators that are models, besides the plain ones."),
    "people": (_PEOPLE, "A,B", "Annotators who are people, whatever their names."),
    "pool_machines": (_PEOPLE, "yes|no", "Whether machines count beside the people."),
    "annotators": (_PEOPLE, "FILE", "A table with a row for each annotator."),
    "annotator_group_column": (_PEOPLE, "NAME", "The column that groups the annotators, or none."),
    "date_order": (_COLUMNS, "day-first|month-first", "How a date such as 01/02/2025 is meant."),
    "layout": (_TABLES, "LAYOUT", f"One of {', '.join(LAYOUTS)}."),
    "header": (_TABLES, "yes|no", "Whether the first row names the columns."),
    "encoding": (_TABLES, "NAME", "The text encoding, such as utf-8 or shift-jis."),
    "repeats": (_TABLES, "last|apart", "Of repeated answers: the last counts, or each is an item."),
    "tool": (_TABLES, "NAME", "The tool that wrote the files, or none."),
    "treat_as": (_TABLES, "USE", f"What a lone file is: {', '.join(USES)}."),
    "called": (_TABLES, "NAME", "The annotator or question that a file stands for."),
    "match_by": (_TABLES, "id|text", "How to match a file's items with the other files'."),
    "only_for": (_TABLES, "'NAME OPTIONS'", "Options for one file, sheet or question. Repeat."),
    "item_column": (_COLUMNS, "NAME", "The column of item ids. Repeat to combine columns."),
    "annotator_column": (_COLUMNS, "NAME", "The column that says who judged."),
    "label_column": (_COLUMNS, "NAME", "A column of labels, or FIRST..LAST. Repeat for several."),
    "label_group": (_COLUMNS, "QUESTION=A,B", "A question and its columns. Repeat for several."),
    "question_column": (_COLUMNS, "NAME", "The column that says which question a row answers."),
    "unfold": (_COLUMNS, "NAME", "A column of lists, or numbered ones as text#. Repeat."),
    "text_column": (_COLUMNS, "NAME", "A column of item texts. Repeat for several."),
    "time_column": (_COLUMNS, "NAME", "The column that says when a judgment was made."),
    "duration_column": (_COLUMNS, "NAME", "The column that says how long it took."),
    "status_column": (_COLUMNS, "NAME", "The column that marks rejected or cancelled rows."),
    "gold_column": (_COLUMNS, "NAME", "A column of known answers. Repeat for several."),
    "field_column": (_COLUMNS, "NAME", "A column about the items. Repeat for several."),
    "attribute_column": (_COLUMNS, "NAME", "A column about the annotators. Repeat for several."),
    "level": (_LABELS, "LEVEL", "One of nominal, ordinal, interval, ratio."),
    "order": (_LABELS, "A,B,C", "The labels from lowest to highest."),
    "missing": (_LABELS, "A,B", "Values that mean no answer, such as 99,-9."),
    "not_missing": (_LABELS, "A,B", "Values such as NA that are real labels."),
    "multi_label": (_LABELS, "yes|no", "Whether an answer can hold several choices, as a;b."),
    "separator": (_LABELS, "SIGN", "What joins several choices in a cell."),
    "merge": (_LABELS, "OLD=NEW", "Count one label as another. Repeat for several."),
    "truth": (_LABELS, "one|none", "With none, labels are shares of opinion and nobody is judged."),
    "similar_labels": (_LABELS, "ask|keep", "What to do with labels that are nearly the same."),
}


def inputs_of(files: list[Path], reading: ReadOptions, *more: Path | None) -> tuple[object, ...]:
    return *files, *map(reading.get, FILES), *more


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reading flags, which reach it as `reading: ReadOptions`."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        reading = from_typed({name: arguments.pop(name) for name in _OPTIONS})
        try:
            command(**arguments, reading=reading)
        except AmbiguousReading as question:
            if arguments.get("as_json"):
                show_json({"error": question.cause, "readings": question.readings[:4]})
            raise

    own = inspect.signature(command, eval_str=True).parameters.values()
    parameters = [*(p for p in own if p.name != "reading"), *map(_parameter, _OPTIONS)]
    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _parameter(name: str) -> inspect.Parameter:
    panel, placeholder, words = _OPTIONS[name]
    kind: Any = Path if name in FILES else list[str] if is_repeated(name) else str
    option = Option(flag(name), metavar=placeholder, help=words, rich_help_panel=panel)
    annotated: Any = Annotated
    annotation = annotated[kind | None, option]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
