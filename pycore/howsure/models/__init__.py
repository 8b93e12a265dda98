"""Study to Fit."""

from howsure.models.fit import Fit, ModelName, Skills
from howsure.models.fitting import MODELS, fit
from howsure.models.readiness import Need, WarmUp, linked_groups, warm_up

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
