"""The requests for some targets. The same inputs and seed always give the same ones."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from random import Random
from typing import Any

from howsure.data.cells import as_text, fold, quoted, tidy
from howsure.data.results import Table
from howsure.errors import InputError
from howsure.generation.recipe import Recipe
from howsure.readers.tools.generated import ORIGIN

_IDS, _CLASSES = ("item", "id"), ("label", "class", "category")


@dataclass(frozen=True)
class Example:
    """A target, or with all its fields a demonstration."""

    id: str
    values: dict[str, str]
    of_class: str = ""


@dataclass(frozen=True)
class Request:
    id: str  # a digest of all that was asked, with which the candidate's id begins
    target: Example
    of_class: str
    body: dict[str, Any]  # without the model


def targets_in(table: Table, recipe: Recipe) -> list[Example]:
    """A target keeps to one class if it names one of the recipe's."""
    found = _examples(table, recipe, recipe.given, "targets")
    if not (found := [own for own in found if all(own.values.values())]):
        raise InputError(f"No target has {quoted(recipe.given)} filled in.")
    named = {*(_column(table, _CLASSES) or ())} - {""}
    strange = sorted(name for name in named if fold(name) not in map(fold, recipe.classes))
    if strange and len(strange) < len(named):
        raise InputError(
            f"The targets ask for {quoted(strange)}, and the recipe has {quoted(recipe.classes)}."
        )
    if len({own.id for own in found}) < len(found):
        raise InputError("Two of the targets have the same id. Give each its own.")
    return found


def pool_in(table: Table, recipe: Recipe) -> list[Example]:
    """People's label says a demonstration's class. The class that a model was asked for does
    not. Among several classes, one with another label has none."""
    if ORIGIN in table.get("origin", ()) and _column(table, ["label"]) is None:
        raise InputError(
            "These demonstrations are candidates that nobody has labelled, and a model may not "
            "have written what it was asked for. Have them labelled, and pick from those."
        )
    found = [
        own
        for own in _examples(table, recipe, recipe.fields, "demonstrations")
        if all(own.values.values())
    ]
    if len(recipe.classes) > 1 and not any(own.of_class for own in found):
        raise InputError(
            f'No demonstration has one of {quoted(recipe.classes)} in a column "label" or "class".'
        )
    return found


def requests_for(
    recipe: Recipe,
    targets: Sequence[Example],
    pool: Sequence[Example],
    n: int,
    round: int,
    seed: int,
) -> Iterator[Request]:
    pools = {
        name: [(own, _gist(own, recipe)) for own in pool if own.of_class in (name, "")]
        for name in recipe.classes
    }
    for target in targets:
        gist = _gist(target, recipe)
        for name in [target.of_class] if target.of_class else recipe.classes:
            others = [own for own, its in pools[name] if its != gist]
            for k in range(n):
                rng = Random(json.dumps([seed, round, target.id, name, k]))
                shown = sorted(others, key=lambda _: rng.random())[: recipe.demonstrations]
                messages = [{"role": "system", "content": recipe.classes[name].strip()}]
                messages += (turn for own in (*shown, target) for turn in recipe.turns(own.values))
                body = {"seed": int(rng.random() * 2**31), **recipe.request, "messages": messages}
                digest = sha256(json.dumps([body, target.id, name, k], sort_keys=True).encode())
                yield Request(f"r{round}-{digest.hexdigest()[:14]}", target, name, body)


def batch_line(request: Request, llm: str) -> dict[str, Any]:
    """A line of an OpenAI batch file."""
    body = request.body | {"model": llm}
    return {"custom_id": request.id, "method": "POST", "url": "/v1/chat/completions", "body": body}


def _gist(example: Example, recipe: Recipe) -> list[str]:
    """A demonstration is the target itself if what is given of them is the same."""
    return [" ".join(fold(example.values[name]).split()) for name in recipe.given]


def _examples(table: Table, recipe: Recipe, fields: Sequence[str], what: str) -> list[Example]:
    columns = {name: _column(table, [name, f"item:{name}"]) for name in fields}
    if len(fields) == 1:  # a plain list will do
        columns[fields[0]] = columns[fields[0]] or _column(
            table, ["text", *[*table] * (len(table) == 1)]
        )
    if absent := [name for name, cells in columns.items() if cells is None]:
        raise InputError(
            f"The {what} need a column {quoted(absent)}, and have only {quoted(table)}."
        )
    known = {fold(name): name for name in recipe.classes}
    classes = _column(table, _CLASSES) or [""] * table.height
    ids = _column(table, _IDS) or [""] * table.height
    examples = []
    for row in range(table.height):
        values = {name: cells[row] for name, cells in columns.items() if cells}
        # Without an id, its text names it, so that rounds with other targets do not clash.
        own = ids[row] or "t-" + sha256(json.dumps(values).encode()).hexdigest()[:10]
        examples.append(Example(own, values, known.get(fold(classes[row]), "")))
    return list({(own.id, *own.values.values(), own.of_class): own for own in examples}.values())


def _column(table: Table, names: Sequence[str]) -> list[str] | None:
    known = {fold(name): name for name in table}
    found = [known[fold(name)] for name in names if fold(name) in known]
    return [tidy(as_text(cell)) for cell in table[found[0]]] if found else None
