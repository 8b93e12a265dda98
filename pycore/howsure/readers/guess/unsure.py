"""How one stage of guessing hands a question to the user."""

from collections.abc import Callable, Iterable

from howsure.readers.options import ReadOptions


class Unsure(Exception):
    """Each choice is the options that would settle it, the likeliest first."""

    def __init__(self, why: str, choices: Iterable[ReadOptions]) -> None:
        self.why, self.choices = why, list(choices)


Ask = Callable[[str, list[ReadOptions]], Unsure]  # about one question
