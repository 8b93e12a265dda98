"""Figures as they read in a sentence."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def money(amount: float) -> str:
    return f"{amount:,.2f}".removesuffix(".00") if amount >= 0.1 else f"{amount:.2g}"


def spending(judgments: int, cost: float | None) -> str:
    return counted(judgments, "judgment") + ("" if cost is None else f", costing {money(cost)}")


def percent(share: float) -> str:
    """Never rounded up to a certainty."""
    return "over 99.9%" if share > 0.999 else f"{share:.1%}"
