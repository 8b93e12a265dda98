"""What makes a function a command, and the options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from howsure.cli.terminal import show_json
from howsure.errors import AmbiguousReading, flag
from howsure.labels.models import MODELS
from howsure.readers.options import FILES, LAYOUTS, USES, from_typed, is_repeated

PATH = click.Path(path_type=Path, readable=False)  # the core says what is wrong with a file


class Option(click.Option):
    def __init__(self, names: str, help: str, section: str = "Options", **how: Any) -> None:
        super().__init__(names.split(), help=help, show_default=True, **how)
        self.section = section


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for own in self.get_params(ctx):
            if isinstance(own, click.Option) and (row := own.get_help_record(ctx)):
                sections.setdefault(getattr(own, "section", "Options"), []).append(row)
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows)


LABEL_FILES = click.Argument(["files"], type=PATH, nargs=-1, required=True, metavar="FILE...")
ANY_LABEL_FILES = click.Argument(["files"], type=PATH, nargs=-1, metavar="[FILE...]")

FORCE = Option("--force", "Also replace files that are not as howsure wrote them.", is_flag=True)
JSON = Option("--json as_json", "Print JSON instead of prose.", is_flag=True)
OUT = Option("--out", "File to write, in place of standard output.", type=PATH, metavar="FILE")
TO_FOLDER = (
    Option("--out", "Folder to write the results to.", type=PATH, metavar="DIR"),
    Option("--format", "Of the tables: csv, jsonl or xlsx.", default="csv"),
    FORCE,
)
COST = Option("--cost", "Price of one judgment.", type=float)
# A saved study's settings hold where these are not given.
MODEL = Option("--model", f"One of {', '.join(MODELS)}; auto if not given.")
SEED = Option("--seed", "Seed of every random draw; 0 if not given.", type=int)
RULES = (
    Option(
        "--threshold", "Probability at which a label is settled; 0.95 if not given.", type=float
    ),
    Option("--settle-after", "Fewest judgments of a settled label; 2 if not given.", type=int),
    Option(
        "--escalate-after", "Judgments after which an unsettled item goes to an expert.", type=int
    ),
)

_PEOPLE = "Reading: annotators"
_TABLES, _COLUMNS, _LABELS = "Reading: tables", "Reading: columns", "Reading: labels"
# Each option's section, placeholder and help.
_OPTIONS = {
    "question": (_TABLES, "NAME", "The question to read, where the files hold several."),
    "gold": (_TABLES, "FILE", "Known answers, or a filled-in audit sheet."),
    "gold_sample": (_TABLES, "random|picked", "How the known answers' items were chosen."),
    "decisions": (_TABLES, "FILE", "Your own decisions: item, decision and note."),
    "join": (_PEOPLE, "OLD=NEW", "Count one annotator as another. Repeat for several."),
    "exclude": (_PEOPLE, "A,B", "Annotators to leave out."),
    "include": (_PEOPLE, "A,B", "Annotators who count, whatever howsure doubts of them."),
    "machines": (_PEOPLE, "A,B|none", "Annotators that are models, besides the plain ones."),
    "people": (_PEOPLE, "A,B", "Annotators who are people, whatever their names."),
    "pool_machines": (_PEOPLE, "yes|no", "Whether machines count beside the people."),
    "independent": (_PEOPLE, "yes|no", "Whether you know that nobody is a copy of another."),
    "annotators": (_PEOPLE, "FILE", "A table with a row for each annotator."),
    "annotator_group_column": (_PEOPLE, "NAME", "The column that groups the annotators, or none."),
    "date_order": (_COLUMNS, "day-first|month-first", "How a date such as 01/02/2025 is meant."),
    "layout": (_TABLES, "LAYOUT", f"One of {', '.join(LAYOUTS)}."),
    "header": (_TABLES, "yes|no", "Whether the first row names the columns."),
    "encoding": (_TABLES, "NAME", "The text encoding, such as utf-8 or shift-jis."),
    "repeats": (
        _TABLES,
        "last|apart|together",
        "Of repeated answers: the last counts, each is an item, or they are one answer's choices.",
    ),
    "tool": (_TABLES, "NAME", "The tool that wrote the files, or none."),
    "treat_as": (_TABLES, "USE", f"What a lone file is: {', '.join(USES)}."),
    "called": (_TABLES, "NAME", "The annotator or question that a file stands for."),
    "match_by": (
        _TABLES,
        "id|text|stem|folder|number",
        "What two rows of one item have in common.",
    ),
    "item_set": (_TABLES, "NAME", "With --only-for: files of different sets share no items."),
    "only_for": (_TABLES, "'NAME OPTIONS'", "Options for one file, sheet or question. Repeat."),
    "item_column": (_COLUMNS, "NAME", "The column of item ids. Repeat to combine columns."),
    "annotator_column": (_COLUMNS, "NAME", "The column that says who judged."),
    "label_column": (_COLUMNS, "NAME", "A column of labels, or FIRST..LAST. Repeat for several."),
    "label_group": (_COLUMNS, "QUESTION=A,B", "A question and its columns. Repeat for several."),
    "question_column": (_COLUMNS, "NAME", "The column that says which question a row answers."),
    "unfold": (
        _COLUMNS,
        "NAME",
        "A column of lists, numbered ones as text#, or system=NAME. Repeat.",
    ),
    "text_column": (_COLUMNS, "NAME", "A column of item texts. Repeat for several."),
    "time_column": (_COLUMNS, "NAME", "The column that says when a judgment was made."),
    "duration_column": (_COLUMNS, "NAME", "The column that says how long it took."),
    "status_column": (_COLUMNS, "NAME", "The column that marks rejected or cancelled rows."),
    "gold_column": (_COLUMNS, "NAME", "A column of known answers. Repeat for several."),
    "field_column": (_COLUMNS, "NAME", "A column about the items. Repeat for several."),
    "attribute_column": (_COLUMNS, "NAME", "A column about the annotators. Repeat for several."),
    "tick_column": (_COLUMNS, "NAME", "A column in which an empty cell is the label 0. Repeat."),
    "level": (_LABELS, "LEVEL", "One of nominal, ordinal, interval, ratio."),
    "order": (_LABELS, "A,B,C", "The labels from lowest to highest."),
    "missing": (_LABELS, "A,B", "Values that mean no answer, such as 99,-9."),
    "not_missing": (_LABELS, "A,B", "Values such as NA that are real labels."),
    "multi_label": (_LABELS, "yes|no|ordered", "Whether a;b is two choices, or a list in order."),
    "separator": (_LABELS, "SIGN", "What joins several choices in a cell."),
    "merge": (_LABELS, "OLD=NEW", "Count one label as another. Repeat for several."),
    "truth": (_LABELS, "one|none", "With none, labels are shares of opinion and nobody is judged."),
    "similar_labels": (_LABELS, "ask|keep", "What to do with labels that are nearly the same."),
}


def command(*parameters: click.Parameter) -> Callable[[Callable[..., None]], Command]:
    """A command that takes label files gets the reading options too, as the library takes them."""
    reads = bool({LABEL_FILES, ANY_LABEL_FILES} & {*parameters})

    def of(function: Callable[..., None]) -> Command:
        def run(**given: Any) -> None:
            given = {
                name: list(own) if isinstance(own, tuple) else own for name, own in given.items()
            }
            given = {name: None if own == [] else own for name, own in given.items()}
            reading = from_typed({name: given.pop(name) for name in _OPTIONS}) if reads else {}
            try:
                function(**given, **reading)
            except AmbiguousReading as question:
                if given.get("as_json"):
                    show_json({"error": question.cause, "readings": question.readings[:4]})
                raise

        more = map(_reading_option, _OPTIONS) if reads else ()
        return Command(None, callback=run, params=[*parameters, *more], help=function.__doc__)

    return of


def inputs() -> tuple[Path, ...]:
    """Every file that the running command was given to read."""
    given = (own for name, own in click.get_current_context().params.items() if name != "out")
    each = (one for own in given for one in (own if isinstance(own, tuple) else [own]))
    return tuple(one for one in each if isinstance(one, Path))


def _reading_option(name: str) -> Option:
    section, placeholder, words = _OPTIONS[name]
    kind = PATH if name in FILES else str
    return Option(
        flag(name), words, section, type=kind, metavar=placeholder, multiple=is_repeated(name)
    )
