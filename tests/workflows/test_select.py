import math
import re
import statistics
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import howsure
from howsure.errors import AmbiguousInput
from howsure.example import example_csv
from howsure.example_checkpoints import example_checkpoints_csv
from howsure.readers import File


def checkpoints(tracks, header="item,group,score", labels=("acceptable", "other"), names=None):
    """`tracks` maps a row's leading cells to its probabilities of the first label."""
    lines = [f"{header},checkpoint,p:{labels[0]},p:{labels[1]}"]
    for cells, track in tracks.items():
        steps = zip(names or range(9, 9 + len(track)), track, strict=True)
        lines += [f"{cells},{name},{p},{(1 - p) / 2}" for name, p in steps]
    return File("checkpoints.csv", "\n".join(lines).encode())


CANDIDATES = checkpoints(
    {
        "z,g1,0.9": (0.2, 0.5, 0.8),
        "a,g1,0.9": (0.8, 0.2, 0.5),
        "b,g1,0.9": (0.9, 0.9, 0.9),
        "c,g2,0.2": (0.0, 1.0, 0.0),
        "d,g2,0.5": (0.3, 0.3, 0.4),
    }
)


def picked(*source, **options):
    return howsure.select(*source, **{"checkpoints": CANDIDATES} | options).table["item"]


def test_variability_is_the_largest_population_standard_deviation():
    table = howsure.select(checkpoints=CANDIDATES).table
    assert table["item"] == ["c", "z"]  # "a" ties with "z", which comes first
    assert table["variability"][1] == pytest.approx(0.244949, abs=5e-7)
    assert table["varies_on"][1] == "acceptable"


def test_extras_come_from_what_is_left_after_the_cut_off():
    assert picked(extra=1) == ["c", "z", "a"]
    assert picked(extra=1, min_score=0.5) == ["z", "a", "d"]
    assert len(picked(extra=10**30)) == 5


def test_without_groups_the_candidates_are_ranked():
    file = checkpoints({"x": (0.4, 0.5), "y": (0.1, 0.9), "z": (0.3, 0.6)}, header="item")
    assert picked(checkpoints=file) == ["y", "z", "x"]
    assert picked(checkpoints=file, extra=1) == ["y"]
    with pytest.raises(howsure.InputError, match="group"):
        picked(checkpoints=file, pick="best")


def test_best_uses_the_last_checkpoint():
    result = howsure.select(checkpoints=CANDIDATES, pick="best")
    assert (result.table["item"], result.table["p"]) == (["b", "d"], [0.9, 0.4])
    assert '"11"' in result.summary and "In 1 group even the best" in result.notes[0]
    assert picked(pick="best", at="10") == ["c", "b"]
    assert picked(pick="best", label="other") == ["c", "a"]


def test_best_asks_rather_than_guess():
    for options, asked in (({"labels": "ab"}, "label"), ({"names": ("start", "final")}, "at")):
        with pytest.raises(AmbiguousInput) as caught:
            picked(checkpoints=checkpoints({"x,g,1": (0.1, 0.2)}, **options), pick="best")
        assert caught.value.option == asked


@given(st.integers(0, 10**6), st.sampled_from([0.1, 0.25, 1]))
def test_demonstrations_match_a_naive_twin(seed, share):
    rng = np.random.default_rng(seed)
    votes = {f"i{i}": rng.choice(["yes", "no"], rng.integers(1, 4)).tolist() for i in range(40)}
    p = {item: {"no": rng.random(3).tolist(), "yes": rng.random(3).tolist()} for item in votes}
    lines = [f"{i},{c},{p[i]['no'][c]},{p[i]['yes'][c]}" for c in range(3) for i in votes]
    file = File("c.csv", "\n".join(["item,checkpoint,p:no,p:yes", *lines]).encode())
    expected = []
    for label in ("no", "yes"):
        pool = [i for i, given in votes.items() if len(given) > 1 and set(given) == {label}]
        pool.sort(key=lambda i: -statistics.pstdev(p[i][label]))
        expected += pool[: math.ceil(round(share * len(pool), 9))]
    rows = [(i, f"coder{j}", label) for i, given in votes.items() for j, label in enumerate(given)]
    assert picked(rows, checkpoints=file, pick="demonstrations", share=share) == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"pick": "worst"}, "`pick`"),
        ({"extra": -1}, "`extra`"),
        ({"extra": 1, "pick": "best"}, "goes with `pick` ambiguous"),
        ({"share": math.nan}, "`share`"),
        ({"share": 25}, "`share`"),
        ({"min_score": math.nan}, "`min_score`"),
        ({"min_score": 2}, "the highest is 0.9"),
        ({"group_column": "topic"}, 'no column "topic"'),
        ({"pick": "demonstrations"}, "label files"),
        ({"checkpoints": checkpoints({"x,g,1": (0.5,)})}, "two checkpoints"),
        ({"checkpoints": checkpoints({"x": (0, 1)}, header="item"), "min_score": 0}, '"score"'),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(howsure.InputError, match=cause):
        picked(**options)


@pytest.mark.parametrize(
    ("item", "label", "cause"), [("q", "acceptable", "same ids"), ("z", "fine", '"p:fine"')]
)
def test_labels_and_checkpoints_must_match(item, label, cause):
    rows = [(i, coder, label) for i in (item, "r") for coder in "AB"]
    with pytest.raises(howsure.InputError, match=cause):
        picked(rows, pick="demonstrations")


def test_the_example_suits_the_example_study():
    analysis = howsure.analyze(File("example.csv", example_csv()))
    file = File("checkpoints.csv", example_checkpoints_csv())
    result = howsure.select(analysis, checkpoints=file, pick="demonstrations")
    assert result.candidates == analysis.study.n_items
    assert set(result.table["label"]) == set(analysis.study.labels)
    assert result.table["text"] == [analysis.study.texts[item] for item in result.table["item"]]
    assert result.notes == ()


def test_the_documented_code_runs(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/selection.md").read_text("utf-8")
    loop, example = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    rng = np.random.default_rng(0)
    training = {
        "labels": ["no", "yes"],
        "model": None,
        "candidates": [{"id": f"r{i}", "group": f"q{i // 3}"} for i in range(6)],
        "train_one_epoch": lambda model: None,
        "predict_probabilities": lambda model, candidates: rng.random((len(candidates), 2)),
    }
    monkeypatch.chdir(tmp_path)
    exec(loop, training)
    assert sorted(howsure.select(checkpoints="checkpoints.csv").table["group"]) == ["q0", "q1"]
    exec(example, {})
    assert "all annotators agree" in capsys.readouterr().out
    sample = re.search(r"```csv\n(.*?)```", page, re.DOTALL)[1]
    assert picked(checkpoints=File("sample.csv", sample.encode())) == ["r1"]
