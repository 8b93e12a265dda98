"""Record what irrCAC says of seeded random studies with gaps, in irrcac_answers.json.

irrCAC pins an old scipy, so run this in an environment of its own: `pip install irrCAC==0.4.4`.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from irrCAC.raw import CAC

STUDIES = 24


def random_ratings(rng, singles):
    """(items, annotators), NaN for a gap. The scale may skip numbers."""
    items, annotators = rng.integers(12, 30), rng.integers(2, 6)
    scale = np.sort(rng.choice(8, rng.integers(2, 6), replace=False)) + 1.0
    shares = rng.dirichlet(np.full(len(scale), 3))
    truth = rng.choice(scale, (items, 1), p=shares)
    guess = rng.choice(scale, (items, annotators), p=shares)
    ratings = np.where(rng.random(guess.shape) < rng.uniform(0.2, 0.9), truth, guess)
    ratings[rng.random(guess.shape) < rng.uniform(0, 0.35)] = np.nan
    return ratings[np.isfinite(ratings).sum(axis=1) >= (1 if singles else 2)]


def answers(ratings, singles):
    def ask(method, weights="identity"):
        found = getattr(CAC(pd.DataFrame(ratings), weights=weights, digits=9), method)()["est"]
        return {"value": found["coefficient_value"], "se": found["se"]}

    found = {
        "fleiss_kappa": ask("fleiss"),
        "gwet_ac1": ask("gwet"),
        "gwet_ac2": ask("gwet", "quadratic"),
        "brennan_prediger": ask("bp"),
    }
    if not singles:  # irrCAC would count an item with one judgment in its annotator's shares
        name = "cohen_kappa" if ratings.shape[1] == 2 else "conger_kappa"
        found[name] = ask("conger")
        found |= {f"{name}_{kind}": ask("conger", kind) for kind in ("linear", "quadratic")}
    return found


def main():
    rng, lines = np.random.default_rng(0), []
    for k in range(STUDIES):
        ratings = random_ratings(rng, singles=k % 2)
        rows = ["".join("." if np.isnan(x) else str(int(x)) for x in row) for row in ratings.T]
        lines.append(json.dumps({"ratings": rows, "expect": answers(ratings, singles=k % 2)}))
    Path(__file__).with_name("irrcac_answers.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()
