"""95% intervals for a share."""

import numpy as np

from howsure.stats.arrays import Floats, Ints
from howsure.stats.special import Z95, beta_quantile


def wilson(share: Floats, n: Floats) -> tuple[Floats, Floats]:
    """Wilson's (1927) interval for a share of n trials: 0 to 1 where n is 0."""
    middle = n * share + Z95**2 / 2
    half = Z95 * np.sqrt(n * share * (1 - share) + Z95**2 / 4)
    return (middle - half) / (n + Z95**2), (middle + half) / (n + Z95**2)


def clopper_pearson(hits: Ints, n: Ints) -> tuple[Floats, Floats]:
    """The exact interval (Clopper and Pearson 1934)."""
    misses = n - hits
    return (
        np.where(hits > 0, beta_quantile(0.025, np.maximum(hits, 1), misses + 1), 0),
        np.where(misses > 0, beta_quantile(0.975, hits + 1, np.maximum(misses, 1)), 1),
    )
