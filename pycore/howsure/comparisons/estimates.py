"""Each system's mean, or its strength in the model of Bradley and Terry (1952)."""

import numpy as np

from howsure.comparisons.clusters import Estimates
from howsure.comparisons.design import Design
from howsure.stats.arrays import Bools, Floats, total
from howsure.stats.special import expit

_MOST_STEPS = 100


def means(design: Design) -> Estimates:
    """Every item counts the same, however many judged it."""
    (system,), n = design.system, len(design.systems)
    weight = design.evening / np.bincount(design.item)[design.item]
    items = total(system, weight, n)
    value = total(system, weight * design.outcome, n) / items
    pull = weight * (design.outcome - value[system])
    # One more answer a step away, so that a system with nothing but top marks has some doubt.
    distinct = np.unique(design.outcome)
    step = np.diff(distinct).min() if distinct[1:].size else 1.0
    doubt = step**2 * total(system, weight**2, n) / np.bincount(system)
    whole, own = (
        (total(system, each**2, n) + doubt) / items**2
        for each in (pull, weight * _within_prompts(design, design.outcome - value[system]))
    )
    # What the prompts add to every system alike drops out of a difference.
    shared = (whole - own).clip(0)
    covariance = (shared + shared[:, None]) / 2 + np.diag(whole - shared)
    return Estimates(value, np.diag(1 / items), design.system, pull[None], weight, covariance)


def _within_prompts(design: Design, residual: Floats) -> Floats:
    """(judgments,): less their prompt's mean, where several systems had it."""
    prompt, size = design.prompt, np.bincount(design.prompt).clip(1)
    is_shared = (np.bincount(design.prompt_cells[0]) > 1)[prompt]
    within = residual - (np.bincount(prompt, residual) / size)[prompt]
    return np.where(is_shared, within * np.sqrt(size / (size - 1).clip(1))[prompt], residual)


def meetings(design: Design) -> Floats:
    """(first, second): the wins of each system over each other one, a tie as half."""
    (first, second), n = design.system, len(design.systems)
    wins = total(first * n + second, design.outcome, n * n)
    return (wins + total(second * n + first, 1 - design.outcome, n * n)).reshape(n, n)


def reaches(linked: Bools) -> Bools:
    """(n, n): whether a chain of links leads from each to each."""
    reach = linked | np.eye(len(linked), dtype=bool)
    while ((wider := reach * 1.0 @ reach > 0) != reach).any():
        reach = wider
    return reach


def strengths(design: Design, side_ties: int = 0) -> Estimates:
    """Log strengths, centred on 0, by Newton's method.

    With `side_ties`, the last is the first side's, drawn toward 0 by that many imagined ties.
    Where some systems never lost to the rest, the likeliest strength is infinite (Ford 1957). Every
    system is then given one more tie, with a system of average strength.
    """
    n, (first, second), outcome = len(design.systems), design.system, design.outcome
    with_side = side_ties > 0
    pairs, pair = np.unique(first * n + second, return_inverse=True)
    met, won = np.bincount(pair), np.bincount(pair, outcome)
    columns = np.array([*np.divmod(pairs, n), *[np.full(len(pairs), n)] * with_side])
    signs, size = np.array([1.0, -1.0, 1.0])[: len(columns), None], n + with_side
    ties = np.append(np.full(n, not reaches(meetings(design) > 0).all()), [side_ties] * with_side)
    centring = np.pad(np.eye(n) - 1 / n, (0, int(with_side)))
    centring[n:, n:] = 1
    value = np.zeros(size)
    for _ in range(_MOST_STEPS):
        p, prior = expit((signs * value[columns]).sum(axis=0)), expit(value)
        slope = total(columns.ravel(), (signs * (won - met * p)).ravel(), size) + ties * (
            0.5 - prior
        )
        cells, spread = (
            columns[:, None] * size + columns,
            (signs * signs.T)[..., None] * met * p * (1 - p),
        )
        information = total(cells.ravel(), spread.ravel(), size * size).reshape(size, size)
        information += np.diag(ties * prior * (1 - prior)) + (np.eye(size) - centring)
        step = centring @ np.linalg.solve(information, centring @ slope)
        value += step / max(np.abs(step).max() / 2, 1)
        if np.abs(step).max() < 1e-9:
            break
    bread, residual, weight = (
        centring @ np.linalg.inv(information) @ centring,
        outcome - p[pair],
        (p * (1 - p))[pair],
    )
    # Ties make outcomes vary less than tosses of a coin would.
    dispersion = (residual @ residual + 1) / (weight.sum() + 1)
    return Estimates(value, bread, columns[:, pair], signs * residual, weight, dispersion * bread)
