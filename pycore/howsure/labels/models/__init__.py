"""From the votes on one question to a probability for each label."""

from howsure.labels.models.fit import Fit, ModelName, Posterior
from howsure.labels.models.fitting import MODELS, fit
from howsure.labels.models.readiness import Need, WarmUp, warm_up
from howsure.labels.models.skills import Skills

__all__ = [
    "MODELS",
    "Fit",
    "ModelName",
    "Need",
    "Posterior",
    "Skills",
    "WarmUp",
    "fit",
    "warm_up",
]
