from dataclasses import replace

import numpy as np
import pytest

from howsure import models
from howsure.study import Study
from tests.models.simulated import from_glad

FULL = from_glad(0, items=60, annotators=6, per_item=6, labels=2).study
ITEM, WHO = FULL.item, FULL.annotator

UNSUPPORTED = {
    "only one annotator": FULL.keep(WHO == 0),
    "no overlap": FULL.keep(WHO == ITEM % 6),
    "same label": replace(FULL, labels=("yes",), label=0 * ITEM),
    "unanimous": replace(FULL, label=ITEM % 2),
    "too few judgments": FULL.keep(ITEM < 4),
    "does not say who": replace(FULL, annotators=(), annotator=0 * WHO - 1),
    "With two annotators, the data cannot tell who is right": FULL.keep(WHO < 2),
    "only in pairs": FULL.keep(WHO // 2 == ITEM % 3),
    "Too few annotators": Study.from_codes(ITEM, np.arange(len(ITEM)), FULL.label, 2),
}


@pytest.mark.parametrize("cause", UNSUPPORTED)
def test_a_study_without_a_model_says_why_and_keeps_to_its_votes(cause):
    study = UNSUPPORTED[cause]
    warm_up, fit = models.warm_up(study), models.fit(study)
    assert cause in warm_up.explanation
    assert not warm_up.ready and warm_up.progress < 1
    assert any(need.have < need.need for need in warm_up.needs)
    assert (fit.model, fit.skills) == ("majority", None)
    assert (study.votes[fit.label, np.arange(study.n_items)] == study.votes.max(axis=0)).all()
    assert (fit.p_low < 1).all()


def test_a_lone_vote_is_not_sure():
    fit = models.fit(UNSUPPORTED["only one annotator"])
    assert fit.p.max() < 0.85 and fit.p_low.max() < 0.5


def test_two_who_disagree_are_a_coin_toss():
    study = FULL.keep(WHO < 2)
    assert models.fit(study).p[:, study.votes[0] == 1] == pytest.approx(0.5)


def test_the_meter_rises_until_ready():
    meters = [models.warm_up(FULL.keep(n > ITEM)) for n in (2, 7, 10)]
    assert meters[0].progress < meters[1].progress < meters[2].progress == 1
    assert meters[2].ready and not meters[2].caveats


@pytest.mark.parametrize(
    ("kept", "caveat"),
    [
        (WHO // 3 == ITEM % 2, "2 groups"),
        ((ITEM >= 7) | (WHO == 0), "7 of the 60 items"),
        ((ITEM < 7) == (WHO == 0), "1 of the 6 annotators"),
    ],
)
def test_caveats(kept, caveat):
    warm_up = models.warm_up(FULL.keep(kept))
    assert warm_up.ready and caveat in warm_up.caveats[0]


def test_a_long_chain_of_annotators_is_one_group():
    item = np.repeat(np.arange(3000), 2)
    who = np.random.default_rng(0).permutation(1001)[item // 3 + np.arange(6000) % 2]
    warm_up = models.warm_up(Study.from_codes(item, who, who % 2, 2))
    assert warm_up.ready and not warm_up.caveats
