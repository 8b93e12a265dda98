"""What there is to say of rated items: their table, the overview and the caveats."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from howsure.annotators.overlap import linked_groups
from howsure.coefficients.icc import USUAL_AIM, Intraclass, intraclass
from howsure.data.cells import number
from howsure.data.results import Table
from howsure.data.scales import grades, values_of
from howsure.data.study import Study
from howsure.labels.analysis import Analysis, Overview, Summary
from howsure.labels.models import Need, WarmUp
from howsure.ratings.raters import decimals, raters_lead
from howsure.ratings.scores import FEWEST_COMPARED, Scores
from howsure.stats.arrays import n_distinct
from howsure.wording import count, digits_for, figure, sentences

_BINS = 20
_ENDS = ("score", "score_low", "score_high")


def as_ratings(analysis: Analysis, scores: Scores) -> Analysis:
    """With the tables and sentences of scores in place of those of labels."""
    study, summary = analysis.study, analysis.summary
    raters = raters_lead(study, scores, analysis.annotators)
    return replace(
        analysis,
        items=_with_scores(analysis.items, study, scores),
        overview=_overview(analysis.overview, study, scores, summary, intraclass(study)),
        leads=replace(analysis.leads, labels=_scores_lead(), annotators=raters, codebook=""),
    )


def _with_scores(items: Table, study: Study, scores: Scores) -> Table:
    """A gold or decided rating is its own score, and has no interval."""
    rising = study.label[np.lexsort((study.label, study.item))]
    middle = rising[study.per_item.cumsum() - study.per_item // 2 - 1]  # the lower of two
    columns = dict(zip(_ENDS, scores.score, strict=True)) | {"mean": scores.mean}
    table = Table.of(columns | {"median": np.array(study.labels, dtype=object)[middle]})
    for column in table.values():
        column += [None] * len(study.unlabelled)
    value_of = _in_units(study)
    for row, status in enumerate(items["status"]) if study.gold or study.decided else ():
        if status in ("gold", "decided"):
            label = items["label"][row]
            for name, cell in zip(_ENDS, (value_of(label), None, None), strict=True):
                table[name][row] = cell
    return Table(items | table)


def _in_units(study: Study) -> Callable[[str], float | None]:
    """A known rating may be a number that no rater gave."""
    value = dict(zip(study.labels, values_of(study).tolist(), strict=True))
    return lambda label: value.get(label, number(label))


def rating_warm_up(study: Study, scores: Scores, of_grades: WarmUp) -> WarmUp:
    """Two raters are enough for severity, and a near miss is no sign of a rival camp."""
    compared, ready = int(np.count_nonzero(study.per_item > 1)), scores.model is not None
    needs = (
        Need("items rated more than once", compared, FEWEST_COMPARED),
        Need("different ratings", n_distinct(study.tally.label), 2),
    )
    explanation = (
        "Each rater's severity and consistency are estimated."
        if ready
        else f"Until {FEWEST_COMPARED} items have two ratings or more, and some ratings differ, a "
        "score is the plain mean and has no interval."
    )
    progress = sum(min(need.have / need.need, 1) for need in needs) / len(needs)
    return replace(
        of_grades,
        ready=ready,
        progress=progress,
        needs=needs,
        explanation=explanation,
        caveats=(),
        camps=False,
    )


def rating_caveats(study: Study, scores: Scores) -> Iterator[str]:
    if grades(study) is None:
        yield (
            f"Scores count “{study.labels[0]}” as 1, and so on up to “{study.labels[-1]}” as "
            f"{study.n_labels}."
        )
    if scores.model is None:
        return
    if not study.anonymous and (groups := n_distinct(linked_groups(study))) > 1:
        yield (
            f"The raters form {groups:,} groups that share no items, so a harsh group cannot be "
            "told from one that drew poor items. The intervals allow for either."
        )
    if not scores.converged:
        yield "The scores were still changing when the fit was stopped, so they are approximate."


def _overview(
    of_grades: Overview, study: Study, scores: Scores, summary: Summary, icc: Intraclass
) -> Overview:
    values = values_of(study)
    counts, edges = np.histogram(scores.score[0], _BINS, (values[0], values[-1]))
    skipped = ["codebook", *["audit"] * (summary.kind == "measurement")]
    if scores.model and not study.unlabelled and (icc.mean.low or 0) >= USUAL_AIM:
        skipped += ["next", "review"]  # which are about the exact grade
    is_estimated = summary.status["gold"] < study.n_items
    steps = [n for n, view in enumerate(of_grades.steps["view"]) if view not in skipped]
    return replace(
        of_grades,
        headline=_headline(study, scores, summary) if is_estimated else of_grades.headline,
        expected_wrong=sentences(_reliability(icc), _against_gold(study, scores)),
        weakest_label="",
        blind_spot=of_grades.blind_spot if summary.audit else "",
        scores=Table.of({"score_from": edges[:-1], "score_to": edges[1:], "items": counts}),
        steps=of_grades.steps.take(steps),
    )


def _scores_lead() -> str:
    return sentences(
        "A score is the mean rating that all these raters would give the item.",
        "It allows for who rated it, and is drawn toward the middle where the ratings say little.",
    )


def score_reading(study: Study, row: Mapping[str, Any]) -> str:
    score, low, high, mean = (f"{row[name]:z,.{decimals(study)}f}" for name in (*_ENDS, "mean"))
    return f"The score is {score}, between {low} and {high}. The plain mean is {mean}."


def _headline(study: Study, scores: Scores, summary: Summary) -> str:
    items = count(study.n_items, "item")
    if scores.model is None:
        return f"The scores of {items} are plain means, as yet without intervals."
    if summary.warm_up.may_be_guessing:
        return "The raters do not clearly agree more than chance, so the scores may be noise."
    margin, values = np.median(scores.score[2] - scores.score[1]) / 2, values_of(study)
    digits = max(decimals(study) - 1, digits_for(margin))  # it never reads as 0
    return (
        f"The scores of {items} are typically known to within {margin:,.{digits}f}, "
        f"on ratings from {values[0]:,.10g} to {values[-1]:,.10g}."
    )


def _against_gold(study: Study, scores: Scores) -> str | None:
    """The scores are fitted without it."""
    if not study.gold:
        return None
    value_of, golds = _in_units(study), map(study.gold.get, study.items)
    known = np.array([own and value_of(own) for own in golds], dtype=np.float64)
    if not len(off := (scores.score[0] - known)[~np.isnan(known)]):
        return None
    miss, lean = (f"{own:,.{decimals(study)}f}" for own in (np.abs(off).mean(), abs(off.mean())))
    return (
        f"On the {count(len(off), 'item')} with a known rating, the raters' scores miss it by "
        f"{miss} on average, and run {lean} {'high' if off.mean() > 0 else 'low'}."
    )


def _reliability(icc: Intraclass) -> str:
    one, mean = icc.single, icc.mean
    if one.value is None or mean.value is None or mean.low is None or mean.high is None:
        return ""
    return (
        f"An item's mean rating has a reliability of {figure(mean.value, 2)} (between "
        f"{figure(mean.low, 2)} and {figure(mean.high, 2)}), and a single rating of "
        f"{figure(one.value, 2)}. Reliability is the share of the differences between items that "
        f"is real; {USUAL_AIM} is the usual aim."
    )
