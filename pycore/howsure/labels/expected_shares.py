"""How an item's votes would divide, were ever more such annotators asked."""

import numpy as np

from howsure.data.scales import is_fine
from howsure.data.study import Study
from howsure.stats.arrays import Floats
from howsure.stats.special import beta_quantile


def expected_shares(study: Study) -> dict[str, Floats]:
    """By label or choice, (3, items): the share that ever more such annotators would give it.

    Shares differ between items as a beta distribution does, fitted by its moments.
    """
    found, n = {}, study.per_item.astype(np.float64)
    for name in () if is_fine(study) else study.choice_names or study.labels:
        votes = study.tally.among(study.holding(name))
        mean = ((votes / n).sum() + 0.5) / (len(n) + 1)
        # Two votes on one item correlate as much as the items' shares vary.
        both = (votes * (votes - 1) - 2 * mean * votes * (n - 1) + mean**2 * n * (n - 1)) / n
        pairs = (n - 1).sum()
        alike = (both.sum() / (mean * (1 - mean)) + 5) / (pairs + 10)
        weight = 1 / np.clip(alike + 1 / np.sqrt(pairs + 10), 0.005, 0.95) - 1
        kinds, kind = np.unique(votes + 1j * n, return_inverse=True)
        a, b = weight * mean + kinds.real, weight * (1 - mean) + kinds.imag - kinds.real
        share = a / (a + b)
        low, high = beta_quantile(0.025, a, b), beta_quantile(0.975, a, b)
        # An item on which nobody would ever differ is possible too.
        low, high = np.where(kinds.real > 0, low, 0), np.where(kinds.real < kinds.imag, high, 1)
        found[name] = np.array([share, np.minimum(low, share), np.maximum(high, share)])[:, kind]
    if not study.choices and found:
        whole = sum(own[0] for own in found.values())
        for own in found.values():
            own[0] = (own[0] / whole).clip(own[1], own[2])
    return found
