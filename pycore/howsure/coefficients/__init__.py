"""Agreement coefficients, their intervals, and why they are what they are."""

from howsure.coefficients.details import Detail, detail, disagreements
from howsure.coefficients.krippendorff import Alpha, alpha, distances
from howsure.coefficients.summary import QuestionAgreement, summarise

__all__ = [
    "Alpha",
    "Detail",
    "QuestionAgreement",
    "alpha",
    "detail",
    "disagreements",
    "distances",
    "summarise",
]
