"""What a user can say about how to read their files."""

import re
import reprlib
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from os import PathLike, fspath
from typing import Any, TypedDict, cast, get_args

import numpy as np

from howsure.data.study import Level
from howsure.errors import InputError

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
NO_COLUMN = "none"  # as the name of a column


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
    """None, like an absent key, leaves the choice to the reader."""

    question: str | None
    item_column: str | Sequence[str] | None  # several columns make one id together
    annotator_column: str | None
    label_column: str | Sequence[str] | None  # several: questions if long, annotators if wide
    text_column: str | None
    question_column: str | None
    layout: str | None
    header: str | None  # "yes" or "no": whether the first row names the columns
    encoding: str | None
    level: str | None
    order: Sequence[str] | None
    missing: Sequence[str] | None  # further values that mean "no answer"
    not_missing: Sequence[str] | None  # values such as NA that are real labels
    multi_label: str | None  # "yes" or "no": whether an answer can hold several choices
    treat_as: str | None  # "gold" or "annotator": a lone file of items and labels beside a study
    merge: Mapping[str, str] | None  # from a label to the label that it becomes
    exclude: Sequence[str] | None  # annotators
    gold: str | PathLike[str] | File | Mapping[Any, Any] | None


_LISTS = ("order", "missing", "not_missing", "exclude")
_COLUMNS = ("item_column", "label_column")
_CHOICES = {
    "layout": tuple(LAYOUTS),
    "level": get_args(Level),
    "header": ("yes", "no"),
    "multi_label": ("yes", "no"),
    "treat_as": ("gold", "annotator"),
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


def _is_set(value: Any) -> bool:
    return bool(value) if isinstance(value, str | list | tuple | dict) else value is not None


def _settled(name: str, value: Any) -> Any:
    if name == "gold":
        return value
    if name == "merge":
        if not isinstance(value, Mapping) or not all(map(_is_single, [*value, *value.values()])):
            raise InputError("merge maps each label to the label that it becomes.")
        return value
    if name in _LISTS + _COLUMNS:
        return _listed(name, value)
    if name in _CHOICES and str(value) not in _CHOICES[name]:
        raise InputError(f'{flag(name)} is one of {", ".join(_CHOICES[name])}, not "{value}".')
    if not _is_single(value) or (name == "encoding" and not isinstance(value, str)):
        raise InputError(f"{name} takes one name, not {reprlib.repr(value)}.")
    return str(value)


def _listed(name: str, value: Any) -> list[str]:
    if isinstance(value, str):
        return [value] if name in _COLUMNS else split_list(value)
    if _is_single(value) and name in (*_COLUMNS, "missing"):  # a position, or a code such as 99
        return [str(value)]
    is_unordered = name == "order" and isinstance(value, set | frozenset)
    if isinstance(value, Iterable) and not isinstance(value, bytes) and not is_unordered:
        entries = list(value)
        if all(map(_is_single, entries)):
            return list(map(str, entries))
    raise InputError(f'{name} takes a list, such as ["a", "b"], not {reprlib.repr(value)}.')


def _is_single(value: Any) -> bool:
    return value is None or isinstance(value, str | Real | np.bool_)


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def split_list(text: str, separator: str = ",") -> list[str]:
    """The entries of `A,B,C`. A backslash keeps the separator after it inside an entry."""
    entries = re.findall(rf"(?:\\[\\{separator}]|[^{separator}])+", text)
    return [re.sub(rf"\\([\\{separator}])", r"\1", entry).strip() for entry in entries]


def command_arguments(names: Iterable[str], options: ReadOptions) -> str:
    """The arguments, quoted for a POSIX shell, that read these files with these options."""
    words = [f"./{name}" if name.startswith("-") else name for name in names]
    for option, value in checked(options).items():
        for text in _as_typed(option, value):
            joined = text.startswith("-")
            words += [f"{flag(option)}={text}"] if joined else [flag(option), text]
    return shlex.join(words)


def _as_typed(option: str, value: Any) -> list[str]:
    if option in _LISTS:
        return [_join_list(value, ",")]
    if option in _COLUMNS:
        return list(value)
    if option == "merge":
        return [_join_list(map(str, pair), "=") for pair in value.items()]
    if isinstance(value, Mapping):
        raise InputError("A command takes gold labels from a file. Save them as one first.")
    return [value.name if isinstance(value, File) else fspath(value)]


def _join_list(entries: Iterable[str], separator: str) -> str:
    return separator.join(re.sub(rf"([\\{separator}])", r"\\\1", entry) for entry in entries)
