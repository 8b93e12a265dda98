import numpy as np
from scipy.stats import binomtest

import howsure
from howsure.exports.writeup import methods

RNG = np.random.default_rng(0)
GUESSES = [(item, who, "ab"[RNG.integers(2)]) for item in range(60) for who in "wxyz"]
SOUND = [(item, who, "abc"[item % 3] if who != "z" else guess) for item, who, guess in GUESSES]


def test_guesswork_is_called_out():
    assert "more than chance" in " ".join(howsure.analyze(GUESSES).overview.caveats)
    assert not howsure.analyze(SOUND).overview.caveats


def test_with_all_gold_nothing_is_said_to_be_in_doubt():
    analysis = howsure.analyze(SOUND, gold={item: "abc"[item % 3] for item in range(60)})
    assert "doubt" not in analysis.leads.labels
    assert "provisional" not in analysis.overview.expected_wrong


def test_a_plan_is_not_suggested_without_a_pilot():
    assert "plan" not in howsure.analyze(SOUND[::4]).overview.steps["view"]


def test_gold_that_nobody_judged_has_soft_labels_too():
    labels = howsure.analyze([*SOUND, (99, "x", "")], gold={99: "b"}).labels
    assert [labels[name][-1] for name in ("p", "p:a", "p:b")] == [1, 0, 1]


def test_the_methods_own_up_to_exclusions_and_merges():
    paragraph = methods(howsure.analyze(SOUND, exclude=["z"], merge={"c": "b"}))
    assert "left out 60 (by an annotator" in paragraph
    assert "recoded 60 (a label merged" in paragraph
    assert "left out" not in methods(howsure.analyze(SOUND))


def test_an_analysis_stands_for_its_data():
    assert howsure.agreement(howsure.analyze(SOUND)).table == howsure.agreement(SOUND).table


def test_the_methods_mention_recalibration_only_where_it_happened():
    fair, alike = ({item: "abc"[item % 3] for item in range(0, 60, step)} for step in (2, 3))
    assert "recalibrated" in methods(howsure.analyze(SOUND, gold=fair, gold_sample="random"))
    assert "recalibrated" not in methods(howsure.analyze(SOUND, gold=alike))


def test_more_judgments_are_not_asked_of_people_who_have_seen_everything():
    def step(rows):
        steps = howsure.analyze(rows, threshold=0.999999).overview.steps
        return steps["title"][steps["view"].index("next")]

    assert step(SOUND) == "Bring in another annotator"
    assert step([own for n, own in enumerate(SOUND) if n % 7]) == "Collect the next judgments"


def test_reliable_ratings_ask_for_no_more():
    def views(noise):
        rng = np.random.default_rng(0)
        seen = rng.uniform(0, 100, (60, 1)) + rng.normal(0, noise, (60, 3))
        rows = [(i, f"w{j}", round(x, 1)) for (i, j), x in np.ndenumerate(seen)]
        return howsure.analyze(rows).overview.steps["view"]

    assert "next" not in views(3)
    assert "next" in views(40)


def test_a_tie_on_a_fine_scale_is_a_tie():
    rows = [(i, who, i + (who in "ab" and i == 0) / 2) for i in range(30) for who in "abcd"]
    assert howsure.analyze(rows, level="interval").labels["tie"] == [True, *[False] * 29]


def test_an_audit_drawn_after_corrections_says_so(tmp_path):
    truth = {item: "abc"[item % 3] for item in range(60)}
    (fixed := tmp_path / "gold.csv").write_text("item,label\n0,a\n1,b\n")
    rows = "".join(f"{item},{truth[item]},random\n" for item in range(10, 40))
    (audit := tmp_path / "audit.csv").write_text(f"item,label,sample\n{rows}")
    (votes := tmp_path / "votes.csv").write_text(
        "item,annotator,label\n" + "".join(f"{i},{who},{own}\n" for i, who, own in SOUND)
    )
    assert "left out of the draw" in methods(howsure.analyze([votes, fixed], gold=audit))
    assert "left out of the draw" not in methods(howsure.analyze(votes, gold=audit))


def test_an_audit_that_finds_more_mistakes_sets_the_upper_end():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=1_000)
    seen = truth ^ (rng.random(1_000) < 0.07)  # these items mislead everyone
    rows = [(i, j, "ab"[x ^ (rng.random() < 0.05)]) for i, x in enumerate(seen) for j in "pqrst"]
    gold = {str(i): "ab"[truth[i]] for i in range(100)}
    summary = howsure.analyze(rows, gold=gold, gold_sample="random").summary
    audit, settled = summary.audit, summary.status["settled"]
    most = binomtest(audit.settled_wrong, audit.settled).proportion_ci().high
    assert audit.settled_wrong / audit.settled > summary.expected_wrong / settled
    assert summary.expected_wrong_high == np.ceil(most * settled)
