"""The table of raters, and each verdict in the terms of the scale."""

from collections import Counter
from math import floor, log10
from typing import Any

import numpy as np

from howsure.annotators.assignments import screeners
from howsure.data.results import Table
from howsure.data.scales import values_of
from howsure.data.study import Study
from howsure.labels.annotators import CONFOUNDED, habit_of, withheld, works_in_pairs
from howsure.labels.verdicts import DEPENDS, Verdicts
from howsure.ratings.scores import Scores
from howsure.stats.arrays import Bools
from howsure.wording import count, digits_for, listed, sentences

_CONSISTENT, _HARDLY, _LUCK, _NARROW = 0.7, 0.3, 0.1, 0.5
_SHORT_OF_PERFECT = 0.8  # above this, only the interval keeps a rater from being consistent
_FOLLOWING_Z = 2.5
_NOTICEABLE = 0.025  # of the scale's range

_NAMES = {
    "reliable": "consistent",
    "mixed": "partly consistent",
    "chance": "hardly following the items",
    "inverted": "using the scale upside down",
    "too_little_data": "too little data",
}
_TALLIES = {
    "reliable": ("is consistent", "are consistent"),
    "mixed": ("is partly consistent", "are partly consistent"),
    "chance": ("hardly follows the items", "hardly follow the items"),
    "inverted": ("has the scale upside down", "have the scale upside down"),
    "too_little_data": ("gave too few answers to be judged",) * 2,
}
_RANK = {"inverted": 0, "chance": 1, "mixed": 3, "reliable": 4}


def rater_verdicts(scores: Scores) -> Verdicts:
    """(raters,): a key of VERDICT_NAMES, by consistency alone. Severity is no fault."""
    value, low, high = scores.consistency
    reliable = low >= _CONSISTENT
    is_lower = value < value[reliable].min(initial=np.inf)
    is_narrow = (high - low < _NARROW) & (value < _SHORT_OF_PERFECT)
    rules = {
        "inverted": high < 0,
        "reliable": reliable,
        "mixed": (low > _LUCK) & is_lower & (is_narrow | (high < _CONSISTENT)),
        "chance": high < _HARDLY,
    }
    return np.select(list(rules.values()), list(rules), "too_little_data").astype(object)


def with_raters(table: Table, study: Study, scores: Scores) -> Table:
    """The table of annotators, with severity and consistency in place of its verdicts."""
    # The model can put one answer to everything down to severity, but it correlates with nothing.
    is_stuck = np.array([own is not None for own in table["same_answer"]], dtype=np.bool_)
    if is_stuck.any():
        is_stuck &= ~_follow_the_others(study)
    table, verdicts = Table(table), np.where(is_stuck, "chance", rater_verdicts(scores)).tolist()
    consistency = np.where(is_stuck, np.nan, scores.consistency)
    for name, figures in ("severity", scores.severity), ("consistency", consistency):
        table |= Table.of(dict(zip((name, f"{name}_low", f"{name}_high"), figures, strict=True)))
    leans, digits = _leanings(study, table), decimals(study)
    table["verdict"] = verdicts
    table["verdict_name"] = [
        ", and ".join(filter(None, [lean, _NAMES[verdict]])).capitalize()
        if verdict in ("reliable", "mixed")
        else _NAMES[verdict].capitalize()
        for lean, verdict in zip(leans, verdicts, strict=True)
    ]
    table["reason"] = [
        _reason(*own, digits)
        for own in zip(table.rows(), works_in_pairs(study).tolist(), strict=True)
    ]
    return table


def _follow_the_others(study: Study) -> Bools:
    """(raters,): whether their ratings clearly rise with the rest's, as a lenient rater's few
    below the top of the scale do."""
    rating, who = values_of(study)[study.label], study.annotator
    peers = study.per_item[study.item] - 1
    others = (np.bincount(study.item, rating)[study.item] - rating) / peers.clip(1)
    n = np.bincount(who, peers > 0).clip(1)
    x, y = (
        (own - (np.bincount(who, own * (peers > 0)) / n)[who]) * (peers > 0)
        for own in (rating, others)
    )
    spread = np.sqrt(np.bincount(who, x * x) * np.bincount(who, y * y) / n)
    found: Bools = np.bincount(who, x * y) > _FOLLOWING_Z * spread + 1e-9
    return found


def _reason(row: dict[str, Any], in_pairs: bool, digits: int) -> str:
    if habit := habit_of(row):
        return habit
    if row["severity"] is None:
        return "Too few items have two ratings to compare raters."
    digits = max(digits, digits_for(row["severity_high"] - row["severity_low"]))
    return sentences(
        f"From {count(row['judgments'], 'rating')}, their severity is between "
        f"{row['severity_low']:z.{digits}f} and {row['severity_high']:z.{digits}f}: that is how "
        "far below the average rater they rate the same item. Their consistency is between "
        f"{row['consistency_low']:z.2f} and {row['consistency_high']:z.2f}, where 1 means that "
        "they would put the items in their true order, were the scale fine enough.",
        CONFOUNDED * (in_pairs and row["consistency_high"] == 1),
    )


def raters_lead(study: Study, scores: Scores, table: Table) -> str:
    if study.anonymous:
        return "The file does not say who gave each rating, so raters cannot be compared."
    team = count(study.n_annotators, "rater")
    if scores.model is None:
        return "This study cannot yet show how each rater uses the scale."
    tally, leans = Counter(table["verdict"]), _leanings(study, table)
    parts = [count(tally[name], *words) for name, words in _TALLIES.items() if tally[name]]
    harsh, lenient = (sum(word in lean for lean in leans) for word in ("harsher", "lenient"))
    differ = [
        count(n, f"is {how}", f"are {how}")
        for n, how in ((harsh, "harsher"), (lenient, "more lenient"))
        if n
    ]
    return sentences(
        f"Of {team}, {listed(parts)}."
        if tally["reliable"] < table.height
        else f"All {team} are consistent.",
        f"{listed(differ)} than average, and the scores allow for that." if differ else None,
    )


def with_verdicts_withheld(table: Table, scores: Scores) -> Table:
    """For numbers that may be ratings: no verdict that taking them for ratings would lift."""
    both = zip(table["verdict"], rater_verdicts(scores), strict=True)
    is_lifted = [_RANK.get(own, len(_RANK)) < _RANK.get(as_rating, 2) for own, as_rating in both]
    return withheld(
        table,
        np.array(is_lifted),
        DEPENDS,
        "They would be judged more kindly if the numbers are ratings than if they are names of "
        "categories, so say which they are first.",
    )


def decimals(study: Study) -> int:
    """As many as show a hundredth of the scale's range."""
    return max(2 - floor(log10(float(np.ptp(values_of(study))) or 1) + 0.3), 0)


def _leanings(study: Study, table: Table) -> list[str]:
    """As in "0.7 harsher than average", or empty where that is not clear or is slight."""
    if screeners(study).any():  # items picked for one's low rating make the others look lenient
        return [""] * table.height
    least, digits = _NOTICEABLE * np.ptp(values_of(study)), max(decimals(study) - 1, 0)
    severity = np.array([table[f"severity{end}"] for end in ("", "_low", "_high")], np.float64)
    return [
        f"{abs(value):.{digits + (not round(value, digits))}f} "
        f"{'harsher' if value > 0 else 'more lenient'} than average"
        if low * high > 0 and abs(value) >= least
        else ""
        for value, low, high in severity.T
    ]
