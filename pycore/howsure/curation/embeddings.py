"""The user's own vectors for the items: from a table with ids, or an array in a stated order."""

import io
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from howsure.curation.features import Singles
from howsure.data.cells import as_text, parsed, quoted, tidy
from howsure.errors import InputError
from howsure.readers import File, names, read_table
from howsure.stats.arrays import Ints


def vectors_for(
    source: Any, judged: Sequence[str], learnt: Sequence[str], scored: Sequence[str], new: Ints
) -> Singles:
    """A row for each of `learnt`, then for each of the `new` among `scored`."""
    if (vectors := _array(source)) is None:
        ids, vectors = _table(source)
        if clash := {*learnt}.intersection(scored[i] for i in new):
            raise InputError(
                f"The id {quoted(clash, 1)} has one text among the labels and another among the "
                "candidates. Give each its own id."
            )
        start = None
    elif len(vectors) == len(scored) and {*learnt} <= {*scored}:
        ids, start = list(scored), 0
    elif len(vectors) == len(judged) + len(scored):
        ids, start = list(judged), len(judged)
    else:
        raise InputError(
            f"The embeddings have {len(vectors):,} rows and no ids. Give one for each of the "
            f"{len(judged):,} labelled items, in the order of labels.csv, and then for each of the "
            f"{len(scored):,} candidates. Or give a table with a column of ids."
        )
    row = {item: n for n, item in enumerate(ids)}
    wanted = [*learnt, *(scored[i] for i in new if start is None)]
    if absent := [item for item in wanted if item not in row]:
        raise InputError(
            f"The embeddings lack the item {quoted(absent, 3)}. Give a vector for every item and "
            "candidate."
        )
    found: Singles = vectors[
        [*map(row.__getitem__, wanted), *(() if start is None else start + new)]
    ]
    if not np.isfinite(found).all():
        raise InputError("The embeddings hold empty or infinite values. Fill them in.")
    return found


def _array(source: Any) -> Singles | None:
    name = source.name if isinstance(source, File) else source
    try:
        if isinstance(name, str | PathLike) and str(name).lower().endswith(".npy"):
            data = source.data if isinstance(source, File) else Path(source).read_bytes()
            source = np.load(io.BytesIO(data), allow_pickle=False)
        if not isinstance(source, np.ndarray):
            return None
        if source.ndim != 2 or not source.size:
            raise ValueError("it is no table of items by dimensions")
        return source.astype(np.float32)
    except (OSError, ValueError, EOFError, TypeError) as error:
        raise InputError(
            f"The embeddings cannot be read as an array of numbers: {error}."
        ) from error


def _table(source: Any) -> tuple[list[str], Singles]:
    table = read_table(source)
    key = next((name for name in table if names.hint(name) == "item"), None)
    key = key or next((name for name in table if names.hint(name) == "id"), next(iter(table)))
    first = {name: parsed(as_text(cells[0])) for name, cells in table.items() if name != key}
    listed = [name for name in first if isinstance(first[name], list)]
    # A label or a row number beside the dimensions must not be learnt from.
    spread = [name for name in first if names.hint(name) is None and name]
    try:
        if listed:
            vectors = np.array(
                [own if isinstance(own, list) else parsed(own) for own in table[listed[-1]]],
                dtype=np.float32,
            )
        else:
            vectors = np.array([table[name] for name in spread], dtype=np.float32).T
        if vectors.ndim != 2 or not vectors.size:
            raise ValueError
    except (ValueError, TypeError) as error:
        raise InputError(
            "The embeddings need a column of ids, and either a column of equally long lists of "
            "numbers or a column of numbers for each dimension."
        ) from error
    return [tidy(as_text(own)) for own in table[key]], vectors
