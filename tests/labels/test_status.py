from dataclasses import replace

import numpy as np
import pytest

from howsure import InputError
from howsure.data.study import Study
from howsure.labels import models
from howsure.labels.errors import expected_wrong
from howsure.labels.items import item_status


def fitted(judgments, top):
    item = np.repeat(np.arange(len(top)), judgments)
    who = np.concatenate([np.arange(n) for n in judgments])
    study = Study.from_codes(item, who, who % 2, 2)
    fit, top = models.fit(study), np.maximum(top, 1 - np.array(top))
    return study, replace(fit, confidence=top, warm_up=replace(fit.warm_up, beyond_chance=True))


def test_each_rule():
    study, fit = fitted([2, 1, 2, 4, 4, 4], [0.95, 0.99, 0.94, 0.6, 0.01, 0.5])
    study = replace(study, gold={"5": "0"})
    status = item_status(study, fit, escalate_after=4)
    assert status.tolist() == ["settled", "open", "open", "expert", "settled", "gold"]
    assert expected_wrong(fit, status).expected == pytest.approx(0.06)
    assert item_status(study, fit, 0.9, 1).tolist()[:4] == ["settled"] * 3 + ["open"]


def test_a_study_of_one_label_settles_nothing():
    study = Study.from_codes([0, 0, 0], [0, 1, 2], [0, 0, 0], 1)
    assert item_status(study, models.fit(study)).tolist() == ["open"]


@pytest.mark.parametrize(
    "rule",
    [{"threshold": value} for value in (0, 1, 95, -1, float("nan"), "0.9")]
    + [{"settle_after": value} for value in (0, 1.5, 10**30)]
    + [{"escalate_after": 1}],
)
def test_bad_rules_name_their_option(rule):
    with pytest.raises(InputError, match=next(iter(rule))):
        item_status(*fitted([2], [0.9]), **rule)
