"""Synthetic raters whom the model could flatter or blame wrongly."""

import re

import numpy as np
import pytest

import howsure
from howsure.wording import figure


def rated(offsets, n=120, first=0, level=3.0, seed=0, **more):
    rng = np.random.default_rng(seed)
    return [
        {"item": first + i, "annotator": who, "rating": int(np.clip(round(own), 1, 5)), **more}
        for i, truth in enumerate(rng.normal(level, 1, n))
        for who, offset in offsets.items()
        for own in [truth + offset + rng.normal(0, 0.6)]
    ]


@pytest.mark.parametrize("offset", [-99, 99])
def test_one_answer_to_everything_is_no_consistency(offset):
    row = list(howsure.analyze(rated({"A": 0, "B": 0, "C": 0, "D": offset})).annotators.rows())[3]
    assert (row["verdict"], row["consistency"]) == ("chance", None)
    assert "nearly always answer" in row["reason"]


@pytest.mark.parametrize("seed", range(5))
def test_a_harsh_and_a_lenient_rater_still_agree_beyond_chance(seed):
    analysis = howsure.analyze(rated({"A": 0.5, "B": -0.5}, n=60, seed=seed))
    assert analysis.summary.warm_up.beyond_chance


def test_guessers_who_differ_in_severity_do_not():
    rows = [*rated({"A": 0.5}, seed=1), *rated({"B": -0.5}, seed=2)]
    assert howsure.analyze(rows).summary.warm_up.may_be_guessing


def test_a_team_that_drew_better_items_is_not_called_lenient():
    teams = (
        rated(dict.fromkeys("ABC", 0), level=3.7),
        rated(dict.fromkeys("DEF", 0), first=120, level=2.3),
    )
    raters = howsure.analyze([*teams[0], *teams[1]]).annotators
    assert max(raters["severity_low"]) < 0 < min(raters["severity_high"])


def test_rounding_error_does_not_show_in_a_coefficient():
    assert (figure(1 - 1e-16), figure(0.9999)) == ("1.000", "0.9999")


def test_a_severity_in_small_units_keeps_its_digits(cli, tmp_path):
    rng = np.random.default_rng(0)
    rows = (
        f"{item},{who},{(truth + offset + rng.normal(0, 0.3)) / 1e4:.7f}\n"
        for item, truth in enumerate(rng.normal(5, 1, 80))
        for who, offset in {"Ana": 0, "Ben": 0, "Cho": 1.5}.items()
    )
    (tmp_path / "sizes.csv").write_text("item,rater,score\n" + "".join(rows))
    printed = cli("analyze", tmp_path / "sizes.csv", check=True).stdout
    (severity,) = re.findall(r"Cho +80 +(\S+)", printed)
    assert abs(float(severity)) == pytest.approx(1e-4, rel=0.2)
    assert float(re.findall(r"known to within ([\d.]+)", printed)[0]) > 0


def test_a_harsh_lead_on_every_item_makes_nobody_else_lenient():
    rows = [row for k in range(7) for row in rated({"A": -0.8, f"B{k}": 0}, 80, 80 * k, seed=k)]
    lead, *others = howsure.analyze(rows).annotators["severity"]
    assert np.mean(others) == pytest.approx(-lead / 7, abs=0.02)
    assert lead == pytest.approx(0.65, abs=0.1)
