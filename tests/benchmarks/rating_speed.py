"""Ratings and rankings beside their peers, in one run. Needs pingouin and evalica.

python -m tests.benchmarks.rating_speed SHARED_FOLDER
"""

import sys
from dataclasses import replace
from pathlib import Path
from timeit import repeat

import evalica
import numpy as np
import pandas as pd
import pingouin

import howsure
from howsure.coefficients.icc import intraclass
from tests.benchmarks.crowd import show
from tests.benchmarks.ratings import Design, draw

RESAMPLES = 1000


def row(name, ours, theirs):
    own, other = (min(repeat(job, number=1, repeat=3)) for job in (ours, theirs))
    return name, f"{own * 1000:,.1f} ms", f"{other * 1000:,.1f} ms", f"{other / own:,.1f}"


def correlations(items, raters):
    study = draw(Design(items, raters, raters), 0)[0]
    frame = pd.DataFrame({"item": study.item, "rater": study.annotator, "rating": study.label})
    return row(
        f"ICCs of {items:,} items by {raters} raters, against pingouin",
        lambda: intraclass(replace(study)),
        lambda: pingouin.intraclass_corr(frame, "item", "rater", "rating"),
    )


def ranking(path):
    dataset, frame = howsure.read(path), pd.read_csv(path)
    sides = {"left": evalica.Winner.X, "right": evalica.Winner.Y, "tie": evalica.Winner.Draw}
    votes = frame["left"], frame["right"], frame["winner"].map(sides)
    return row(
        f"Ranking LLMFAO, against evalica's bootstrap of {RESAMPLES:,}",
        lambda: howsure.compare(dataset),
        lambda: evalica.bootstrap(
            evalica.bradley_terry, *votes, n_resamples=RESAMPLES, bootstrap_method="percentile"
        ),
    )


def a_million():
    study = draw(Design(200_000, 40, 5), 0)[0]
    words = replace(study, labels=tuple(np.array([*"abcde"])), level="nominal")
    return row(
        "Analysing 1,000,000 ratings, against the same as labels",
        lambda: howsure.analyze(replace(study)),
        lambda: howsure.analyze(replace(words)),
    )


if __name__ == "__main__":
    shared = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared")
    found = [correlations(100, 3), correlations(1600, 3), correlations(20_000, 10)]
    found += [ranking(shared / "pairs/llmfao.csv"), a_million()]
    show(("Job", "howsure", "The other", "Times faster"), found)
