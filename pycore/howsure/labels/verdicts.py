"""A verdict on each annotator, from the interval that the ability chart shows."""

import numpy as np
from numpy.typing import NDArray

from howsure.labels.models import Skills

Verdicts = NDArray[np.object_]

VERDICT_NAMES = {
    "reliable": "Reliable",
    "mixed": "Partly reliable",
    "chance": "Little or no better than chance",
    "inverted": "Systematically wrong",
    "too_little_data": "Too little data",
}
WORSE = "Got worse"
# In place of a name, where a verdict is withheld.
DEPENDS, UNLIKE = "Depends on the scale", "Compared on unusual items"

# All on the scale where guessing is 0 and never erring is 1.
_HALFWAY = 0.5
_GOOD = 0.8  # whoever may be this good is not called partly reliable
_NEAR_CHANCE = 0.25
_LUCK = 0.05  # what a guesser gains from the labels leaning toward their own votes


def verdicts(skills: Skills) -> Verdicts:
    """(annotators,): a key of VERDICT_NAMES."""
    value, low, high = skills.informedness, skills.informedness_low, skills.informedness_high
    reliable = low >= _HALFWAY
    # Whoever seems as good as a reliable colleague lacks only the judgments to show it.
    is_lower = value < value[reliable].min(initial=np.inf)
    is_bounded = (high - low < _HALFWAY) & (high < _GOOD) | (high < _HALFWAY)
    rules = {
        "inverted": high < 0,
        "reliable": reliable,
        "mixed": (low > _LUCK) & is_lower & is_bounded,
        "chance": high < _NEAR_CHANCE,
    }
    return np.select(list(rules.values()), list(rules), "too_little_data").astype(object)
