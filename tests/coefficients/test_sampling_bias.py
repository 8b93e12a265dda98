import numpy as np
import pytest

import howsure
from howsure.coefficients.sampling_bias import CHECKS, SAMPLING_BIAS
from howsure.exports.agreement import markdown
from howsure.exports.writeup import methods
from howsure.planning.simulate import even_confusion, simulate
from tests.readers.helpers import table

FULL = simulate(1000, even_confusion([0.7] * 6, 2), 6).study
FIRST_ROUND = FULL.annotator < 2


@pytest.mark.parametrize("where_disputed", [True, False])
def test_more_judgments_are_remarked_on_only_where_they_follow_disputes(where_disputed):
    disputed = FULL.keep(FIRST_ROUND).most_votes < 2
    chosen = disputed if where_disputed else np.random.default_rng(0).permutation(disputed)
    study = FULL.keep(FIRST_ROUND | chosen[FULL.item])
    analysis = howsure.analyze(study)
    overstated = analysis.summary.alpha.low > howsure.analyze(FULL).summary.alpha.value
    assert overstated == where_disputed
    assert (SAMPLING_BIAS in howsure.agreement(study).questions[0].notes) == where_disputed
    assert ("biases alpha" in methods(analysis)) == where_disputed


@pytest.mark.parametrize("n_first", [1000, 700])  # the second file may bring new items too
def test_the_first_rounds_alpha_is_given_where_it_is_the_one_to_report(n_first):
    def file(name, kept):
        rows = zip(FULL.item[kept], FULL.annotator[kept], FULL.label[kept], strict=True)
        return table([("item", "annotator", "label"), *rows], name)

    disputed = (FULL.keep(FIRST_ROUND).most_votes < 2)[FULL.item]
    is_old = FULL.item < n_first
    more = np.where(is_old, disputed & ~FIRST_ROUND, FULL.annotator == 0)
    files = file("first.csv", FIRST_ROUND & is_old), file("more.csv", more)
    said = f"first file alone, alpha is {howsure.analyze(files[0]).summary.alpha.value:.3f}"
    analysis = howsure.analyze(files)
    assert said in " ".join(analysis.summary.caveats)
    assert said in methods(analysis)
    planned = howsure.plan(analysis, items=500, sims=100, max_annotators=2).rows["alpha"][0]
    assert said.endswith(f"{planned:.3f}")
    assert "first file" not in methods(howsure.analyze(files[::-1]))
    parts = (
        file(f"{n}.csv", FIRST_ROUND & is_old & ((FULL.item < 400) ^ n)) for n in (False, True)
    )
    assert said in methods(howsure.analyze([*parts, files[1]]))


@pytest.mark.parametrize("gap", [0, 15])
def test_the_figures_without_a_tie_breaker_are_given(gap):
    rng = np.random.default_rng(0)
    said = rng.normal(50, 20, (300, 1)) + rng.normal(0, 10, (300, 3))
    said = said.round(1) if gap else np.where(said > 50, 1, 0)
    rows = [
        (item, f"coder {j}", own[j])
        for item, own in enumerate(said.tolist())
        for j in range(2 + (abs(own[0] - own[1]) > gap))
    ]
    found = howsure.agreement(rows)
    alone = howsure.agreement(rows, exclude=["coder 2"]).questions[0].alpha.value
    notes = " ".join(found.questions[0].notes)
    assert f"Without the 1 annotator who gave the further judgments, alpha is {alone:.3f}" in notes
    assert "coder 2" not in notes
    assert "biases these figures" in markdown(found)


@pytest.mark.parametrize(("shift", "noise"), [(-20, 10), (0, 25)])
def test_a_third_rater_who_differs_on_a_fixed_share_follows_no_disputes(shift, noise):
    rng = np.random.default_rng(0)
    said = rng.normal(50, 20, (600, 1)) + rng.normal([0, 0, shift], [10, 10, noise], (600, 3))
    rows = [
        (item, f"coder {j}", own[j])
        for item, own in enumerate(said.round(1).tolist())
        for j in range(2 + (item < 300))
    ]
    assert "disputed" not in " ".join(howsure.agreement(rows).questions[0].notes)


def test_a_plan_takes_the_first_judgments_by_their_files_and_not_by_name():
    rng, skills = np.random.default_rng(0), [0.97, 0.93, 0.8, 0.7, 0.6]
    full = simulate(900, even_confusion(skills, 4), 5).study
    votes, turns = full.label.reshape(-1, 5), rng.random((900, 5)).argsort(axis=1)
    first = np.take_along_axis(votes, turns[:, :2], axis=1)
    is_followed = (first[:, 0] != first[:, 1]) & (rng.random(900) < 0.8)
    files = [
        table(
            [("item", "annotator", "label")]
            + [(i, f"r{j}", "wxyz"[votes[i, j]]) for i in items for j in turns[i, places]],
            f"week{n}.csv",
        )
        for n, (items, places) in enumerate(
            [(range(900), [0]), (range(900), [1]), (np.flatnonzero(is_followed), [2, 3, 4])]
        )
    ]
    planned = howsure.plan(files, items=500, sims=100, max_annotators=2).rows["alpha"][0]
    assert planned == pytest.approx(howsure.analyze(files[:2]).summary.alpha.value, abs=0.002)
    assert (
        "Report the first round's" in howsure.agreement(files).questions[0].coefficients["note"][0]
    )


def with_common_items(n, accuracy):
    """600 items with three votes each, and `n` that all 40 workers judged."""
    rng = np.random.default_rng(0)

    def votes(item, who, right):
        truth = rng.integers(2)
        return [(item, f"w{j}", "ny"[truth ^ (rng.random() > right)]) for j in who]

    work = [row for i in range(600) for row in votes(f"i{i}", rng.permutation(40)[:3], 0.85)]
    return work, [row for i in range(n) for row in votes(f"g{i}", range(40), accuracy)]


@pytest.mark.parametrize(("n", "is_gold"), [(3, False), (20, True), (20, False)])
def test_easy_checks_that_everyone_answers_do_not_pass_for_agreement(n, is_gold):
    work, checks = with_common_items(n, 1)
    gold = {"gold": {item: label for item, _, label in checks}} if is_gold else {}
    analysis, plain = howsure.analyze(work + checks, **gold), howsure.analyze(work)
    assert f"Without those {n}, alpha is {plain.summary.alpha.value:.3f}" in methods(analysis)
    plans = (howsure.plan(own, items=500, sims=100).rows["alpha"] for own in (analysis, plain))
    assert next(plans) == next(plans)


def test_checks_are_remarked_on_for_opinions_too():
    work, checks = with_common_items(20, 1)
    assert "Without those 20" in methods(howsure.analyze(work + checks, truth="none"))


def test_attention_checks_do_not_raise_the_reliability_of_ratings():
    rng = np.random.default_rng(0)
    work = [
        (f"i{i}", f"w{j}", int(np.clip(round(own + rng.normal(0, 0.9)), 1, 5)))
        for i, own in enumerate(rng.normal(3, 0.5, 200))
        for j in rng.permutation(30)[:3]
    ]
    checks = [(f"g{i}", f"w{j}", 1 + 4 * (i % 2)) for i in range(6) for j in range(30)]
    both, alone = (howsure.analyze(own, level="interval") for own in (work + checks, work))
    assert both.overview.expected_wrong == alone.overview.expected_wrong


def test_common_items_that_are_like_the_rest_get_no_note():
    work, common = with_common_items(20, 0.85)
    assert "Without those" not in methods(howsure.analyze(work + common))


def test_a_plan_finds_the_first_round_in_one_file_where_only_disputes_went_on():
    rng = np.random.default_rng(0)
    votes = FULL.label.reshape(-1, 6)
    rows = [
        (i, f"r{j}", "xy"[own[n]])
        for i, own in enumerate(votes)
        for n, j in enumerate(rng.permutation(6)[: 2 + (own[0] != own[1] and i % 2)])
    ]
    first = howsure.analyze(FULL.keep(FIRST_ROUND)).summary.alpha.value
    planned = howsure.plan(rows, items=500, sims=100, max_annotators=2).rows["alpha"][0]
    assert planned == pytest.approx(first, abs=0.002)


def test_disputes_that_got_many_more_judgments_are_no_checks():
    full = simulate(600, even_confusion([0.93] * 12, 2), 12).study
    is_first = full.annotator < 3
    study = full.keep(is_first | (full.keep(is_first).most_votes < 3)[full.item])
    caveats = howsure.analyze(study).summary.caveats
    assert SAMPLING_BIAS in caveats
    assert CHECKS not in caveats
