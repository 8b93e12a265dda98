"""Filling a batch with the judgments that are expected to tell most."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from howsure import progress
from howsure.planning.batch.allocation import ANYONE, Allocation
from howsure.planning.batch.gain import entropy, information_gain
from howsure.records import record
from howsure.stats.arrays import Bools, Floats, Ints, blocks

MOST_LABELS = 2_000  # one confusion matrix then takes 32 MB

_GROUP = 64  # people whose gains are held at once
_GROUP_CELLS = 1_000_000  # of their confusion matrices, so that many labels make a group smaller
_PAGE = 5_000  # judgments chosen at once, from among four times as many items


@dataclass(eq=False)
class Beliefs:
    """What is known of the items, and how much of each one's doubt the batch has left so far."""

    p: Callable[[Ints], Floats]  # of these items, (parts, labels, items)
    pooled: Floats  # (parts, truth, vote) of a judgment by anyone
    confusions: Callable[[Ints], Floats]  # of these people, (people, parts, truth, vote)
    left: Floats  # (items,) the share of a lone vote's gain that the next one keeps
    order: Ints  # the items that can be served, in a seeded order that breaks ties
    typical: Floats = field(init=False)  # (items,) the gain of a judgment by anyone
    doubt: Floats = field(init=False)  # (items,) entropy

    def __post_init__(self) -> None:
        self.typical, self.doubt = np.zeros_like(self.left), np.zeros_like(self.left)
        for items, p in self._in_blocks(np.sort(self.order)):
            self.typical[items] = information_gain(p, self.pooled)
            self.doubt[items] = np.maximum(entropy(p).sum(axis=0), 1e-9)

    def gains(self, items: Ints, confusions: Floats) -> Floats:
        """(items, people): what a lone vote would tell, from each of these `confusions`."""
        return np.hstack(
            [[information_gain(p, one) for one in confusions] for _, p in self._in_blocks(items)]
        ).T

    def ranking(self, among: Bools) -> Ints:
        """These items, from the most to the least worth a judgment."""
        worth = (self.typical * self.left)[self.order]
        self.order = self.order[np.argsort(-worth, kind="stable")]
        return self.order[among[self.order]]

    def spend(self, item: int, gain: float) -> float:
        """Count on a vote that alone would tell `gain`, and return what it adds to the batch."""
        added = float(gain * self.left[item])
        self.left[item] *= max(1 - gain / self.doubt[item], 0)
        return added

    def _in_blocks(self, items: Ints) -> Iterator[tuple[Ints, Floats]]:
        for block in blocks(len(items), self.pooled[..., 0].size):
            yield items[block], self.p(items[block])


@record
class Roster:
    """Who is available, the most informative first."""

    regulars: Ints
    newcomers: Ints
    owed: Ints  # the newcomers for whom part of the batch is kept
    overlap: int  # judgments kept for each of them


def list_items(allocation: Allocation, beliefs: Beliefs) -> None:
    """For an open crowd. No item is listed twice before every item is listed once."""
    while allocation.wanted and allocation.room.any():
        for item in beliefs.ranking(allocation.room > 0)[: allocation.wanted].tolist():
            allocation.give(item, ANYONE, beliefs.spend(item, beliefs.typical[item]))


def pair_items(allocation: Allocation, beliefs: Beliefs, roster: Roster, known: Bools) -> None:
    """`known` (items,) marks those that a regular has judged, on which a newcomer is tested."""
    regulars, every_item = roster.regulars, np.ones_like(known)
    _fill(allocation, beliefs, roster.owed, roster.overlap, known)
    for limit in allocation.limits():
        # What newcomers are still owed comes from the items that the regulars get now.
        owed, before = (
            int(allocation.spare(roster.owed, roster.overlap).sum()),
            len(allocation.rows),
        )
        _fill(allocation, beliefs, regulars, limit, every_item, leave=owed)
        known[[item for item, _, _ in allocation.rows[before:]]] = True
        _fill(allocation, beliefs, roster.owed, roster.overlap, known)
        _fill(allocation, beliefs, regulars, limit, every_item)
        _fill(allocation, beliefs, roster.newcomers, limit, known if len(regulars) else every_item)
    for limit in allocation.limits():
        _fill(allocation, beliefs, roster.newcomers, limit, every_item)


def _fill(
    allocation: Allocation, beliefs: Beliefs, people: Ints, limit: int, items: Bools, leave: int = 0
) -> None:
    """Give `people` up to `limit` each of `items`, and `leave` some of the batch unfilled.

    Gains are worked out for one group of people and one page of the best items at a time.
    """
    people = people[allocation.spare(people, limit) > 0]
    at_once = min(_GROUP_CELLS // beliefs.pooled.size, _GROUP) or 1
    groups = [people[start : start + at_once] for start in range(0, len(people), at_once)]
    for group in groups:
        if allocation.wanted <= leave or not (items & (allocation.room > 0)).any():
            return
        confusions, unspent = beliefs.confusions(group), items.copy()
        while count := min(
            allocation.wanted - leave, _PAGE, sum(allocation.spare(group, limit).tolist())
        ):
            progress.report("Choosing the batch", len(allocation.rows) / allocation.size)
            size = max(4 * count, _PAGE // len(groups))
            page = beliefs.ranking(unspent & (allocation.room > 0))[:size]
            if not len(page):
                break
            gains = beliefs.gains(page, confusions)
            if not _take_best(allocation, beliefs, page, group, gains, limit, count):
                unspent[page] = False


def _take_best(
    allocation: Allocation,
    beliefs: Beliefs,
    items: Ints,
    people: Ints,
    gains: Floats,
    limit: int,
    count: int,
) -> bool:
    """Take the best pair of `gains` (items, people) `count` times, and say if there were enough.

    Gains only fall as the batch grows, so an item is looked at again only when it comes to the top.
    """
    spare = allocation.spare(people, limit)
    gains = np.where(allocation.free(people, items) & (spare > 0), gains, -1.0)
    best = gains.max(axis=1)
    heap = [
        (-best[row] * beliefs.left[items[row]], row) for row in np.flatnonzero(best >= 0).tolist()
    ]
    heapq.heapify(heap)
    while heap and count:
        promised, row = heapq.heappop(heap)
        item, column = int(items[row]), gains[row].argmax()
        gain = gains[row, column]
        if gain < 0 or not allocation.room[item]:
            continue
        if gain * beliefs.left[item] >= -promised:
            allocation.give(item, int(people[column]), beliefs.spend(item, gain))
            count -= 1
            spare[column] -= 1
            gains[row if spare[column] else slice(None), column] = -1
        heapq.heappush(heap, (-gain * beliefs.left[item], row))
    return not count
