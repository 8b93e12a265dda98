"""Agreement coefficients, their intervals, and why they are what they are."""

from howsure.coefficients.krippendorff import Alpha, alpha, distances

__all__ = ["Alpha", "alpha", "distances"]
