import csv
import json
from dataclasses import replace
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import howsure
from howsure.example_systems import preferences_csv, ratings_csv
from howsure.exports.comparison import printed_table
from howsure.readers import File
from tests.benchmarks.comparisons import Trial, coverage, false_alarms

RATINGS, PREFERENCES = File("r.csv", ratings_csv()), File("p.csv", preferences_csv())


def matches(*rows):
    return File("m.csv", "\n".join(["model_a,model_b,winner", *rows]).encode())


def test_a_panel_gives_the_paired_t_test():
    rng = np.random.default_rng(0)
    rating = (rng.normal(3, 1, (30, 1, 1)) + rng.normal([[0], [0.3], [0.4]], 1, (30, 3, 1))).round(
        2
    )
    rating = (rating + rng.normal(0, 0.2, (30, 3, 2))).round(2)
    rows = "".join(f"d{d},s{s},r{r},{x}\n" for (d, s, r), x in np.ndenumerate(rating))
    found = howsure.compare(File("t.csv", f"doc,system,rater,rating\n{rows}".encode()))
    means = dict(zip(("s0", "s1", "s2"), rating.mean(axis=2).T, strict=True))
    tests = [
        stats.ttest_rel(means[row["system"]], means[row["other"]]) for row in found.pairs.rows()
    ]
    assert found.systems["score"] == pytest.approx(
        [means[s].mean() for s in found.systems["system"]]
    )
    assert found.pairs["p"] == pytest.approx([own.pvalue for own in tests])
    assert found.pairs["p_adjusted"] == pytest.approx(
        multipletests(found.pairs["p"], method="holm")[1]
    )


@pytest.mark.parametrize("kind", ["rating", "share", "preference"])
def test_intervals_cover_with_13_prompts_and_equal_systems_stay_equal(kind):
    assert all(0.92 <= share <= 0.99 for share in coverage(Trial(kind), range(40)))
    assert false_alarms(Trial(kind), range(60)) <= 0.05


def test_summeval_cannot_tell_its_top_three_apart(shared):
    found = howsure.compare(shared / "judges/summeval/humans.csv", question="coherence")
    assert found.systems["system"][:3] == ["M22", "M23", "M0"]
    assert found.systems["score"][:4] == pytest.approx([4.180, 4.163, 4.157, 3.997], abs=5e-4)
    assert found.systems["rank_low"][:3] == [1, 1, 1]
    assert found.pairs["p"][0] == pytest.approx(0.84, abs=0.01)


def test_llmfao_matches_evalica(shared):
    found = howsure.compare(shared / "pairs/llmfao.csv")
    with (shared / "pairs/llmfao_bradley_terry.csv").open(encoding="utf-8") as file:
        known = {row["system"]: float(row["log_strength"]) for row in csv.DictReader(file)}
    scores = dict(zip(found.systems["system"], found.systems["score"], strict=True))
    assert (scores, found.prompt_column) == (pytest.approx(known, abs=1e-5), "prompt")


def test_two_systems_differ_by_their_log_odds():
    found = howsure.compare(
        matches(*["x,y,model_a"] * 30, *["y,x,model_a"] * 10, *["x,y,tie"] * 10)
    )
    assert found.systems["score"] == pytest.approx(np.log(35 / 15) * np.array([0.5, -0.5]))
    assert found.systems["win_rate"] == pytest.approx([0.7, 0.3])


def test_an_unbeaten_system_and_strangers_get_a_reason():
    rows = ["x,y,model_a", "z,x,model_b", "y,z,model_a", "y,z,model_b", "u,v,model_a"] * 8
    found = howsure.compare(matches(*rows))
    assert found.systems["system"] == ["x", "y", "z"]
    assert np.isfinite(found.systems["high"]).all()
    assert "never lost" in " ".join(found.notes)
    assert '"u", "v"' in " ".join(found.notes)


def test_a_bias_toward_the_first_side_is_measured():
    rows = [f"{a},{b},model_{'ab'[n % 4 == 0]}" for a, b in ("xy", "yx") for n in range(200)]
    bias = howsure.compare(matches(*rows)).side_bias
    assert (
        0.5 < bias.low < bias.value == pytest.approx(0.75, abs=0.002)
    )  # half a win each keeps it finite


def test_labels_that_say_nothing_of_better_are_asked_about():
    study = howsure.read(RATINGS).study()
    words = replace(study, labels=tuple("vwxyz"), level="nominal")
    with pytest.raises(howsure.InputError, match="label"):
        howsure.compare(words)
    share = howsure.compare(words, label="z")
    assert share.systems["system"][0] == "ensemble"
    assert min(share.systems["low"]) >= 0


@pytest.mark.parametrize("file", [RATINGS, PREFERENCES])
def test_the_command_writes_a_table_a_chart_and_methods(cli, tmp_path, file):
    (tmp_path / "s.csv").write_bytes(file.data.replace(b"ensemble", b"a&b_<c>"))
    said = json.loads(
        cli("compare", "s.csv", "--json", "--out", "o", cwd=tmp_path, check=True).stdout
    )
    assert said["systems"][0]["system"] == "a&b_<c>"
    assert {"score", "low", "high", "rank_low", "rank_high"} <= said["systems"][0].keys()
    assert r"a\&b\_" in (tmp_path / "o/ranking.tex").read_text("utf-8")
    assert "a&b_<c>" in "".join(ElementTree.parse(tmp_path / "o/ranking.svg").getroot().itertext())
    assert "holm1979" in (tmp_path / "o/ranking.bib").read_text("utf-8")


def equal_systems(has):
    """Three systems that get the same ratings, on prompts that grow easier."""
    return [
        {"prompt": f"p{p}", "system": system, "annotator": who, "rating": 1 + (p + k * 5) // 14}
        for p in range(60)
        for system in "XYZ"
        for k, who in enumerate("AB")
        if has(system, p)
    ]


def test_a_system_does_not_win_by_having_the_easy_prompts():
    found = howsure.compare(equal_systems(lambda system, p: system != "Z" or p >= 40))
    assert len(set(found.systems["score"])) == 1
    assert "on the 20 of 60 prompts that they share" in found.methods
    assert "ahead" not in found.headline


def test_prompts_that_are_missing_evenly_cost_the_others_nothing():
    found = howsure.compare(equal_systems(lambda system, p: system != "Z" or p % 2))
    assert sorted(found.systems["judgments"]) == [60, 120, 120]


def test_a_system_gains_nothing_from_more_of_the_lenient_rater():
    rng, rows = np.random.default_rng(0), []
    for prompt, (system, lenient_share) in product(range(500), {"X": 0.38, "Y": 0.62}.items()):
        who = int(prompt % 100 >= 100 * lenient_share)
        rating = int(np.clip(round(3.5 - who + rng.normal(0, 0.6)), 1, 5))
        for rater in {who, 1 - who} if prompt < 20 else {who}:
            own = rating + who - rater
            item = f"{prompt}{system}"
            rows.append({"item": item, "rater": f"r{rater}", "rating": own, "system": system})
    frame = pd.DataFrame(rows)
    plain = frame.groupby("system").rating.mean()
    assert plain["Y"] - plain["X"] > 0.2
    found = howsure.compare(frame)
    assert not found.pairs["different"][0]
    assert abs(found.pairs["difference"][0]) < 0.08
    assert "same say" in found.methods


def test_a_system_that_lacks_a_few_prompts_is_compared_on_the_rest():
    found = howsure.compare(equal_systems(lambda system, p: system != "Z" or p % 4))
    assert found.systems["judgments"] == [90, 90, 90]
    assert any("prompts that they share" in note for note in found.notes)


def test_prompts_that_are_seldom_shared_are_still_prompts():
    rng = np.random.default_rng(0)
    rows = [
        (f"{system}{p}", f"r{j}", round(3.3 - (p >= 150) + rng.normal(0, 0.6)), system, f"p{p}")
        for system, p, j in product("XY", range(200), range(3))
        if p % 20 == 0 or (p < 150) == (system == "X")
    ]
    frame = pd.DataFrame(rows, columns=["item", "rater", "rating", "system", "prompt"])
    found = howsure.compare(frame, item_column="item", level="interval")
    assert found.prompt_column == "prompt"
    assert any("prompts than the rest" in note for note in found.notes)


@pytest.mark.parametrize("respell", [lambda name: name.upper(), lambda name: f"{name}.0"])
def test_a_system_is_one_however_it_is_spelt(respell):
    names = ("1", "2") if respell("1") != "1" else ("small", "large")
    rows = [
        f"p{p},{respell(name) if p % 3 == 0 else name},r{j},{1 + (p + j + k) % 5}"
        for p, (k, name), j in product(range(30), enumerate(names), range(2))
    ]
    found = howsure.compare(
        File("t.csv", "\n".join(["prompt,system,rater,rating", *rows]).encode())
    )
    assert sorted(found.systems["system"]) == sorted(names)


def test_sides_that_are_swapped_between_files_keep_their_systems(tmp_path):
    def own(who, pair):
        rows = [
            f"p{n},{','.join(pair[:: (-1) ** n])},{who},model_{'ab'[pair[:: (-1) ** n].index('X')]}"
            for n in range(30)
        ]
        return File(f"{who}.csv", "\n".join(["item,model_a,model_b,judge,winner", *rows]).encode())

    systems = howsure.compare([own("ana", "XY"), own("ben", "YX")]).systems
    assert (systems["system"], systems["win_rate"]) == (["X", "Y"], [1, 0])

    howsure.save(own("ana", "XY"), tmp_path / "s.howsure")
    grown = [tmp_path / "s.howsure", own("ben", "YX")]
    with pytest.raises(howsure.AmbiguousReading, match='differ in "model_a"') as asked:
        howsure.compare(grown)
    assert "60 items" in asked.value.readings[0].summary
    assert howsure.compare(grown, **asked.value.readings[0].keywords).systems == systems


def test_a_rank_is_asked_about_and_its_lowest_wins():
    rows = [
        {"prompt": f"p{p}", "system": system, "annotator": who, "rank": 1 + (k, 2 - k)[p == j]}
        for p in range(30)
        for k, system in enumerate("XYZ")
        for j, who in enumerate("AB")
    ]
    with pytest.raises(howsure.InputError, match='Is less of "rank" better'):
        howsure.compare(rows, level="ordinal")
    low, high = (howsure.compare(rows, better=own, level="ordinal") for own in ("lower", "higher"))
    assert low.systems["system"] == [*"XYZ"] == high.systems["system"][::-1]
    assert (low.systems["rank"], low.systems["rank_high"]) == ([1, 2, 3], [1, 2, 3])
    assert low.systems["score"][0] == pytest.approx(1 + 2 / 30)
    assert low.pairs["difference"][0] == pytest.approx(1 - 2 / 30)
    assert "A lower score is better." in low.methods


def test_a_wide_gap_shows_though_one_rater_did_most_of_the_work():
    rng = np.random.default_rng(0)
    rows = [
        {"prompt": f"p{p}", "system": system, "annotator": who, "rating": mean + rng.integers(3)}
        for p in range(200)
        for system, mean in (("X", 2), ("Y", 1))
        for who in [rng.choice([*"ABCDEF"], p=[0.85] + [0.03] * 5)]
    ]
    found = howsure.compare(rows)
    assert found.pairs["different"] == [True]


def test_one_busy_raters_taste_is_no_difference_between_systems():
    rng = np.random.default_rng(0)
    rows = [
        {"prompt": f"p{p}", "system": system, "annotator": f"r{who}", "rating": rating}
        for p in range(300)
        for system in "XY"
        for who in [rng.choice(31, p=[0.7] + [0.01] * 30)]
        for rating in [1 + rng.integers(3) + (who == 0 and system == "X")]
    ]
    assert howsure.compare(rows).pairs["different"] == [False]


def test_a_system_gains_nothing_from_being_shown_first():
    rng = np.random.default_rng(0)
    rows = [
        {"id": n, "model_a": first, "model_b": second, "winner": f"model_{side}"}
        for n in range(2000)
        for first, second in ["XY" if rng.random() < 0.8 else "YX"]
        for side in rng.choice([*"ab"], 1, p=[0.62, 0.38])
    ]
    found = howsure.compare(rows)
    assert found.pairs["different"] == [False]
    assert "a term for the side" in found.methods


def test_the_methods_say_how_words_were_scored():
    words = ["neutral", "agree", "strongly agree"]
    rows = [row | {"rating": words[row["rating"] % 3]} for row in equal_systems(lambda *_: True)]
    assert (
        "from 1 for “strongly disagree” to 5 for “strongly agree”" in howsure.compare(rows).methods
    )
    assert "scored in equal steps" not in howsure.compare(equal_systems(lambda *_: True)).methods


def test_a_bias_too_weak_to_show_makes_no_differences_between_equal_systems():
    def has_difference(seed):
        rng = np.random.default_rng(seed)
        rows = [
            {"id": f"{a}{b}{n}", "model_a": a, "model_b": b, "winner": f"model_{side}"}
            for a, b in ("XY", "XZ", "YZ")
            for n, side in enumerate(rng.choice([*"ab"], 200, p=[0.56, 0.44]))
        ]
        return any(howsure.compare(rows).pairs["different"])

    assert sum(map(has_difference, range(40))) <= 4


def test_a_few_swapped_sides_do_not_hide_a_wide_gap():
    rows = [
        {
            "id": n,
            "model_a": a,
            "model_b": b,
            "winner": "model_" + "ab"[(a == "new") == (n % 5 == 4)],
        }
        for n in range(300)
        for a, b in [("old", "new") if n < 2 else ("new", "old")]
    ]
    (pair,) = howsure.compare(rows).pairs.rows()
    assert (pair["system"], pair["different"]) == ("new", True)
    assert pair["se"] > 0.3  # that of the side


def panel(severities, whose):
    """Two equal systems. `whose` lists each one's raters."""
    rng = np.random.default_rng(0)
    rows = (
        f"d{d},s{s},{who},{round(quality + severities.get(who, 0) + rng.normal(0, 0.4))}\n"
        for d, quality in enumerate(rng.normal(5, 0.6, 50))
        for s, raters in enumerate(whose)
        for who in raters
    )
    return File("t.csv", f"doc,system,rater,rating\n{''.join(rows)}".encode())


@pytest.mark.parametrize(("shared_raters", "is_cut"), [(["a", "b", "c"], True), ([], False)])
def test_a_stand_in_does_not_make_a_winner(shared_raters, is_cut):
    whose = [*shared_raters, "kind"], [*shared_raters, "harsh"]
    found = howsure.compare(panel({"kind": 1, "harsh": -1}, whose), item_column=["doc", "system"])
    assert found.pairs["different"] == [False]
    assert ('"harsh", "kind" were left out' in found.methods) == is_cut


def test_the_methods_count_models_and_say_who_was_left_out():
    models = ["gpt-4o", "claude-3-opus", "gemini-pro"]
    methods = howsure.compare(panel({}, [models] * 2), exclude=["gemini-pro"]).methods
    assert "by 2 models" in methods
    assert "annotators" not in methods
    assert "left out 100" in methods


def test_small_shares_keep_their_digits():
    rows = "".join(
        f"{n},s{n % 2},r{n % 3},{'yes' if n % 400 < 1 else 'no'}\n" for n in range(8_000)
    )
    found = howsure.compare(File("t.csv", f"id,system,rater,correct\n{rows}".encode()))
    assert printed_table(found).rows[0][1].startswith("0.005")
