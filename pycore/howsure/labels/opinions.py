"""For a question with no single truth: each item's expected share of votes, and nobody judged."""

from dataclasses import replace

import numpy as np

from howsure.data.results import Table
from howsure.data.scales import is_fine
from howsure.data.study import Study
from howsure.labels.analysis import Analysis, Leads, Overview, Summary
from howsure.labels.expected_shares import expected_shares
from howsure.stats.arrays import Floats
from howsure.wording import count, percent

NOT_JUDGED = "This question has no single truth, so nobody is judged by the others' answers."

_BINS = 20


def as_opinions(analysis: Analysis, is_rated: bool) -> Analysis:
    """With shares of opinion in place of right answers. Ratings keep their scores."""
    analysis = replace(analysis, leads=_leads(analysis.leads, is_rated))
    study, items = analysis.study, _without_truth(analysis.items, analysis.study)
    if is_rated:
        return replace(analysis, items=items)
    shares = expected_shares(study)
    overview = _overview(analysis.overview, analysis.summary, np.array([*shares.values()]))
    return replace(analysis, items=_with_shares(items, shares, study.n_items), overview=overview)


def _without_truth(items: Table, study: Study) -> Table:
    """The label is the most chosen one, and has no probability."""
    rows = zip(items["label"], items["majority"], items["status"], strict=True)
    labels = [own if status in ("gold", "decided") else most for own, most, status in rows]
    return Table(
        items
        | {"label": items["label"] if is_fine(study) else labels}
        | dict.fromkeys(("p", "p_low", "p_high"), [None] * items.height)
        | dict.fromkeys(("differs_from_majority", "changes_with_model"), [False] * items.height)
    )


def _with_shares(items: Table, shares: dict[str, Floats], n: int) -> Table:
    """Each label's expected share."""
    figures, label = np.full((3, items.height), np.nan), np.array(items["label"][:n], dtype=object)
    for name, own in shares.items():
        figures[:, :n] = np.where(label == name, own, figures[:, :n])
    return Table(
        items | Table.of(dict(zip(("share", "share_low", "share_high"), figures, strict=True)))
    )


def not_judged(people: Table) -> Table:
    n = people.height
    judging = "ability", "accuracy", "confusion", "consistency"
    blank = [name for name in people if name.startswith(judging)]
    said = {
        "verdict": ["too_little_data"] * n,
        "verdict_name": ["Not judged"] * n,
        "reason": [NOT_JUDGED] * n,
    }
    return Table(people | {name: [None] * n for name in blank} | said)


def _overview(overview: Overview, summary: Summary, shares: Floats) -> Overview:
    """`shares` is (labels, 3, items), with both ends of each interval."""
    share, low, high = shares[shares[:, 0].argmax(axis=0), :, np.arange(shares.shape[2])].T
    united, divided = float(np.mean(low >= 2 / 3)), float(np.mean(high < 2 / 3))
    counts, edges = np.histogram(share, _BINS, (0, 1))
    steps = [n for n, view in enumerate(overview.steps["view"]) if view in ("annotators", "export")]
    return replace(
        overview,
        headline=(
            f"Each of the {count(summary.items, 'item')} has an expected share of votes for every "
            f"label. They are typically known to within {np.median(high - low) * 50:.0f} points."
        ),
        expected_wrong=(
            f"One label clearly has two thirds of the opinion on {percent(united)} of the items, "
            f"and clearly none has on {percent(divided)}. Any others have too few votes to tell."
        ),
        weakest_label="",
        blind_spot="",
        status=overview.status.take(()),
        confidence=Table.of({"p_from": edges[:-1], "p_to": edges[1:], "items": counts}),
        steps=overview.steps.take(steps),
    )


def _leads(leads: Leads, is_rated: bool) -> Leads:
    labels = (
        "A share is how many of ever more such annotators would give the label. It is drawn toward "
        "the label's usual share where an item has few votes."
    )
    return replace(
        leads,
        labels=leads.labels if is_rated else labels,
        annotators=NOT_JUDGED,
        personnel="",
        codebook="",
    )
