"""Pairs of labels that account for far more of the disagreement than their shares would give."""

import numpy as np

from howsure.coefficients.confusions import coincidence_matrix
from howsure.coefficients.shown import Shown
from howsure.coefficients.tally import Tally
from howsure.study import Study
from howsure.wording import listed, percent

_TIMES_THEIR_DUE = 1.5
_STANDARD_ERRORS = 3
_LEAST_SHARE = 0.1  # of all disagreement: a smaller pair is not where to begin
_MOST_NAMED = 3


def mix_ups(study: Study) -> str | None:
    """In words. On a scale neighbours are always mixed up, so only categories are looked at."""
    if study.level != "nominal" or study.choices:
        return None
    shown = Shown.of(study, Tally.by_item(study))
    met, totals = coincidence_matrix(shown.votes), shown.votes.pairable
    first, second = np.triu_indices(len(shown.names), 1)
    observed, chances = met[first, second], totals[first] * totals[second]
    if not (everything := observed.sum()):
        return None
    bar = _TIMES_THEIR_DUE * everything * chances / chances.sum()
    marked = observed > np.maximum(bar + _STANDARD_ERRORS * np.sqrt(bar), _LEAST_SHARE * everything)
    order = np.argsort(-observed.round(9), kind="stable")
    pairs = [
        f"“{shown.names[first[k]]}” with “{shown.names[second[k]]}” "
        f"({percent(observed[k] / everything)} of all disagreement)"
        for k in order[(marked & (second < shown.single))[order]][:_MOST_NAMED]
    ]
    return f"Annotators often mix up {listed(pairs)}." if pairs else None
