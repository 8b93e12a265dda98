import numpy as np

from howsure.planning.batch.report import savings


def test_only_settled_items_save_and_extra_judgments_count_against():
    judgments, settled = np.array([2, 2, 2, 5, 7]), np.array([True, True, False, True, False])
    saved = savings(judgments, settled, 5, 0.25)
    assert (saved.judgments, saved.money) == (4, 1.0)
    assert "took 6 fewer and hard ones 2 more" in saved.reading
    assert savings(judgments, settled, 3, None).judgments == -4


def test_one_much_judged_item_does_not_inflate_the_saving():
    saved = savings(np.array([2] * 99 + [50]), np.ones(100, dtype=bool), None, None)
    assert (saved.redundancy, saved.judgments, saved.money) == (3, 99 - 47, None)


def test_a_fixed_design_has_saved_nothing():
    saved = savings(np.full(40, 5), np.ones(40, dtype=bool), None, 1.0)
    assert (saved.redundancy, saved.judgments) == (5, 0)
