"""Sentences for the results that people take for bugs, and for what alpha rests on."""

import numpy as np

from howsure.coefficients.annotators import far_from_the_rest
from howsure.coefficients.interpretation import RELIABLE, TENTATIVE
from howsure.coefficients.intervals import Coefficient
from howsure.coefficients.kappas import fleiss_kappa
from howsure.coefficients.krippendorff import Alpha
from howsure.coefficients.sampling_bias import sampling_notes
from howsure.data import scales
from howsure.data.study import Study
from howsure.data.tally import Tally
from howsure.stats.arrays import coded
from howsure.wording import count, figure, precise_percent

_SHIFT, _FEWEST_SINGLES = 0.05, 20  # in a kappa, by items with one judgment
_DOMINANT = 0.75  # the share of judgments from which one label dominates
_CROWDED = 0.85  # the same for two neighbouring points of a scale
_FEW_ITEMS = 30  # the smallest studies in which the interval's coverage is measured


def explanations(study: Study, votes: Tally, alpha: Alpha, raw: Coefficient) -> tuple[str, ...]:
    if raw.value is None and study.judges:
        return (
            "Machines are kept apart from the people. Their agreement with this person is in the "
            "test of the judges.",
        )
    if raw.value is None:
        return (
            "Agreement is measured on items that two or more annotators have judged. Give some "
            "items to a second annotator, or check that the right column was read as the item.",
        )
    notes = (
        _against_chance(study, votes, alpha, raw.value),
        _narrow_range(study, votes, alpha),
        _at_the_extremes(alpha, raw.value),
        _scale(study),
        _basis(votes),
        _unlike_singles(study, votes),
        far_from_the_rest(study, votes, alpha.value),
        *sampling_notes(study),
    )
    return tuple(filter(None, notes))


def _against_chance(study: Study, votes: Tally, alpha: Alpha, raw: float) -> str | None:
    totals = votes.pairable
    n, top = totals.sum(), int(totals.argmax())
    name = f'"{study.labels[top]}"'
    if totals[top] == n:
        return (
            f"Only one label, {name}, was used on the items that can be compared. Raw agreement is "
            "100%, but nothing shows whether annotators can tell labels apart, so alpha is neither "
            "0 nor 1. Add items that should get other labels."
        )
    chance = (totals * (totals - 1)).sum() / (n * (n - 1))
    agree = f"Two judgments of an item agree {_share(raw)} of the time"
    weighed = chance + (1 - chance) * (alpha.value or 0)
    if alpha.level == "nominal" and abs(weighed - raw) > 0.03:
        agree += f", or {_share(weighed)} with items weighed by their judgments as in alpha"
    if alpha.value is None or alpha.value >= RELIABLE or totals[top] / n < _DOMINANT:
        if alpha.level != "nominal":
            return None
        return (
            f"{agree}, and chance alone would give {_share(chance)}. Alpha says how much of the "
            "way from chance to full agreement annotators got."
        )
    rare = int(n - totals[top])
    matched = int(votes.count[(votes.label != top) & (votes.count > 1)].sum())
    return (
        f"{agree}, but one label dominates: {name} is {_share(totals[top] / n)} of the judgments, "
        f"so chance alone would agree {_share(chance)} of the time. Alpha and kappa measure only "
        f"the gain over chance, which rests on the {count(rare, 'judgment')} with another label; "
        f"a second annotator matched {f'{matched:,}' if matched else 'none'} of these. More items "
        "with the rarer labels would show how reliable those are."
    )


def _unlike_singles(study: Study, votes: Tally) -> str | None:
    if np.count_nonzero(~votes.compared) < _FEWEST_SINGLES or study.level != "nominal":
        return None
    rows = votes.compared[study.item]
    items, item = coded(study.item[rows])
    shared = Tally.of(item, study.label[rows], len(items), study.n_labels)
    whole, part = (fleiss_kappa(own).value for own in (votes, shared))
    if whole is None or part is None or abs(whole - part) < _SHIFT:
        return None
    return (
        "Fleiss' kappa and Gwet's AC1 take chance from all the items, also those with one "
        f"judgment. Without those, Fleiss' kappa is {figure(part)}."
    )


def _narrow_range(study: Study, votes: Tally, alpha: Alpha) -> str | None:
    """The ordered scale's form of high agreement with low alpha."""
    if not scales.is_ordered(study) or study.n_labels < 4:
        return None
    totals = votes.pairable
    neighbours = (totals[:-1] + totals[1:]) / totals.sum()
    k = int(neighbours.argmax())
    if alpha.value is None or alpha.value >= TENTATIVE or neighbours[k] < _CROWDED:
        return None
    return (
        f'The ratings are close together: {_share(neighbours[k])} are "{study.labels[k]}" or '
        f'"{study.labels[k + 1]}". Alpha weighs the differences within items against those between '
        "items, so it can be low when the items are much alike."
    )


def _at_the_extremes(alpha: Alpha, raw: float) -> str | None:
    if alpha.value is None or alpha.high is None:
        return None
    if raw == 1:
        return (
            "Nobody disagreed, so alpha is 1 on these items. Further items could still bring "
            "disagreements, which is why the interval reaches below 1."
        )
    if alpha.value == 0:
        return (
            "Alpha is 0 because annotators disagreed exactly as much as they would have by dealing "
            "out these same labels at random. It does not mean that they never agreed."
        )
    if alpha.high < 0:
        return (
            "Alpha is negative: annotators disagree more than chance would, and the interval rules "
            "out bad luck. Check whether someone has the labels the wrong way round, and whether "
            "items and annotators were swapped when the file was read."
        )
    if alpha.value < 0:
        return (
            "Alpha is negative because annotators disagreed more than chance would on average. "
            "The interval includes 0, so this is no evidence of systematic disagreement."
        )
    return None


def _scale(study: Study) -> str | None:
    if study.choices is not None:
        return (
            "An answer can hold several choices, in any order. Alpha gives partial credit to "
            "answers that overlap (the MASI distance); the other coefficients count only answers "
            "with the very same choices."
        )
    if scales.is_ordered(study):
        return "Alpha gives partial credit to near misses; raw agreement counts only exact matches."
    if study.n_labels > 2 and not study.undecided and scales.numbers(study) is not None:
        return (
            "The labels are numbers but were read as names, so a near miss counts as much as a far "
            "one. If they are points on a scale, set the level to ordinal or interval."
        )
    return None


def _basis(votes: Tally) -> str | None:
    compared = int(np.count_nonzero(votes.compared))
    parts = []
    if alone := votes.n_groups - compared:
        parts.append(f"Alpha leaves out {count(alone, 'item')} with only one judgment.")
    if compared < _FEW_ITEMS:
        parts.append(f"With only {count(compared, 'item')} to compare, treat it as a first look.")
    return " ".join(parts)


def _share(share: float) -> str:
    return precise_percent(share, 0 if share < 0.9 or share == 1 else 1)


def machines_note(study: Study) -> str | None:
    if not study.machines:
        return None
    if len(study.machines) < study.n_annotators:
        return (
            "Models count beside the people here, as you asked, so these are not the people's "
            "figures."
        )
    return (
        "This study is model-labelled: no person judged these items. Models share their mistakes, "
        "so their agreement says little about whether they are right."
    )
