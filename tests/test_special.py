from itertools import product

import numpy as np
import pytest
import scipy.special
import scipy.stats
from numpy.testing import assert_allclose

from howsure.labels.models import glad
from howsure.stats import special

PROBABILITIES = np.array([1e-6, 0.001, 0.025, 0.3, 0.5, 0.8, 0.975, 0.9999])
SHAPES = np.array([0.05, 0.5, 1, 2.5, 30, 1e3, 1e6])


def test_normal():
    x = np.linspace(-9, 9, 37)
    assert_allclose(special.normal_cdf(x), scipy.stats.norm.cdf(x), rtol=1e-12)
    assert_allclose(special.normal_quantile(PROBABILITIES), scipy.stats.norm.ppf(PROBABILITIES))


def test_f_quantile():
    for p, a, b in product((0.025, 0.975), (1, 2.5, 30, 1e4), (1, 7, 1e5)):
        assert special.f_quantile(p, a, b) == pytest.approx(scipy.stats.f.ppf(p, a, b), rel=1e-6)


def test_t_tails():
    t, df = np.meshgrid([0, 0.3, 2, 6, 40], [1, 2.5, 12, 1e4])
    assert_allclose(special.t_tails(t, df), 2 * scipy.stats.t.sf(t, df), rtol=1e-6, atol=1e-200)


def test_beta_quantile():
    p, a, b = np.meshgrid(PROBABILITIES, SHAPES, SHAPES)
    assert_allclose(special.beta_quantile(p, a, b), scipy.stats.beta.ppf(p, a, b), rtol=1e-6)


def test_t_quantile():
    p, df = np.meshgrid(PROBABILITIES, [1, 1.5, 2, 5, 29, 1e3, 1e7])
    assert_allclose(special.t_quantile(p, df), scipy.stats.t.ppf(p, df), rtol=1e-7, atol=1e-12)


def test_scalars_and_empty_arrays():
    assert float(special.t_quantile(0.975, 10)) == pytest.approx(2.228139)
    assert float(special.normal_cdf(special.Z95)) == pytest.approx(0.975)
    assert special.beta_quantile(0.025, [], []).shape == (0,)


def test_glads_nodes_are_those_of_gauss_and_hermite():
    nodes, weights = np.polynomial.hermite_e.hermegauss(5)
    assert glad.NODE.ravel() == pytest.approx(nodes)
    assert glad.MASS.ravel() == pytest.approx(weights)
