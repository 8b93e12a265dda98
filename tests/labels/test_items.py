from collections import Counter

import numpy as np
import pytest

from howsure.labels import models
from howsure.labels.items import discrimination, vote_tallies
from tests.benchmarks.scenarios import Scenario, draw


@pytest.fixture(scope="module")
def study():
    study, _, _ = draw(Scenario(items=150, per_item=5), seed=0)
    return study.keep(np.random.default_rng(0).random(study.n_judgments) < 0.75)


def test_discrimination_is_the_plain_correlation(study):
    fit = models.fit(study)
    expected = []
    for i in range(study.n_items):
        votes, who = study.label[study.item == i], study.annotator[study.item == i]
        ranked = Counter(votes).most_common()
        if len(votes) < 3 or len(ranked) == 1 or ranked[0][1] == ranked[1][1]:
            expected.append(np.nan)
        else:
            expected.append(np.corrcoef(fit.skills.ability[who], votes == ranked[0][0])[0, 1])
    assert 20 < np.isnan(expected).sum() < 130
    np.testing.assert_allclose(discrimination(study, fit), expected, atol=1e-9)


def test_tallies_list_the_most_chosen_first(study):
    items = np.arange(study.n_items)[::-3]
    counts = [Counter(sorted(study.label[study.item == i])).most_common() for i in items]
    assert vote_tallies(study, items) == [", ".join(f"{k} ({n})" for k, n in c) for c in counts]
    assert vote_tallies(study, items[:0]) == []
