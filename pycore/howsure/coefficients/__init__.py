"""Agreement coefficients and their intervals."""

from howsure.coefficients.krippendorff import Alpha, alpha

__all__ = ["Alpha", "alpha"]
