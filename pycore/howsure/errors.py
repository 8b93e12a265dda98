"""The errors that a user can mend."""

from collections.abc import Sequence


class InputError(ValueError):
    """Bad input. The message names the cause and the fix."""


class AmbiguousInput(InputError):
    """Only the user can say how to read this: the page asks, the terminal names the option."""

    def __init__(self, cause: str, option: str, choices: Sequence[str]) -> None:
        self.cause = cause
        self.option = option
        self.choices = tuple(choices)
        listed = ", ".join(f'"{choice}"' for choice in self.choices)
        super().__init__(f"{cause} Choose with --{option.replace('_', '-')}: {listed}.")
