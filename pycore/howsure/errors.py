"""The errors that a user can mend."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any


class InputError(ValueError):
    """Bad input. The message names the cause and the fix."""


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
        super().__init__(self._message())

    def _message(self) -> str:
        listed = (
            f"{place}. {own.summary}\n   {shlex.join(own.options)}"
            for place, own in enumerate(self.readings, start=1)
        )
        return "\n\n".join([f"{self.cause} Add the options of the right reading:", *listed])


class AmbiguousInput(AmbiguousReading):
    """The user must choose one value of one option, such as the question."""

    def __init__(self, cause: str, option: str, choices: Sequence[str]) -> None:
        self.option, self.choices = option, tuple(choices)
        readings = (Reading(own, (f"{flag(option)}={own}",), {option: own}) for own in choices)
        super().__init__(cause, list(readings))

    def _message(self) -> str:
        listed = ", ".join(f'"{choice}"' for choice in self.choices)
        return f"{self.cause} Choose with {flag(self.option)}: {listed}."


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")
