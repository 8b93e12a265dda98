"""Where a study's labels lie on its scale."""

from typing import Literal

import numpy as np

from howsure.data.cells import grade
from howsure.data.study import Study
from howsure.errors import InputError
from howsure.stats.arrays import Floats

# A measurement is a rating on a scale too fine for its exact value to have a probability.
Kind = Literal["choice", "several choices", "rating", "measurement", "opinion"]

MAX_SCALE_POINTS = 25  # a finer scale is as good as continuous


def numbers(study: Study) -> Floats | None:
    """(labels,): the labels' values, if they all are numbers."""
    try:
        values = np.array(study.labels, dtype=np.float64)
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None


def grades(study: Study) -> Floats | None:
    """(labels,): the numbers that the labels are or carry, if these rise with the scale."""
    values = numbers(study)
    if values is None:
        values = np.array(list(map(grade, study.labels)), dtype=np.float64)
    return values if (values[1:] > values[:-1]).all() and not np.isnan(values).any() else None


def is_ordered(study: Study) -> bool:
    return study.level != "nominal" and study.choices is None


def is_fine(study: Study) -> bool:
    """A slider or a measurement, on which ratings seldom match exactly."""
    return is_ordered(study) and study.n_labels > MAX_SCALE_POINTS


def kind_of(study: Study) -> Kind:
    if is_ordered(study):
        return "measurement" if is_fine(study) else "rating"
    if study.subjective:
        return "opinion"
    return "several choices" if study.choices else "choice"


def positions(study: Study) -> Floats:
    """(labels,), rising from 0 to 1.

    Numbers keep their spacing, so a point that nobody chose is still a step. Words, and ordinal
    codes that were given an order of their own, are equal steps apart.
    """
    values = numbers(study)
    values = values_of(study) if values is None or (values[1:] > values[:-1]).any() else -values
    half = values / 2  # the whole range may overflow
    scaled: Floats = (half - half.min()) / (np.ptp(half) or 1)
    return scaled


def values_of(study: Study) -> Floats:
    """(labels,): a rating's own units. Words, and codes in an order of their own, count from 1."""
    values = grades(study)
    return np.arange(1.0, study.n_labels + 1) if values is None else values


def magnitudes(study: Study) -> Floats:
    """(labels,): values on a ratio scale, the largest being 1."""
    values = grades(study)
    if values is None or values.min() < 0:
        question = f' of "{study.question}"' if study.question else ""
        raise InputError(
            f"The ratio level needs numbers of 0 or more, and the labels{question} include "
            f"{'words' if values is None else 'negative numbers'}. Set --level to interval."
        )
    scaled: Floats = values / (values.max() or 1)
    return scaled


def midranks(totals: Floats) -> Floats:
    """(labels,): the share of judgments below the middle of each label."""
    ranks: Floats = (np.cumsum(totals) - totals / 2) / max(totals.sum(), 1)
    return ranks
