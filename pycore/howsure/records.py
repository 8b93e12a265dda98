"""The decorator of working data. Results, and values that are compared, are frozen dataclasses."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def record(cls: type[T]) -> type[T]:
    """A dataclass with `__init__` alone, which the type checker keeps from being changed.

    A frozen one compiles six methods on import, and that was a tenth of a short run.
    """
    cls.__doc__ = cls.__doc__ or cls.__name__  # or one is made from the signature, which is slow
    return dataclass(cls, eq=False, repr=False)
