"""A recipe: an instruction for each class, and a template for an example."""

import json
import re
import tomllib
from dataclasses import dataclass, field
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from howsure.data.cells import quoted
from howsure.errors import InputError
from howsure.readers import File
from howsure.readers.tools.generated import ABOUT

SHIPPED = ("questions", "responses")

_FIELD = r"\{(\w+)\}"
_OURS = ("messages", "stream", "n")  # keys of a request that a recipe cannot set


class _Written(msgspec.Struct, forbid_unknown_fields=True):
    template: str
    writes: list[str]
    classes: dict[str, str]
    demonstrations: int = 10
    request: dict[str, Any] = {}


@dataclass(frozen=True)
class Recipe:
    classes: dict[str, str]  # the instruction of each
    fields: tuple[str, ...]  # in the template's order: those given, then those written
    given: tuple[str, ...]
    captions: tuple[str, ...]  # the template's text before each field
    demonstrations: int
    request: dict[str, Any]
    seeds: File | None = field(default=None, repr=False)  # a shipped recipe's pool

    @property
    def written(self) -> tuple[str, ...]:
        return self.fields[len(self.given) :]

    def turns(self, values: dict[str, str]) -> list[dict[str, str]]:
        """What is given, and for a demonstration what is written. Small models follow examples far
        better as turns of a chat than as one document, which they would only carry on."""
        caption = dict(zip(self.fields, self.captions, strict=True))
        return [
            {"role": role, "content": "".join(caption[own] + values[own] for own in names).strip()}
            for role, names in (("user", self.given), ("assistant", self.written))
            if names[0] in values
        ]


def shipped(name: str) -> File:
    return File(name, (files("howsure.generation") / "recipes" / name).read_bytes())


def recipe_of(source: str | PathLike[str] | File) -> Recipe:
    """By the name of a shipped one, or from a TOML file."""
    seeds = None
    if isinstance(source, str) and source in SHIPPED and not Path(source).is_file():
        source, seeds = shipped(f"{source}.toml"), shipped(f"{source}-pool.csv")
    if not isinstance(source, str | PathLike | File):
        raise InputError(f"A recipe is one of {', '.join(SHIPPED)}, or a TOML file.")
    name = source.name if isinstance(source, File) else str(source)
    try:
        data = source.data if isinstance(source, File) else Path(source).read_bytes()
        own = msgspec.convert(tomllib.loads(bytes(data).decode("utf-8-sig")), _Written)
        json.dumps(own.request, allow_nan=False)
    except OSError as error:
        raise InputError(
            f'There is no recipe "{name}": {error.strerror}. Give {" or ".join(SHIPPED)}, or a '
            "TOML file."
        ) from error
    except (ValueError, TypeError, msgspec.ValidationError) as error:
        raise InputError(f'The recipe "{name}" cannot be read: {error}.') from error
    *parts, after = re.split(_FIELD, own.template.replace("\r\n", "\n").strip())
    captions, fields = tuple(parts[::2]), tuple(parts[1::2])
    given = fields[: max(len(fields) - len(own.writes), 0)]
    if fault := _fault(own, fields, given, captions, after):
        raise InputError(f'In the recipe "{name}", {fault}.')
    return Recipe(own.classes, fields, given, captions, own.demonstrations, own.request, seeds)


def _fault(
    own: _Written,
    fields: tuple[str, ...],
    given: tuple[str, ...],
    captions: tuple[str, ...],
    after: str,
) -> str | None:
    taken = {*fields} & {"item", "label", *ABOUT}
    faults = {
        "the template must end with the fields that it writes, in their order, after at least "
        "one that is given": not given
        or not own.writes
        or [*fields[len(given) :]] != own.writes
        or after,
        "each field must stand once, after a caption such as Question:": len({*fields})
        < len(fields)
        or not all(map(str.strip, captions)),
        f"no field can be called {quoted(taken)}": taken,
        "there must be an instruction for at least one class": not own.classes,
        "demonstrations must be from 0 to 100": not 0 <= own.demonstrations <= 100,
        f"the request cannot set {', '.join(_OURS)}": own.request.keys() & _OURS,
    }
    return next((fault for fault, applies in faults.items() if applies), None)
