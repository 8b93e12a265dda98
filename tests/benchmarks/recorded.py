"""Real studies whose recorded judgments the planning benchmarks hide and reveal."""

import csv
import sys
from pathlib import Path

import numpy as np

from howsure.readers import read

STUDIES = ("rte", "dog", "tweet", "cf_amt", "bird", "zc_us", "web")
SEEDS = range(int(sys.argv[2]) if len(sys.argv) > 2 else 5)


def load(name):
    """The study, without gold, and each item's gold label as a code, or -1."""
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path("../shared/crowd")
    study = read(root / "full" / name / "labels.csv").study()
    with (root / "full" / name / "gold.csv").open() as file:
        gold = {row["item"]: study.labels.index(row["label"]) for row in csv.DictReader(file)}
    return study, np.array([gold.get(item, -1) for item in study.items])


def random_turns(study, rng):
    """(judgments,): each one's place, from 0, in a random order of its item's judgments."""
    order = np.lexsort((rng.random(study.n_judgments), study.item))
    turn = np.empty(study.n_judgments, dtype=int)
    turn[order] = np.arange(study.n_judgments) - np.searchsorted(study.item, study.item)
    return turn


def accuracy(support, truth):
    """Of the label with the most support (labels, items); a tie of n labels earns 1/n."""
    known = np.flatnonzero(truth >= 0)
    top = support[:, known] >= support[:, known].max(axis=0) - 1e-12
    return (top[truth[known], np.arange(len(known))] / top.sum(axis=0)).mean()


def print_table(headings, rows):
    """With a last row of means."""
    means = np.mean(list(rows.values()), axis=0)
    print(f"| Study | {' | '.join(headings)} |\n{'|---' * (len(headings) + 1)}|")
    for name, row in {**rows, "**Mean**": means}.items():
        print(f"| {name} | {' | '.join(f'{figure:.3f}' for figure in row)} |")
    print()
