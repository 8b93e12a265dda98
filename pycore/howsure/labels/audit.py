"""The labels measured against a random sample that someone has checked."""

from dataclasses import dataclass, replace

import numpy as np

from howsure.data.cells import quoted
from howsure.data.results import Estimate, Result, Table
from howsure.data.study import NO_GOLD, Study
from howsure.labels.items import Rules, item_status
from howsure.labels.models import Fit
from howsure.stats.arrays import Bools, Floats, Ints
from howsure.stats.intervals import clopper_pearson
from howsure.wording import between, count, percent, sentences

NOT_DRAWN = (
    "Any item that had a known label already was left out of the draw, so the figure is for the "
    "others. If those labels were corrections, the accuracy over all items was lower."
)
# Few bins, since an audit is small; narrow at the top, where most labels and all decisions are.
_EDGES = np.array([0, 0.6, 0.8, 0.95, 1])


@dataclass(frozen=True)
class AuditReport(Result):
    """Every figure is of the labels as they were before any gold was used."""

    checked: int
    blank: int  # drawn but not filled in
    behind: int  # answers that are lacking for items which were added later
    right: int
    accuracy: Estimate
    expected: float  # the accuracy that the model expected on the same items
    majority_accuracy: float  # a tie of n labels earns 1/n
    settled: int
    settled_wrong: int
    reading: str
    notes: tuple[str, ...]
    calibration: Table


def audited_items(study: Study) -> Ints:
    """Gold for every item is as good as a random sample."""
    known = np.flatnonzero(study.gold_label != NO_GOLD)
    if len(known) == study.n_items and not study.subjective:
        return known
    return known[[study.items[i] in study.audited for i in known]]


def without_gold(study: Study) -> Study:
    return replace(study, gold={}, audited=frozenset(), decisions={})


def measure(study: Study, blind: Fit, rules: Rules) -> AuditReport:
    """`blind` is the fit of the study without its gold."""
    status = item_status(without_gold(study), blind, *rules)
    items, blank, behind = audited_items(study), study.audit_blank, study.audit_behind
    gold, p = study.gold_label[items], blind.confidence[items]
    right, settled = blind.label[items] == gold, status[items] == "settled"
    n, hits = len(items), int(right.sum())
    low, high = map(float, clopper_pearson(np.array(hits), np.array(n)))
    votes = study.tally
    leads = votes.count_of(items, gold) == study.most_votes[items]
    tied = np.bincount(votes.group, votes.count == study.most_votes[votes.group])[items]
    wrong = int((settled & ~right).sum())
    is_whole = n == study.n_items
    blank, behind = (0, 0) if is_whole else (blank, behind)
    notes = (
        _blank_note(hits, n, blank - behind) if blank > behind else None,
        NOT_DRAWN if len(study.gold) > len(study.audited) and not is_whole else None,
        _settled_note(p[settled], wrong) if settled.any() else None,
        _calibration_note(float(p.mean()), low, high),
        _overruled_note(study),
        "Your decisions are not counted here." if study.decided else None,
        "These figures are of the labels before your answers were used. The labels that you see "
        "now have learned from them."
        if study.fair_sample or is_whole
        else "Your answers change no other label until the whole sample is checked.",
    )
    return AuditReport(
        checked=n,
        blank=blank,
        behind=behind,
        right=hits,
        accuracy=Estimate(hits / n, low, high),
        expected=float(p.mean()),
        majority_accuracy=float((leads / tied).mean()),
        settled=int(settled.sum()),
        settled_wrong=wrong,
        reading=f"Without the known answers, the label was right on {hits:,} of all {n:,} items."
        if is_whole
        else _reading(hits, n, blank, behind, between(low, high)),
        notes=tuple(filter(None, notes)),
        calibration=_calibration(p, right),
    )


def _calibration(p: Floats, right: Bools) -> Table:
    used, group = np.unique(np.digitize(p, _EDGES[1:-1]), return_inverse=True)
    n, hits = np.bincount(group), np.bincount(group[right], minlength=len(used))
    low, high = clopper_pearson(hits, n)
    return Table.of(
        {
            "p_from": _EDGES[used],
            "p_to": _EDGES[used + 1],
            "items": n,
            "p": np.bincount(group, p) / n,
            "accuracy": hits / n,
            "accuracy_low": low,
            "accuracy_high": high,
        }
    )


def _reading(hits: int, n: int, blank: int, behind: int, accuracy: str) -> str:
    if behind:
        return (
            f"The label was right on {hits:,} of {count(n, 'item')} checked at random, an accuracy "
            f"{accuracy}. That speaks for the earlier items only: the study has grown, and "
            f"{behind:,} of the new ones, drawn at random, must still be checked"
            + (f", with {blank - behind:,} of the earlier ones." if blank > behind else ".")
        )
    if blank:
        return (
            f"The label was right on {hits:,} of the {n:,} filled in, out of {n + blank:,} items "
            f"drawn at random. If the rest are like them, its accuracy is {accuracy}."
        )
    return (
        f"The label was right on {hits:,} of {count(n, 'item')} checked at random, so its accuracy "
        f"is {accuracy}."
    )


def _overruled_note(study: Study) -> str | None:
    other = [i for i, own in study.decided.items() if i in study.audited and study.gold[i] != own]
    if not other:
        return None
    return f"You decided {quoted(other, 3)} otherwise than here. Exports follow the decision."


def _blank_note(hits: int, n: int, blank: int) -> str:
    return (
        f"{count(blank, 'row is', 'rows are')} still blank. That does no harm if you worked from "
        "the top and stopped. If you skipped the hard ones, the figure is too high: as few as "
        f"{hits:,} of all {n + blank:,} could be right."
    )


def _settled_note(p: Floats, wrong: int) -> str:
    fewest_wrong, _ = clopper_pearson(np.array(wrong), np.array(len(p)))
    return sentences(
        f"Of the {count(len(p), 'checked label')} that counted as settled, "
        f"{count(wrong, 'was', 'were')} wrong.",
        "That is more than their probabilities allowed for, so do not take settled for safe."
        if fewest_wrong > 1 - p.mean()
        else None,
    )


def _calibration_note(expected: float, low: float, high: float) -> str:
    if expected > high:
        verdict = "so it was too sure of itself: the crowd probably shares some mistakes"
    elif expected < low:
        verdict = "so it was too cautious"
    else:
        verdict = "which the audit does not contradict"
    return f"Of all those checked, the model expected to get {percent(expected)} right, {verdict}."
