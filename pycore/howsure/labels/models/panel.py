"""The fits that one choice of model needs: MACE starts the others, and GLAD gives ability."""

from typing import TypeVar

from howsure.data.study import Study
from howsure.labels.models import auto
from howsure.labels.models.accuracy import Accuracy, accuracy
from howsure.labels.models.calibration import calibrate
from howsure.labels.models.dawid_skene import DawidSkene, fit_dawid_skene, fit_two_kinds
from howsure.labels.models.fit import ModelName
from howsure.labels.models.glad import Glad, fit_glad, held_to, is_misled
from howsure.labels.models.gold import teaching
from howsure.labels.models.mace import Mace, fit_mace
from howsure.labels.models.majority import equal_votes
from howsure.labels.models.posterior import Posterior
from howsure.labels.models.votes import likeliest
from howsure.stats.arrays import Floats, Ints
from howsure.stats.em import Convergence

_Model = TypeVar("_Model")


class Panel:
    def __init__(self, study: Study, name: ModelName) -> None:
        self.study, self.name, self.taught = study, name, teaching(study)
        self.convergence = Convergence(converged=True, steps=0)
        self.mace = self._noted(*fit_mace(self.taught))
        self.glad = self._noted(*fit_glad(self.taught, self.mace))
        self.named: dict[ModelName, Glad | Mace | DawidSkene] = {
            "glad": self.glad,
            "mace": self.mace,
        }
        if is_misled(self.glad, self.mace):  # its labels stand, but not its view of the people
            self.glad = self._noted(*held_to(self.glad, self.mace))
        self.confusions: Mace | DawidSkene = self.mace
        self.kinds: DawidSkene | None = None
        whole_auto = name == "auto" and study.n_labels <= auto.MOST_LABELS_FOR_MATRICES
        if whole_auto or name == "dawid-skene":
            self.confusions = self._noted(*fit_dawid_skene(self.taught, self.mace))
            self.named["dawid-skene"] = self.confusions
        if whole_auto:
            self.kinds = self._noted(*fit_two_kinds(self.taught, self.mace.habits))

    def posterior(self) -> Posterior:
        if self.name == "auto":
            return auto.average(self.study, self.mace, self.confusions, self.kinds)
        if self.name == "majority":
            return equal_votes(self.study)
        return self.named[self.name].posterior()

    def accuracy(self, p: Floats) -> Accuracy:
        """Against the final probabilities (labels, items)."""
        readings = [p[self.study.label, self.study.item]]
        if self.name not in self.named:
            # Discounted probabilities make annotators look worse than they are, and a model that
            # takes their mistakes as independent makes them look better.
            readings.append(self.confusions.right())
        return accuracy(self.study, self.glad, readings)

    def other_labels(self) -> dict[ModelName, Ints]:
        """(items,) each: the top labels that choosing another of these models would give."""
        return {
            name: likeliest(calibrate(self.study, model.infer()).p)
            for name, model in self.named.items()
            if name != self.name
        }

    def _noted(self, model: _Model, convergence: Convergence) -> _Model:
        self.convergence += convergence
        return model
