"""What a user can say about how to read their files, as keywords and as arguments."""

import re
import reprlib
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from os import PathLike, fspath
from typing import Any, TypedDict, cast, get_args

import numpy as np

from howsure.checks import check_choice
from howsure.data.cells import as_text, fold
from howsure.data.study import Level
from howsure.data.times import DATE_ORDERS
from howsure.errors import InputError, InvalidOption, flag

LAYOUTS = {
    "long": "a row per judgment",
    "wide": "a row per item and a column per annotator",
    "transposed": "a row per annotator and a column per item",
    "grouped": "a row per item and a column for each question and annotator",
    "pairs": "a row per item and a pair of columns per question, for two annotators (ReCal2)",
    "anonymous": "a row per item, in columns that do not belong to particular people",
    "counts": "a row per item and a column per label, holding the number of votes",
    "per-annotator": "a file or sheet per annotator",
}
USES = {
    "annotator": "annotators' labels",
    "gold": "known answers",
    "items": "a list of items",
    "attributes": "a list of annotators",
    "nothing": "not read",
}
NONE = "none"  # in place of a column, a tool or a name


@dataclass(frozen=True, repr=False)
class File:
    """A file in memory. Its name may hold folders."""

    name: str
    data: bytes

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not isinstance(
            self.data, bytes | bytearray | memoryview
        ):
            raise InputError("A File takes a name and its bytes.")

    def __repr__(self) -> str:
        return f"File({self.name!r}, {len(self.data):,} bytes)"


class ReadOptions(TypedDict, total=False):
    """None, like an absent key, leaves the choice to the reader. docs/formats.md has each."""

    question: str | None
    layout: str | None
    item_column: str | Sequence[str] | None
    annotator_column: str | None
    label_column: str | Sequence[str] | None
    label_group: Mapping[str, Sequence[str]] | None
    question_column: str | None
    unfold: str | Sequence[str] | None
    repeats: str | None
    text_column: str | Sequence[str] | None
    time_column: str | None
    duration_column: str | None
    status_column: str | None
    gold_column: str | Sequence[str] | None
    field_column: str | Sequence[str] | None
    attribute_column: str | Sequence[str] | None
    tick_column: str | Sequence[str] | None
    header: str | None
    encoding: str | None
    tool: str | None
    treat_as: str | None
    called: str | None
    match_by: str | None
    item_set: str | None
    level: str | None
    order: Sequence[str] | None
    missing: Sequence[str] | None
    not_missing: Sequence[str] | None
    multi_label: str | None
    separator: str | None
    merge: Mapping[str, str] | None
    similar_labels: str | None
    truth: str | None
    exclude: Sequence[str] | None
    include: Sequence[str] | None
    machines: Sequence[str] | None
    people: Sequence[str] | None
    pool_machines: str | None
    independent: str | None
    annotators: str | PathLike[str] | File | None
    annotator_group_column: str | None
    date_order: str | None
    gold: str | PathLike[str] | File | Mapping[Any, Any] | None
    gold_sample: str | None
    decisions: str | PathLike[str] | File | Mapping[Any, Any] | None
    join: Mapping[str, str] | None
    only_for: Mapping[str, Mapping[str, Any]] | None


LISTS = ("order", "missing", "not_missing", "exclude", "include", "machines", "people")
FILES = ("gold", "decisions", "annotators")
COLUMNS = (
    *(f"{r}_column" for r in ("item", "label", "text", "gold", "field", "attribute", "tick")),
    "unfold",
)
ONE_COLUMN = tuple(f"{r}_column" for r in ("annotator", "question", "time", "duration", "status"))
STRUCTURE = (
    "unfold",
    "layout",
    "item_column",
    "annotator_column",
    "question_column",
    "label_group",
)
OF_COLUMNS = (*STRUCTURE, *COLUMNS, *ONE_COLUMN, "repeats")
OF_A_TABLE = (*OF_COLUMNS, "tool", "treat_as", "called", "match_by", "item_set", "gold_sample")
OF_A_QUESTION = (
    "level",
    "order",
    "missing",
    "not_missing",
    "multi_label",
    "separator",
    "merge",
    "truth",
)
OF_ANNOTATORS = (
    "machines",
    "people",
    "pool_machines",
    "independent",
    "annotator_group_column",
    "date_order",
)
_RENAMES = ("merge", "join")
_MAPPINGS = (*_RENAMES, "label_group", "only_for")
_WHOLE_STUDY = (
    "question",
    "header",
    "encoding",
    "exclude",
    "include",
    "join",
    *FILES,
    *OF_ANNOTATORS,
    "only_for",
)
_CHOICES = {
    "layout": tuple(LAYOUTS),
    "level": get_args(Level),
    "header": ("yes", "no"),
    "multi_label": ("yes", "no", "ordered"),
    "treat_as": tuple(USES),
    "repeats": ("last", "apart", "together"),
    "match_by": ("id", "text", "stem", "folder", "number"),
    "gold_sample": ("random", "picked"),
    "similar_labels": ("ask", "keep"),
    "truth": ("one", NONE),
    "pool_machines": ("yes", "no"),
    "independent": ("yes", "no"),
    "date_order": DATE_ORDERS,
}


def checked(options: Mapping[str, Any]) -> ReadOptions:
    """The options that are set, with every list a list of strings."""
    if unknown := [name for name in options if name not in ReadOptions.__annotations__]:
        known = ", ".join(ReadOptions.__annotations__)
        raise InputError(f'There is no reading option "{unknown[0]}". There are: {known}.')
    settled: Any = {
        name: _settled(name, value) for name, value in options.items() if _is_set(value)
    }
    return cast(ReadOptions, settled)


def combined(*layers: Mapping[str, Any]) -> ReadOptions:
    """Later options over earlier ones. Merges add up, as does what is said of one table."""
    result: dict[str, Any] = {}
    for name, value in (entry for layer in layers for entry in layer.items()):
        earlier = result.get(name) or {}
        if value is None:  # says nothing
            continue
        if name == "only_for":
            value = earlier | {n: combined(earlier.get(n, {}), own) for n, own in value.items()}
        elif name in _RENAMES:
            value = {**earlier, **value}
        elif name in ("label_column", "label_group"):  # two ways to say one thing
            result.pop("label_group" if name == "label_column" else "label_column", None)
        result[name] = value
    return cast(ReadOptions, result)


def said_of(question: str, options: ReadOptions) -> ReadOptions:
    """The options that hold for one question."""
    only_for = options.get("only_for") or {}
    return combined(options, *(only_for[name] for name in only_for if fold(name) == fold(question)))


def said_anywhere(option: str, options: Mapping[str, Any]) -> list[Any]:
    """Its values, for the whole study and for single tables or questions."""
    scopes = options, *(options.get("only_for") or {}).values()
    return [own[option] for own in scopes if own.get(option)]


def without(options: Mapping[str, Any], option: str, names: Sequence[str]) -> dict[str, Any]:
    """With these names gone from an option, wherever it is given. With no names, it goes whole."""
    kept = dict(options)
    if "only_for" in kept:
        kept["only_for"] = {n: without(own, option, names) for n, own in kept["only_for"].items()}
    if not names:
        kept.pop(option, None)
    elif isinstance(value := kept.get(option), Mapping):
        kept[option] = {name: value[name] for name in value if name not in names}
    elif value:
        kept[option] = [name for name in value if name not in names]
    return kept


def _is_set(value: Any) -> bool:
    return bool(value) if isinstance(value, str | list | tuple | dict) else value is not None


def _settled(name: str, value: Any) -> Any:
    if name in FILES:
        return value
    if name in _RENAMES:
        if not isinstance(value, Mapping) or not all(map(_is_single, [*value, *value.values()])):
            raise InputError(f"{name} maps each name to the one that it becomes.")
        return {as_text(old): as_text(new) for old, new in value.items()}
    if name == "label_group":
        if not isinstance(value, Mapping):
            raise InputError("label_group maps each question to its columns.")
        return {str(question): _listed("label_column", own) for question, own in value.items()}
    if name == "only_for":
        if not isinstance(value, Mapping) or not all(
            isinstance(v, Mapping) for v in value.values()
        ):
            raise InputError("only_for maps a file, a sheet or a question to its own options.")
        if whole := [n for own in value.values() for n in own if n in _WHOLE_STUDY]:
            raise InputError(f"{flag(whole[0])} holds for the whole study. Give it on its own.")
        return {str(target): checked(own) for target, own in value.items()}
    if name in LISTS + COLUMNS:
        return _listed(name, value)
    if name in _CHOICES:
        check_choice(name, value, _CHOICES[name])
    if not _is_single(value) or (name == "encoding" and not isinstance(value, str)):
        raise InputError(f"{name} takes one name, not {reprlib.repr(value)}.")
    return str(value)


def _listed(name: str, value: Any) -> list[str]:
    if isinstance(value, str):
        return [value] if name in COLUMNS else split_list(value)
    if _is_single(value) and name in (*COLUMNS, "missing"):  # a position, or a code such as 99
        return [str(value)]
    is_unordered = name == "order" and isinstance(value, set | frozenset)
    if isinstance(value, Iterable) and not isinstance(value, bytes) and not is_unordered:
        entries = list(value)
        if all(map(_is_single, entries)):
            return list(map(str, entries))
    raise InputError(f'{name} takes a list, such as ["a", "b"], not {reprlib.repr(value)}.')


def _is_single(value: Any) -> bool:
    return value is None or isinstance(value, str | Real | np.bool_)


def split_list(text: str, separator: str = ",") -> list[str]:
    """The entries of `A,B,C`. A backslash keeps the separator after it inside an entry."""
    entries = re.findall(rf"(?:\\[\\{separator}]|[^{separator}])+", text)
    return [re.sub(rf"\\([\\{separator}])", r"\1", entry).strip() for entry in entries]


def _join_list(entries: Iterable[str], separator: str) -> str:
    return separator.join(re.sub(rf"([\\{separator}])", r"\\\1", entry) for entry in entries)


def as_arguments(options: Mapping[str, Any]) -> list[str]:
    """The options as the command takes them."""
    words = []
    for name, value in checked(options).items():
        for text in _as_typed(name, value):
            words += [f"{flag(name)}={text}"] if text.startswith("-") else [flag(name), text]
    return words


def command_arguments(files: Iterable[str], options: ReadOptions) -> str:
    """The arguments, quoted for a POSIX shell, that read these files with these options."""
    words = [f"./{name}" if name.startswith("-") else name for name in files]
    return shlex.join([*words, *as_arguments(options)])


def _as_typed(name: str, value: Any) -> list[str]:
    if name in LISTS:
        return [_join_list(value, ",")]
    if name in COLUMNS:
        return list(value)
    if name in _RENAMES:
        return [_join_list(map(str, pair), "=") for pair in value.items()]
    if name == "label_group":
        return [_join_list([q, _join_list(own, ",")], "=") for q, own in value.items()]
    if name == "only_for":
        return [shlex.join([target, *as_arguments(own)]) for target, own in value.items()]
    if isinstance(value, Mapping):
        raise InputError(
            "A command takes gold labels and decisions from a file. Save them as one first."
        )
    return [value.name if isinstance(value, File) else fspath(value)]


def from_typed(typed: Mapping[str, Any]) -> ReadOptions:
    """From each option's text as it was typed, or a list of them where it can be repeated."""
    options = dict(typed)
    for name in _RENAMES:
        options[name] = dict(_pair(name, "OLD=NEW", own) for own in typed.get(name) or ())
    groups = (_pair("label_group", "QUESTION=A,B", own) for own in typed.get("label_group") or ())
    options["label_group"] = {question: split_list(columns) for question, columns in groups}
    options["only_for"] = None
    return combined(checked(options), *map(_only_for, typed.get("only_for") or ()))


def is_repeated(name: str) -> bool:
    return name in COLUMNS + _MAPPINGS


def _pair(name: str, form: str, text: str) -> tuple[str, str]:
    if len(pair := split_list(text, "=")) != 2:
        raise InvalidOption(name, form, text)
    return pair[0], pair[1]


def _only_for(text: str) -> ReadOptions:
    wrong = InvalidOption("only_for", 'a name and its options, as in "tone --level ordinal"', text)
    try:
        target, *rest = shlex.split(text)
    except ValueError:
        raise wrong from None
    typed: dict[str, Any] = {}
    words = iter(rest)
    for word in words:
        option, joined, value = word.partition("=")
        name = option.removeprefix("--").replace("-", "_")
        if not option.startswith("--") or not (value := value if joined else next(words, "")):
            raise wrong
        typed[name] = [*typed.get(name, []), value] if is_repeated(name) else value
    return checked({"only_for": {target: from_typed(typed)}})
