"""For a question with no single truth: each item's expected share of votes, and nobody judged."""

from dataclasses import replace

import numpy as np

from howsure.data.results import Table
from howsure.data.study import Study
from howsure.labels.analysis import Analysis, Leads, Overview, Summary
from howsure.labels.expected_shares import expected_shares
from howsure.wording import count, percent

NOT_JUDGED = "This question has no single truth, so nobody is judged by the others' answers."

_BINS = 20


def as_opinions(analysis: Analysis, is_rated: bool) -> Analysis:
    """With shares of opinion in place of right answers. Ratings keep their scores."""
    analysis = replace(analysis, leads=_leads(analysis.leads, is_rated))
    if is_rated:
        return analysis
    items = _with_shares(analysis.items, analysis.study)
    overview = _overview(analysis.overview, analysis.summary, items)
    return replace(analysis, items=items, overview=overview)


def _with_shares(items: Table, study: Study) -> Table:
    """The most chosen label, with its expected share in place of a probability."""
    items, shares, n = Table(items), expected_shares(study), study.n_items
    nothing = [None] * items.height
    items["label"] = [
        own if status in ("gold", "decided") else most
        for own, most, status in zip(
            items["label"], items["majority"], items["status"], strict=True
        )
    ]
    figures, label = np.full((3, items.height), np.nan), np.array(items["label"][:n], dtype=object)
    for name, own in shares.items():
        figures[:, :n] = np.where(label == name, own, figures[:, :n])
    items |= Table.of(dict(zip(("share", "share_low", "share_high"), figures, strict=True)))
    items |= dict.fromkeys(("p", "p_low", "p_high"), nothing)
    return Table(
        items
        | dict.fromkeys(("differs_from_majority", "changes_with_model"), [False] * len(nothing))
    )


def not_judged(people: Table) -> Table:
    n = people.height
    blank = [name for name in people if name.startswith(("ability", "accuracy", "confusion"))]
    said = {
        "verdict": ["too_little_data"] * n,
        "verdict_name": ["Not judged"] * n,
        "reason": [NOT_JUDGED] * n,
    }
    return Table(people | {name: [None] * n for name in blank} | said)


def _overview(overview: Overview, summary: Summary, items: Table) -> Overview:
    share, low, high = (
        np.array(items[name], dtype=float) for name in ("share", "share_low", "share_high")
    )
    known = ~np.isnan(share)
    counts, edges = np.histogram(share[known], _BINS, (0, 1))
    margin = (
        f" They are typically known to within {np.median((high - low)[known]) * 50:.0f} points."
        if known.any()
        else ""
    )
    steps = [n for n, view in enumerate(overview.steps["view"]) if view in ("annotators", "export")]
    return replace(
        overview,
        headline=(
            f"Each of the {count(summary.items, 'item')} has an expected share of votes for every "
            f"label.{margin}"
        ),
        expected_wrong=(
            f"On {percent(float(np.mean(share[known] < 2 / 3)))} of the items, no label can "
            "expect two thirds of the votes."
        )
        if known.any()
        else "",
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
