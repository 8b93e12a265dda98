"""A table that no tool gave a fixed shape."""

from collections.abc import Iterator, Sequence

from howsure.readers.sheet import Sheet
from howsure.readers.unfold import with_objects_spread


def recognises(sheet: Sheet) -> bool:
    return True


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    return map(with_objects_spread, sheets)
