"""Spend three judgments an item where the next batch says, on studies that recorded more.

python -m tests.benchmarks.replay [DATA_FOLDER [SEEDS]]
"""

from dataclasses import replace

import numpy as np

from howsure.labels import models
from howsure.labels.fits import fit_all
from howsure.labels.items import item_status
from howsure.planning.batch.allocation import Request, pair_keys
from howsure.planning.batch.assignment import assign, open_allocation, survey
from howsure.workflows.next_batch import next_batch
from tests.benchmarks.recorded import SEEDS, STUDIES, accuracy, load, print_table, random_turns

ROUNDS = 8


def replay(study, turn, choose, seed):
    """Which judgments are revealed: two an item, then what `choose` asks for in each round."""
    seen = turn < 2
    for rounds_left in range(ROUNDS, 0, -1):
        size = (3 * study.n_items - seen.sum()) // rounds_left
        seen[choose(study, turn, seen, int(size), seed)] = True
    return seen


def from_the_list(study, turn, seen, size, seed):
    """A random judgment for each item on the items-only list, passing over those with none left."""
    sofar = study.keep(seen)
    spent = int((sofar.per_item == study.per_item).sum())
    batch = next_batch(sofar, judgments=size + spent, items_only=True, seed=seed)
    upcoming = np.flatnonzero(turn == sofar.per_item[study.item])
    judgment = {study.items[study.item[n]]: n for n in upcoming}
    return [judgment[item] for item in dict.fromkeys(batch.rows["item"]) if item in judgment][:size]


def from_the_pairs(study, turn, seen, size, seed):
    """The batch of (item, annotator) pairs, among those that the study recorded."""
    sofar = study.keep(seen)
    _, fits = fit_all(sofar, "auto")
    request = Request(size, available=study.annotators)
    pool = survey(sofar, item_status(sofar, fits.fit) == "open", [], request)
    person = np.array([pool.people.index(name) for name in study.annotators])[study.annotator]
    hidden = np.flatnonzero(~seen)
    keys = pair_keys(study.item[hidden], person[hidden], len(pool.people))
    barred = np.setdiff1d(np.arange(study.n_items * len(pool.people)), keys)
    allocation = replace(open_allocation(pool, request, at_random=False), judged=barred)
    assign(allocation, pool, fits, False, np.random.default_rng(seed))
    judgment = dict(zip(keys.tolist(), hidden, strict=True))
    return [judgment[item * len(pool.people) + who] for item, who, _ in allocation.rows]


def trial(study, truth, seed):
    turn = random_turns(study, np.random.default_rng(seed))
    figures = [accuracy(study.keep(turn < n).votes, truth) for n in (3, 5, 7)]
    figures.append(accuracy(models.fit(study.keep(turn < 3)).p, truth))
    for choose in (from_the_list, from_the_pairs):
        seen = replay(study, turn, choose, seed)
        figures += [accuracy(models.fit(study.keep(seen)).p, truth), seen.sum() / study.n_items]
    return figures


def main():
    rows = {}
    for name in STUDIES:
        study, truth = load(name)
        rows[name] = np.mean([trial(study, truth, seed) for seed in SEEDS], axis=0)
    fixed = ["Majority of 3", "Majority of 5", "Majority of 7", "Model, fixed 3"]
    print_table([*fixed, "Items-only list", "an item", "Choosing the annotator", "an item"], rows)


if __name__ == "__main__":
    main()
