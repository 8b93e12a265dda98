"""False flags and power of the codebook checks: python -m tests.benchmarks.codebook [DATA_FOLDER]

With a folder of real studies, it also prints what is flagged in them.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import howsure
from tests.benchmarks.scenarios import Scenario, draw

SEEDS = 100
BASE = Scenario()
SOUND = {
    "The base design": BASE,
    "3 judgments an item": replace(BASE, per_item=3),
    "5 annotators, all on 200 items": replace(
        BASE, items=200, per_item=5, accuracy=(0.6, 0.7, 0.8, 0.85, 0.9)
    ),
    "Equal annotators": replace(BASE, accuracy=(0.75,) * 15),
    "A crowd of 200, 3 judgments an item, 2 labels": replace(
        BASE, per_item=3, shares=(0.5, 0.5), accuracy=tuple(np.linspace(0.6, 0.9, 200))
    ),
    "A crowd of 200, 9 judgments an item": replace(
        BASE, accuracy=tuple(np.linspace(0.5, 0.9, 200))
    ),
    "2 labels": replace(BASE, shares=(0.5, 0.5)),
    "2 labels, 90% and 10%": replace(BASE, shares=(0.9, 0.1)),
    "The same, 3 each on 3,000 items": replace(BASE, shares=(0.9, 0.1), per_item=3, items=3000),
    "10 labels": replace(BASE, shares=(0.1,) * 10),
    "Very uneven difficulty (sd 1.0)": replace(BASE, easiness_sd=1.0),
    "15% of items ambiguous to everyone": replace(BASE, ambiguous=0.15),
    "Each item lures mistakes to one label": replace(BASE, lure=0.8),
    "Personal confusions": replace(BASE, bias_sd=0.5),
    "3 annotators always give one label": replace(BASE, constant=3),
    "The same, with labels 90% and 10%": replace(BASE, constant=3, shares=(0.9, 0.1)),
    "Everyone's mistakes go to the next label": replace(BASE, neighbour=0.8),
}
FAULTY = {
    "5% of items, any two labels": replace(BASE, faulty=0.05),
    "The same, weaker among the item's nine": replace(BASE, faulty=0.05, weaker_on_item=True),
    "The same, the weaker half misled": replace(BASE, faulty=0.05, weaker=0.5),
    "The same, 5 judgments an item": replace(BASE, faulty=0.05, per_item=5),
    "5% of items, one pair": replace(BASE, faulty=0.05, one_pair=True),
    "5%, one pair, 3 judgments an item": replace(BASE, faulty=0.05, one_pair=True, per_item=3),
    "15%, one pair, 3 judgments an item": replace(BASE, faulty=0.15, one_pair=True, per_item=3),
    "10%, one pair, 3 each on 3,000 items": replace(
        BASE, faulty=0.1, one_pair=True, per_item=3, items=3000
    ),
}


def trial(scenario, seed):
    """Shares of sound and of faulty items flagged, and whether any pair, or the planted one, is."""
    study, _, faulty = draw(scenario, seed)
    codebook = howsure.analyze(study).codebook
    pairs = {(row["ablest"], row["others"]) for row in codebook.pairs.rows() if row["flagged"]}
    listed = faulty[[int(item) for item in codebook.items["item"][: faulty.sum()]]]
    return {
        "false": codebook.flags[~faulty].mean(),
        "found": codebook.flags[faulty].sum() / max(faulty.sum(), 1),
        "listed": listed.sum() / max(faulty.sum(), 1),
        "any_pair": bool(pairs),
        "planted_pair": ("0", "1") in pairs,
    }


def trials(scenario, seeds):
    results = [trial(scenario, seed) for seed in range(seeds)]
    return {name: np.array([result[name] for result in results]) for name in results[0]}


def print_synthetic():
    print("| Nothing wrong | Items flagged | In the worst study | Studies with a pair flagged |")
    print("|---|---|---|---|")
    for name, scenario in SOUND.items():
        t = trials(scenario, SEEDS)
        false = t["false"]
        print(f"| {name} | {false.mean():.2%} | {false.max():.2%} | {t['any_pair'].mean():.0%} |")
    print("\n| Fault | Faulty items flagged | Sound items flagged | Top of the list | Pair found |")
    print("|---|---|---|---|---|")
    for name, scenario in FAULTY.items():
        t = {figure: values.mean() for figure, values in trials(scenario, SEEDS).items()}
        pair = f"{t['planted_pair']:.0%}" if scenario.one_pair else ""
        print(f"| {name} | {t['found']:.0%} | {t['false']:.2%} | {t['listed']:.0%} | {pair} |")


def print_real(folder):
    print("\n| Study | Items flagged | Pairs flagged |")
    print("|---|---|---|")
    for path in sorted(folder.glob("full/*/labels.csv")):
        codebook = howsure.analyze(path).codebook
        items, pairs = codebook.flags.mean(), sum(codebook.pairs["flagged"])
        print(f"| {path.parent.name} | {items:.1%} | {pairs} |")


if __name__ == "__main__":
    print_synthetic()
    if len(sys.argv) > 1:
        print_real(Path(sys.argv[1]))
