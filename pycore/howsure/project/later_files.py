"""What a project's reading options, given for its earlier files, mean for later ones."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from howsure.errors import InputError
from howsure.project.model import Project
from howsure.readers import File, names
from howsure.readers.containers.sources import open_source
from howsure.readers.guess.profile import Profile
from howsure.readers.guess.raters import rater_pools
from howsure.readers.guess.said import column
from howsure.readers.options import combined
from howsure.readers.sheet import Sheet


def with_new_coders(project: Project[File], files: Sequence[File]) -> dict[str, Any]:
    """The reading, in which a column that joins the chosen label columns is chosen too."""
    reading, told = project.reading, project.reading.get("only_for", {})
    is_chosen = any(
        own.keys() & {"label_column", "label_group"} for own in (reading, *told.values())
    )
    with suppress(InputError):  # reading the files will say what is wrong
        if is_chosen and project.files and files:
            before, new = (_sheets(own, reading) for own in (project.files, files))
            for table in map(Profile, new):
                joining = [n for n in table if not any(n in own for own in before)]
                joining = [n for n in joining if table.hint(n) in (None, "member", "person")]
                told = {name: _extended(said, table, joining) for name, said in told.items()}
                reading = _extended(reading, table, joining) | ({"only_for": told} if told else {})
    return reading


def with_repeats_as_said(project: Project[File], reading: dict[str, Any]) -> dict[str, Any]:
    """That the last answer counts was said of these files. A later one may start its ids again."""
    if reading.get("repeats") != "last" or not project.files:
        return reading
    rest = {name: own for name, own in reading.items() if name != "repeats"}
    each = {"only_for": {file.name: {"repeats": "last"} for file in project.files}}
    return dict(combined(each, rest))


def _sheets(files: Sequence[File], reading: Mapping[str, Any]) -> list[Sheet]:
    plain = combined({name: reading.get(name) for name in ("header", "encoding")})
    return open_source(list(files), plain).sheets


def _extended(said: Mapping[str, Any], table: Profile, joining: Sequence[str]) -> dict[str, Any]:
    def with_fellows(chosen: Sequence[str], question: str = "") -> list[str]:
        held = {name for own in chosen for name in column(table, own)}
        pools = (pool for pool in rater_pools(table) if held & pool.keys()) if joining else ()
        fellows = (n for pool in pools for n in joining if n in pool and not pool[n])
        asked = {*names.words(question)}
        return [*chosen, *(n for n in fellows if n not in held and asked <= {*names.words(n)})]

    more, groups = dict(said), said.get("label_group", {})
    if "label_column" in said:
        more["label_column"] = with_fellows(said["label_column"])
    if groups:
        more["label_group"] = {
            q: with_fellows(own, q * (len(groups) > 1)) for q, own in groups.items()
        }
    return more
