"""The special functions that the core needs. All broadcast; a scalar gives a 0-d result."""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from howsure.stats.arrays import Floats

Z95 = NormalDist().inv_cdf(0.975)

_MAX_NEWTON_STEPS = 100
_MAX_FRACTION_TERMS = 20_000


def expit(x: ArrayLike) -> Floats:
    return _floats(1 / (1 + np.exp(-_floats(x).clip(-700))))


def logit(p: ArrayLike) -> Floats:
    return _floats(np.log(_floats(p)) - np.log1p(-_floats(p)))


def normal_cdf(x: ArrayLike) -> Floats:
    return _floats(np.frompyfunc(math.erfc, 1, 1)(-_floats(x) / math.sqrt(2)) / 2)


def normal_quantile(p: ArrayLike) -> Floats:
    """For 0 < p < 1."""
    return _floats(np.frompyfunc(NormalDist().inv_cdf, 1, 1)(_floats(p)))


def beta_quantile(p: ArrayLike, a: ArrayLike, b: ArrayLike) -> Floats:
    """For 0 < p < 1 and a, b > 0."""
    return _floats(np.exp(-np.logaddexp(0, -_each(_logit_beta_quantile, p, a, b))))


def f_quantile(p: float, df: float, other_df: float) -> float:
    return math.exp(_logit_beta_quantile(p, df / 2, other_df / 2)) * other_df / df


def t_quantile(p: ArrayLike, df: ArrayLike) -> Floats:
    """Student's t, for 0 < p < 1 and df > 0: df / (df + t²) follows a beta distribution."""
    p, df = _floats(p), _floats(df)
    tails = np.where(p == 0.5, 0.5, 2 * np.minimum(p, 1 - p))  # the sign zeroes the median
    logit = _each(_logit_beta_quantile, tails, df / 2, 0.5)
    return _floats(np.sign(p - 0.5) * np.sqrt(df) * np.exp(-logit / 2))


def t_tails(t: ArrayLike, df: ArrayLike) -> Floats:
    """The probability that Student's t lies further from 0 than this."""
    logit = np.log(_floats(df)) - 2 * np.log(np.abs(_floats(t)).clip(1e-150, 1e150))
    return np.exp(_each(lambda *own: _log_cdf_and_density(*own)[0], logit, _floats(df) / 2, 0.5))


def _logit_beta_quantile(p: float, a: float, b: float) -> float:
    """Newton's method on the log of the nearer tail, which is concave in the logit."""
    if p > 0.5:
        return -_logit_beta_quantile(1 - p, b, a)
    logit = math.log(a / b) + max(NormalDist().inv_cdf(p), -3) * math.sqrt(
        1 / (a + 1) + 1 / (b + 1)
    )
    for _ in range(_MAX_NEWTON_STEPS):
        log_cdf, log_density = _log_cdf_and_density(logit, a, b)
        logit -= (step := (log_cdf - math.log(p)) * math.exp(log_cdf - log_density))
        if abs(step) < 1e-8:
            break
    return logit


def _log_cdf_and_density(logit: float, a: float, b: float) -> tuple[float, float]:
    """Of the logit of a beta variable."""
    log_sum = max(logit, 0) + math.log1p(math.exp(-abs(logit)))
    log_x, log_rest = logit - log_sum, -log_sum
    log_density = a * log_x + b * log_rest + math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    if math.exp(log_x) <= (a + 1) / (a + b + 2):  # the fraction converges fast only below this
        return log_density - math.log(a * _continued_fraction(math.exp(log_x), a, b)), log_density
    upper = math.exp(log_density) / (b * _continued_fraction(math.exp(log_rest), b, a))
    return math.log1p(-upper), log_density


def _continued_fraction(x: float, a: float, b: float) -> float:
    """1 + d1 / (1 + d2 / ...) of the incomplete beta function, by Lentz's method."""
    value, c, d = 1.0, 1.0, 0.0
    for k in range(1, _MAX_FRACTION_TERMS):
        m = k // 2
        numerator = -(a + m) * (a + b + m) if k % 2 else m * (b - m)
        term = numerator * x / ((a + k - 1) * (a + k))
        c, d = 1 + term / c, 1 / (1 + term * d)
        value *= c * d
        if k % 2 and abs(c * d - 1) < 1e-13:
            break
    return value


def _each(function: Callable[..., float], *arguments: ArrayLike) -> Floats:
    """These arrays are short, and plain floats are many times quicker than numpy's."""
    return _floats(np.frompyfunc(function, len(arguments), 1)(*map(_floats, arguments)))


def _floats(x: ArrayLike) -> Floats:
    return np.asarray(x, dtype=np.float64)
