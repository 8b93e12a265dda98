"""The answer in a few sentences, and what to do next."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from howsure.coefficients.interpretation import TENTATIVE
from howsure.data.results import Table
from howsure.data.study import Study
from howsure.labels.analysis import Overview, Summary
from howsure.labels.codebook.review import Codebook
from howsure.labels.fits import Fits
from howsure.labels.items import Statuses, stated_p
from howsure.labels.models import Fit
from howsure.stats.arrays import total
from howsure.wording import about, count, percent, sentences, stated

_BINS = 20
_WORTH_SAYING = 3  # items that a label is expected to miss


def overview(
    study: Study, fit: Fit, status: Statuses, summary: Summary, people: Table, codebook: Codebook
) -> Overview:
    steps = list(_steps(summary, people, codebook, _is_exhausted(study, status)))
    return Overview(
        headline=_headline(summary),
        expected_wrong=_expected_wrong(summary),
        weakest_label=_weakest_label(summary),
        blind_spot=_blind_spot(summary),
        caveats=summary.caveats,
        status=_status_table(summary),
        balance=_balance(study, fit, status),
        confidence=_confidence(study, fit, status),
        steps=Table.of(dict(zip(("view", "title", "why"), zip(*steps, strict=True), strict=True))),
    )


def with_who(answer: Overview, study: Study, fits: Fits) -> Overview:
    """What is known of who annotated comes first, since it changes what the rest means."""
    first, steps = [], []
    if worse := fits.timeline.worse if fits.timeline else 0:
        first.append(f"{count(worse, 'annotator')} got worse along the way.")
        steps.append(("time", "See who changed, and when", "Their later votes count for less."))
    if fits.groups and fits.groups.differ:
        first.append("The groups of annotators see the items differently.")
        steps.append(
            ("groups", "See where the groups part", "Each has its own label for every item.")
        )
    if study.judges:
        why = (
            f"{count(study.judges.n_annotators, 'model is', 'models are')} kept out of these "
            "figures."
        )
        steps.append(("judges", "See whether a model could stand in", why))
    return replace(
        answer,
        headline=sentences(*first, answer.headline),
        weakest_label="" if fits.group_labels else answer.weakest_label,
        steps=Table(
            {
                name: [*(own[k] for own in steps), *answer.steps[name]]
                for k, name in enumerate(answer.steps)
            }
        ),
    )


def labels_lead(summary: Summary, items: Table) -> str:
    differ, change, ties = (
        sum(items[mark]) for mark in ("differs_from_majority", "changes_with_model", "tie")
    )
    settled, unsure = summary.status["settled"], summary.status["open"] + summary.status["expert"]
    return sentences(
        f"{count(settled, 'label is', 'labels are')} settled and "
        f"{count(unsure, 'is', 'are')} still in doubt."
        if _estimated(summary)
        else _headline(summary),
        f"{count(differ, 'label differs', 'labels differ')} from the majority." if differ else None,
        f"The votes are tied on {count(ties, 'item')}." if ties else None,
        f"Another model would change {count(change, 'label')}." if change else None,
        "p is the probability that a label is right, "
        + ("with all votes equal." if summary.model == "majority" else "given who voted for what."),
    )


def _estimated(summary: Summary) -> int:
    """The judged items without gold."""
    return sum(summary.status[name] for name in ("settled", "open", "expert"))


def _headline(summary: Summary) -> str:
    settled, gold = summary.status["settled"], summary.status["gold"]
    unsure, decided = summary.status["open"] + summary.status["expert"], summary.status["decided"]
    if not settled + unsure:
        return f"Every judged item has a gold label{' or a decision' * bool(decided)}."
    if np.count_nonzero(list(summary.label_counts.values())) == 1:
        return "No label is settled, since every judgment has the same one."
    if summary.warm_up.may_be_guessing:
        return (
            "No label is settled, because the annotators do not clearly agree more than chance. "
            "The test for that is stricter than alpha's interval, since all else rests on it."
        )
    likely = f"at least {stated(summary.threshold)} likely to be right"
    bar = f"{likely}, going by the votes"
    if not settled:
        answer = f"No label is settled yet: none is {likely}"
        answer += f" with {summary.settle_after} or more judgments."
    elif not unsure:
        answer = f"No label is left open: {count(settled, 'is', 'are')} settled, {bar}."
    else:
        answer = f"{settled:,} of {count(settled + unsure, 'label')} "
        answer += f"{'is' if settled == 1 else 'are'} settled: {bar}."
    return sentences(
        answer,
        f"{count(gold, 'more is', 'more are')} gold." if gold else None,
        f"You decided {decided:,} more." if decided else None,
    )


def _expected_wrong(summary: Summary) -> str:
    if not _estimated(summary):
        return (
            f"The labels are as right as that {'work' if summary.status['decided'] else 'gold'} is."
        )
    if not (settled := summary.status["settled"]):
        return "Treat any label that you have not checked as provisional."
    wrong, low, high = (
        summary.expected_wrong,
        summary.expected_wrong_low,
        summary.expected_wrong_high,
    )
    audit = summary.audit
    return sentences(
        f"Expect between {low:,} and {high:,} of the {count(settled, 'settled label')} to be "
        f"wrong. The probabilities say {about(wrong)} ({percent(wrong / settled)}), and the "
        f"{'range' if low > wrong else 'upper end'} allows for mistakes that the annotators share.",
        f"Before the model learned from your audit, {audit.settled_wrong:,} of the "
        f"{audit.settled:,} settled labels that you checked were wrong."
        if audit and audit.settled_wrong > 1
        else None,
    )


def _weakest_label(summary: Summary) -> str:
    """A rare label can be mostly missed while nearly all labels are right."""
    rows = [row for row in summary.by_label.rows() if row["expected_missed"] >= _WORTH_SAYING]
    if not rows or not summary.warm_up.beyond_chance:
        return ""
    row = min(rows, key=lambda row: round(row["recall"], 9))
    low, high = row["recall_low"], row["recall_high"]
    reach = f"from {percent(low) if low > 0.01 else 'none'} "
    reach += f"to {percent(high)}" if high < 0.99 else "to all"
    return sentences(
        f"“{row['label']}” is the hardest to find. The probabilities say that "
        f"{percent(row['recall'])} of the items that should have it got it, but it could be "
        f"anything {reach}.",
        f"Of the {row['items']:,} that have it, expect {about(row['expected_wrong'])} to be wrong.",
    )


def _blind_spot(summary: Summary) -> str:
    return sentences(
        "No model can see a mistake that the whole crowd shares.",
        f"Your audit can. {summary.audit.reading}"
        if summary.audit
        else "An audit can: check a random sample yourself, and the accuracy is measured.",
    )


def _status_table(summary: Summary) -> Table:
    meanings = {
        "settled": f"At least {stated(summary.threshold)} likely to be right, with "
        f"{summary.settle_after} or more judgments.",
        "open": "More judgments could settle these.",
        "expert": "More judgments would not settle these, or you allow no more.",
        "gold": "You gave the answer.",
        "decided": "You chose the label. No other item learns from it.",
        "unlabelled": "Nobody has judged these yet.",
    }
    shown = [name for name, n in summary.status.items() if n or name in ("settled", "open")]
    return Table.of(
        {
            "status": shown,
            "name": ["For an expert" if name == "expert" else name.title() for name in shown],
            "items": [summary.status[name] for name in shown],
            "meaning": [meanings[name] for name in shown],
        }
    )


def _balance(study: Study, fit: Fit, status: Statuses) -> Table:
    """A tied item is shared, or the first label in the alphabet would look commoner."""
    decided = [study.decided[study.items[i]] for i in np.flatnonzero(status == "decided")]
    chosen = Counter(name for label in decided for name in study.choices_in(label))
    rows, figures = slice(1 if study.choices else 0, None), []
    for part, posterior in zip(study.parts(), fit.parts, strict=False):
        label, item = np.nonzero(posterior.as_likely())
        share = (status[item] != "decided") / np.bincount(item)[item]
        each = (
            (part.label, np.ones(part.n_judgments)),
            (label, share),
            (posterior.label, status == "settled"),
        )
        figures.append([total(label, x, part.n_labels)[rows] for label, x in each])
    judgments, items, settled = np.hstack([np.empty((3, 0)), *figures])
    names = (study.choice_names or study.labels)[: len(items)]
    items += [chosen[name] for name in names]
    return Table.of(
        {
            "label": names,
            "judgments": judgments.astype(np.intp),
            "items": items,
            "settled": settled.astype(np.intp),
            "share": items / study.n_items,
        }
    )


def _confidence(study: Study, fit: Fit, status: Statuses) -> Table:
    """Gold and decisions are left out: they are given, not estimated."""
    edges = np.arange(_BINS + 1) / _BINS
    top = stated_p(study, fit.confidence)
    top = top[(status != "gold") & (status != "decided") & ~np.isnan(top)]
    items = np.bincount(np.searchsorted(edges[1:-1], top, "right"), minlength=_BINS)
    first = min(
        0 if study.choices else _BINS // study.n_labels, _BINS // 2
    )  # the top probability is at least 1 / labels
    return Table.of({"p_from": edges[first:-1], "p_to": edges[first + 1 :], "items": items[first:]})


def _is_exhausted(study: Study, status: Statuses) -> bool:
    """Whether everyone has judged every item that is still open."""
    has_room = study.per_item[status == "open"] < study.n_annotators
    return not (study.anonymous or study.unlabelled or has_room.any())


def _steps(
    summary: Summary, people: Table, codebook: Codebook, is_exhausted: bool
) -> Iterator[tuple[str, str, str]]:
    """View, title and reason; the most pressing first."""
    status, decisive = summary.status, summary.warm_up.camps or summary.warm_up.may_be_guessing
    if summary.warm_up.camps:
        yield "audit", "Decide between the camps", "Label a few items yourself."
    elif summary.warm_up.may_be_guessing:
        yield "audit", "Check a sample yourself", "It would show whether anyone gets these right."
    elif not summary.warm_up.ready and summary.annotators:
        yield "next", "Collect what the model needs", "Then it can weigh each person's votes."
    if poor := sum(verdict in ("chance", "inverted") for verdict in people["verdict"]):
        why = f"{count(poor, 'annotator is', 'annotators are')} near chance or below it."
        yield "annotators", "See who needs a word", why
    if codebook.searched and (codebook.flagged or any(codebook.pairs["flagged"])):
        why = "In places the ablest annotators and the others seem to read it differently."
        yield "codebook", "Look at the guideline", why
    elif codebook.mix_ups:
        yield "codebook", "Look at the guideline", codebook.mix_ups
    if (
        summary.alpha.value is not None
        and summary.alpha.value < TENTATIVE
        and not summary.alpha.as_rating
    ):
        why = "See which labels are mixed up, and whether a few annotators account for it."
        yield "agreement", "Find out why agreement is low", why
    if status["expert"]:
        why = f"More judgments have not settled {count(status['expert'], 'item')}."
        yield "review", "Pass the hard items to an expert", why
    if (waiting := status["open"] + status["unlabelled"]) and summary.warm_up.ready:
        if is_exhausted:
            yield "next", "Bring in another annotator", "Everyone here has judged the open items."
        else:
            yield "next", "Collect the next judgments", "Ask where one more would tell most."
    if waiting and summary.alpha.low is not None:
        yield "plan", "Plan the budget", "See what more judgments an item would buy."
    if summary.audit and summary.audit.blank:
        yield "audit", "Finish the audit", f"It has {count(summary.audit.blank, 'blank row')}."
    elif not summary.audit and _estimated(summary) and not decisive:
        yield "audit", "Audit a random sample", "It is the only way to measure the accuracy."
    yield "export", "Download the results", "Labels, a methods paragraph and references."
