"""The columns that the user's options name: by name, by position or as a range."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from howsure.readers.guess.profile import Profile
from howsure.readers.options import COLUMNS, NONE, ONE_COLUMN
from howsure.readers.plan import FILE, Names

Said = dict[str, Any]  # options, with each column under the table's own name for it


def column(table: Profile, wanted: str) -> Names:
    """By its name or its position from 1. `first..last` gives all between."""
    if found := table.sheet.find(wanted):
        return (found,)
    if wanted.isdigit():
        return table.columns[int(wanted) - 1 : int(wanted)] if wanted != "0" else ()
    for dots in re.finditer(r"(?=\.\.)", wanted):
        ends = column(table, wanted[: dots.start()]) + column(table, wanted[dots.start() + 2 :])
        if len(ends) == 2 and FILE not in ends:
            return table.columns[table.place[ends[0]] : table.place[ends[1]] + 1]
    return ()


def as_ranges(table: Profile, columns: Names) -> list[str]:
    places = [table.place[name] for name in columns]
    shown = [
        n if table.has_header and len(n) < 40 else str(p + 1)
        for n, p in zip(columns, places, strict=True)
    ]
    shown = [
        own if column(table, own) == (name,) else name
        for own, name in zip(shown, columns, strict=True)
    ]
    runs = np.split(np.array(shown, dtype=object), np.flatnonzero(np.diff(places) != 1) + 1)
    return [own for run in runs for own in ([f"{run[0]}..{run[-1]}"] if len(run) > 4 else run)]


def named_columns(options: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each option that names a column, with that name."""
    found = [(name, options[name]) for name in ONE_COLUMN if name in options]
    found += [(n, own) for n in COLUMNS if n != "unfold" for own in options.get(n, ())]
    found += [("label_group", n) for own in options.get("label_group", {}).values() for n in own]
    return [(option, name) for option, name in found if name != NONE]


def resolved(table: Profile, options: Mapping[str, Any]) -> Said:
    def each(wanted: Sequence[str]) -> Names:
        return tuple(dict.fromkeys(name for own in wanted for name in column(table, own)))

    said = dict(options)
    said |= {name: each(options[name]) for name in COLUMNS if name in options}
    said |= {name: "".join(each([options[name]])[:1]) for name in ONE_COLUMN if name in options}
    group = options.get("annotator_group_column") or NONE
    said["groups"] = () if group == NONE else column(table, group)
    if "label_group" in options:
        said["label_group"] = tuple((q, each(own)) for q, own in options["label_group"].items())
        said.pop("label_column", None)
    return said
