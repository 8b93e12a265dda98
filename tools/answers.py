"""Write the page's TypeScript types from what Python's jobs take and return.

Run it after a change to a result: python build.py types
"""

import dataclasses
import inspect
import pkgutil
import types
import typing
from collections import abc
from functools import cache, reduce
from importlib import import_module
from operator import or_
from typing import Any, Literal, NotRequired, TypedDict, TypeVar, get_args, get_origin

from howsure.data.results import Table
from howsure.page import jobs
from howsure.page.jobs.project import Handed
from howsure.page.rows import ROWS
from howsure.page.shapes import Plain
from howsure.readers import ReadOptions
from howsure.readers.options import FILES
from tools.environment import WEB

TARGET = WEB / "python" / "answers.ts"

_HEADING = "// Generated from howsure.page by `python build.py types`. Do not edit.\n"
_SCALARS = {str: "string", int: "number", float: "number", bool: "boolean", type(None): "null"}
_OPTIONS = ("Project.reading", "Pinned.options")  # dicts in Python, whose keys `checked` checks
_record: Any = TypedDict


def job_types() -> dict[str, Any]:
    """What each job's answer is as JSON. A job that makes a file is left out."""
    found = {}
    for module in pkgutil.iter_modules(jobs.__path__):
        own = import_module(f"{jobs.__name__}.{module.name}")
        for name, job in inspect.getmembers(own, inspect.isfunction):
            answer = (
                typing.get_type_hints(job).get("return") if job.__module__ == own.__name__ else None
            )
            if answer not in (None, bytes, abc.Iterator[bytes]) and name[0] != "_":
                found[f"{module.name}.{name}"] = as_json(answer)
    return found


@cache
def as_json(kind: Any, row: Any = None) -> Any:
    """The type that `plain` turns this one into. `row` is that of a table within it."""
    origin, parts = get_origin(kind), get_args(kind)
    if kind is Table:
        return types.GenericAlias(list, row or dict[str, Any])
    if origin is Plain:
        return as_json(parts[0])
    if dataclasses.is_dataclass(origin or kind):
        return _as_record(origin or kind, row)
    if kind is ReadOptions:
        hints = typing.get_type_hints(kind)
        known = {name: as_json(hints[name]) for name in hints if name not in FILES}
        return _record("ReadOptions", known, total=False)
    if origin in (types.UnionType, typing.Union):
        return reduce(or_, map(as_json, parts))
    if origin is tuple and parts[-1] is not ...:
        return types.GenericAlias(tuple, tuple(map(as_json, parts)))
    if origin in (list, tuple, abc.Sequence):
        return types.GenericAlias(list, as_json(parts[0]))
    if origin in (dict, abc.Mapping):
        return types.GenericAlias(dict, (str, as_json(parts[1])))
    return kind


@cache
def _as_record(kind: Any, row: Any) -> Any:
    hints, columns = typing.get_type_hints(kind), {}
    for name in (field.name for field in dataclasses.fields(kind) if field.repr):
        places = [f"{own.__name__}.{name}" for own in kind.__mro__]
        own_row = next((ROWS[place] for place in places if place in ROWS), row)
        own = ReadOptions if places[0] in _OPTIONS else hints[name]
        columns[name] = list[Any] if kind in get_args(own) else as_json(own, own_row)
    return _record(f"{row.__name__ if row else ''}{kind.__name__}", columns)


def typescript() -> str:
    declared: dict[str, str] = {}

    def written(kind: Any) -> str:
        origin, parts = get_origin(kind), get_args(kind)
        if typing.is_typeddict(kind):
            return declare(kind)
        if origin is Literal:
            return " | ".join(f'"{value}"' for value in parts)
        if origin in (types.UnionType, typing.Union):
            return " | ".join(dict.fromkeys(map(written, parts)))
        if origin is list:
            return f"({entry})[]" if "|" in (entry := written(parts[0])) else f"{entry}[]"
        if origin is tuple:
            return f"[{', '.join(map(written, parts))}]"
        if origin is dict:
            return f"Record<string, {written(parts[1])}>"
        if origin is NotRequired:
            return written(parts[0])
        return (
            kind.__name__ if isinstance(kind, TypeVar) else "any" if kind is Any else _SCALARS[kind]
        )

    def declare(kind: Any) -> str:
        lines = "".join(
            f"  {name}{'?' * (name in kind.__optional_keys__)}: {written(own)};\n"
            for name, own in kind.__annotations__.items()
        )
        text = f"export interface {kind.__name__}{'<Held>' * (': Held' in lines)} {{\n{lines}}}\n"
        if declared.setdefault(kind.__name__, text) != text:
            raise ValueError(f"Two different types are called {kind.__name__}.")
        return str(kind.__name__)

    for kind in (*job_types().values(), as_json(Handed)):
        written(kind)
    return "\n".join([_HEADING, *(declared[name] for name in sorted(declared))])


if __name__ == "__main__":
    TARGET.write_text(typescript(), encoding="utf-8")
