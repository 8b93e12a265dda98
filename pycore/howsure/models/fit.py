"""What every model returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from howsure.arrays import Floats, Ints
from howsure.models.confusions import Confusions
from howsure.models.readiness import WarmUp
from howsure.models.votes import likeliest

ModelName = Literal["auto", "glad", "dawid-skene", "mace", "majority"]


@dataclass(frozen=True, eq=False)
class Skills:
    """What a model knows of the annotators, each array (annotators,), and of the items."""

    ability: Floats  # GLAD's: 0 is chance, 1 the prior for a newcomer
    ability_se: Floats
    accuracy: Floats  # expected share right over all the study's items
    accuracy_low: Floats
    accuracy_high: Floats
    difficulty: Floats  # (items,) minus the log easiness
    confusions: Confusions


@dataclass(frozen=True, eq=False)
class Fit:
    model: ModelName  # the model that gave the labels: "majority" where the study supports no other
    p: Floats  # (labels, items), each column summing to 1
    p_low: Floats  # (items,) interval for the probability of the item's likeliest label
    p_high: Floats
    weight: Floats  # (judgments,) how far each vote moved the log odds of the label it chose
    skills: Skills | None  # None where the study cannot support a model
    warm_up: WarmUp  # and why not
    converged: bool
    iterations: int  # EM steps, over all the models fitted on the way
    labels_by_model: Mapping[ModelName, Ints]  # (items,) each: every model fitted on the way

    @cached_property
    def label(self) -> Ints:
        """(items,): the likeliest label."""
        return likeliest(self.p)

    @cached_property
    def confidence(self) -> Floats:
        """(items,): the probability of the likeliest label."""
        confidence: Floats = self.p.max(axis=0)
        return confidence

    @cached_property
    def shares(self) -> Floats:
        """(labels,): the share of items that truly have each label."""
        shares: Floats = self.p.mean(axis=1)
        return shares
