import json
from dataclasses import replace

import numpy as np
import pytest

import howsure
from howsure.coefficients.groups import groups_of
from howsure.data.study import Study
from howsure.example_annotators import groups_csv
from howsure.labels.expected_shares import expected_shares
from howsure.readers import File

GROUPS = File("groups.csv", groups_csv())


def alike(seed, accuracy, share=0.3):
    """Two groups who see the same truth, each person with a lean of their own."""
    rng, n = np.random.default_rng(seed), len(accuracy)
    truth = rng.random((300, 1)) < share
    said = np.where(
        rng.random((300, n)) < accuracy, truth, rng.random((300, n)) < rng.uniform(0.2, 0.6, n)
    )
    item, who = np.divmod(np.arange(said.size), n)
    study = Study.from_codes(item, who, said.ravel(), 2)
    return replace(study, attributes={"group": {str(j): "ab"[2 * j >= n] for j in range(n)}})


def test_hs_brexit(shared):
    analysis = howsure.analyze(shared / "groups/hs_brexit.csv")
    groups, labels = analysis.groups, analysis.labels
    assert groups.table["alpha"] == pytest.approx([0.577, 0.384], abs=5e-4)
    assert groups.shares["share"][2:] == pytest.approx([0.203, 0.054], abs=5e-4)
    assert (groups.differ, groups.too_few, groups.p, groups.divided) == (True, True, 0.1, 40)
    opposed = [row for row in labels.rows() if row["divides_groups"]]
    assert {(r["group_label:control"], r["group_label:target"], r["status"]) for r in opposed} == {
        ("1", "0", "expert")
    }


def test_a_minority_is_judged_against_itself():
    grouped, pooled = (howsure.analyze(GROUPS, annotator_group_column=by) for by in (None, "none"))
    assert grouped.annotators["group"] == ["insiders"] * 4 + ["outsiders"] * 6
    assert min(grouped.annotators["accuracy"]) > 0.89 > 0.83 > min(pooled.annotators["accuracy"])
    assert grouped.groups.p < 0.01
    assert pooled.groups is None


@pytest.mark.parametrize("accuracy", [[0.75] * 6, [0.75] * 12, [0.95] * 5 + [0.3] * 5])
def test_groups_that_see_alike_are_not_said_to_differ(accuracy):
    found = [groups_of(alike(seed, accuracy)) for seed in range(60)]
    assert np.mean([own.differ for own in found]) <= 0.05


def test_the_permutation_test_holds_its_level():
    assert (
        0.01
        <= np.mean([groups_of(alike(seed, [0.7] * 14)).p <= 0.05 for seed in range(800)])
        <= 0.08
    )


def test_groups_from_a_table_or_a_record(tmp_path):
    rows = [line.split(",") for line in groups_csv().decode().splitlines()[1:]]
    table = "id,community\n" + "\n".join({f"{who},{group}" for _, who, group, _ in rows})
    listed = {
        "annotators": File("people.csv", table.encode()),
        "annotator_group_column": "community",
    }
    votes = File(
        "v.csv",
        "\n".join(["item,annotator,label", *(f"{i},{w},{x}" for i, w, _, x in rows)]).encode(),
    )
    howsure.save(votes, tmp_path / "s.howsure", **listed)
    records = {
        own[0][0]: {
            "text": f"The text of {own[0][0]}",
            "annotators": ",".join(row[1] for row in own),
            "annotations": ",".join(row[3] for row in own),
            "soft_label": {},
            "other_info": {"annotators group": ",".join(row[2] for row in own)},
        }
        for own in (rows[n : n + 10] for n in range(0, len(rows), 10))
    }
    expected = howsure.analyze(GROUPS).groups.table
    assert howsure.analyze(votes, **listed).groups.table == expected
    assert howsure.analyze(tmp_path / "s.howsure").groups.table == expected
    assert howsure.analyze(File("l.json", json.dumps(records).encode())).groups.table == expected


@pytest.mark.parametrize(("renamed", "is_shown"), [(0, True), (1, False), (2, False)])
def test_pseudonyms_single_nobody_out(tmp_path, renamed, is_shown):
    content = groups_csv()
    for j in range(renamed):
        content = content.replace(b"-0%d,outsiders" % (j + 5), b"-0%d,visitors" % (j + 5))
    howsure.write(howsure.analyze(File("g.csv", content)), tmp_path, pseudonyms=True)
    written = {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()}
    assert not any("visitors" in own or "annotator-0" in own for own in written.values())
    assert "insiders" not in written["annotators.csv"] + written["votes.csv"]
    assert any("insiders" in own for own in written.values()) == is_shown
    assert "assessed within their own group" in written["methods.txt"]


def test_no_single_truth_says_nothing_of_right_or_wrong(tmp_path):
    analysis = howsure.analyze(GROUPS, truth="none")
    overview = analysis.overview
    said = [
        overview.headline,
        overview.expected_wrong,
        overview.blind_spot,
        *overview.caveats,
        *overview.steps["why"],
    ]
    said += [
        *vars(analysis.leads).values(),
        howsure.methods(analysis),
        howsure.item(analysis, "remark-001").reading,
    ]
    assert not any(word in " ".join(said) for word in ("right", "wrong", "ablest", "accura"))
    assert set(analysis.annotators["accuracy"]) == set(analysis.labels["p"]) == {None}
    assert np.add(
        analysis.labels["share:harmless"], analysis.labels["share:offensive"]
    ) == pytest.approx(1)


@pytest.mark.parametrize(("a", "b", "votes"), [(2, 2, 5), (0.4, 1.5, 3), (0.5, 0.5, 12)])
def test_expected_shares_cover_and_beat_the_votes(a, b, votes):
    rng = np.random.default_rng(0)
    share = rng.beta(a, b, 2000)
    item, who = np.divmod(np.arange(2000 * votes), votes)
    study = Study.from_codes(item, who, rng.random(len(item)) < share[item], 2)
    value, low, high = expected_shares(study)["1"]
    assert 0.93 <= np.mean((low <= share) & (share <= high)) <= 0.98
    assert np.mean((value - share) ** 2) < np.mean((study.votes[1] / votes - share) ** 2)


def test_opinions_are_planned_and_collected_without_talk_of_accuracy():
    opinions = howsure.analyze(GROUPS, truth="none")
    plan = howsure.plan(opinions, items=1000, budget=450, cost=0.1, sims=200)
    assert not plan.curves.height
    assert "buys 4 opinions on each of 1,000 items" in plan.recommendation
    assert "too small" in howsure.plan(opinions, items=1000, budget=9, cost=1).recommendation
    with pytest.raises(howsure.InputError, match="no single truth"):
        howsure.plan(opinions, items=1000, target_accuracy=0.9)

    batch = howsure.next_batch(opinions, judgments=300, available=["newcomer"])
    assert set(batch.rows["item"]) == set(opinions.labels["item"])  # the divided ones too
    assert (batch.expert.height, batch.warm_up) == (0, None)
    assert "nothing settles" in batch.settled_reading


def opposed_ratings():
    rng = np.random.default_rng(0)
    view = rng.uniform(1, 5, (150, 1)).repeat(8, axis=1)
    view[::3, 4:] = 6 - view[::3, 4:]
    said = (view + rng.normal(0, [0.4] * 4 + [0.5] * 4, view.shape)).round().clip(1, 5)
    return [
        {"item": i, "rater": f"r{j}", "group": "ab"[j // 4], "age": 20 + j % 3, "rating": int(x)}
        for (i, j), x in np.ndenumerate(said)
    ]


@pytest.mark.parametrize("options", [{}, {"truth": "none", "annotator_group_column": "none"}])
def test_raters_with_another_view_have_the_same_say_in_a_score(options):
    labels = howsure.analyze(opposed_ratings(), **options).labels
    score, low, high, mean = (
        np.array(labels[name]) for name in ("score", "score_low", "score_high", "mean")
    )
    assert np.abs(score - mean)[::3].mean() < 0.15
    assert ((low <= mean) & (mean <= high)).mean() > 0.93


def test_choosing_the_groups_keeps_the_other_attributes():
    study = howsure.read(opposed_ratings(), annotator_group_column="age").study()
    assert study.attributes.keys() == {"group", "age"}


def test_opinions_have_no_probability_and_their_figures_ignore_decisions():
    assert set(howsure.analyze(opposed_ratings(), truth="none").labels["p"]) == {None}
    plain = howsure.analyze(GROUPS, truth="none")
    rare = min(plain.summary.label_counts, key=plain.summary.label_counts.get)
    decided = dict.fromkeys(plain.study.items[:50], rare)
    found = howsure.analyze(GROUPS, truth="none", decisions=decided)
    assert found.overview.expected_wrong == plain.overview.expected_wrong
    assert "labels of 50 items by hand" in howsure.methods(found)


def with_groups(said):
    item, who = np.indices(said.shape).reshape(2, -1)
    n, study = said.shape[1], Study.from_codes(item, who, said.ravel(), said.max() + 1)
    return replace(study, attributes={"group": {str(j): "ab"[2 * j >= n] for j in range(n)}})


@pytest.mark.parametrize("seed", range(5))
def test_a_careless_group_has_no_other_view_where_items_vary_in_difficulty(seed):
    rng = np.random.default_rng(seed)
    odds = np.repeat([19, 0.67], 5) * rng.lognormal(0, 2.5, (2000, 1))
    truth, guess = rng.integers(3, size=(2000, 1)), rng.integers(3, size=odds.shape)
    said = np.where(rng.random(odds.shape) < odds / (1 + odds), truth, guess)
    assert not groups_of(with_groups(said)).differ


def test_thirty_items_without_a_dispute_do_not_prove_that_groups_always_agree():
    between = groups_of(with_groups(np.tile(np.arange(30)[:, None] % 2, 4))).between
    assert (between.low, between.value) == pytest.approx((0.9, 1))


def of_two_teams(item, who, said):
    """People 0 to 5 are one team, and 6 to 11 the other."""
    study = Study.from_codes(item, who, said, said.max() + 1)
    return groups_of(
        replace(study, attributes={"group": {str(j): "ab"[j >= 6] for j in range(12)}})
    )


@pytest.mark.parametrize(("lean", "differ"), [(0.0, False), (0.4, True)])
def test_two_votes_an_item_show_whether_groups_differ(lean, differ):
    rng = np.random.default_rng(0)
    item, who = np.repeat(np.arange(3000), 2), rng.random((3000, 12)).argsort()[:, :2].ravel()
    seen = rng.random(3000)[item] < 0.3 + lean * (who >= 6)
    assert of_two_teams(item, who, (seen ^ (rng.random(6000) < 0.05)) * 1).differ is differ


def test_items_with_one_judgment_do_not_hide_that_the_rest_were_dealt_at_random():
    rng = np.random.default_rng(0)
    item = np.concatenate([np.repeat(np.arange(1000), 2), np.arange(1000, 4000)])
    who = np.append(rng.random((1000, 12)).argsort()[:, :2], rng.integers(6, size=3000))
    assert of_two_teams(item, who, (rng.random(4000)[item] < 0.3 + 0.4 * (who >= 6)) * 1).differ


def test_agreement_between_groups_goes_by_the_labels_of_the_items_they_share():
    rng, found = np.random.default_rng(0), []
    kind = np.repeat([0, 1, 2], [500, 500, 1000])  # one team's, the other's, shared
    seats = np.array([[0, 0, 0, 0], [6, 6, 6, 6], [0, 0, 6, 6]])[kind]
    for _ in range(40):
        who = seats + rng.random((2000, 6)).argsort()[:, :4]
        truth = rng.random(2000) < np.array([0.05, 0.95, 0.1])[kind]
        said = (truth[:, None] ^ (rng.random(who.shape) < 0.15)) * 1
        found.append(of_two_teams(np.repeat(np.arange(2000), 4), who.ravel(), said.ravel()))
    assert "another mix of labels" in found[0].headline
    found = [own.between for own in found]
    yes = 0.1 * 0.85 + 0.9 * 0.15
    real = 1 - 0.85 * 0.15 / (yes * (1 - yes))
    assert np.mean([own.value for own in found]) == pytest.approx(real, abs=0.01)
    assert np.mean([own.low < real < own.high for own in found]) >= 0.85


@pytest.mark.parametrize("sizes", [[1500, 1500, 300], [1100, 1100, 1100]])
def test_teams_that_meet_only_in_checks_of_hard_items_are_not_said_to_differ(sizes):
    rng = np.random.default_rng(0)
    kind = np.repeat([0, 1, 2], sizes)
    who = np.array([[0, 0], [6, 6], [0, 6]])[kind] + rng.random((3300, 6)).argsort()[:, :2]
    slips = rng.random(who.shape) < np.where(kind == 2, 0.35, 0.05)[:, None]
    said = rng.integers(2, size=(3300, 1)) ^ slips
    found = of_two_teams(np.repeat(np.arange(3300), 2), who.ravel(), said.ravel())
    assert not found.differ
    assert "may just be harder" in found.headline


@pytest.mark.parametrize(("bars", "leans"), [((0.4, 0.9), True), ((0.6, 0.6), False)])
def test_a_group_that_gives_a_label_more_often_is_said_to_lean(bars, leans):
    rng = np.random.default_rng(0)
    rows = [
        {
            "item": i,
            "annotator": f"w{j}",
            "group": "AB"[j % 2],
            "label": "toxic" if own + rng.normal(0, 0.7) > bars[j % 2] else "ok",
        }
        for i, own in enumerate(rng.normal(0, 1, 1000))
        for j in rng.permutation(40)[:6]
    ]
    groups = howsure.agreement(rows, detail=False).questions[0].annotator_groups
    assert not groups.differ
    assert ("lean different ways" in groups.headline) == leans
    assert ("On the items that both judged" in howsure.methods(howsure.analyze(rows))) == leans
