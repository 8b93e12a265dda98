"""The files of an analysis, the same for the terminal and the page."""

import json
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from howsure.curation.filters import curate, kept_rows
from howsure.data.results import Table, plain
from howsure.data.scales import grades, is_ordered
from howsure.data.study import Study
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
    only_some = {
        "choices": analysis.study.choices and not analysis.study.subjective,
        "groups": analysis.groups,
        "timeline": analysis.timeline,
    }
    tables = [name for name in _TABLES if only_some.get(name, True)]
    return [*(f"{name}.{format}" for name in tables), *_TEXTS]


def analysis_file(analysis: Analysis, name: str, keep: str = "all") -> Iterator[bytes]:
    """One of `file_names`, made as it is read. `keep` filters the labels and the votes."""
    stem, _, format = name.partition(".")
    if name in _TEXTS:
        yield utf8(f"{_TEXTS[name](analysis, keep)}\n")
    elif name in file_names(analysis, format):
        yield from to_chunks(_TABLES[stem](analysis, kept_rows(analysis, keep)), format)
    else:
        raise InputError(f'There is no "{name}". There are: {", ".join(file_names(analysis))}.')


def summary(analysis: Analysis, keep: str = "all") -> dict[str, Any]:
    more = {
        "kept": curate(analysis, keep),
        "groups": analysis.groups,
        "timeline": analysis.timeline,
    }
    return {**plain(analysis.summary), **plain(more)}


def kept(analysis: Analysis, keep: str) -> Table:
    """The rows of `analysis.labels` that pass a filter.

    Args:
        analysis: What `analyze` returned.
        keep: "all", "unanimous", "settled" (with gold and decided items) or "ambiguous".
    """
    return analysis.labels.take(kept_rows(analysis, keep).tolist())


def _labels(analysis: Analysis, chosen: Ints) -> Columns:
    columns = analysis.label_columns()
    if len(chosen) == analysis.items.height:
        return columns
    return {name: _take(column, chosen) for name, column in columns.items()}


def _annotators(analysis: Analysis, chosen: Ints) -> Columns:
    """The machines that were kept apart come last, with no figures."""
    study, table = analysis.study, analysis.annotators
    people, attributes = study.annotators, study.attributes
    if judges := study.judges:
        n, people = judges.n_annotators, (*people, *judges.annotators)
        own = {
            "annotator": judges.annotators,
            "judgments": judges.per_annotator.tolist(),
            "kind": ["machine"] * n,
        }
        table = Table({name: [*cells, *own.get(name, [None] * n)] for name, cells in table.items()})
    about = {
        f"annotator:{n}": [own.get(who, "") for who in people] for n, own in attributes.items()
    }
    return table | about


def _votes(analysis: Analysis, chosen: Ints) -> Columns:
    study = analysis.study
    theirs = np.isin(study.item, chosen)
    columns = {
        "item": _take(study.items, study.item[theirs]),
        "annotator": _take(study.annotators or ("",), study.annotator[theirs]),
        "label": _take(study.labels, study.label[theirs]),
    }
    if is_ordered(study):  # or they could be read back as names
        columns["level"] = np.full(len(columns["item"]), study.level, dtype=object)
    if is_ordered(study) and grades(study) is None:
        columns["rank"] = _take([str(k + 1) for k in range(study.n_labels)], study.label[theirs])
    if study.time:
        columns["time"] = _take(study.time.values, study.time.codes[theirs])
    elif study.file and any(analysis.annotators.get("changed_at", ())):  # which the labels rest on
        turns = [f"file {n + 1}" for n in range(len(study.file.values))]
        columns["time"] = _take(turns, study.file.codes[theirs])
    if study.duration is not None:
        columns["duration"] = study.duration[theirs]
    if any(analysis.annotators.get("group", ())):  # which the labels rest on
        groups = [own or "" for own in analysis.annotators["group"]]
        columns["group"] = _take(groups, study.annotator[theirs])
    if study.machines or study.judges:
        kinds = ["machine" if name in study.machines else "person" for name in study.annotators]
        columns["kind"] = _take(kinds or ["person"], study.annotator[theirs])
    if study.judges:
        kept = {analysis.items["item"][i] for i in chosen}
        columns = _with_judges(columns, study.judges, study.level, kept)
    has_names = study.annotators or study.judges
    return {name: cells for name, cells in columns.items() if has_names or name != "annotator"}


def _with_judges(
    columns: dict[str, Any], judges: Study, level: str, kept: set[str]
) -> dict[str, Any]:
    rows = np.flatnonzero(np.array([item in kept for item in judges.items])[judges.item])
    own = {
        "item": _take(judges.items, judges.item[rows]),
        "annotator": _take(judges.annotators, judges.annotator[rows]),
        "label": _take(judges.labels, judges.label[rows]),
        "level": np.full(len(rows), level, dtype=object),
        "rank": np.full(len(rows), "", dtype=object),
        "time": np.full(len(rows), "", dtype=object),
        "group": np.full(len(rows), "", dtype=object),
        "duration": np.full(len(rows), np.nan),
        "kind": np.full(len(rows), "machine", dtype=object),
    }
    return {name: np.concatenate([cells, own[name]]) for name, cells in columns.items()}


def _groups(analysis: Analysis, chosen: Ints) -> Columns:
    assert analysis.groups
    table, n = analysis.groups.table, analysis.groups.table.height
    shares = analysis.groups.shares
    return table | {
        f"share:{shares['label'][k]}": shares["share"][k : k + n]
        for k in range(0, shares.height, n)
    }


def _choices(analysis: Analysis, chosen: Ints) -> Columns:
    """A row for each item and choice."""
    items, parts = chosen[chosen < analysis.study.n_items], []
    decided = [analysis.study.decided.get(analysis.study.items[i]) for i in items]
    is_open = np.array([label is None for label in decided], dtype=np.bool_)
    sets = [analysis.study.choices_in(label) if label else () for label in decided]
    for study, fit in zip(analysis.study.parts(), analysis.fit.parts, strict=True):
        choice, (most_chosen, tie) = study.labels[1], majority(study)
        ticked = np.array([choice in own for own in sets], dtype=np.bool_)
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


_TABLES: dict[str, Callable[[Analysis, Ints], Columns]] = {
    "labels": _labels,
    "annotators": _annotators,
    "votes": _votes,
    "codebook": lambda analysis, _: analysis.codebook.items,
    "choices": _choices,
    "groups": _groups,
    "timeline": lambda analysis, _: analysis.timeline.annotators if analysis.timeline else {},
}
_TEXTS: dict[str, Callable[[Analysis, str], str]] = {
    "summary.json": lambda *given: json.dumps(summary(*given), indent=2, allow_nan=False),
    "methods.txt": methods,
    "references.bib": lambda analysis, _: bibtex(methods(analysis)),
}
