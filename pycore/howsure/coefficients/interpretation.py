"""What alpha means, against Krippendorff's (2004) thresholds and with its interval in mind."""

from typing import Literal

from howsure.data.results import Estimate
from howsure.wording import figure

Verdict = Literal["reliable", "tentative", "inconclusive", "unreliable", "undefined", "undecided"]

TENTATIVE = 0.667
RELIABLE = 0.800

NO_OVERLAP = "No item has two judgments, so there is nothing to compare."
NO_VARIETY = (
    "All the judgments that can be compared are the same, so chance alone would agree just as well."
)


def read_alpha(alpha: Estimate, level: str) -> tuple[Verdict, str]:
    if alpha.value is None:
        return "undefined", f"Alpha is undefined. {alpha.reason}"
    opening = f"Krippendorff's alpha ({level_name(level)}) is {figure(alpha.value)}"
    if alpha.low is None or alpha.high is None:
        return "inconclusive", f"{opening}, but it rests on one item and says nothing yet."
    verdict, meaning = _judge(round(alpha.low, 3), round(alpha.high, 3))  # as the reader sees them
    interval = f"a 95% interval from {figure(alpha.low)} to {figure(alpha.high)}"
    return verdict, f"{opening}, with {interval}. {meaning}"


def read_both(as_names: Estimate, as_ratings: Estimate) -> str:
    names, ratings = (with_interval(own) for own in (as_names, as_ratings))
    return (
        f"Krippendorff's alpha is {names} if the numbers name categories (nominal), and {ratings} "
        "if they are ratings (interval). Which one holds depends on what annotators were asked."
    )


def with_interval(estimate: Estimate | None) -> str:
    """As in "0.301 [0.245, 0.357]"."""
    if estimate is None or estimate.value is None:
        return "undefined"
    if estimate.low is None or estimate.high is None:
        return figure(estimate.value)
    return f"{figure(estimate.value)} [{figure(estimate.low)}, {figure(estimate.high)}]"


def level_name(level: str) -> str:
    return "MASI" if level == "masi" else level


def _judge(low: float, high: float) -> tuple[Verdict, str]:
    if low >= RELIABLE:
        return "reliable", "The whole interval reaches 0.800, the usual bar for reliable data."
    if high < TENTATIVE:
        return "unreliable", (
            "The whole interval is below 0.667, the usual minimum for even tentative conclusions."
        )
    if low >= TENTATIVE:
        rest = "falls short of" if high < RELIABLE else "may or may not reach"
        return "tentative", (
            "That clears 0.667, the usual minimum for tentative conclusions, but "
            f"{rest} 0.800, the bar for reliable data."
        )
    if high < RELIABLE:
        return "inconclusive", (
            "That falls short of 0.800, the usual bar for reliable data, and more items are needed "
            "to tell whether it reaches 0.667, the minimum for tentative conclusions."
        )
    return "inconclusive", (
        "That is too wide to judge: it runs from below 0.667, the usual minimum for tentative "
        "conclusions, to 0.800 or more, the bar for reliable data. More items would narrow it."
    )
