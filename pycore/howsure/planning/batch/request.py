"""What the user asks of a batch."""

from dataclasses import dataclass

from howsure.checks import MOST_MONEY, check_count, check_number, check_switch
from howsure.errors import InputError

MOST_JUDGMENTS = 1_000_000


@dataclass(frozen=True)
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
