"""Study to Fit."""

from howsure.models.fit import Fit, ModelName, Skills
from howsure.models.fitting import MODELS, fit
from howsure.models.readiness import Need, WarmUp, warm_up

__all__ = ["MODELS", "Fit", "ModelName", "Need", "Skills", "WarmUp", "fit", "warm_up"]
