"""How often the 95% intervals of the agreement coefficients hold the true value.

python -m tests.benchmarks.coverage
"""

from itertools import product

import numpy as np
from scipy.special import ndtr

from howsure.coefficients import summarise
from tests.coefficients.populations import Design, Population, coverage, even

STUDIES = 2_000
BELL = tuple(np.diff(ndtr([-np.inf, *np.linspace(-3, 3, 40), np.inf])))
SKEWED = (0.7, 0.15, 0.08, 0.05, 0.02)

# Each scale's label shares, level, processes, and whether its labels are balanced.
SCALES = {
    "2 labels": (even(2), "nominal", ("guessing", "unclear"), True),
    "5 labels": (even(5), "nominal", ("guessing", "unclear"), True),
    "5 points, ordinal": (even(5), "ordinal", ("guessing", "noise"), True),
    "41 points, bell-shaped, interval": (BELL, "interval", ("guessing", "noise"), True),
    "9 points, ratio": (even(9), "ratio", ("noise",), True),
    "7 sets of 3 choices, MASI": (even(7), "masi", ("guessing",), True),
    "2 labels, one at 15%": ((0.85, 0.15), "nominal", ("guessing", "unclear"), False),
    "2 labels, one at 4%": ((0.96, 0.04), "nominal", ("guessing", "unclear"), False),
    "5 points, 70% on one, ordinal": (SKEWED, "ordinal", ("noise",), False),
    "5 points, 70% on one, interval": (SKEWED, "interval", ("guessing", "noise"), False),
}
STRENGTHS = (0.05, 0.4, 0.667, 0.8, 0.95)
PANELS = ((2, 0), (3, 0), (4, 0.35), (8, 0))  # annotators, and the share of gaps
DESIGNS = [*(Design(items, *panel) for items in (30, 60) for panel in PANELS), Design(300, 3, 0.2)]
OTHERS = (
    "percent_agreement",
    "unanimous",
    "cohen_kappa",
    "cohen_kappa_linear",
    "cohen_kappa_quadratic",
    "conger_kappa",
    "fleiss_kappa",
    "gwet_ac1",
    "gwet_ac2",
    "brennan_prediger",
)


def alpha_cells(scale):
    """For each setting: whether 92 to 97% is the aim, rather than 90% or more, and the coverage."""
    shares, level, processes, balanced = SCALES[scale]
    for p, (process, strength) in enumerate(product(processes, STRENGTHS)):
        population = Population(process, shares, strength, level)
        for d, design in enumerate(DESIGNS):
            covered = coverage(population, design, STUDIES, seed=(p, d))
            yield balanced and population.alpha <= 0.8, covered, population, design


def print_alpha():
    print("| Scale | Aim | Settings | Lowest | Mean | Highest | Outside the aim |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for scale in SCALES:
        cells = list(alpha_cells(scale))
        for strict, aim, low, high in ((True, "92–97%", 0.92, 0.97), (False, "90% up", 0.9, 1)):
            if len(found := np.array([cell[1] for cell in cells if cell[0] == strict])):
                outside = np.count_nonzero((found < low) | (found > high))
                print(f"| {scale} | {aim} | {_spread(found)} | {outside} |", flush=True)


def print_others():
    rng, found = np.random.default_rng(0), {name: [] for name in OTHERS}
    scales = ((even(2), "nominal"), ((0.9, 0.1), "nominal"), (even(5), "ordinal"))
    for (shares, level), strength, panel in product(scales, (0.4, 0.9), ((2, 0), (4, 0.35))):
        population = Population("noise", shares, strength, level)
        truth = summarise(population.draw(Design(500_000, *panel), rng))
        for items in (30, 100):
            runs = [summarise(population.draw(Design(items, *panel), rng)) for _ in range(STUDIES)]
            for name in OTHERS:
                if (true := getattr(truth, name)) and true.value is not None:
                    got = (getattr(run, name) for run in runs)
                    held = [c.low <= true.value <= c.high for c in got if c.low is not None]
                    found[name].append(np.mean(held))
    print("| Coefficient | Settings | Lowest | Mean | Highest |")
    print("|---|--:|--:|--:|--:|")
    for name, shares in found.items():
        print(f"| `{name}` | {_spread(np.array(shares))} |")


def _spread(shares):
    return f"{len(shares)} | {shares.min():.1%} | {shares.mean():.1%} | {shares.max():.1%}"


if __name__ == "__main__":
    print_alpha()
    print()
    print_others()
