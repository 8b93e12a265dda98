import io
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special

import howsure
from howsure.curation import classifier
from howsure.curation.features import Embeddings, Grams
from howsure.curation.moderation import best_of_n
from howsure.readers import File
from tests.benchmarks.filter_quality import md_agreement, square

rng = np.random.default_rng(0)
SIDE = rng.integers(2, size=200)
NOISE = ["".join(rng.choice(list("가나다라마바사아 "), 12)) + " 끝" for _ in SIDE]
TELLING = [
    f"{('좋다', '싫다')[side]} 그리고 {noise}" for side, noise in zip(SIDE, NOISE, strict=True)
]


def frame(texts, **more):
    return pd.DataFrame(
        {
            "item": [f"i{n}" for n in range(200)],
            "text": texts,
            "label": np.array(["yes", "no"])[SIDE],
            **more,
        }
    )


def test_the_fit_is_penalised_logistic_regression(monkeypatch):
    monkeypatch.setattr(classifier, "_TOLERANCE", 1e-4)
    features, target = (
        Embeddings(rng.normal(size=(80, 4)).astype(np.float32), 80),
        rng.dirichlet([0.3] * 3, 80),
    )
    part = np.arange(80) % classifier.FITS
    x = np.column_stack(
        [features.times(np.eye(4, dtype=np.float32)), np.full(80, classifier._BIAS)]
    )
    usual = np.log(classifier._STRENGTH * target[part > 0].sum(axis=0) + 1)

    def loss(w):
        log_p = special.log_softmax(usual + x @ w.reshape(5, 3), axis=1)
        return w @ w / 2 - classifier._STRENGTH * (target * log_p)[part > 0].sum()

    expected = special.softmax(
        usual + x @ optimize.minimize(loss, np.zeros(15)).x.reshape(5, 3), axis=1
    )
    assert pytest.approx(expected, abs=2e-3) == classifier.fit(features, target, part).p[0].T


def test_grams_are_tf_idf_of_the_shared_ones():
    texts = [*TELLING[:30], "", "x", "Ab  ab", "ab"]
    padded = [f" {' '.join(own.lower().split())} " for own in texts]
    held = pd.DataFrame(
        [
            {own[i : i + n]: 1 for n in range(1, 5) for i in range(len(own) - n + 1)}
            for own in padded
        ]
    ).fillna(0)
    held = held.loc[:, held.sum() > 1]
    x = (held * (1 + np.log((len(texts) + 1) / (held.sum() + 1)))).to_numpy()
    x = x / np.linalg.norm(x, axis=1, keepdims=True)
    grams, weights = (
        Grams([texts], [texts[::-1]]),
        rng.normal(size=(x.shape[1], 2)).astype(np.float32),
    )
    assert grams.unseen_times(weights)[::-1] == pytest.approx(grams.times(weights), abs=1e-5)
    assert grams.times(
        grams.transposed_times(np.eye(len(texts), dtype=np.float32))
    ) == pytest.approx(x @ x.T, abs=1e-5)


def test_it_learns_any_script_and_its_scores_filter():
    candidates = [
        {"id": "a", "sentence": "정말 좋다 그리고 나"},
        {"id": "b", "sentence": "정말 싫다 그리고 나"},
    ]
    found = howsure.train(frame(TELLING), candidates, label="yes")
    assert found.accuracy.low > 0.9 > found.baseline
    assert howsure.select(checkpoints=found, min_score=0.5).table["item"] == ["a"]


def test_a_useless_filter_says_so_and_drops_nothing():
    found = howsure.train(frame(NOISE), label="yes")
    assert "no better than that baseline" in found.summary
    assert howsure.select(checkpoints=found, min_score=0.9).selected == 200


def test_a_group_stays_on_one_side():
    group = SIDE * 20 + np.arange(200) % 20
    texts = [f"{NOISE[g]} 그리고 {n}" for n, g in enumerate(group)]
    apart, together = (
        howsure.train(frame(texts, group=group), group_column=by, label_column="label")
        for by in ("none", None)
    )
    assert apart.accuracy.low > 0.9
    assert not together.beats_baseline


def test_it_learns_from_decisions():
    flipped = {f"i{n}": ["no", "yes"][side] for n, side in enumerate(SIDE)}
    p = howsure.train(frame(TELLING), decisions=flipped).checkpoints["p:no"][:200]
    assert np.mean((np.array(p) > 0.5) == (SIDE == 0)) > 0.95


@pytest.mark.parametrize("kind", ["csv", "parquet", "npy"])
def test_embeddings(kind):
    vectors = (
        np.random.default_rng(1).normal(size=(202, 6))
        + 4 * np.append(SIDE, [0, 1])[:, None] * np.eye(6)[0]
    )
    ids, data = [*frame(NOISE)["item"], "a", "b"], io.BytesIO()
    if kind == "npy":
        np.save(data, vectors)
    elif kind == "csv":
        pd.DataFrame(vectors).add_prefix("dim_").assign(item=ids)[::-1].to_csv(data, index=False)
    else:
        pd.DataFrame({"id": ids, "embedding": list(vectors)}).to_parquet(data)
    found = howsure.train(
        frame(NOISE), [{"item": "a"}, {"item": "b"}], embeddings=File(f"e.{kind}", data.getvalue())
    )
    assert found.accuracy.value > 0.9
    assert found.checkpoints["p:yes"][0] > 0.5 > found.checkpoints["p:yes"][1]


def test_what_cannot_be_learnt_is_refused():
    with pytest.raises(howsure.InputError, match="no texts"):
        howsure.train(frame(NOISE).drop(columns="text"))
    with pytest.raises(howsure.InputError, match="7 rows"):
        howsure.train(frame(NOISE), embeddings=np.ones((7, 3)))


def test_the_best_of_n_against_every_draw():
    group = np.repeat(np.arange(12), [4, 5, 6] * 4)
    merit, good = rng.random(len(group)), rng.integers(2, size=len(group)) * 1.0
    found = best_of_n(group, merit, good)
    assert found["n"] == [1, 2, 3, 4]
    for n, share in zip(found["n"], found["share"], strict=True):
        draws = (combinations(np.flatnonzero(group == g), n) for g in range(12))
        assert share == pytest.approx(
            np.mean(
                [np.mean([good[max(own, key=merit.__getitem__)] for own in each]) for each in draws]
            )
        )


def test_square(shared):
    accuracy, errors, _ = square(shared)
    assert accuracy >= 0.70
    assert errors >= 1.4


def test_md_agreement(shared):
    accuracy, errors, disputed = md_agreement(shared)
    assert accuracy >= 0.77
    assert errors >= 1.4
    assert disputed >= 0.68


@pytest.mark.parametrize("name", ["completion", "reply", "답변"])
def test_the_response_is_read_beside_its_prompt(name):
    rows = frame(NOISE, **{name: TELLING}).rename(columns={"text": "prompt"})
    found = howsure.train(rows, label_column="label")
    assert found.fields == ("prompt", name)
    assert f'reading "prompt", "{name}"' in found.summary


def test_a_shared_context_does_not_give_the_labels_away():
    rows = frame(NOISE, context=[NOISE[n // 5] * 3 for n in range(200)])
    rows["label"] = rows["label"].to_numpy()[np.arange(200) // 5]
    found = howsure.train(rows, item_column="item", label_column="label")
    assert (found.group_column, found.beats_baseline) == ("context", False)


def test_demonstrations_do_not_take_the_texts_of_other_items_with_their_ids():
    labelled, others = frame(TELLING), frame(NOISE).drop(columns="label")
    checkpoints = howsure.train(labelled, candidates=others)
    with pytest.raises(howsure.InputError, match="to different texts"):
        howsure.select(labelled, checkpoints=checkpoints, pick="demonstrations")
