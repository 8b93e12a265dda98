"""Two things shown side by side: which columns name them, and which of them an answer prefers."""

from collections.abc import Callable, Iterable, Sequence
from itertools import permutations

import numpy as np

from howsure.data.cells import fold, number
from howsure.data.column import Column
from howsure.readers.names import set_of, words
from howsure.stats.arrays import Floats

MOST_SYSTEMS = 300

_MOST_ALIKE = 0.1
_SYSTEM = set_of("system systems sys model models llm method engine generator variant condition")
_SIDES = (("a", "b"), ("left", "right"), ("1", "2"), ("first", "second"), ("x", "y"), ("0", "1"))
_MARKS = {mark for both in _SIDES for mark in both}
_TIE = set_of("tie tied draw equal equally same both neither bothbad none similar unsure")


def names_systems(name: str) -> bool:
    return not _SYSTEM.isdisjoint(words(name))


def sided(names: Iterable[str]) -> list[tuple[str, str]]:
    """The pairs of names that differ only by their side, as model_a and model_b."""
    marked = [name for name in names if not _MARKS.isdisjoint(words(name))][:40]
    return [
        (one, other)
        for one, other in permutations(marked, 2)
        if len(words(one)) == len(words(other))
        and [own for own in zip(words(one), words(other), strict=True) if own[0] != own[1]]
        in [[own] for own in _SIDES]
    ]


def compared(names: Iterable[str], column: Callable[[str], Column]) -> tuple[str, ...]:
    """The two columns that name the systems on either side, or nothing."""
    found = {}
    for pair in sided(names):
        both = Column.stacked([column(name) for name in pair])
        one, other = both.codes.reshape(2, -1)
        is_empty = np.array([not value for value in both.values])[one]
        # Two annotators often say the same, and a system hardly ever meets itself.
        if np.count_nonzero((one == other) & ~is_empty) > _MOST_ALIKE * len(one):
            continue
        is_few = both.n_distinct <= min(len(one) / 2, MOST_SYSTEMS) and np.isin(one, other).any()
        if names_systems(pair[0]) or is_few:
            are_numbers = all(number(value) is not None for value in both.values[:20] if value)
            found[pair] = (not names_systems(pair[0]), are_numbers, both.n_distinct)
    return min(found, key=found.__getitem__, default=())


def outcomes(answers: Column, pair: Sequence[str], shown: Sequence[Column]) -> Floats:
    """For each answer: 1 if it prefers the first, 1/2 for a tie, 0 for the second, or NaN.

    An answer is a side or the winner's name. With systems called A and B, it could be either.
    """
    by_side: Floats = np.array([side(own, pair) for own in answers.values], float)[answers.codes]
    by_name = np.full(len(answers), np.nan)
    code = {fold(own): k for k, own in enumerate(answers.values) if own}
    for systems, value in zip(shown, (1, 0), strict=True):
        winner = np.array([code.get(fold(own), -1) for own in systems.values])[systems.codes]
        by_name[winner == answers.codes] = value
    if np.isnan(by_name[by_side != 0.5]).any():  # then some are no names
        return np.where(np.isnan(by_side), by_name, by_side)
    marks = {*words(pair[0]), *words(pair[1])}
    is_either = answers.where(lambda own: fold(own) in marks) & (by_side != by_name)
    return np.where(np.isnan(by_name), by_side, np.where(is_either, np.nan, by_name))


def side(answer: str, pair: Sequence[str]) -> float | None:
    said = set(words(answer))
    if said & _TIE or answer == "=" or "no preference" in fold(answer):
        return 0.5
    # A number says which only where the columns are numbered alike.
    sides = [
        own
        for own in _SIDES
        if not own[0].isdigit() or all(map(tuple.__contains__, map(words, pair), own))
    ]
    first, second = (any(own[k] in said for own in sides) for k in (0, 1))
    if first == second or answer.startswith("-") or len(said) > 6:
        return None
    return float(first != ("worse" in said))


def other_side(answer: str, answers: Iterable[str], pair: Sequence[str]) -> str:
    """Among the `answers`, the one that says as much of the other side, or nothing."""
    if (own := side(answer, pair)) in (0.5, None):
        return answer if own else ""
    rest = [word for word in words(answer) if word not in _MARKS]
    opposed = (other for other in sorted(answers) if side(other, pair) == (not own))
    return next((n for n in opposed if [w for w in words(n) if w not in _MARKS] == rest), "")
