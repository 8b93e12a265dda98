"""Many labels must not multiply the memory that a plan or a batch takes."""

import tracemalloc

import numpy as np
import pytest

from howsure import InputError, analyze, next_batch, plan
from howsure.data.study import Study
from howsure.planning.batch import assignment
from howsure.planning.simulate import even_confusion, random_panels, simulate


def analysis_with(items, labels):
    rng = np.random.default_rng(0)
    annotator = random_panels(70, 3, items, rng)
    item = np.broadcast_to(np.arange(items), annotator.shape)
    label = np.where(
        rng.random(item.shape) < 0.6, item % labels, rng.integers(0, labels, item.shape)
    )
    return analyze(Study.from_codes(item.ravel(), annotator.ravel(), label.ravel(), labels))


def peak_bytes(function, *arguments, **options):
    tracemalloc.start()
    try:
        function(*arguments, **options)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_batch_copies_no_table_of_items_by_labels():
    analysis = analysis_with(30_000, 100)
    peak = peak_bytes(next_batch, analysis, judgments=20, items_only=True, unlabelled=["new"])
    assert peak < analysis.fit.p.nbytes * 0.75


def test_a_batch_holds_few_large_confusion_matrices_at_once(monkeypatch):
    analysis = analysis_with(600, 600)
    assert peak_bytes(next_batch, analysis, judgments=20) < 60e6
    monkeypatch.setattr(assignment, "MOST_LABELS", 599)
    with pytest.raises(InputError, match="can weigh 599 different labels"):
        next_batch(analysis, judgments=20)


def test_a_plan_holds_one_alternative_crowd_at_a_time():
    assert peak_bytes(plan, analysis_with(500, 100), items=100, sims=100) < 80e6


def test_many_votes_on_an_item_do_not_overflow_their_narrow_counts():
    few, many = (simulate(150, even_confusion([0.9] * 99, 2), n, dependence=0.4) for n in (5, 99))
    curves = [
        plan(made.study, items=100, sims=100).rows["majority_accuracy"] for made in (few, many)
    ]
    assert curves[1][-1] < 0.98
    assert curves[1] == pytest.approx(curves[0], abs=0.06)
