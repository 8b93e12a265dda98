"""Refusals of option values that make no sense, each naming the option and what it takes."""

from collections.abc import Collection
from numbers import Integral, Real

from howsure.errors import InputError

MOST_MONEY = 1e12


def check_count(
    option: str, value: object, least: int, most: int | None = None, optional: bool = False
) -> None:
    if optional and value is None:
        return
    whole = int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None
    if whole is None or whole < least or (most is not None and whole > most):
        span = f"of {least:,} or more" if most is None else f"from {least:,} to {most:,}"
        raise InputError(f"--{option} must be a whole number {span}, not {value}.")


def check_number(
    option: str, value: float | None, least: float, most: float, optional: bool = False
) -> None:
    if optional and value is None:
        return
    if isinstance(value, bool) or not (isinstance(value, Real) and least <= value <= most):
        percent = isinstance(value, Real) and most <= 1 and 1 < value <= 100
        hint = f" For {value:g}%, give {value / 100:g}." if value and percent else ""
        raise InputError(
            f"--{option} must be a number from {least:g} to {most:,.15g}, not {value}.{hint}"
        )


def check_choice(option: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f'--{option} is one of {", ".join(choices)}, not "{value}".')


def check_seed(seed: int) -> None:
    check_count("seed", seed, 0)
