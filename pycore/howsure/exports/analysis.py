"""The files of an analysis, the same for the terminal and the page."""

import json
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from howsure.curation.filters import Curation, curate
from howsure.data.results import Table, plain
from howsure.errors import InputError
from howsure.exports.references import bibtex
from howsure.exports.tables import Columns, check_format, to_chunks, utf8
from howsure.exports.writeup import methods
from howsure.labels.analysis import Analysis
from howsure.labels.models.votes import majority
from howsure.stats.arrays import Ints

_NO_YES = "no", "yes"


def file_names(analysis: Analysis, format: str = "csv") -> list[str]:
    check_format(format)
    tables = [name for name in _TABLES if name != "choices" or analysis.study.choices]
    return [*(f"{name}.{format}" for name in tables), *_TEXTS]


def analysis_file(analysis: Analysis, name: str, keep: str = "all") -> Iterator[bytes]:
    """One of `file_names`, made as it is read. `keep` filters the labels and the votes."""
    stem, _, format = name.partition(".")
    if name in _TEXTS:
        yield utf8(f"{_TEXTS[name](analysis, keep)}\n")
    elif name in file_names(analysis, format):
        yield from to_chunks(_TABLES[stem](analysis, curate(analysis, keep)), format)
    else:
        raise InputError(f'There is no "{name}". There are: {", ".join(file_names(analysis))}.')


def summary(analysis: Analysis, keep: str = "all") -> dict[str, Any]:
    return {**plain(analysis.summary), "kept": plain(curate(analysis, keep))}


def kept(analysis: Analysis, keep: str) -> Table:
    """The rows of `analysis.labels` that pass a filter.

    Args:
        analysis: What `analyze` returned.
        keep: "all", "unanimous", "settled" (with gold and decided items) or "ambiguous".
    """
    return analysis.labels.take(curate(analysis, keep).rows.tolist())


def _labels(analysis: Analysis, chosen: Curation) -> Columns:
    columns = analysis.label_columns()
    if chosen.items == chosen.of:
        return columns
    return {name: _take(column, chosen.rows) for name, column in columns.items()}


def _annotators(analysis: Analysis, chosen: Curation) -> Columns:
    people, attributes = analysis.study.annotators, analysis.study.attributes
    about = {
        f"annotator:{n}": [own.get(who, "") for who in people] for n, own in attributes.items()
    }
    return analysis.annotators | about


def _votes(analysis: Analysis, chosen: Curation) -> Columns:
    study = analysis.study
    theirs = np.isin(study.item, chosen.rows)
    columns = {
        "item": _take(study.items, study.item[theirs]),
        "annotator": _take(study.annotators or ("",), study.annotator[theirs]),
        "label": _take(study.labels, study.label[theirs]),
    }
    if study.time:
        columns["time"] = _take(study.time.values, study.time.codes[theirs])
    if study.duration is not None:
        columns["duration"] = study.duration[theirs]
    return {
        name: cells for name, cells in columns.items() if study.annotators or name != "annotator"
    }


def _choices(analysis: Analysis, chosen: Curation) -> Columns:
    """A row for each item and choice."""
    items, parts = chosen.rows[chosen.rows < analysis.study.n_items], []
    decided = [analysis.study.decided.get(analysis.study.items[i]) for i in items]
    is_open = np.array([label is None for label in decided], dtype=np.bool_)
    sets = [analysis.study.choices_in(label) if label else () for label in decided]
    for study, fit in zip(analysis.study.parts(), analysis.fit.parts, strict=True):
        choice, (most_chosen, tie) = study.labels[1], majority(study)
        ticked = [choice in own for own in sets]
        parts.append(
            {
                "item": _take(study.items, items),
                "choice": np.full(len(items), choice, dtype=object),
                "label": _take(_NO_YES, np.where(is_open, fit.label[items], ticked)),
                "p": np.where(is_open, fit.confidence[items], np.nan),
                "p_low": np.where(is_open, fit.low[items], np.nan),
                "p_high": np.where(is_open, fit.high[items], np.nan),
                "majority": _take(_NO_YES, most_chosen[items]),
                "tie": (tie | fit.tie)[items],
            }
        )
    return {name: np.column_stack([part[name] for part in parts]).ravel() for name in parts[0]}


def _take(column: Any, rows: Ints) -> Any:
    return (column if isinstance(column, np.ndarray) else np.array(column, dtype=object))[rows]


_TABLES: dict[str, Callable[[Analysis, Curation], Columns]] = {
    "labels": _labels,
    "annotators": _annotators,
    "votes": _votes,
    "codebook": lambda analysis, _: analysis.codebook.items,
    "choices": _choices,
}
_TEXTS: dict[str, Callable[[Analysis, str], str]] = {
    "summary.json": lambda *given: json.dumps(summary(*given), indent=2, allow_nan=False),
    "methods.txt": methods,
    "references.bib": lambda analysis, _: bibtex(methods(analysis)),
}
