"""What a project's reading options, given for its earlier files, mean for later ones."""

from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from typing import Any

from howsure.errors import InputError
from howsure.project.model import Project
from howsure.readers import File, names
from howsure.readers.containers.sources import open_source
from howsure.readers.guess.profile import Profile
from howsure.readers.guess.raters import rater_pools
from howsure.readers.guess.said import column
from howsure.readers.options import combined, said_anywhere
from howsure.readers.sheet import Sheet


def with_new_coders(project: Project[File], files: Sequence[File]) -> dict[str, Any]:
    """The reading, in which a column that joins the chosen label columns is chosen too."""
    reading, told = project.reading, project.reading.get("only_for", {})
    is_chosen = said_anywhere("label_column", reading) or said_anywhere("label_group", reading)
    with suppress(InputError):  # reading the files will say what is wrong
        if is_chosen and project.files and files:
            before, new = (_sheets(own, reading) for own in (project.files, files))
            for table in map(Profile, new):
                joining = [n for n in table if not any(n in own for own in before)]
                joining = [n for n in joining if table.hint(n) in (None, "member", "person")]
                told = {name: _extended(said, table, joining) for name, said in told.items()}
                reading = _extended(reading, table, joining) | ({"only_for": told} if told else {})
    return reading


def _sheets(files: Sequence[File], reading: Mapping[str, Any]) -> list[Sheet]:
    plain = combined({name: reading.get(name) for name in ("header", "encoding")})
    return open_source(list(files), plain).sheets


def _extended(said: Mapping[str, Any], table: Profile, joining: Sequence[str]) -> dict[str, Any]:
    def with_fellows(chosen: Sequence[str]) -> list[str]:
        held = {name for own in chosen for name in column(table, own)}
        pools = (pool for pool in rater_pools(table) if held & pool.keys()) if joining else ()
        fellows = (n for pool in pools for n in joining if n in pool and not pool[n])
        return [*chosen, *(name for name in fellows if _is_another_coders(name, held))]

    more = dict(said)
    if "label_column" in said:
        more["label_column"] = with_fellows(said["label_column"])
    if "label_group" in said:
        more["label_group"] = {q: with_fellows(own) for q, own in said["label_group"].items()}
    return more


def _is_another_coders(name: str, held: Set[str]) -> bool:
    """As dan_tone beside ana_tone and ben_tone, and unlike ana_style."""
    own, each = {*names.words(name)}, [{*names.words(other)} for other in held]
    return own & set().union(*each) == set.intersection(*each)
