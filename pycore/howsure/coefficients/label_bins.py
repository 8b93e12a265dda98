"""The labels as tables show them: rare ones pooled, or a fine scale cut into ranges."""

import numpy as np

from howsure.data import scales
from howsure.data.study import Study
from howsure.data.tally import Tally
from howsure.records import record
from howsure.stats.arrays import Floats, Ints

MAX_LABELS = 100
_RANGES = 10


@record
class LabelBins:
    names: tuple[str, ...]
    votes: Tally
    single: int  # how many of the leading names stand for one label each
    note: str | None = None

    @classmethod
    def of(cls, study: Study, votes: Tally) -> "LabelBins":
        if scales.is_ordered(study) and study.n_labels > scales.MAX_SCALE_POINTS:
            names, code = _ranges(study.labels, votes.per_label(1.0))
            single, note = 0, f"The {study.n_labels:,} values are grouped into {len(names)} ranges."
        elif study.n_labels > MAX_LABELS:
            names, code = _commonest(study.labels, votes.per_label(1.0))
            single, note = MAX_LABELS, f"Labels beyond the {MAX_LABELS} most used are pooled."
        else:
            return cls(study.labels, votes, study.n_labels)
        pooled = Tally.of(study.item, code[study.label], study.n_items, len(names))
        return cls(names, pooled, single, note)


def _ranges(labels: tuple[str, ...], totals: Floats) -> tuple[tuple[str, ...], Ints]:
    """Ranges with about as many judgments each, and (labels,) the range of each label."""
    tenth = np.minimum(scales.midranks(totals) * _RANGES, _RANGES - 1).astype(np.intp)
    _, starts, code = np.unique(tenth, return_index=True, return_inverse=True)
    ends = np.append(starts[1:], len(labels)) - 1
    bounds = zip(starts, ends, strict=True)
    return tuple(labels[a] if a == b else f"{labels[a]} to {labels[b]}" for a, b in bounds), code


def _commonest(labels: tuple[str, ...], totals: Floats) -> tuple[tuple[str, ...], Ints]:
    kept = np.sort(np.argsort(-totals, kind="stable")[:MAX_LABELS])
    code = np.full(len(labels), MAX_LABELS, dtype=np.intp)
    code[kept] = np.arange(MAX_LABELS)
    return (*(labels[k] for k in kept), f"(the other {len(labels) - MAX_LABELS:,})"), code
