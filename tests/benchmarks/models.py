"""The models on real studies: labels, gold, intervals, and speed beside the peers.

python -m tests.benchmarks.models DATA_FOLDER [--peers PYTHON] [--only labels gold intervals speed]
"""

import argparse
import json
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import howsure
from howsure.labels import models
from howsure.readers import read
from tests.benchmarks.crowd import FIGURES, figures, given_gold, load_all, score, show, vote_share
from tests.labels.models.simulated import coverage, from_dawid_skene, from_glad

PEERS = {"glad": "Potato", "dawid-skene": "crowd-kit Dawid-Skene", "mace": "crowd-kit MACE"}


def labels(options):
    for group in ("full", "small"):
        studies = load_all(options.data / group)
        scores = {"vote share": [score(vote_share(s), truth) for s, truth in studies.values()]}
        for model in models.MODELS:
            scores[model] = [score(models.fit(s, model).p, truth) for s, truth in studies.values()]
        show((f"{group}/", *FIGURES), [(name, *figures(s)) for name, s in scores.items()])
        show(
            (f"{group}/, auto", *FIGURES, "Majority's accuracy", "Vote share's Brier"),
            [
                (name, *figures([ours]), *figures([votes])[:2])
                for name, ours, votes in zip(
                    studies, scores["auto"], scores["vote share"], strict=True
                )
            ],
        )


def gold(options, size=100, draws=5):
    with_it, without = [], []
    for study, truth in load_all(options.data / "full").values():
        known, p = np.flatnonzero(truth >= 0), models.fit(study).p
        for seed in range(draws * (len(known) >= 300)):
            items = np.random.default_rng(seed).permutation(known)[:size]
            informed, others = given_gold(study, truth, items)
            with_it.append(score(models.fit(informed).p, others))
            without.append(score(p, others))
    show(
        ("auto", *FIGURES),
        [("no gold", *figures(without)), (f"{size} random gold items", *figures(with_it))],
    )


def intervals(options, runs=200):
    rows = []
    for name, draw, own, settings in [
        ("GLAD", from_glad, "glad", {}),
        ("GLAD, uneven label shares", from_glad, "glad", {"lopsided": True}),
        ("GLAD, 3 annotators", from_glad, "glad", {"annotators": 3, "per_item": 3}),
        ("Dawid-Skene", from_dawid_skene, "dawid-skene", {}),
        ("Dawid-Skene, uneven label shares", from_dawid_skene, "dawid-skene", {"lopsided": True}),
    ]:
        studies = [draw(seed, **settings) for seed in range(runs)]
        held = {model: coverage(studies, model) for model in models.MODELS}
        shares = [*(h["accuracy"] for h in held.values()), held[own].get("ability"), held[own]["p"]]
        rows.append((name, *(f"{share:.1%}" if share else "" for share in shares)))
    show(("Drawn from", *(f"Accuracy, {m}" for m in models.MODELS), "Ability", "p"), rows)
    rows = []
    for group in ("full", "small"):
        checks = [against_gold(*case) for case in load_all(options.data / group).values()]
        held, excess = np.mean([check for check in checks if check], axis=0)
        rows.append((f"{group}/", f"{held:.0%}", f"{excess:+.3f}"))
    show(("auto", "Holds the accuracy against gold", "Estimate less that accuracy"), rows)


def against_gold(study, truth):
    """For annotators with 20 or more judgments, of which gold covers nine in ten."""
    skills, gold = models.fit(study).skills, truth[study.item]
    if skills is None:
        return None
    tested = np.bincount(study.annotator, gold >= 0)
    right = np.bincount(study.annotator, gold == study.label) / tested.clip(1)
    held = (skills.accuracy_low <= right) & (right <= skills.accuracy_high)
    enough = (tested >= 20) & (tested >= 0.9 * study.per_annotator)
    return (held[enough].mean(), (skills.accuracy - right)[enough].mean()) if enough.any() else None


def speed(options):
    if not options.peers:
        print("Give --peers, a Python with crowd-kit and potato-annotation, to compare speed.")
        return
    command = [options.peers, Path(__file__).with_name("model_peers.py")]
    ours, theirs = {model: [] for model in [*PEERS, "auto"]}, {model: [] for model in PEERS}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:
        for name, (study, truth) in load_all(options.data / "full").items():
            path = options.data / "full" / name / "labels.csv"
            for model in PEERS:
                fit, seconds = _timed(models.fit, replace(study), model)
                ours[model].append((seconds, score(fit.p, truth)[0]))
                p, seconds = _ask(peer, model, path, study)
                theirs[model].append((seconds, score(p, truth)[0]))
            analysis, seconds = _timed(howsure.analyze, read(path))
            ours["auto"].append((seconds, score(analysis.fit.p, truth)[0]))
    rows = []
    for model, results in ours.items():
        rival = "glad" if model == "auto" else model
        (mine, right), (other, also) = np.transpose(results), np.transpose(theirs[rival])
        times = f"{mine.sum():.2f}", f"{other.sum():.1f}", f"{other.sum() / mine.sum():.1f}"
        rows.append((model, PEERS[rival], *times, f"{right.mean():.3f}", f"{also.mean():.3f}"))
    show(("howsure", "Peer", "Seconds", "Peer's", "Times faster", "Accuracy", "Peer's"), rows)


def _timed(work, *arguments):
    start = time.perf_counter()
    return work(*arguments), time.perf_counter() - start


def _ask(peer, model, path, study):
    print(json.dumps([model, str(path)]), file=peer.stdin, flush=True)
    answer = json.loads(peer.stdout.readline())
    column = {item: i for i, item in enumerate(answer["items"])}
    p = np.zeros((study.n_labels, study.n_items))
    for label, row in zip(answer["labels"], answer["p"], strict=True):
        p[study.labels.index(label)] = [row[column[item]] for item in study.items]
    return p, answer["seconds"]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (labels, gold, intervals, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default="../shared/crowd")
    parser.add_argument("--peers")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    for part in arguments.only:
        parts[part](arguments)
