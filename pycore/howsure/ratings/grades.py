"""The rating model as a model of labels, so that the likeliest grade uses the order too."""

import numpy as np

from howsure.annotators import copies
from howsure.data.scales import values_of
from howsure.data.study import NO_GOLD, Study
from howsure.labels.models import Fit, warm_up
from howsure.labels.models.base import Model, apportioned
from howsure.labels.models.fit import places
from howsure.ratings.model import GradedResponse
from howsure.ratings.scores import Scores
from howsure.records import record
from howsure.stats.arrays import Floats, Ints, softmax

_DEFERENCE = 4  # a rater's say in where the grades part goes with this power of their slope


@record
class Grades(Model):
    model: GradedResponse
    grade: Floats  # (labels, nodes) the probability of each true grade, given the trait

    @classmethod
    def of(cls, study: Study, model: GradedResponse) -> "Grades":
        """The true grade is the one that the most consistent raters would give, but for noise."""
        model = model.finer(2)
        weight = model.study.per_annotator * model.rater[0].clip(0.05) ** _DEFERENCE
        slope, lenience, spacing = model.rater @ weight
        cut = (spacing * model.cut - lenience) / slope
        width = model.trait[1] - model.trait[0]
        above = ((model.trait - cut[:, None]) / width + 0.5).clip(0, 1)
        by_step = -np.diff(above, axis=0, prepend=1, append=0)
        grade = np.full((study.n_labels, len(model.trait)), 1e-9)
        grade[np.abs(values_of(study)[:, None] - model.value).argmin(axis=0)] += by_step
        grade /= grade.sum(axis=0)
        shares = grade @ softmax(model.log_prior.copy())
        return cls(study=study, shares=shares, model=model, grade=grade)

    def infer(self) -> Floats:
        return self.grade @ self.model.posterior(discount=self.correlation)

    def effects(self, judgments: Ints) -> Floats:
        model, steps = self.model, self.model.study
        item = steps.item[judgments[0]]
        evidence = np.log(model.chance(steps.annotator[judgments], steps.label[judgments]))
        # Who drew the item says a little of it too.
        drawn = np.outer(model.trait, model.draw[steps.annotator[judgments]]) / len(judgments)
        evidence = evidence * self.discount[item] + drawn
        return self.grade @ apportioned(model.log_prior[:, None], evidence[:, None])


def nearest_grades(study: Study, scores: Scores, original: Ints) -> Fit:
    """For a scale too fine for any one value to be likely: the rating nearest each score."""
    values, n = values_of(study), study.n_items
    label = np.searchsorted((values[1:] + values[:-1]) / 2, scores.score[0])
    label, unknown = (
        np.where(study.gold_label == NO_GOLD, label, study.gold_label),
        np.full(n, np.nan),
    )
    return Fit(
        "auto",
        (),
        label,
        confidence=unknown,
        p_low=unknown,
        p_high=unknown,
        right=unknown[study.item],
        place=places(copies.counted(study, original)),
        original=original,
        skills=None,
        difficulty=None,
        warm_up=warm_up(study),
        unseen=0,
        converged=scores.converged,
        changes_with_model=np.zeros(n, dtype=bool),
    )
