"""A file that comes again, corrected. Added to the old one, it would keep what was taken out."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from howsure.data.cells import name_key, quoted
from howsure.data.column import row_keys
from howsure.data.judgments import Judgments
from howsure.readers.guess.evidence import are_few
from howsure.readers.guess.unsure import Unsure
from howsure.readers.options import ReadOptions
from howsure.readers.reshape import Part
from howsure.stats.arrays import coded
from howsure.wording import count

_MOSTLY = 0.8  # of a table's answers, given again in one later table


class _Repeated(NamedTuple):
    old: int  # a table
    new: int  # the later one that mostly repeats it
    lacking: int  # of the old one's answers, those that no later table has
    answers: int


def check_versions(judgments: Judgments, parts: Mapping[str, Part], options: ReadOptions) -> None:
    """`parts` are the judgments' tables in their order, by the names that options give them."""
    told, called = options.get("only_for") or {}, list(parts)
    sheets = [own.sheet for own in parts.values()]
    found = [
        own
        for own in _repeated(judgments, options.get("join") or {})
        if "treat_as" not in told.get(called[own.old], {})
    ]
    # A tool's running export, under a new name, loses a withdrawn answer now and then.
    shortened = [
        own
        for own in found
        if own.lacking
        and (sheets[own.old].stem == sheets[own.new].stem or not are_few(own.lacking, own.answers))
    ]
    if not shortened:
        return
    old, new, lacking, _ = shortened[0]
    why = (
        f"{quoted([called[new]])} repeats most of {quoted([called[old]])}, but lacks "
        f"{count(lacking, 'answer')}. It may be a corrected version, or more of the work."
    )
    files = {sheets[own.old].origin.checksum for own in shortened}  # a workbook goes as a whole
    outdated = [called[own.old] for own in found if sheets[own.old].origin.checksum in files]
    uses = ({name: {"treat_as": use} for name in outdated} for use in ("nothing", "annotator"))
    raise Unsure(why, ({"only_for": own} for own in uses))


def _repeated(judgments: Judgments, join: Mapping[str, str]) -> Iterator[_Repeated]:
    who = judgments.annotator.renamed(join).map(name_key)
    given = np.flatnonzero(judgments.answer.filled & who.filled)
    about = [own.take(given) for own in (judgments.item, who, judgments.question)]
    (keys, unit), table = coded(row_keys(about)), judgments.table[given]
    last = np.zeros(len(keys), table.dtype)
    last[unit] = table
    for n in np.unique(table[last[unit] > table]).tolist():
        start, end = np.searchsorted(table, [n, n + 1])
        ends_in = np.bincount(last[np.unique(unit[start:end])])
        if (later := int(ends_in.argmax())) > n and ends_in[later] >= _MOSTLY * ends_in.sum():
            yield _Repeated(n, later, int(ends_in[n]), int(ends_in.sum()))
