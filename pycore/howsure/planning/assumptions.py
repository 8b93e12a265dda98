"""What a plan rests on, in words."""

from dataclasses import dataclass

from howsure.coefficients import Alpha
from howsure.coefficients.sampling_bias import SAMPLING_BIAS, SCREENED, sampling_notes
from howsure.data.study import Study
from howsure.labels.caveats import UNDECIDED
from howsure.labels.models import Fit
from howsure.labels.models.fit import UNCOUNTED
from howsure.planning.goal import Goal
from howsure.planning.pilot import FEWEST_CHECKED, checked_items
from howsure.planning.simulate import Crowd
from howsure.stats.arrays import Floats
from howsure.wording import count, figure, percent

_CONSENSUS = (
    "the curves show agreement with what this crowd would settle on. A mistake that they all share "
    "does not show there, so the range runs from as many such mistakes as real studies have had to "
    "none. An audit of 100 random items would narrow it."
)
_NO_AGREEMENT = (
    "The pilot does not show that these annotators agree more than chance, so no number of "
    "judgments can promise good labels: clarify the guidelines or enlarge the pilot first."
)
_GUESSERS = (
    "At this accuracy annotators do no better than guessing, so no number of judgments can promise "
    "good labels: clarify the guidelines first."
)
_BY_CHOICE = (
    "Each choice is planned as a yes or no of its own, and a label counts as right only if all its "
    "choices are."
)
_COPIES = (
    "Some annotators nearly repeat another's answers, which makes the pilot's alpha too high. "
    "Leave the copies out, and plan again."
)
_FIRST_ROUND = (
    "The pilot has more judgments where people differed, which would bias the plan. So it goes by "
    "each item's first ones."
)
_LOPSIDED = 0.75  # the share of items from which one label makes any accuracy look good


@dataclass(frozen=True)
class Assumptions:
    accuracy_means: str
    notes: tuple[str, ...]
    obstacle: str | None = None  # why no accuracy can be promised


def stated_assumptions(crowd: Crowd) -> Assumptions:
    notes, obstacle = _if_lopsided(crowd.shares), None
    n_labels = len(crowd.shares)
    if crowd.confusion[:, 0, 0].mean() <= 1 / n_labels + 1e-9:
        notes.append(
            f"With {n_labels} labels this accuracy is no better than guessing, so more annotators "
            "do not make a majority better, whatever alpha says."
        )
        obstacle = _GUESSERS
    if len(crowd.confusion) > 1:
        notes.append(
            "A spread of accuracy leaves alpha and the majority as they are, but the model gains "
            "by it. The curves assume that it has learnt who is reliable, which takes some dozens "
            "of judgments from each person."
        )
    return Assumptions(
        "Accuracy is the share of final labels that are right, if annotators make their mistakes "
        "independently. Real ones stumble on the same items, so more judgments usually buy less, "
        "and the low end of the range allows for that. A pilot would show how much.",
        tuple(notes),
        obstacle,
    )


def pilot_assumptions(study: Study, fit: Fit, alpha: Alpha, goal: Goal) -> Assumptions:
    notes = [_BY_CHOICE] if study.choices else _if_lopsided(fit.parts[0].shares)
    biases = sampling_notes(study)
    notes += [SCREENED] * (SCREENED in biases) + [UNDECIDED] * study.undecided
    notes += [_COPIES] * bool((fit.place == UNCOUNTED).any())
    if SAMPLING_BIAS in biases and not study.choices:
        notes.append(_FIRST_ROUND)
    elif alpha.value is not None and alpha.low is not None and alpha.high is not None:
        value, low, high = (figure(part, 2) for part in (alpha.value, alpha.low, alpha.high))
        notes.append(
            f"The table takes the pilot's alpha of {value} as true. The pilot itself only puts it "
            f"between {low} and {high}, so rely on the widths more than on the ends."
        )
    if not fit.warm_up.weighs_votes:
        notes.append(
            "This pilot cannot tell its annotators apart, so the plan takes them to be alike."
        )
    if 0 < study.n_annotators < goal.max_annotators:
        notes.append(
            f"The pilot has {count(study.n_annotators, 'annotator')}. Plans with more judgments "
            "an item assume that you can find more people like them."
        )
    if checked := int(checked_items(study).sum()):
        means = (
            f"Accuracy is the share of final labels that are right, going by the {checked:,} items "
            "of the pilot whose answers were checked."
        )
        return Assumptions(means, tuple(notes))
    obstacle = None if fit.warm_up.beyond_chance else _NO_AGREEMENT
    lack = "Without gold labels, "
    if study.gold:
        lack = (
            f"Gold labels can stand for the study only if at least {FEWEST_CHECKED} come from a "
            "random audit, or they cover most items and not just the disputes. Here "
        )
    return Assumptions(lack + _CONSENSUS, tuple(notes), obstacle)


def _if_lopsided(shares: Floats) -> list[str]:
    if shares.max() < _LOPSIDED:
        return []
    return [
        f"Giving every item the commonest label would already score {percent(shares.max())}, so a "
        "high accuracy does not show that the rarer labels are found."
    ]
