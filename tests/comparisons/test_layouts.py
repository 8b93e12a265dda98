"""The same preferences, as each tool and leaderboard writes them, give the same ranking."""

import json

import numpy as np
import pytest

import howsure
from howsure.readers import File

MODELS = ["gpt-4", "claude-v1", "vicuna-13b", "alpaca-13b"]
rng = np.random.default_rng(0)
VOTES = [
    (n, n % 15, MODELS[a], MODELS[b], int(np.digitize(a - b + rng.normal(0, 2), [-0.4, 0.4])))
    for n in range(120)
    for a, b in [rng.permutation(4)[:2]]
]
SIDES = ["model_a", "tie", "model_b"]


def table(header, row):
    return [File("t.csv", "\n".join([header, *(row(*vote) for vote in VOTES)]).encode())]


def lines(name, record):
    return [File(name, "\n".join(json.dumps(record(*vote)) for vote in VOTES).encode())]


def shown(q, a, b):
    return {"prompt": f"Tell me about topic {q} please", "model_a": a, "model_b": b}


def task(n, q, a, b, w):
    value = {"selected": ["left", "none", "right"][w]}
    result = [{"from_name": "which", "to_name": "one", "type": "pairwise", "value": value}]
    return {"id": n, "data": shown(q, a, b), "annotations": [{"completed_by": n, "result": result}]}


LAYOUTS = {
    "evalica": table(
        "left,right,winner", lambda n, q, a, b, w: f"{a},{b},{['left', 'tie', 'right'][w]}"
    ),
    "by name": table("left,right,winner", lambda n, q, a, b, w: f"{a},{b},{[a, 'tie', b][w]}"),
    "LLMFAO": table(
        "id,prompt,result_x,result_y,worker,winner,left,right",
        lambda n, q, a, b, w: (
            f"{n},{q},{MODELS.index(a) + 4 * q},{MODELS.index(b) + 4 * q},{n // 15},"
            f"{['left', 'tie', 'right'][w]},{a},{b}"
        ),
    ),
    "MT-Bench": table(
        "question_id,model_a,model_b,winner,judge,turn",
        lambda n, q, a, b, w: f"{81 + q},{a},{b},{SIDES[w]},expert_{n % 8},{1 + n % 2}",
    ),
    "Arena": table(
        "question_id,model_a,model_b,winner,judge,anony",
        lambda n, q, a, b, w: (
            f"{n * 7919:032x},{a},{b},{['model_a', 'tie (bothbad)', 'model_b'][w]},"
            f"arena_user_{n % 50},True"
        ),
    ),
    "a column for each outcome": table(
        "id,model_a,model_b,winner_model_a,winner_tie,winner_model_b",
        lambda n, q, a, b, w: f"{3 + 77 * n},{a},{b}," + ",".join("01"[w == k] for k in range(3)),
    ),
    "Label Studio": [File("t.json", json.dumps([task(*vote) for vote in VOTES]).encode())],
    "Potato": lines("data.jsonl", lambda n, q, a, b, w: {"id": f"p{n}"} | shown(q, a, b))
    + lines(
        "annotations.jsonl",
        lambda n, q, a, b, w: {
            "instance_id": f"p{n}",
            "user_id": f"u{n % 3}",
            "labels": {"which": {"selection": ["A", "tie", "B"][w]}},
        },
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout(name):
    plain = table("model_a,model_b,winner", lambda n, q, a, b, w: f"{a},{b},{SIDES[w]}")
    found, expected = (howsure.compare(files).systems for files in (LAYOUTS[name], plain))
    assert found["system"] == expected["system"] == MODELS
    assert found["score"] == pytest.approx(expected["score"])


def test_sides_that_swap_within_an_item_are_followed():
    rows = [
        f"p{n},{first},{second},{who},{'A' if first == 'x' else 'B'}"
        for n in range(20)
        for who, (first, second) in zip(("ann", "bob"), ("xy", "yx"), strict=True)
    ]
    file = File("t.csv", "\n".join(["item,system_a,system_b,annotator,preference", *rows]).encode())
    assert howsure.compare(file).systems["win_rate"] == [1, 0]


def test_the_sides_can_be_named_in_either_order():
    usual = howsure.compare(LAYOUTS["evalica"])
    assert howsure.compare(LAYOUTS["evalica"], by="right,left").systems == usual.systems


def test_systems_that_are_called_as_the_sides_are():
    letter = dict(zip(MODELS, "ABCD", strict=True))
    usual = howsure.compare(LAYOUTS["evalica"]).systems
    by_side = table(
        "model_a,model_b,winner",
        lambda n, q, a, b, w: f"{letter[a]},{letter[b]},{['A', 'tie', 'B'][w]}",
    )
    assert howsure.compare(by_side).systems["score"] == pytest.approx(usual["score"])
    either = table(
        "model_a,model_b,winner",
        lambda n, q, a, b, w: f"{'AB'[n % 2]},{'BA'[n % 2]},{['A', 'tie', 'B'][w]}",
    )
    with pytest.raises(howsure.InputError, match="winners' names"):
        howsure.compare(either, layout="per-annotator", label_column="winner")
