"""What the user asks of a plan."""

from dataclasses import dataclass

from howsure.checks import MOST_MONEY, check_count, check_number
from howsure.coefficients.icc import USUAL_AIM
from howsure.errors import InputError

MOST_ITEMS = 1_000_000_000  # fits the browser's 32-bit integers
MOST_PER_ITEM = 30
MOST_SIMS = 200_000


@dataclass(frozen=True)
class Goal:
    items: int
    target_ci: float
    cost: float | None  # of one judgment
    budget: float | None
    target_accuracy: float | None
    min_annotators: int | None
    max_annotators: int
    sims: int
    target_reliability: float = USUAL_AIM

    def __post_init__(self) -> None:
        check_count("items", self.items, 2, MOST_ITEMS)
        check_number("target_ci", self.target_ci, 0.001, 1)
        check_number("cost", self.cost, 0, MOST_MONEY, optional=True)
        check_number("budget", self.budget, 0, MOST_MONEY, optional=True)
        check_number("target_accuracy", self.target_accuracy, 0.01, 1, optional=True)
        check_count("min_annotators", self.min_annotators, 2, MOST_PER_ITEM, optional=True)
        check_count("max_annotators", self.max_annotators, self.min_annotators or 2, MOST_PER_ITEM)
        check_count("sims", self.sims, 100, MOST_SIMS)
        check_number("target_reliability", self.target_reliability, 0.01, 0.999)
        if self.budget is not None and self.target_accuracy is not None:
            raise InputError(
                "Give --budget or --target-accuracy, not both: each decides the other."
            )
        if self.budget is not None and not self.cost:
            raise InputError("A budget needs the price of one judgment: give --cost, above 0.")

    @property
    def redundancies(self) -> range:
        return range(self.min_annotators or 2, self.max_annotators + 1)

    def price(self, judgments: int) -> float | None:
        return None if self.cost is None else round(judgments * self.cost, 6)
