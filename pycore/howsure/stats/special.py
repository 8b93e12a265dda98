"""The special functions that the core needs. All broadcast; a scalar gives a 0-d result."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from howsure.stats.arrays import Floats

Z95 = NormalDist().inv_cdf(0.975)

_MAX_NEWTON_STEPS = 100
_MAX_FRACTION_TERMS = 20_000


def expit(x: ArrayLike) -> Floats:
    return _floats((1 + np.tanh(_floats(x) / 2)) / 2)


def logit(p: ArrayLike) -> Floats:
    return _floats(np.log(_floats(p)) - np.log1p(-_floats(p)))


def normal_cdf(x: ArrayLike) -> Floats:
    return _floats(np.frompyfunc(math.erfc, 1, 1)(-_floats(x) / math.sqrt(2)) / 2)


def normal_quantile(p: ArrayLike) -> Floats:
    """For 0 < p < 1."""
    return _floats(np.frompyfunc(NormalDist().inv_cdf, 1, 1)(_floats(p)))


def lgamma(x: ArrayLike) -> Floats:
    return _floats(np.frompyfunc(math.lgamma, 1, 1)(_floats(x)))


def beta_quantile(p: ArrayLike, a: ArrayLike, b: ArrayLike) -> Floats:
    """For 0 < p < 1 and a, b > 0."""
    return _floats(np.exp(-np.logaddexp(0, -_logit_beta_quantile(p, a, b))))


def t_quantile(p: ArrayLike, df: ArrayLike) -> Floats:
    """Student's t, for 0 < p < 1 and df > 0: df / (df + t²) follows a beta distribution."""
    p, df = _floats(p), _floats(df)
    tails = np.where(p == 0.5, 0.5, 2 * np.minimum(p, 1 - p))  # the sign zeroes the median
    logit = _logit_beta_quantile(tails, df / 2, 0.5)
    return _floats(np.sign(p - 0.5) * np.sqrt(df) * np.exp(-logit / 2))


def _logit_beta_quantile(p: ArrayLike, a: ArrayLike, b: ArrayLike) -> Floats:
    """Newton's method on the log of the nearer tail, which is concave in the logit."""
    p = _floats(p)
    upper = p > 0.5
    a, b = np.where(upper, b, a).astype(np.float64), np.where(upper, a, b).astype(np.float64)
    log_tail, log_beta = np.log(np.minimum(p, 1 - p)), _log_beta(a, b)
    logit = np.log(a / b)
    for _ in range(_MAX_NEWTON_STEPS):
        log_cdf, log_density = _log_cdf_and_density(logit, a, b, log_beta)
        step = (log_cdf - log_tail) * np.exp(log_cdf - log_density)
        logit = logit - step
        if np.all(np.abs(step) < 1e-8):
            break
    return _floats(np.where(upper, -logit, logit))


def _log_cdf_and_density(
    logit: Floats, a: Floats, b: Floats, log_beta: Floats
) -> tuple[Floats, Floats]:
    """Of the logit of a beta variable."""
    log_x, log_rest = -np.logaddexp(0, -logit), -np.logaddexp(0, logit)
    log_density = a * log_x + b * log_rest - log_beta
    flip = np.exp(log_x) > (a + 1) / (a + b + 2)  # the fraction converges fast only below this
    x, a, b = np.exp(np.where(flip, log_rest, log_x)), np.where(flip, b, a), np.where(flip, a, b)
    log_tail = log_density - np.log(a * _continued_fraction(x, a, b))
    return np.where(flip, np.log1p(-np.exp(log_tail)), log_tail), log_density


def _continued_fraction(x: Floats, a: Floats, b: Floats) -> Floats:
    """1 + d1 / (1 + d2 / ...) of the incomplete beta function, by Lentz's method."""
    value, c, d = np.ones_like(x), np.ones_like(x), np.zeros_like(x)
    for k in range(1, _MAX_FRACTION_TERMS):
        m = k // 2
        numerator = -(a + m) * (a + b + m) if k % 2 else m * (b - m)
        term = numerator * x / ((a + k - 1) * (a + k))
        c, d = 1 + term / c, 1 / (1 + term * d)
        value = value * c * d
        if k % 2 and np.all(np.abs(c * d - 1) < 1e-13):
            break
    return value


def _log_beta(a: Floats, b: Floats) -> Floats:
    return lgamma(a) + lgamma(b) - lgamma(a + b)


def _floats(x: ArrayLike) -> Floats:
    return np.asarray(x, dtype=np.float64)
