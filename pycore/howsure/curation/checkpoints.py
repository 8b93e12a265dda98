"""A classifier's probabilities for each item at each checkpoint, from a table."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from howsure.curation.candidates import GROUP_NAMES
from howsure.data.cells import as_text, tidy
from howsure.data.results import Table
from howsure.errors import InputError
from howsure.records import record
from howsure.stats.arrays import Floats, Ints, ordered

# The names that a column of each role can have, the preferred one first.
_NAMES = {
    "item": ("item", "item_id", "id", "candidate", "candidate_id", "example_id", "task"),
    "checkpoint": ("checkpoint", "ckpt", "epoch", "step"),
    "group": GROUP_NAMES,
    "text": ("text", "response", "sentence"),
    "score": ("score", "filter_score"),
    "label": ("label", "class"),
    "probability": ("probability", "prob", "p"),
    "probabilities": ("probabilities", "probs"),
}
_PREFIX = re.compile(r"(?:p|prob|probability)[:_.](.+)", re.IGNORECASE | re.DOTALL)
_SHAPE = "It needs the columns item and checkpoint, and p:<label> for each label."
_ROUNDING = 1e-6


@record
class Checkpoints:
    """Items are in the file's order, which settles ties."""

    items: tuple[str, ...]
    names: tuple[str, ...]  # of the checkpoints, from first to last
    labels: tuple[str, ...]
    p: Floats  # (checkpoints, labels, items); a column need not sum to 1
    groups: tuple[str, ...] | None  # (items,); "" is no group
    texts: tuple[str, ...] | None
    scores: Floats | None  # (items,), read only on request
    fields: dict[str, tuple[str, ...]]  # from the columns item:<field>

    def scoring_at_least(self, cut_off: float) -> "Checkpoints":
        if self.scores is None:
            raise InputError('--min-score needs a column "score" in the checkpoints file.')
        kept = self.scores >= cut_off
        if not kept.any():
            raise InputError(
                f"No candidate scores {cut_off:g} or more; the highest is {self.scores.max():g}. "
                "Lower --min-score."
            )
        return replace(
            self,
            items=tuple(compress(self.items, kept)),
            p=self.p[:, :, kept],
            groups=self.groups and tuple(compress(self.groups, kept)),
            texts=self.texts and tuple(compress(self.texts, kept)),
            scores=self.scores[kept],
            fields={name: tuple(compress(own, kept)) for name, own in self.fields.items()},
        )


def parse(table: Table, group_column: str | None = None, scored: bool = False) -> Checkpoints:
    if not table.height:
        raise InputError(f"The checkpoints file has no rows. {_SHAPE}")
    roles = _roles(table, group_column)
    items, item = _coded(_ids(table, roles["item"]))
    at = _ids(table, roles["checkpoint"]) if "checkpoint" in roles else [""] * table.height
    names, checkpoint = _coded(at, sorted(set(at), key=_by_numbers))
    labels, row, label, value = _probabilities(table, roles)
    p = _arranged((names, labels, items), (checkpoint[row], label, item[row]), value)

    def per_item(role: str) -> tuple[str, ...] | None:
        return _per_item(table, roles[role], items, item) if role in roles else None

    scores = _scores(cells, items) if scored and (cells := per_item("score")) else None
    fields = {n[5:]: _per_item(table, n, items, item) for n in table if n.startswith("item:")}
    return Checkpoints(items, names, labels, p, per_item("group"), per_item("text"), scores, fields)


def _roles(table: Table, group_column: str | None) -> dict[str, str]:
    if group_column is not None and group_column not in table:
        raise InputError(
            f'The checkpoints file has no column "{group_column}". Give --group-column one of: '
            f"{', '.join(table)}."
        )
    free = {name.strip().lower(): name for name in table if name != group_column}
    roles = {} if group_column is None else {"group": group_column}
    for role, names in _NAMES.items():
        if found := [free[name] for name in names if name in free]:
            roles.setdefault(role, found[0])
    if "item" not in roles:
        raise InputError(f"The checkpoints file has no column of item ids. {_SHAPE}")
    return roles


def _probabilities(
    table: Table, roles: dict[str, str]
) -> tuple[tuple[str, ...], Ints, Ints, Floats]:
    """The labels, and for each probability in the table its row, its label and its value."""
    rows = np.arange(table.height, dtype=np.intp)
    columns = _label_columns(table, roles)
    if not columns and {"label", "probability"} <= roles.keys():
        labels, label = _coded(_ids(table, roles["label"]))
        return labels, rows, label, _checked(table[roles["probability"]], roles["probability"])
    columns = columns or _bare_columns(table, roles)
    if not columns:
        raise InputError(f"The checkpoints file has no probabilities. {_SHAPE}")
    values = np.concatenate([_checked(cells, name) for name, cells in columns.items()])
    label = np.repeat(np.arange(len(columns), dtype=np.intp), table.height)
    return tuple(columns), np.tile(rows, len(columns)), label, values


def _label_columns(table: Table, roles: dict[str, str]) -> dict[str, list[Any]]:
    """Columns that say they are a label's probability, by a prefix or by being nested."""
    if "probabilities" not in roles:
        return {found[1]: table[name] for name in table if (found := _PREFIX.fullmatch(name))}
    cells = table[roles["probabilities"]]
    if not all(isinstance(cell, dict | list) for cell in cells):
        raise InputError(
            f'In the checkpoints file, "{roles["probabilities"]}" must hold a JSON object from '
            "labels to probabilities in every row. In a CSV, use a column p:<label> for each label."
        )
    records = [cell if isinstance(cell, dict) else dict(enumerate(cell)) for cell in cells]
    labels = dict.fromkeys(label for own in records for label in own)
    return {str(label): [own.get(label) for own in records] for label in labels}


def _bare_columns(table: Table, roles: dict[str, str]) -> dict[str, list[Any]]:
    """Unmarked columns of numbers. Several must sum to 1, or a loss could pass for a label."""
    if "probability" in roles:
        return {roles["probability"]: table[roles["probability"]]}
    known = {name for names in _NAMES.values() for name in names}
    rest = (n for n in table if n.strip().lower() not in known and n not in roles.values())
    values = {name: np.array([_number(cell) for cell in table[name]]) for name in rest}
    values = {name: column for name, column in values.items() if np.isfinite(column).any()}
    if len(values) > 1 and (np.abs(sum(values.values()) - 1) > 0.02).any():
        raise InputError(
            "Cannot tell which columns of the checkpoints file are probabilities: "
            f"{', '.join(values)} do not add up to 1. Name each label's column p:<label>."
        )
    return {name: table[name] for name in values}


def _checked(cells: Sequence[Any], name: str) -> Floats:
    values = np.array([_number(cell) for cell in cells])
    if (bad := ~((values >= -_ROUNDING) & (values <= 1 + _ROUNDING))).any():
        row = int(bad.argmax())
        raise InputError(
            f'Row {row + 1:,} of the checkpoints file has "{as_text(cells[row])}" for "{name}", '
            "which is not a probability from 0 to 1. If these are logits, save their softmax."
        )
    return values


def _arranged(axes: tuple[tuple[str, ...], ...], index: tuple[Ints, ...], value: Floats) -> Floats:
    """(checkpoints, labels, items). Variability is comparable only if no cell is missing."""
    names, labels, items = axes
    checkpoint, label, item = index
    within = checkpoint.astype(np.int64) * len(labels) + label
    per_item = len(names) * len(labels)
    cells = ordered(item.astype(np.int64) * per_item + within)

    def place(cell: int) -> tuple[str, str]:
        i, (c, k) = cell // per_item, divmod(cell % per_item, len(labels))
        return items[i], f'"{labels[k]}"' + (f' at checkpoint "{names[c]}"' if names[c] else "")

    if len(twice := cells[1:][np.diff(cells) == 0]):
        name, what = place(int(twice[0]))
        raise InputError(
            f'In the checkpoints file, item "{name}" has two probabilities for {what}. Give each '
            "candidate its own id, and each checkpoint its own name in a column called checkpoint."
        )
    if len(cells) < per_item * len(items):
        name, what = place(int(np.count_nonzero(cells == np.arange(len(cells)))))
        raise InputError(
            f'In the checkpoints file, item "{name}" has no probability for {what}. Score every '
            "item for every label at every checkpoint, so that they can be compared."
        )
    p = np.empty((len(names), len(labels), len(items)))
    p[index] = value
    return p


def _per_item(table: Table, column: str, items: Sequence[str], item: Ints) -> tuple[str, ...]:
    """A value that belongs to the item. It may be given on just one of the item's rows."""
    values = [""] * len(items)
    for i, value in zip(item.tolist(), map(as_text, table[column]), strict=True):
        if value and values[i] not in ("", value):
            raise InputError(
                f'In the checkpoints file, item "{items[i]}" has more than one "{column}". Give '
                "each candidate its own id, and the same value on all of its rows."
            )
        values[i] = value or values[i]
    return tuple(values)


def _scores(cells: Sequence[str], items: Sequence[str]) -> Floats:
    scores = np.array([_number(cell) for cell in cells])
    if (bad := ~np.isfinite(scores)).any():
        raise InputError(
            f'In the checkpoints file, the score of item "{items[bad.argmax()]}" is not a number. '
            "Give every candidate a score, or leave out --min-score."
        )
    return scores


def _ids(table: Table, column: str) -> list[str]:
    ids = [tidy(as_text(cell)) for cell in table[column]]
    if "" in ids:
        raise InputError(
            f'Row {ids.index("") + 1:,} of the checkpoints file has no "{column}". Fill it in.'
        )
    return ids


def _coded(values: list[str], order: list[str] | None = None) -> tuple[tuple[str, ...], Ints]:
    code = {name: k for k, name in enumerate(order or dict.fromkeys(values))}
    return tuple(code), np.array([code[value] for value in values], dtype=np.intp)


def _by_numbers(name: str) -> tuple[list[str | float], str]:
    """A sort key that puts step-9 before step-10, and epoch 2.25 before 2.5."""
    parts = re.split(r"([0-9]+(?:\.[0-9]+)?)", name)
    return [float(part) if k % 2 else part for k, part in enumerate(parts)], name


def _number(cell: Any) -> float:
    try:
        return float(cell.replace(",", ".") if isinstance(cell, str) else cell)
    except (TypeError, ValueError, OverflowError):
        return math.nan
