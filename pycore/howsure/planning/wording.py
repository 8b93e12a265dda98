"""A plan's figures as they read in a sentence."""

from howsure.wording import count


def money(amount: float) -> str:
    return f"{amount:,.2f}".removesuffix(".00") if amount >= 0.1 else f"{amount:.2g}"


def spending(judgments: int, cost: float | None) -> str:
    return count(judgments, "judgment") + ("" if cost is None else f", costing {money(cost)}")


def accuracy_percent(share: float) -> str:
    """To a tenth, as plans differ by less than a point, and never rounded up to a certainty."""
    return "over 99.9%" if share > 0.999 else f"{share:.1%}"
