"""A methods paragraph with this study's numbers, in plain text."""

import numpy as np

from howsure.coefficients.groups import Groups
from howsure.coefficients.icc import intraclass
from howsure.coefficients.interpretation import with_interval
from howsure.coefficients.sampling_bias import (
    CHECKS,
    SAMPLING_BIAS,
    SCREENED,
    beside_checks,
    first_round,
    without_checks,
)
from howsure.curation.filters import kept_rows
from howsure.data.scales import grades, is_fine, is_ordered
from howsure.data.study import NO_GOLD, Study
from howsure.labels.analysis import Analysis, Summary
from howsure.labels.audit import NOT_DRAWN
from howsure.labels.models.auto import MOST_LABELS_FOR_MATRICES
from howsure.labels.models.votes import with_random_gold
from howsure.readers.receipt import cleaning
from howsure.wording import between, count, figure, listed, sentences, team

_MODELS = {
    "auto": "a weighted mean of three models: Dawid-Skene (Dawid and Skene, 1979) shrunk "
    "toward MACE (Hovy et al., 2013), a variant with two kinds of item per label (after Li et al., "
    "2019), and a vote weighted by MACE competence; the first two discount an item's evidence for "
    "dependence among its annotators",
    "glad": "a multiclass GLAD model (Whitehill et al., 2009), with item difficulty integrated out",
    "dawid-skene": "the Dawid-Skene model (Dawid and Skene, 1979)",
    "mace": "MACE (Hovy et al., 2013)",
    "majority": "a majority vote, with probabilities from one accuracy shared by all annotators",
}
_AUTO_WITH_MANY_LABELS = (
    "a weighted mean of MACE (Hovy et al., 2013), with an item's evidence discounted for "
    "dependence among its annotators, and of a vote weighted by MACE competence"
)
_OF_GRADES = (
    "a weighted mean of that model, of a model of each rater's confusions (Dawid and Skene, 1979; "
    "Hovy et al., 2013) and of a weighted vote"
)
_OF_GRADES_BY_VOTE = "the mean of that model and of a vote in which all count the same"
_WITH_SHARES = (
    "MACE (Hovy et al., 2013) with one competence for all annotators, so that every vote counts "
    "the same and the prevalence of each label counts too"
)
_KEPT = {
    "unanimous": "on which two or more annotators were unanimous",
    "settled": "that were settled, decided or had a gold label",
    "ambiguous": "that were not settled",
}
_CHECKED = "A few items had many more judgments than the others, and so weigh heavily in alpha."
_FOLLOWED_UP = "Disputed items had more judgments than the others, which biases alpha."


def methods(analysis: Analysis, keep: str = "all") -> str:
    """The methods paragraph of a paper, with this study's numbers.

    Args:
        analysis: What `analyze` returned.
        keep: The filter that the published labels went through, as in `kept`.
    """
    study, summary = analysis.study, analysis.summary
    kept = len(kept_rows(analysis, keep))
    return sentences(
        _data(study, several=len(summary.receipt.all_questions) > 1),
        _machines(study),
        cleaning(summary.receipt),
        _agreement(study, summary),
        _groups(analysis.groups) if analysis.groups else None,
        "As groups of annotators differed, each person was assessed within their own group, and "
        "each group's labels were also aggregated apart."
        if analysis.fits.within_groups
        else None,
        _changes(analysis),
        sentences(_FOLLOWED_UP, *first_round(without_checks(study)))
        if SAMPLING_BIAS in summary.caveats
        else None,
        sentences(_CHECKED, *beside_checks(study, without_checks(study)))
        if CHECKS in summary.caveats
        else None,
        "Items with a second judgment were labelled unlike the rest, and alpha describes only them."
        if SCREENED in summary.caveats
        else None,
        _ratings(analysis) if is_ordered(study) else None,
        *(_opinions(study, summary) if study.subjective else _aggregation(analysis)),
        None if keep == "all" else f"We kept the {count(kept, 'item')} {_KEPT[keep]}.",
    )


def _opinions(study: Study, summary: Summary) -> tuple[str | None, ...]:
    return (
        "We took the question to have no single true answer.",
        f"We used howsure {summary.version}."
        if is_fine(study)
        else f"With howsure {summary.version}, each item's expected share of votes for a label was "
        "estimated under a beta distribution of shares, fitted to the study by its moments.",
        _known(study),
        _decided(summary),
    )


def _known(study: Study) -> str | None:
    if not (gold := len(study.gold)):
        return None
    return f"Known labels for {count(gold, 'item')} were supplied and held fixed."


def _decided(summary: Summary) -> str | None:
    if not (decided := summary.status["decided"]):
        return None
    return (
        f"We decided the labels of {count(decided, 'item')} by hand. Agreement and the other "
        "items' labels rest on the judgments as they were."
    )


def _machines(study: Study) -> str | None:
    if judges := study.judges:
        return f"Labels by {count(judges.n_annotators, 'model')} were kept out of these figures."
    if len(study.machines) == study.n_annotators > 0:
        return "The items are model-labelled: no person judged them."
    return None


def _groups(groups: Groups) -> str:
    within = listed(
        [
            f"{figure(r['alpha'])} within “{r['group']}” ({r['annotators']:,} people)"
            for r in groups.table.rows()
            if r["alpha"] is not None
        ]
    )
    return sentences(
        f"Alpha was {within}." if within else None,
        f"Chance-corrected agreement between the groups was {with_interval(groups.between)}.",
        "There were too few annotators for a permutation test to reach the 5% level."
        if groups.too_few
        else None,
        f"A permutation test over annotators gave p = {groups.p:.3f}." if groups.p else None,
        f"This grouping parted them most of the {groups.tried} tried, and p allows for that."
        if groups.tried > 1
        else None,
        groups.leaning,
    )


def _changes(analysis: Analysis) -> str | None:
    if not (changed := sum(own is not None for own in analysis.annotators["change"])):
        return None
    return (
        f"A change-point test found that {count(changed, 'annotator')} changed during the study, "
        "so their earlier and later judgments were modelled as by two people."
    )


def _aggregation(analysis: Analysis) -> tuple[str | None, ...]:
    study, summary = analysis.study, analysis.summary
    return (
        f"{'Grades' if is_ordered(study) else 'Labels'} were aggregated with howsure "
        f"{summary.version} (seed {summary.seed}), using {_model(analysis)}."
        if analysis.fit.parts
        else f"We used howsure {summary.version}.",
        "Each choice was aggregated as a yes-or-no question of its own." if study.choices else None,
        "Teams that seldom shared items, and met the labels at different rates, were fitted apart."
        if analysis.fit.by_topic
        else None,
        None if summary.converged else "The fit had not converged when it was stopped.",
        f"Of the annotators, {copies:,} nearly repeated another's answers, and "
        "each such group counted as one vote in the labels, though not in alpha."
        if (copies := sum(own is not None for own in analysis.annotators["copy_of"]))
        else None,
        "Agreement beyond chance was not shown by a test stricter than that interval, so "
        "annotators were not assessed."
        if summary.warm_up.may_be_guessing
        else None,
        "With the labels held at these probabilities, annotators' ability (accuracy corrected for "
        "chance) and items' difficulty are on the scale of GLAD (Whitehill et al., 2009)."
        if analysis.fit.skills
        else None,
        _known(study),
        "The other items' probabilities were recalibrated on them."
        if (study.gold_label == NO_GOLD).any()
        and analysis.fit.parts
        and with_random_gold(study).gold
        else None,
        _decided(summary),
        *((_settled(summary), _audit(summary)) if analysis.fit.parts else ()),
    )


def _data(study: Study, several: bool) -> str:
    opening = f"For the question “{study.question}”, we" if several else "We"
    fewest, most = int(study.per_item.min()), int(study.per_item.max())
    each = f"{fewest:,} to {most:,} per item, mean {np.mean(study.per_item):.1f}"
    by = (
        ""
        if study.anonymous
        else f" from {team(study.n_annotators - len(study.machines), len(study.machines))}"
    )
    if study.choices:
        answers = f"{count(len(frozenset().union(*study.choices)), 'choice')}, several allowed"
    elif is_ordered(study) and grades(study) is None:
        answers = f"a scale of {study.n_labels} points"
    else:
        answers = count(int(np.count_nonzero(list(study.label_counts.values()))), "label")
    return (
        f"{opening} analysed {count(study.n_judgments, 'judgment')}{by} on "
        f"{count(study.n_items, 'item')} "
        f"({f'{most:,} per item' if fewest == most else each}), using {answers}."
    )


def _ratings(analysis: Analysis) -> str:
    icc, scores = intraclass(analysis.study), analysis.fits.scores
    own = (
        "only a severity" if scores and scores.is_even else "a slope, severity and use of the scale"
    )
    form = "two-way, absolute agreement" if icc.fitting == 2 else "one-way"
    labels = analysis.study.labels
    return sentences(
        f"The scale's points were counted from 1 (“{labels[0]}”) to {len(labels)} (“{labels[-1]}”)."
        if grades(analysis.study) is None
        else None,
        f"The intraclass correlation ({form}; Shrout and Fleiss, 1979) was "
        f"{with_interval(icc.single)} for one rating and {with_interval(icc.mean)} for an item's "
        "mean."
        if icc.single.value is not None
        else None,
        "An item's score is the mean rating to expect of all raters under a graded response model "
        f"(Samejima, 1969) with {own} for each rater."
        if scores and scores.model
        else "An item's score is its mean rating.",
    )


def _model(analysis: Analysis) -> str:
    study, summary = analysis.study, analysis.summary
    if is_ordered(study) and summary.model == "auto":
        return _OF_GRADES if summary.warm_up.weighs_votes else _OF_GRADES_BY_VOTE
    if summary.model != analysis.fits.model and summary.warm_up.shows_shares:
        return _WITH_SHARES
    many_labels = study.n_labels > MOST_LABELS_FOR_MATRICES and not study.choices
    if summary.model == "auto" and many_labels:
        return _AUTO_WITH_MANY_LABELS
    return _MODELS[summary.model]


def _agreement(study: Study, summary: Summary) -> str:
    alpha = summary.alpha
    if alpha.value is None:
        return "Krippendorff's alpha (Krippendorff, 2019) was undefined for these data."
    level = (
        "with the MASI distance (Passonneau, 2006)"
        if alpha.level == "masi"
        else f"at the {alpha.level} level"
    )
    if (compared := int(np.count_nonzero(study.per_item > 1))) < study.n_items:
        level += f", on the {count(compared, 'item')} with two or more judgments,"
    interval = ""
    if alpha.low is not None and alpha.high is not None:
        interval = (
            f" (95% interval {figure(alpha.low)} to {figure(alpha.high)}, a score "
            "interval with its effective sample size from a jackknife over items)"
        )
    other = alpha.as_rating and (
        " Taking the labels for ratings, at the interval level, it was "
        f"{with_interval(alpha.as_rating)}."
    )
    return (
        f"Krippendorff's alpha (Krippendorff, 2019) {level} was "
        f"{figure(alpha.value)}{interval}.{other or ''}"
    )


def _settled(summary: Summary) -> str | None:
    settled = summary.status["settled"]
    if not (total := settled + summary.status["open"] + summary.status["expert"]):
        return None
    other = " other" if summary.status["gold"] or summary.status["decided"] else ""
    return (
        f"A label counted as settled at a probability of {summary.threshold} or more with at least "
        f"{count(summary.settle_after, 'judgment')}; {settled:,} of the{other} "
        f"{count(total, 'item')} met that rule."
    )


def _audit(summary: Summary) -> str:
    if (audit := summary.audit) is None:
        return (
            "Accuracy was not measured on a random sample, so the probabilities may not reflect "
            "errors that the annotators share."
        )
    low, high = audit.accuracy.low or 0.0, audit.accuracy.high or 1.0
    limits = " Items were added later, and this figure does not hold for them." * bool(audit.behind)
    if summary.status["decided"]:
        limits += " The figure is of the labels before any were decided by hand."
    limits += f" {NOT_DRAWN}" * (NOT_DRAWN in audit.notes)
    is_whole = audit.checked == summary.items
    unchecked = f" ({audit.blank:,} more were drawn but left unchecked)" if audit.blank else ""
    return (
        f"{'On all' if is_whole else 'In a random sample of'} {count(audit.checked, 'item')}"
        f"{unchecked}, labels aggregated "
        f"without the known labels were right on {audit.right:,} (accuracy {between(low, high)} "
        f"with 95% confidence; Clopper and Pearson, 1934).{limits}"
    )
