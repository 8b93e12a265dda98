import math

import numpy as np
import pytest

from howsure import InputError
from howsure.checks import check_count, check_number


@pytest.mark.parametrize("check", [check_count, check_number])
@pytest.mark.parametrize("value", [-1, 11, math.nan, math.inf, 10**400, "3", True, None])
def test_nonsense_is_refused_by_name(check, value):
    check("size", np.int32(3), 0, 10)
    check("size", None, 0, 10, optional=True)
    with pytest.raises(InputError, match="`size`"):
        check("size", value, 0, 10)


def test_a_percentage_gets_a_hint():
    with pytest.raises(InputError, match=r"For 75%, give 0\.75"):
        check_number("accuracy", 75, 0, 1)
