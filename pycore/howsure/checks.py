"""Refusals of arguments that make no sense, each naming the argument and what it takes.

A bad value of a setting is an `InvalidOption`, which each front words in its own way. Mistakes that
only a caller of the library can make are named as in Python.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import is_dataclass
from os import PathLike
from typing import Any, NoReturn

import numpy as np

from howsure.errors import InputError, InvalidOption, as_shown, flag

MOST_MONEY = 1e12

_Whole = int | np.integer
_Number = _Whole | float | np.floating


def check_count(
    option: str, value: object, least: int, most: int | None = None, optional: bool = False
) -> None:
    if optional and value is None:
        return
    whole = int(value) if isinstance(value, _Whole) and not isinstance(value, bool) else None
    if whole is None or whole < least or (most is not None and whole > most):
        span = f"of {least:,} or more" if most is None else f"from {least:,} to {most:,}"
        raise InvalidOption(option, f"a whole number {span}", value)


def check_number(
    option: str, value: object, least: float, most: float, optional: bool = False
) -> None:
    if optional and value is None:
        return
    wanted = f"a number from {least:,.15g} to {most:,.15g}"
    if isinstance(value, bool) or not isinstance(value, _Number):
        raise InvalidOption(option, wanted, value)
    if not least <= value <= most:
        hint = f"For {value:g}%, give {value / 100:g}." if most <= 1 < value <= 100 else ""
        raise InvalidOption(option, wanted, value, hint)


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InvalidOption(option, f"one of {', '.join(choices)}", value)


def check_seed(seed: int | None) -> None:
    check_count("seed", seed, 0, optional=True)


def check_unset(options: Mapping[str, object], why: str) -> None:
    """Refuse options that would have no effect. `why` goes on from the option's name."""
    for option, value in options.items():
        if value is not None:
            raise InputError(f"{flag(option)} {why}")


def check_switch(argument: str, value: object) -> None:
    if not isinstance(value, bool | np.bool_):
        _refuse(argument, "True or False", value)


def check_text(argument: str, value: object) -> None:
    """None passes."""
    if not isinstance(value, str | None):
        _refuse(argument, "a string", value)


def check_source(argument: str, value: object) -> None:
    """Only its kind: the readers judge what it holds."""
    if not _holds_more(value) or isinstance(value, bytes | type):
        _refuse(argument, "a path, several paths, rows or a data frame", value)


def check_reading(source: object, reading: Mapping[str, object]) -> None:
    """Where label files are optional. Without them, only `encoding` has a file to apply to."""
    if source is None:
        check_unset({**reading, "encoding": None}, "needs label files. Name them, or leave it out.")
    else:
        check_source("source", source)


def checked_list(argument: str, value: object, of: str) -> list[Any]:
    """Its entries, each a single value. A data frame is refused, as it yields its header."""
    is_flat = getattr(value, "ndim", 1) == 1 and not hasattr(value, "columns")
    if not isinstance(value, Iterable) or isinstance(value, str | bytes | Mapping) or not is_flat:
        _refuse(argument, f"a list of {of}", value)
    entries = list(value)
    for entry in entries:
        if _holds_more(entry) and not isinstance(entry, str):
            _refuse(argument, f"a list of {of}", [entry])
    return entries


def _holds_more(value: object) -> bool:
    """Whether it is a collection, a file or one of our own objects, such as a Study."""
    return isinstance(value, PathLike) or is_dataclass(value) or bool(np.iterable(value))


def _refuse(name: str, wanted: str, value: object) -> NoReturn:
    raise InputError(f"{name} must be {wanted}, not {as_shown(value)}.")
