"""Refusals of numbers that make no sense, each naming the option and what it takes."""

from numbers import Integral, Real

from howsure.errors import InputError

MOST_MONEY = 1e12


def check_count(option: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not (isinstance(value, Integral) and least <= int(value) <= most):
        raise InputError(
            f"--{option} must be a whole number from {least:,} to {most:,}, not {value}."
        )


def check_number(option: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not (isinstance(value, Real) and least <= value <= most):
        percent = isinstance(value, Real) and most <= 1 and 1 < value <= 100
        hint = f" For {value:g}%, give {value / 100:g}." if percent else ""
        raise InputError(
            f"--{option} must be a number from {least:g} to {most:,.15g}, not {value}.{hint}"
        )
