"""The errors that a user can mend."""

import re
import reprlib
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

# The user's own text is in quotes, and is never an option.
_OPTION = r'"[^"\n]*"|(?<![\w-])--([a-z][a-z-]*)'


class InputError(ValueError):
    """Bad input. The message names the cause and the fix.

    It is written with the terminal's options, and each front words those in its own way.
    """

    @property
    def message(self) -> str:
        return str(self.args[0])

    def __str__(self) -> str:
        return reworded(self.message, "`{}`".format)


class InvalidOption(InputError):
    """A setting has a value that it cannot take. `option` is its keyword."""

    def __init__(self, option: str, expected: str, got: object, advice: str = "") -> None:
        self.option, self.expected, self.got = option, expected, got
        super().__init__(
            f"{flag(option)} must be {expected}, not {as_shown(got)}. {advice}".strip()
        )


class Unmatched(InputError):
    """An option names what the files do not have: a slip, or a setting that has been outlived."""

    def __init__(self, cause: str, advice: str, option: str, names: Sequence[str]) -> None:
        self.cause, self.option, self.names = cause, option, names
        super().__init__(f"{cause} {advice}")


@dataclass(frozen=True)
class Reading:
    """One way to read some files, with what selects it in the terminal and in the library."""

    summary: str
    options: tuple[str, ...]
    keywords: dict[str, Any] = field(repr=False)
    previews: Sequence[Any] = field(default=(), repr=False)  # the top of each table, with roles


class AmbiguousReading(InputError):
    """Only the user can say how to read this. `readings` are the likeliest ways, the best first."""

    def __init__(self, cause: str, readings: Sequence[Reading]) -> None:
        self.cause, self.readings = cause, tuple(readings)
        super().__init__(self._listing("options", lambda own: shlex.join(own.options)))

    def _listing(self, called: str, selects: Callable[[Reading], str]) -> str:
        listed = (
            f"{place}. {own.summary}\n   {selects(own)}"
            for place, own in enumerate(self.readings, start=1)
        )
        return "\n\n".join([f"{self.cause} Add the {called} of the right reading:", *listed])

    def __str__(self) -> str:
        def keywords(reading: Reading) -> str:
            return ", ".join(f"{name}={value!r}" for name, value in reading.keywords.items())

        return reworded(self._listing("keywords", keywords), "`{}`".format)


class AmbiguousInput(AmbiguousReading):
    """The user must choose one value of one option, such as the question."""

    def __init__(self, cause: str, option: str, choices: Sequence[str]) -> None:
        self.option, self.choices = option, tuple(choices)
        readings = (Reading(own, (f"{flag(option)}={own}",), {option: own}) for own in choices)
        super().__init__(cause, list(readings))

    def _listing(self, called: str, selects: Callable[[Reading], str]) -> str:
        listed = ", ".join(f'"{choice}"' for choice in self.choices)
        return f"{self.cause} Choose with {flag(self.option)}: {listed}."


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def as_shown(value: object) -> str:
    """A refused value, on one line."""
    if isinstance(value, str):
        return f'"{value}"'
    return str(value) if isinstance(value, Real) else " ".join(reprlib.repr(value).split())


def reworded(message: str, word: Callable[[str], str]) -> str:
    """With each option, as `--item-column`, replaced by what `word` makes of its keyword."""
    return re.sub(_OPTION, lambda m: word(m[1].replace("-", "_")) if m[1] else m[0], message)
