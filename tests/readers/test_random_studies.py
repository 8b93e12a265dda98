"""Whatever the layout, names and decoys: right, or a question that offers the right reading."""

import pytest

from tests.readers.random_studies import LAYOUTS, written
from tests.readers.wild import outcome


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_random_study_is_never_misread(layout):
    outcomes = [outcome(*written(layout, seed)) for seed in range(40)]
    assert [seed for seed, found in enumerate(outcomes) if found is None] == []
    assert 0 in outcomes
