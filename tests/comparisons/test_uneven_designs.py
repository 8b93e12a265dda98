"""Two equal systems must not be told apart by how the work was shared out."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

import howsure

THREE = range(3)


def rated(rng, outputs, raters, prompts=100):
    """`outputs` and `raters` go by the system and the prompt. Prompts grow harder."""
    ease = np.sort(rng.normal(0, 0.9, prompts))[::-1]
    return [
        {
            "item": f"{system}{p}-{k}",
            "annotator": f"r{j}",
            "rating": int(np.clip(round(3 + ease[p] + own + rng.normal(0, 0.5)), 1, 5)),
            "system": system,
            "prompt": f"p{p}",
        }
        for p in range(prompts)
        for system in "XY"
        for k, own in enumerate(rng.normal(0, 0.3, outputs(system, p)))
        for j in raters(system, p)
    ]


def own_prompts(rng):
    rows = rated(rng, lambda system, p: 5, lambda *_: THREE, prompts=40)
    whose = dict(zip((f"p{p}" for p in rng.permutation(40)), "XY" * 20, strict=True))
    return [row for row in rows if whose[row["prompt"]] == row["system"]]


def mostly_first(rng):
    return [
        {"id": n, "model_a": first, "model_b": second, "winner": f"model_{side}"}
        for n, side in enumerate(rng.choice([*"ab"], 1000, p=[0.7, 0.3]))
        for first, second in ["XY" if rng.random() < 0.63 else "YX"]
    ]


DESIGNS = {
    "more outputs on easy prompts": lambda rng: rated(
        rng, lambda system, p: 3 if system == "X" and p < 50 else 1, lambda *_: THREE
    ),
    "the hardest few are missing": lambda rng: rated(
        rng, lambda system, p: int(system == "Y" or p < 184), lambda *_: THREE, prompts=200
    ),
    "one rater also checks one system": lambda rng: rated(
        rng, lambda *_: 1, lambda system, p: {int(p >= 50), int(p >= 50 and system == "Y")}
    ),
    "raters split the systems' prompts differently": lambda rng: rated(
        rng, lambda *_: 1, lambda system, p: [int(p >= (50 if system == "X" else 90))]
    ),
    "each has its own prompts, with several outputs": own_prompts,
    "one is first a little more often": mostly_first,
}


@pytest.mark.parametrize("name", DESIGNS)
def test_equal_systems_are_seldom_called_different(name):
    studies = (DESIGNS[name](np.random.default_rng(seed)) for seed in range(90))
    assert sum(howsure.compare(rows).pairs["different"][0] for rows in studies) <= 10


@pytest.mark.parametrize("name", [*DESIGNS][:4])
def test_a_better_system_still_shows(name):
    rows = DESIGNS[name](np.random.default_rng(0))
    rows = [row | {"rating": row["rating"] + (row["system"] == "Y")} for row in rows]
    (pair,) = howsure.compare(rows).pairs.rows()
    assert (pair["system"], pair["different"]) == ("Y", True)
    assert pair["low"] < 1 < pair["high"]


def test_a_systems_few_versions_are_no_prompts():
    rows = [
        row
        | {
            "rating": row["rating"] + (row["system"] == "Y"),
            "prompt": f"{row['system']}{n % 5 < 2}",
        }
        for n, row in enumerate(rated(np.random.default_rng(0), lambda *_: 1, lambda *_: [0]))
    ]
    found = howsure.compare(rows, layout="long", item_column="item", label_column="rating")
    assert (found.prompt_column, found.pairs["different"]) == (None, [True])


def in_documents(rng):
    """Equal systems, each of which has good and bad documents."""
    return [
        {
            "doc_id": f"d{doc}",
            "seg_id": 10 * doc + seg,
            "system": system,
            "rater": f"r{doc % 4}",
            "score": int(np.clip(round(3 + own + rng.normal(0, 0.9)), 1, 5)),
        }
        for doc in range(20)
        for system, own in zip("XY", rng.normal(0, 0.5, 2), strict=True)
        for seg in range(10)
    ]


def test_the_segments_of_a_document_are_not_independent():
    found = [howsure.compare(in_documents(np.random.default_rng(seed))) for seed in range(40)]
    assert sum(own.pairs["different"][0] for own in found) <= 4
    assert "clustered by “doc_id”" in found[0].methods


def test_ties_are_no_bias_where_the_weaker_system_is_always_first():
    rng, strength = np.random.default_rng(0), np.linspace(-2.5, 2.5, 6)
    wins = 1 / (1 + np.exp(strength - strength[:, None]))

    def rows(shuffled):
        return [
            {"question_id": q, "model_a": f"s{a}", "model_b": f"s{b}", "judge": "j", "winner": won}
            for pair in combinations(range(6), 2)
            for q in range(160)
            for a, b in [rng.permutation(pair) if shuffled else pair]
            for side in ["model_a" if rng.random() < wins[a, b] else "model_b"]
            for won in ["tie" if rng.random() < 0.25 else side]
        ]

    fixed, fair = (howsure.compare(rows(shuffled)) for shuffled in (False, True))
    assert fixed.side_bias.value is None
    assert np.ptp(fixed.systems["score"]) == pytest.approx(np.ptp(fair.systems["score"]), rel=0.1)


@pytest.mark.parametrize("prompt", ["task", "example_id", "topic", None])
@pytest.mark.parametrize("measure", ["n_words", "output_tokens", "prompt_tokens"])
def test_a_length_is_not_taken_for_the_prompt(prompt, measure):
    rows = rated(np.random.default_rng(0), lambda *_: 3, lambda *_: THREE, prompts=30)
    lengths = {}
    for row in rows:
        length = np.random.default_rng(len(lengths)).integers(20) + 8 * (row["system"] == "X")
        row[measure] = lengths.setdefault(row["item"], int(length))
        shared = row.pop("prompt")
        row |= {prompt: shared} if prompt else {}
    assert howsure.compare(rows).prompt_column == prompt


def preferences(answers):
    rng = np.random.default_rng(0)
    said = rng.choice(len(answers), 600, p=[0.28, 0.38, 0.06, 0.28])
    sides = {"model_a": "ours", "model_b": "base"}
    rows = [
        {"item": n // 3, **sides, "annotator": f"r{n % 3}", "winner": answers[k]}
        for n, k in enumerate(said)
    ]
    return rows, np.bincount(said) / len(said)


@pytest.mark.parametrize(
    ("answers", "worth"),
    [
        (["Response 1", "Equally good", "Equally bad", "Response 2"], [1, 0.5, 0.5, 0]),
        (["model_a", "tie", "tie (bothbad)", "model_b"], [1, 0.5, 0.5, 0]),
        (["much better", "better", "worse", "much worse"], [1, 1, 0, 0]),
        (["A>>B", "A>B", "B>A", "B>>A"], [1, 1, 0, 0]),
        (["A", "A or the same", "B or the same", "B"], [1, 1, 0, 0]),
        (["A by far", "A", "tie", "B"], [1, 1, 0.5, 0]),
    ],
)
def test_ties_in_a_given_order_are_half_a_win(answers, worth):
    rows, shares = preferences(answers)
    table = howsure.compare(rows, order=answers).systems
    assert table["win_rate"][table["system"].index("ours")] == pytest.approx(shares @ worth)


def test_two_middle_answers_that_may_be_ties_are_asked_about():
    answers = ["A besser", "beide gut", "beide schlecht", "B besser"]
    rows, _ = preferences(answers)
    with pytest.raises(howsure.InputError, match="two kinds of tie"):
        howsure.compare(rows, order=answers)
    merged = howsure.compare(
        rows, order=[*answers[:2], answers[3]], merge={"beide schlecht": "beide gut"}
    )
    assert not any(merged.pairs["different"])


def test_preferences_take_no_label():
    with pytest.raises(howsure.InputError, match="ranked by their wins"):
        howsure.compare(preferences(["a", "tie", "both", "b"])[0], label="a")


def test_one_grader_keeps_the_gain_from_shared_prompts():
    outcomes = [(1, 1)] * 110 + [(1, 0)] * 16 + [(0, 1)] * 2 + [(0, 0)] * 72
    rows = [
        {"item": f"{system}{p}", "prompt": f"p{p}", "system": system, "rater": "ana", "label": said}
        for p, own in enumerate(outcomes)
        for system, said in zip("XY", (["no", "yes"][k] for k in own), strict=True)
    ]
    mcnemar = stats.binomtest(2, 18).pvalue
    assert howsure.compare(rows).pairs["p"][0] == pytest.approx(mcnemar, rel=0.2)


def test_a_numbered_prompt_counts_though_not_every_system_had_each():
    rows = rated(np.random.default_rng(0), lambda s, p: int(s == "X" or p % 2), lambda *_: THREE)
    rows = [{"line" if k == "prompt" else k: v for k, v in row.items()} for row in rows]
    rows = [row | {"line": int(row["line"][1:])} for row in rows]
    assert howsure.compare(rows).prompt_column == "line"
