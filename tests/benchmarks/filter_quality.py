"""The filter on real texts: its accuracy, what it picks, and its time beside scikit-learn's.

python -m tests.benchmarks.filter_quality SHARED_FOLDER
"""

import sys
from pathlib import Path
from timeit import timeit

import numpy as np
import pandas as pd

import howsure
from howsure.curation.checkpoints import parse
from tests.benchmarks.crowd import show


def figures(training, labels):
    """Accuracy; errors in the most variable quarter, over those in all; and disputes in it."""
    found, study = parse(training.checkpoints), howsure.read(labels).study()
    row = dict(zip(study.items, range(study.n_items), strict=True))
    rows = np.array([row[item] for item in found.items])
    truth = np.array(study.labels)[study.votes.argmax(axis=0)[rows]]
    wrong = np.array(found.labels)[found.p.mean(axis=0).argmax(axis=0)] != truth
    quarter = np.argsort(-found.p.std(axis=0).max(axis=0))[: len(rows) // 4]
    disputed = (study.most_votes < study.per_item)[rows]
    return 1 - wrong.mean(), wrong[quarter].mean() / wrong.mean(), disputed[quarter].mean()


def square(shared):
    learn, test = (shared / f"square/categories_{split}.csv" for split in ("valid", "test"))
    return figures(howsure.train(learn, test), test)


def md_agreement(shared):
    learn = sorted(shared.glob("texts/md_train_*.csv"))
    return figures(
        howsure.train(learn, shared / "texts/md_test_items.csv"), shared / "texts/md_test_votes.csv"
    )


def peer(texts, labels, candidates):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    grams = TfidfVectorizer(analyzer="char", ngram_range=(1, 4), min_df=2)
    x, z = grams.fit_transform(texts), grams.transform(candidates)
    for k in range(5):
        seen = np.arange(len(texts)) % 5 != k
        LogisticRegression(C=3, max_iter=500).fit(x[seen], labels[seen]).predict_proba(z)


def peer_on_square(shared):
    learn, test = (
        pd.read_csv(shared / f"square/categories_{own}.csv") for own in ("valid", "test")
    )
    peer(learn["text"], learn["label"], test["text"])


def peer_on_md_agreement(shared):
    learn, test, votes = (
        pd.read_csv(shared / f"texts/md_{own}.csv")
        for own in ("train_items", "test_items", "train_votes")
    )
    peer(
        learn["text"], learn["item"].map(votes.groupby("item")["label"].mean()) > 0.5, test["text"]
    )


if __name__ == "__main__":
    shared, rows = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared"), []
    for name, ours, theirs in (
        ("SQuARe's categories", square, peer_on_square),
        ("MD-Agreement", md_agreement, peer_on_md_agreement),
    ):
        (accuracy, errors, disputed), _ = ours(shared), theirs(shared)
        times = [f"{timeit(lambda job=job: job(shared), number=1):.1f} s" for job in (ours, theirs)]
        rows.append(
            (name, f"{accuracy:.3f}", f"{errors:.2f}", f"{disputed:.0%}" * bool(disputed), *times)
        )
    show(
        (
            "Data",
            "Accuracy",
            "Errors in the picked quarter, beside all",
            "Disputed in it",
            "howsure",
            "scikit-learn",
        ),
        rows,
    )
