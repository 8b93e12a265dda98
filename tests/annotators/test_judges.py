import json
from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import howsure
from howsure.example_annotators import judges_csv
from howsure.judges.alternative import benjamini_yekutieli
from howsure.judges.powered import powered
from howsure.project.intake import with_files
from howsure.project.model import JudgeTest
from howsure.readers import File
from howsure.workflows.save import project_of
from tests.benchmarks.judges import hidden_ratings

# Winning rate and advantage by judge in alphabetical order (Calderon, Reichart and Dror 2025).
PUBLISHED = {
    ("mtbench", 0.2): "0.00/0.72 0.00/0.76 0.00/0.77 0.00/0.74 0.00/0.69 0.00/0.68",
    ("wax", 0.1): "0.38/0.69 0.50/0.74 0.50/0.73 0.00/0.59 0.00/0.57 0.00/0.50",
    ("lgbteen", 0.2): "0.25/0.71 0.00/0.67 0.75/0.77 0.75/0.76 0.00/0.72 0.25/0.75",
    ("cebab_stars", 0.1): "0.60/0.82 0.80/0.87 0.90/0.90 0.90/0.89 0.60/0.85 0.50/0.83",
}


def study(people, judge):
    rows = [(i, f"p{j}", x) for (i, j), x in np.ndenumerate(people)]
    return [*rows, *((i, "gpt-4o", x) for i, x in enumerate(judge))]


@pytest.mark.parametrize(("name", "epsilon"), PUBLISHED)
def test_published_figures(shared, name, epsilon):
    found = howsure.judge(sorted((shared / "judges" / name).glob("*.csv")), epsilon=epsilon)
    rows = sorted(found.judges.rows(), key=lambda row: row["judge"])
    said = " ".join(f"{row['winning_rate']:.2f}/{row['advantage']:.2f}" for row in rows)
    assert said == PUBLISHED[name, epsilon]
    assert [row["passes"] for row in rows] == [row["winning_rate"] >= 0.5 for row in rows]


@pytest.mark.parametrize("level", ["nominal", "interval"])
def test_against_a_naive_twin(level):
    rng = np.random.default_rng(0)
    said = (
        (rng.integers(5, size=(80, 1)) + rng.normal(0, 0.7, (80, 5))).round().clip(0, 4).astype(int)
    )
    found = howsure.judge(study(said[:, :4], said[:, 4]), level=level).people

    def score(own, others):
        return (own == others).mean(1) if level == "nominal" else -((own - others) ** 2).mean(1)

    for j in range(4):
        others = np.delete(said[:, :4], j, axis=1)
        person, judge = score(said[:, [j]], others), score(said[:, [4]], others)
        behind = (person >= judge) * 1 - (judge >= person)
        assert found["advantage"][j] == pytest.approx(np.mean(judge >= person))
        assert found["p"][j] == pytest.approx(
            stats.ttest_1samp(behind, 0.15, alternative="less").pvalue
        )


def test_the_correction_is_benjamini_and_yekutielis():
    for p in np.random.default_rng(0).random((50, 7)) ** 4:
        assert (benjamini_yekutieli(p) == multipletests(p, method="fdr_by")[0]).all()


def test_always_giving_the_commonest_answer_does_not_pass():
    rng = np.random.default_rng(0)
    people = np.where((rng.random((400, 1)) < 0.05) ^ (rng.random((400, 4)) < 0.04), "yes", "no")
    (row,) = howsure.judge(study(people, ["no"] * 400)).judges.rows()
    assert (row["winning_rate"], row["passes"]) == (1, False)
    assert row["advantage"] == row["baseline_advantage"]


@pytest.mark.parametrize(("items", "people"), [(20, 4), (100, 2)])
def test_too_little_data_says_what_to_collect(items, people):
    said = np.array(["a", "b"] * (items // 2))
    found = howsure.judge(study(np.tile(said[:, None], people), said))
    assert found.judges["passes"] == [False]
    assert "at least 3 named people each label 30" in found.headline


def test_no_corrected_figure_unless_the_part_was_random():
    file = File("j.csv", judges_csv())
    for sample in None, "picked":
        assert set(howsure.judge(file, sample=sample).estimates["estimate"]) == {None}
    rows = [
        r
        for r in howsure.judge(file, sample="random").estimates.rows()
        if "accurate" in r["measure"]
    ]
    biased = next(row for row in rows if row["judge"] == "llm-mini")
    assert biased["low"] < biased["people"] < biased["high"] < biased["judge_alone"] - 0.15


@pytest.mark.parametrize("share", [None, 0.3, 0.03])
def test_corrected_intervals_cover_in_each_group(share):
    rng, held = np.random.default_rng(0), []
    for _ in range(150):
        quality, group = rng.normal(size=2000), np.arange(2000) % 4
        human, machine = quality + rng.normal(0, 0.5, 2000), quality + rng.normal(0.4, 0.5, 2000)
        if share:
            human, machine = (
                (own > stats.norm.isf(share) * 1.25**0.5) * 1.0 for own in (human, machine)
            )
        found = powered(
            np.where(rng.random(2000) < 0.1, human, np.nan), machine, group, bool(share)
        )
        held.append((found["low"] <= (share or 0)) & ((share or 0) <= found["high"]))
    assert 0.93 <= np.mean(held) <= 0.985


def test_summeval_with_nine_tenths_hidden(shared):
    covered, width = hidden_ratings(shared, range(1000))[:2]
    assert 0.93 <= covered <= 0.97
    assert width <= 0.87


def test_the_command(cli, tmp_path):
    (tmp_path / "j.csv").write_bytes(judges_csv())
    done = cli("judge", "j.csv", "--json", "--out", "o", "--by", "system", cwd=tmp_path, check=True)
    assert [row["passes"] for row in json.loads(done.stdout)["judges"]] == [True, False, False]
    assert "--sample random" in done.stderr
    assert "calderon2025" in (tmp_path / "o/judges.bib").read_text("utf-8")
    assert "machine" in cli("judge", "j.csv", "--machines", "none", cwd=tmp_path).stderr


def test_a_grade_that_only_the_judge_gives_counts_against_it():
    rng = np.random.default_rng(0)
    people = (rng.integers(1, 5, size=(90, 1)) + rng.normal(0, 0.4, (90, 3))).round().clip(1, 4)
    judge = np.where(np.arange(90) % 4, np.median(people, axis=1), 0).astype(int)
    words = np.array(["strongly disagree", "disagree", "neutral", "agree", "strongly agree"])
    numbered = howsure.judge(study(people.astype(int), judge), level="interval").judges
    worded = howsure.judge(study(words[people.astype(int)], words[judge])).judges
    assert (worded["items"], worded["advantage"]) == ([90], pytest.approx(numbered["advantage"]))


def test_a_judges_own_set_of_choices_holds_each_of_them():
    people = [
        (i, who, ["calm", "calm;warm", "warm", "sharp"][i % 4]) for i in range(40) for who in "abc"
    ]
    judge = [(i, "gpt-4o", "sharp;warm" if i % 2 else "calm") for i in range(200)]
    found = howsure.judge(people + judge, sample="random").estimates
    assert dict(zip(found["measure"], found["judge_alone"], strict=True)) == {
        f"share of “{choice}”": 0.5 for choice in ("calm", "sharp", "warm")
    }


def test_a_few_items_without_a_miss_do_not_make_a_judge_seem_exact():
    rows = [(i, who, "ab"[i % 2]) for i in range(30) for who in ("r1", "r2", "r3", "gpt-4o")]
    text = "\n".join(["item,annotator,label", *(f"{i},{who},{own}" for i, who, own in rows)])
    (row,) = howsure.judge(File("j.csv", text.encode())).judges.rows()
    assert row["agreement"] == 1
    assert row["agreement_low"] < 0.9

    machine = np.where(np.arange(500) % 50 == 49, 1.0, 5.0)
    found = powered(np.where(np.arange(500) < 20, 5.0, np.nan), machine, np.zeros(500, int), False)
    assert found["low"][0] < 4.9
    assert found["high"][0] == 5


def judged(scale, answer):
    rng = np.random.default_rng(0)
    truth = rng.integers(len(scale), size=100)
    rows = [
        f"{i},{who},{scale[k if rng.random() < 0.8 else rng.integers(len(scale))]}"
        for i, k in enumerate(truth)
        for who in ("r1", "r2", "r3")
    ]
    rows += [f"{i},gpt-4o,{answer(i, scale[k])}" for i, k in enumerate(truth)]
    return howsure.judge(File("j.csv", "\n".join(["item,annotator,rating", *rows]).encode()))


@pytest.mark.parametrize("code", ["-1", "99"])
def test_a_judges_code_for_failure_is_no_rating(code):
    found, blank = (judged("12345", lambda i, own, c=c: own if i % 10 else c) for c in (code, ""))
    assert found.judges == blank.judges
    assert any(f'"{code}" is off the scale' in note for note in found.notes)


def test_a_judge_in_other_words_is_not_simply_failed():
    with pytest.raises(howsure.InputError, match="mean the same"):
        judged("01", lambda i, own: "TRUE" if own == "1" else "FALSE")
    notes = judged(("yes", "no"), lambda i, own: own if i % 5 else "unsure").notes
    assert any("20 answers that no person gave" in note for note in notes)


@pytest.mark.parametrize(
    ("missed", "verdict"), [(0.05, "Passes"), (0.7, "Agrees far less than the people")]
)
def test_a_judge_must_find_the_rare_label(missed, verdict):
    rng = np.random.default_rng(0)
    truth = rng.random(600) < 0.1
    said = {who: truth ^ (rng.random(600) < 0.02) for who in ("ana", "ben", "cho")}
    said["gpt-4o"] = truth & (rng.random(600) > missed)
    rows = [(i, who, ["safe", "toxic"][int(x)]) for who in said for i, x in enumerate(said[who])]
    found = howsure.judge(rows)
    assert (found.judges["verdict"], found.judges["passes"]) == ([verdict], [verdict == "Passes"])
    assert ("can replace" in found.headline) == (verdict == "Passes")


def test_a_pass_on_only_the_items_that_several_people_labelled_says_so():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=500)
    people = truth[:, None] ^ (rng.random((500, 3)) < 0.07)
    judge = truth ^ ((np.arange(500) >= 100) & (rng.random(500) < 0.35))
    rows = [row for row in study(people, judge) if row[0] < 100 or row[1] in ("p0", "gpt-4o")]
    assert "tested only on the 100 items" in howsure.judge(rows).headline
    assert "tested only" not in howsure.judge(study(people, truth)).headline


def test_a_judge_that_gives_only_the_top_two_ratings_does_not_pass():
    rng = np.random.default_rng(0)
    quality = rng.normal(size=(600, 1))
    people = 1 + np.searchsorted(
        [-1.6, -1.2, -0.8, -0.4], 0.9 * quality + rng.normal(0, 0.44, (600, 3))
    )
    found = howsure.judge(study(people, 4 + (quality[:, 0] > -1)), level="interval")
    assert found.judges["verdict"] == ["Agrees far less than the people"]


def test_a_judge_that_refuses_the_rare_label_does_not_lower_its_corrected_share():
    rng = np.random.default_rng(0)
    truth = (rng.random(12_000) < 0.08) * 1
    is_refused = truth * rng.random(12_000) > 0.5
    rows = study(truth[:3_000, None], truth)
    rows = [row for row in rows if row[1] != "gpt-4o" or not is_refused[row[0]]]
    row = list(howsure.judge(rows, sample="random").estimates.rows())[1]
    assert row["judge_alone"] < 0.05
    assert row["low"] < truth.mean() < row["high"]
    assert row["people"] == pytest.approx(truth[:3_000].mean())


def test_an_answer_that_no_person_gave_is_shown_in_the_judges_words():
    truth = np.array(["Reply", "No response"] * 30)
    judge = np.where((truth == "No response") & (np.arange(60) > 9), "Ignore", truth)
    found = howsure.judge(study(np.tile(truth[:, None], 3), judge))
    assert set(found.misses["answer"]) == {"Ignore"}
    assert found.judges["confusion"][0].startswith("Answers “Ignore” on 25 of the 30")


def test_a_saved_word_on_the_sample_lapses_when_people_label_more():
    rows = study(np.arange(240).reshape(80, 3) // 4 % 2, np.arange(200) % 2)
    test = JudgeTest(sample="random", sample_size=80)
    project = project_of(rows, {}, {}).with_work("label", judge_test=test)
    assert howsure.judge(project).sample == "random"
    picked = File("picked.csv", b"100,p0,1\n100,p1,1\n101,p0,1\n101,p1,1\n")
    assert howsure.judge(with_files(project, [picked])).sample is None


def test_beside_one_person_the_agreement_leads_and_the_misses_are_listed():
    person = np.arange(80) % 2
    found = howsure.judge(study(person[:, None], np.where(np.arange(80) < 2, 1 - person, person)))
    assert "“gpt-4o” with the people is 0.95" in found.headline
    assert "0.95" in found.methods
    assert list(map(str, found.misses["item"])) == ["0", "1"]


@pytest.mark.parametrize("rating", [3.5, 4])
def test_a_constant_rating_does_not_pass(rating):
    rng = np.random.default_rng(0)
    people = (rng.normal(4, 0.7, (300, 1)) + rng.normal(0, 1.2, (300, 4))).round().clip(1, 5)
    (row,) = howsure.judge(study(people, [rating] * 300), level="interval").judges.rows()
    assert row["winning_rate"] >= 0.5
    assert (row["passes"], float(row["baseline"])) == (False, pytest.approx(people.mean(), 0.01))


def test_the_headline_speaks_of_a_judge_that_was_tested():
    rng = np.random.default_rng(0)
    truth = rng.choice(["a", "b"], 200)
    rows = [(i, f"p{j}", own) for i, own in enumerate(truth) for j in range(2 if i < 100 else 4)]
    rows += [(i, "gpt-4o", own) for i, own in enumerate(truth[:100])]
    rows += [(i, "claude-3-opus", rng.choice(["a", "b"])) for i in range(200)]
    assert "The best in the test, “claude-3-opus”" in howsure.judge(rows).headline


def test_a_judge_that_passes_only_as_a_rater_depends_on_the_scale(shared):
    files = sorted((shared / "judges/summeval").glob("*.csv"))
    undecided, rated = (
        howsure.judge(files, question="coherence", **own) for own in ({}, {"level": "interval"})
    )
    passing = {row["judge"] for row in rated.judges.rows() if row["passes"]}
    verdicts = {row["judge"]: row["verdict"] for row in undecided.judges.rows()}
    assert {verdicts[name] for name in passing} == {"Depends on the scale"}
    assert undecided.methods.count("undecided until") == len(passing)
    assert "depends on whether" in undecided.headline


@pytest.mark.parametrize(
    ("answers", "systems"),
    [
        (("model_a", "model_b"), ("alpha", "beta", "gamma")),
        (("A is better", "B is better"), "123"),
        (("A", "B"), "ABC"),
    ],
)
def test_the_side_on_which_a_system_was_shown_changes_no_verdict(answers, systems):
    def judged(shuffle):
        rng, sides, rows = np.random.default_rng(0), np.random.default_rng(1), []
        for prompt, pair in product(range(40), combinations(systems, 2)):
            truth = rng.integers(3)
            for who in "ann", "bob", "cat", "gpt-4o":
                said = truth if rng.random() < 0.8 else rng.integers(3)
                turn = -1 if shuffle and sides.random() < 0.5 else 1
                tie = "tie (inconsistent)" if shuffle and who == "gpt-4o" else "tie"
                rows.append((prompt, *pair[::turn], who, (*answers[::turn], tie)[said]))
        header = "question_id", "model_a", "model_b", "judge", "winner"
        return howsure.judge([dict(zip(header, row, strict=True)) for row in rows])

    aligned, shuffled = judged(False), judged(True)
    assert "which leaves 120 items" in shuffled.notes[0]
    assert shuffled.people == aligned.people
    assert shuffled.judges["agreement"] == pytest.approx(aligned.judges["agreement"], abs=0.01)


def test_a_judge_that_saw_both_orders_is_tested_on_both():
    rng = np.random.default_rng(0)
    rows = [
        (prompt, *pair, who, "model_a" if who == "gpt-4o" or pair[0] == best else "model_b")
        for prompt, best in enumerate(rng.choice(["alpha", "beta"], 60, p=[0.8, 0.2]))
        for pair in permutations(["alpha", "beta"])
        for who in ("ann", "bob", "cat", "gpt-4o")
    ]
    header = "question_id", "model_a", "model_b", "judge", "winner"
    found = howsure.judge([dict(zip(header, row, strict=True)) for row in rows])
    assert (found.sample_size, found.judges["advantage"]) == (120, [0.5])


def test_the_methods_say_how_many_people_the_test_could_use():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=300)
    rows = [
        (i, f"p{j}" if i < 60 else f"crowd {i // 6}-{j}", "ny"[own ^ (rng.random() < 0.15)])
        for i, own in enumerate(truth)
        for j in range(3)
    ]
    found = howsure.judge([*rows, *((i, "gpt-4o", "ny"[own]) for i, own in enumerate(truth))])
    assert "against 3 of the 123 annotators" in found.methods
    assert "against 3 of the 123 annotators" in " ".join(found.notes)


@pytest.mark.parametrize(("found", "passes"), [(0.9, True), (0.3, False)])
def test_a_judge_of_several_choices_is_held_to_each_choice(found, passes):
    rng = np.random.default_rng(0)

    def ticks(truth, hits, false_alarms):
        chosen = np.flatnonzero(rng.random(12) < np.where(truth, hits, false_alarms))
        return "|".join(f"c{k}" for k in chosen) or "nothing"

    rows = []
    for i, truth in enumerate(rng.random((400, 12)) < 0.25):
        rows += [(i, f"p{j}", ticks(truth, 0.85, 0.08)) for j in range(3)]
        rows.append((i, "gpt-4o", ticks(truth, found, 0.03)))
    assert howsure.judge(rows).judges["passes"] == [passes]


def overall(rows, measure, **options):
    estimates = howsure.judge(rows, sample="random", **options).estimates.rows()
    return next(row for row in estimates if measure in row["measure"] and not row["group"])


def test_as_many_items_from_each_unequal_domain_are_weighted_by_its_size():
    rng, rows, toxic = np.random.default_rng(0), [], []
    for domain, n, share, false_alarms in ("news", 1600, 0.1, 0.03), ("chat", 200, 0.6, 0.5):
        for i, is_toxic in enumerate(rng.random(n) < share):
            said = {"gpt-4o": rng.random() < (0.8 if is_toxic else false_alarms)}
            said |= {"ana": is_toxic} if i < 100 else {}
            item = {"item": f"{domain}{i}", "domain": domain}
            rows += [item | {"rater": n, "label": "toxic" if x else "ok"} for n, x in said.items()]
            toxic.append(is_toxic)
    assert overall(rows, "toxic")["estimate"] == pytest.approx(np.mean(toxic), abs=0.035)


def test_whole_prompts_that_were_drawn_count_as_one_each():
    held = 0
    for seed in range(20):
        rng, rows, truth = np.random.default_rng(seed), [], []
        for p, (ease, taste) in enumerate(rng.normal(0, [0.9, 0.6], (120, 2))):
            for system, quality in enumerate(ease + rng.normal(0, 0.3, 6)):
                said = {"gpt-4o": quality + taste} | ({"ana": quality} if p < 20 else {})
                item = {"item": f"{p}-{system}", "prompt": f"p{p}"}
                rows += [item | {"rater": n, "rating": round(x, 2)} for n, x in said.items()]
                truth.append(quality)
        row = overall(rows, "mean", level="interval")
        held += row["low"] < np.mean(truth) < row["high"]
    assert held >= 18


def test_a_large_domain_with_hardly_a_label_leaves_no_estimate():
    rng, rows = np.random.default_rng(0), []
    for domain, n, labelled in ("news", 1000, 4), ("chat", 200, 80), ("mail", 200, 80):
        for i, label in enumerate(rng.choice(["toxic", "ok"], n)):
            item = {"item": f"{domain}{i}", "domain": domain, "label": str(label)}
            rows += [item | {"rater": who} for who in ("gpt-4o", "ana")[: 1 + (i < labelled)]]
    assert overall(rows, "toxic")["estimate"] is None


def test_a_judge_that_wins_often_and_misses_far_is_shown_its_misses():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, 5, size=(300, 1))
    people = (truth + rng.choice([-1, 0, 0, 1], (300, 4))).clip(1, 5)
    judge = np.where(rng.random(300) < 0.85, truth[:, 0], np.where(truth[:, 0] > 3, 1, 5))
    found = howsure.judge(study(people, judge), level="interval")
    (row,) = found.judges.rows()
    misses = [np.sqrt(np.mean((people - own) ** 2)) for own in (judge[:, None], people.mean())]
    assert [row["miss"], row["baseline_miss"]] == pytest.approx(misses)
    assert row["verdict"] == "Not clearly above the baseline"
    assert any(f"{misses[0]:.3g} away" in note for note in found.notes)
