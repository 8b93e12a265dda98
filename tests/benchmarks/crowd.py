"""Studies with gold labels, and the figures by which a model is scored on them."""

import csv
from dataclasses import replace

import numpy as np

from howsure.readers import read

FIGURES = ("Accuracy", "Brier", "ECE", "Sure", "Wrong when sure")


def load_all(folder, name="*"):
    """By name: each study without its gold, and its items' gold labels as codes, or -1."""
    studies = {}
    for path in sorted(folder.glob(f"{name}/labels.csv")):
        study = read(path).study()
        with path.with_name("gold.csv").open(encoding="utf-8") as file:
            gold = {row["item"]: row["label"] for row in csv.DictReader(file)}
        unused = sorted(set(gold.values()) - set(study.labels))
        study = replace(study, labels=(*study.labels, *unused))
        studies[path.parent.name] = study, replace(study, gold=gold).gold_label
    return studies


def given_gold(study, truth, items, random=True):
    """The study with gold on these items, and the truth of the others."""
    gold = {study.items[i]: study.labels[truth[i]] for i in items}
    audited = frozenset(gold if random else ())
    return replace(study, gold=gold, audited=audited), np.where(
        np.isin(np.arange(len(truth)), items), -1, truth
    )


def vote_share(study):
    return study.votes / study.per_item


def score(p, truth):
    """Accuracy, Brier, ECE, the share sure, and the share sure and wrong."""
    p, truth = p[:, truth >= 0], truth[truth >= 0]
    is_true, top = np.arange(len(p))[:, None] == truth, p.max(axis=0)
    leads, sure = p >= top - 1e-9, top >= 0.95
    right = (leads & is_true).sum(axis=0) / leads.sum(axis=0)
    ece = np.abs(np.bincount((top * 10).astype(int).clip(0, 9), top - right)).sum() / len(truth)
    brier = np.square(p - is_true).sum(axis=0).mean()
    return np.array([right.mean(), brier, ece, sure.mean(), (sure * (1 - right)).mean()])


def figures(scores):
    """The cells under FIGURES, for the mean over studies."""
    accuracy, brier, ece, sure, wrong = np.mean(list(scores), axis=0)
    wrong_when_sure = f"{wrong / sure:.1%}" if sure else ""
    return f"{accuracy:.3f}", f"{brier:.3f}", f"{ece:.3f}", f"{sure:.0%}", wrong_when_sure


def show(headings, rows):
    for cells in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(map(str, cells))} |")
    print(flush=True)
