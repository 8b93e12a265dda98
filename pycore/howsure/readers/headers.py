"""What the header of a matrix's column says of its own: whose it is, or which item."""

import re
from collections import Counter
from collections.abc import Sequence

from howsure.readers.plan import PLAIN_QUESTION, Names, TablePlan
from howsure.readers.sheet import Sheet

_PIECES = r"\s*(?:\n|\[|\]$| - |(?<=[?:])\s|(?:(?<=\w\w\.)|(?<=^\w\.)) (?=[A-Z][^.]*\?))\s*"
_JOINS = " _.:/|-()[]"


def own_names(sheet: Sheet, plan: TablePlan, question: str, columns: Names) -> list[str]:
    """The columns' names, less the question where each holds it. Equal headers are numbered."""
    if plan.layout == "pairs":
        return [f"coder {place}" for place in range(1, len(columns) + 1)]
    if plan.layout == "transposed" and not sheet.titles:
        return [name.removeprefix("column ") for name in columns]
    is_grouped = plan.layout in ("grouped", "transposed") or question != PLAIN_QUESTION
    if not is_grouped:
        return list(columns)
    titles = {sheet.titles.get(name) for name in columns}
    if len(titles) == 1 and columns[-1].startswith(f"{min(map(str, titles))} ("):
        return [str(place) for place in range(1, len(columns) + 1)]
    rests = [_without(name, question) or "0" for name in columns]
    is_held = all(question in name for name in columns) and len(set(rests)) == len(rests)
    return rests if is_held else list(columns)


def _without(name: str, question: str) -> str:
    if name.startswith(question):
        rest = name.removeprefix(question).lstrip(_JOINS)
        return rest[:-1] if rest.endswith(("]", ")")) and not {"[", "("} & {*rest} else rest
    before, _, after = name.rpartition(question)
    return f"{before.rstrip(_JOINS)}{after}".rstrip(_JOINS)


def pieces(wording: str) -> list[str]:
    """A survey's header, cut where an instruction, a question or an item may end."""
    return [piece for piece in re.split(_PIECES, wording) if piece]


def own_wordings(sheet: Sheet, columns: Sequence[str]) -> list[str]:
    """Each column's header, less what all of them say. A bare name is no wording."""
    cut = [pieces(title) if " " in (title := sheet.titles.get(n, "")) else [] for n in columns]
    seen = Counter(piece for own in cut for piece in set(own))
    return ["\n".join(piece for piece in own if seen[piece] < len(cut)) for own in cut]
