"""A verdict on each annotator, from intervals and never from point estimates."""

import numpy as np
from numpy.typing import NDArray

from howsure.data.study import Study
from howsure.labels.informedness import Informedness
from howsure.labels.models import Skills
from howsure.stats.arrays import Floats

Verdicts = NDArray[np.object_]

VERDICT_NAMES = {
    "reliable": "Reliable",
    "mixed": "Mixed",
    "chance": "Little or no better than chance",
    "inverted": "Systematically wrong",
    "too_little_data": "Too little data",
}

# Both on the scale where guessing is 0 and never erring is 1.
_HALFWAY = 0.5
_NEAR_CHANCE = 0.25
_STRAY = 0.05  # of an even share of the judgments


def labels_in_play(study: Study) -> int:
    """Those that a guesser would choose from. A slip or a rare "unsure" must not lower the bar."""
    least = _STRAY * study.n_judgments / study.n_labels
    return max(2, sum(times >= least for times in study.label_counts.values()))


def verdicts(skills: Skills, informed: Informedness, n_labels: int) -> Verdicts:
    """(annotators,): a key of VERDICT_NAMES. Praise or blame needs both intervals to agree."""
    chance = 1 / n_labels
    low = (skills.accuracy_low - chance) / (1 - chance)
    high = (skills.accuracy_high - chance) / (1 - chance)
    follows_truth = (informed.low > 0) & ((low > 0) | (informed.low > _NEAR_CHANCE))
    best_case = np.minimum(high, informed.high)
    narrow = np.maximum(high - low, informed.high - informed.low) < _HALFWAY
    rules = {
        "inverted": (high < 0) & (informed.high < 0),
        "reliable": (low >= _HALFWAY) & (informed.low > _NEAR_CHANCE) & (best_case >= _HALFWAY),
        "mixed": follows_truth & (narrow | (best_case < _HALFWAY)),
        "chance": best_case < _NEAR_CHANCE,
    }
    return np.select(list(rules.values()), list(rules), "too_little_data").astype(object)


def on_a_scale(exact: Verdicts, correlation: Floats) -> Verdicts:
    """Blame for missing the exact point needs the `correlation` (2, annotators) to agree."""
    low, high = correlation
    rules = {
        "reliable": exact == "reliable",
        "mixed": (exact == "mixed") | ((low > 0) & (high - low < _HALFWAY)),
        "inverted": high < -_NEAR_CHANCE,
        "chance": (exact != "too_little_data") & (high < _NEAR_CHANCE),
    }
    return np.select(list(rules.values()), list(rules), "too_little_data").astype(object)


def reliable_accuracy(n_labels: int) -> float:
    """The accuracy that a reliable annotator's whole interval exceeds."""
    return _HALFWAY + (1 - _HALFWAY) / n_labels
