"""What a plan rests on, in words."""

from dataclasses import dataclass

from howsure.coefficients import Alpha
from howsure.models import Fit
from howsure.planning.goal import Goal
from howsure.planning.pilot import FEWEST_CHECKED, checked_items
from howsure.planning.simulate import Crowd
from howsure.study import Study
from howsure.wording import count

_CONSENSUS = (
    "accuracy can only mean agreement with what this crowd would settle on. A mistake that they "
    "all share does not show, so true accuracy may be lower. An audit of 100 random items would "
    "measure it."
)
_NO_AGREEMENT = (
    "The pilot does not show that these annotators agree more than chance, so no number of "
    "judgments can promise good labels: clarify the guidelines or enlarge the pilot first."
)


@dataclass(frozen=True)
class Grounds:
    measure: str  # what a percentage in the recommendation is of
    accuracy_means: str
    notes: tuple[str, ...]
    obstacle: str | None = None  # why no accuracy can be promised


def assumed_grounds(crowd: Crowd) -> Grounds:
    notes = []
    n_labels = len(crowd.shares)
    if crowd.confusion[:, 0, 0].mean() <= 1 / n_labels:
        notes.append(
            f"With {n_labels} labels this accuracy is no better than guessing, so more annotators "
            "do not make a majority better, whatever alpha says."
        )
    if len(crowd.confusion) > 1:
        notes.append(
            "A spread of accuracy leaves alpha and the majority as they are, but the model gains "
            "by it. The curves assume that it has learnt who is reliable, which takes some dozens "
            "of judgments from each person."
        )
    return Grounds(
        "accuracy",
        "Accuracy is the share of final labels that are right, if annotators make their mistakes "
        "independently. Real ones stumble on the same items, so more judgments usually buy less "
        "than this. A pilot would show how much.",
        tuple(notes),
    )


def pilot_grounds(study: Study, fit: Fit, alpha: Alpha, goal: Goal) -> Grounds:
    notes = []
    if alpha.low is not None and alpha.high is not None:
        notes.append(
            f"The table takes the pilot's alpha of {alpha.value:.2f} as true. The pilot itself "
            f"only puts it between {alpha.low:.2f} and {alpha.high:.2f}, so rely on the widths "
            "more than on the ends."
        )
    if fit.skills is None:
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
        return Grounds("accuracy", means, tuple(notes))
    obstacle = _NO_AGREEMENT if alpha.low is not None and alpha.low <= 0 else None
    lack = "Without gold labels, "
    if study.gold:
        lack = (
            f"Gold labels can stand for the study only if at least {FEWEST_CHECKED} come from a "
            "random audit or they cover most items. Here "
        )
    return Grounds(
        "agreement with what this crowd would settle on", lack + _CONSENSUS, tuple(notes), obstacle
    )
