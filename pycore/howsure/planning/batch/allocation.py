"""What is asked of a batch, and the rules that every way of filling it obeys."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from howsure.checks import MOST_MONEY, check_count, check_number, check_switch
from howsure.errors import InputError
from howsure.records import record
from howsure.stats.arrays import Bools, Ints

MOST_JUDGMENTS = 1_000_000

ANYONE = -1


@record
class Request:
    judgments: int
    items_only: bool = False
    available: tuple[str, ...] | None = None  # None: everyone in the study
    capacity: int | None = None  # judgments a person
    escalate_after: int | None = None
    cost: float | None = None  # of one judgment
    redundancy: int | None = None  # the fixed design that savings are counted against

    def __post_init__(self) -> None:
        check_count("judgments", self.judgments, 1, MOST_JUDGMENTS)
        check_switch("items_only", self.items_only)
        check_count("capacity", self.capacity, 1, MOST_JUDGMENTS, optional=True)
        check_count("redundancy", self.redundancy, 1, 10_000, optional=True)
        check_number("cost", self.cost, 0, MOST_MONEY, optional=True)
        if self.available == ():
            raise InputError("--available names nobody. List the annotators, or leave it out.")
        if self.items_only and (self.available or self.capacity):
            raise InputError(
                "An items-only list names no annotators, so it cannot follow --available or "
                "--capacity. Leave those out, or leave out --items-only."
            )


@dataclass(eq=False)
class Allocation:
    """Items and people are numbered as in the study, and those that are new to it follow."""

    size: int  # judgments asked for
    room: Ints  # (items,) how many more this batch may give each item
    capacity: Ints  # (people,) the most that each can take: 0 if unavailable
    judged: NDArray[np.int64]  # sorted `pair_keys` of the judgments already made
    rows: list[tuple[int, int, float | None]] = field(default_factory=list)  # item, person, gain
    load: Ints = field(init=False)  # (people,)
    _fillable: int = field(init=False)  # `size`, or less where the items have no room for it
    _given: dict[int, list[int]] = field(default_factory=dict)  # people, by item

    def __post_init__(self) -> None:
        self.load = np.zeros_like(self.capacity)
        self._fillable = max(min(self.size, int(self.room.sum())), 1)

    @property
    def wanted(self) -> int:
        return self.size - len(self.rows)

    def give(self, item: int, person: int, gain: float | None) -> None:
        self.rows.append((item, person, gain))
        self.room[item] -= 1
        if person != ANYONE:
            self.load[person] += 1
            self._given.setdefault(item, []).append(person)

    def spare(self, people: Ints, limit: int) -> Ints:
        """How many more each can take, if nobody is to have more than `limit`."""
        return np.maximum(np.minimum(self.capacity[people], limit) - self.load[people], 0)

    def people_on(self, item: int) -> list[int]:
        """Who has judged the item or is down to."""
        first = item * len(self.capacity)
        start, stop = np.searchsorted(self.judged, [first, first + len(self.capacity)])
        return [*(self.judged[start:stop] - first).tolist(), *self._given.get(item, ())]

    def free(self, people: Ints, items: Ints) -> Bools:
        """(items, people): the pairs that are neither judged nor in the batch."""
        keys = pair_keys(items[:, None], people, len(self.capacity))
        free: Bools = np.searchsorted(self.judged, keys) == np.searchsorted(self.judged, keys + 1)
        for row, item in enumerate(items.tolist()):
            for person in self._given.get(item, ()):
                free[row] &= people != person
        return free

    def limits(self) -> list[int]:
        """Limits on one person's load, to try in turn until the batch is full.

        The first is half above an even share or, in a crowd, a tenth of the batch.
        """
        people = max(int((self.capacity > 0).sum()), 1)
        limits = [math.ceil(self._fillable * max(1.5 / people, 0.1))]
        while limits[-1] < self.capacity.max(initial=0):
            limits.append(2 * limits[-1])
        return limits


def pair_keys(item: Ints, person: Ints, n_people: int) -> NDArray[np.int64]:
    return item.astype(np.int64) * n_people + person
