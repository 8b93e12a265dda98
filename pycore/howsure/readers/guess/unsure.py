"""How one stage of guessing hands a question to the user."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from howsure.readers.options import ReadOptions


class Unsure(Exception):
    """Each choice is the options that would settle it, the likeliest first."""

    def __init__(self, why: str, choices: Iterable[ReadOptions]) -> None:
        self.why, self.choices = why, list(choices)


Ask = Callable[[str, list[ReadOptions]], Unsure]  # about one question


class Suspicion(NamedTuple):
    """That some annotators should be left out."""

    why: str
    who: list[str]
    is_likely: bool = True

    def asked(self, said: ReadOptions) -> Unsure:
        """What was said of others stands."""
        out = ReadOptions(exclude=[*(said.get("exclude") or ()), *self.who])
        stay = ReadOptions(include=[*(said.get("include") or ()), *self.who])
        return Unsure(self.why, (out, stay) if self.is_likely else (stay, out))
