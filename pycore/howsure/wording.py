"""Numbers and lists as they read in a sentence. Rounding never makes a figure look certain."""

from collections.abc import Sequence
from math import floor, log10


def count(n: int, one: str, many: str | None = None) -> str:
    """As in "1 item" and "1,200 items". Give `many` where adding an s will not do."""
    return f"{n:,} {one if n == 1 else many or one + 's'}"


def percent(share: float) -> str:
    if share >= 0.995:
        return "over 99%"
    return "under 1%" if share <= 0.005 else f"{share:.0%}"


def between(low: float, high: float) -> str:
    """An interval for a share. It may reach 0% or 100%, but never lies wholly there."""
    start = percent(low) if low > 0.5 else f"{low:.0%}"
    end = percent(high) if high < 0.5 else f"{high:.0%}"
    return f"between {start} and {end}"


def probability(p: float) -> str:
    if p >= 0.995:
        return "over 0.99"
    return "under 0.01" if p <= 0.005 else f"{p:.2f}"


def precise_percent(share: float, digits: int = 1) -> str:
    """A measured share, with more digits where it would else read as 100%."""
    return f"{share:.{_digits_short_of_one(share, digits + 2) - 2}%}"


def figure(value: float, digits: int = 3) -> str:
    """A coefficient, with more digits where it would else read as 1."""
    return f"{value:z.{_digits_short_of_one(value, digits)}f}"


def digits_for(width: float) -> int:
    """As many decimals as keep apart the ends of an interval of this width."""
    return min(max(-floor(log10(width or 1)), 0), 8)


def about(expected: float) -> str:
    """An expected count."""
    return "fewer than one" if expected < 1 else f"about {expected:,.0f}"


def listed(parts: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def team(people: int, machines: int) -> str:
    """A model is never counted as an annotator."""
    return listed([count(n, kind) for n, kind in ((people, "annotator"), (machines, "model")) if n])


def sentences(*parts: str | None) -> str:
    """A paragraph of those parts that are not empty."""
    return " ".join(filter(None, parts))


def stated(share: float) -> str:
    """A share that the user set, as a percentage with all its digits."""
    return f"{share * 100:.14g}%"


def _digits_short_of_one(value: float, digits: int) -> int:
    while value < 1 - 1e-12 and round(value, digits) == 1:  # any nearer is rounding error
        digits += 1
    return digits


def for_question(question: str | None) -> str:
    return f", for “{question}”" if question not in (None, "label") else ""
