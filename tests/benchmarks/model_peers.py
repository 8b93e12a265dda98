"""Fit one peer to one labels.csv after another. Run by the peers' own Python, without howsure.

Reads lines of JSON `[peer, path]`, and answers each with `{seconds, items, labels, p}`.
"""

import json
import sys
import time

import pandas as pd
from crowdkit.aggregation import MACE, DawidSkene
from potato.psychometrics.irt import IRTModel


def timed(work, data):
    start = time.perf_counter()
    return work(data), time.perf_counter() - start


def potato(frame):
    model, seconds = timed(IRTModel().fit, list(frame.itertuples(index=False, name=None)))
    return pd.DataFrame({item: model.posterior(item) for item in model.item_ids()}).T, seconds


def crowd_kit(model):
    def fit(frame):
        return timed(model().fit_predict_proba, frame.set_axis(["task", "worker", "label"], axis=1))

    return fit


PEERS = {"glad": potato, "dawid-skene": crowd_kit(DawidSkene), "mace": crowd_kit(MACE)}

if __name__ == "__main__":
    for line in sys.stdin:
        peer, path = json.loads(line)
        p, seconds = PEERS[peer](pd.read_csv(path, dtype=str)[["item", "annotator", "label"]])
        table = {"items": list(p.index), "labels": list(p), "p": p.fillna(0).T.to_numpy().tolist()}
        print(json.dumps({"seconds": seconds, **table}), flush=True)
