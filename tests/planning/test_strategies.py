import numpy as np
import pytest

from howsure.planning.simulate import Crowd, random_panels, sample_items
from howsure.planning.strategies import THRESHOLDS, score


def test_scores_match_labelling_item_by_item():
    rng = np.random.default_rng(0)
    confusion = 0.5 * np.eye(3) + 0.5 * rng.dirichlet(np.ones(3), (7, 3))
    crowd = Crowd(np.array([0.5, 0.3, 0.2]), confusion, random_panels(7, 5, 50, rng), 0.1)
    sample = sample_items(crowd, 300, rng)
    majority, model, stops = np.zeros((300, 5)), np.zeros((300, 5)), []
    for i, truth in enumerate(sample.truth):
        likelihood, sure = np.ones(3), []
        for n, (who, vote) in enumerate(
            zip(sample.annotator[:, i], sample.vote[:, i], strict=True)
        ):
            counts = np.bincount(sample.vote[: n + 1, i], minlength=3)
            majority[i, n] = (counts[truth] == counts.max()) / (counts == counts.max()).sum()
            likelihood *= confusion[who, :, vote]
            p = crowd.shares * likelihood ** (1 / (1 + 0.1 * n))
            model[i, n] = p.argmax() == truth
            sure.append(p.max() / p.sum())
        stops.append([next((n for n in range(1, 5) if sure[n] >= t), 4) for t in THRESHOLDS])
    model[:, 0] = majority[:, 0]  # lone votes support no model
    scores = score(sample, crowd)
    assert scores.majority == pytest.approx(majority.mean(axis=0))
    assert scores.model == pytest.approx(model.mean(axis=0))
    assert scores.adaptive == pytest.approx(
        np.take_along_axis(model, np.array(stops), 1).mean(axis=0)
    )
    assert scores.adaptive_votes == pytest.approx(np.mean(stops, axis=0) + 1)
