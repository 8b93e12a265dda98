"""The fitting loop that all models share."""

from collections.abc import Callable
from math import log, sqrt

from howsure import progress
from howsure.stats.arrays import Floats, dot

MOST_STEPS = 600
FINE = 1e-4
COARSE = 1e-3  # for a likelihood with flat ridges, along which more steps change no label

_LEAP_GROWTH = 4


def iterate(
    step: Callable[[Floats], Floats], state: Floats, stage: str, tolerance: float = FINE
) -> tuple[Floats, bool]:
    """Repeat an EM step until it moves the state by less than `tolerance`, root mean square.

    It returns the state, and whether it got that far.
    After every two steps it leaps along their path (SQUAREM; Varadhan and Roland 2008), so `step`
    must accept a state that is out of range, and bring it back.
    """
    longest, done = 1.0, 0.0
    for _ in range(1, MOST_STEPS, 3):
        once = step(state)
        move = once - state
        if (distance := _size(move)) < tolerance:
            return once, True
        done = max(done, log(distance) / log(tolerance))
        progress.report(stage, done)
        bend = step(once) - once
        bend -= move
        if _size(bend) * longest > distance:
            leap = max(distance / _size(bend), 1)
        else:
            leap, longest = longest, longest * _LEAP_GROWTH
        # In place, as a state can be as large as the study.
        bend *= leap**2
        move *= 2 * leap
        bend += move
        bend += state
        del state, once, move
        state = step(bend)
        del bend
    return state, False


def _size(change: Floats) -> float:
    return sqrt(dot(change.ravel(), change.ravel()) / change.size)
