"""Study to Fit."""

from howsure.labels.models.fit import Fit, ModelName, Skills
from howsure.labels.models.fitting import MODELS, fit
from howsure.labels.models.readiness import Need, WarmUp, linked_groups, warm_up

__all__ = [
    "MODELS",
    "Fit",
    "ModelName",
    "Need",
    "Skills",
    "WarmUp",
    "fit",
    "linked_groups",
    "warm_up",
]
