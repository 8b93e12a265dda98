"""A table of a whole team that comes again: filled in, mended or grown.

It is known by its name and its cells, before any plan is made. Side by side, two such tables look
like two annotators who agree on nearly everything.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, permutations
from typing import NamedTuple

import numpy as np

from howsure.data.column import Column, distinct_share, row_keys
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.guess.columns import naming
from howsure.readers.guess.evidence.objection import FEW, are_few
from howsure.readers.guess.families import Family, doubts_about
from howsure.readers.guess.unsure import Unsure
from howsure.readers.guess.versions import HASH, are_in_order, is_it_corrected, rise, which_count
from howsure.readers.options import ReadOptions, combined
from howsure.readers.plan import FILE, Names
from howsure.readers.sheet import Sheet
from howsure.wording import count

_DATE = r"20\d\d-?[01]\d-?[0-3]\d[\d_T-]*"
_EDITION = rf"(?i)(?<=\w[ _.-])v\d+|{_DATE}|{HASH}"
_MOSTLY = 0.8
_LOOKING_BACK = 5  # tables of one name or shape
_MOST_COLUMNS = 30  # that are each tried as the one that was mended throughout


TeamLabels = Callable[[Sheet], Names]


class Edition(NamedTuple):
    old: Sheet
    new: Sheet
    changed: int  # rows of the old one that the new one does not have as they were
    is_plain: bool  # that it takes the old one's place


def editions(sheets: Sequence[Sheet], of_team: TeamLabels) -> Iterator[Edition]:
    blank = {
        own.old: own for own in _templates(sheets) if _is_template(own.old) or of_team(own.new)
    }
    yield from blank.values()
    namesakes = defaultdict[tuple[str, ...], list[Sheet]](list)
    for sheet in (own for own in sheets if own not in blank):
        namesakes[_title(sheet)].append(sheet)
    for kin in namesakes.values():
        standing = kin[:1]
        for later in kin[1:]:
            for earlier in standing[-_LOOKING_BACK:]:
                if found := _edition(earlier, later, of_team, is_alone=len(namesakes) == 1):
                    standing.remove(earlier)
                    later = found.new
                    yield found
            standing.append(later)


def team_labels(family: Family, said: ReadOptions) -> Names:
    """Of a table by itself. Nothing, if it may be one person's."""
    told = combined({"layout": said.get("layout")})
    with suppress(InputError):
        ranked = (told and family.ranked(said)) or family.ranked(told)
        for best in (own for own in ranked[:1] if own.plan.who != FILE):
            is_sure = told or best.is_named or best.plan.unfold or not doubts_about(ranked)
            if is_sure or naming(best.plan.labels) in ("people", "initials", "turns"):
                return best.plan.labels
    return ()


def check_editions(found: Sequence[Edition], name: Callable[[Sheet], str]) -> None:
    if doubtful := [own for own in found if not own.is_plain]:
        old, new, changed, _ = doubtful[0]
        how = f"changes or lacks {count(changed, 'row')}" if changed else "differs from it"
        olds, news = [name(own.old) for own in doubtful], [name(own.new) for own in doubtful]
        raise Unsure(is_it_corrected(name(new), name(old), how), which_count(olds, news, olds))


def _templates(sheets: Sequence[Sheet]) -> Iterator[Edition]:
    """Tables that are another, whatever its name, before some of its columns were filled in."""
    alike = defaultdict[tuple[int | str, ...], list[Sheet]](list)
    for sheet in sheets:
        alike[len(sheet), *sheet].append(sheet)
    for kin in (own for own in alike.values() if 1 < len(own) <= _LOOKING_BACK):
        for old, new in permutations(kin, 2):
            filled = [[name for name in own if own[name].n_distinct] for own in (old, new)]
            if {*filled[0]} < {*filled[1]} and not _rows_moved(old, new, filled[0]):
                yield Edition(old, new, 0, is_plain=True)


def _is_template(sheet: Sheet) -> bool:
    return not {"template", "blank", "empty"}.isdisjoint(names.words(sheet.stem))


def _title(sheet: Sheet) -> tuple[str, ...]:
    """Equal for labels.csv, "labels (2).csv", labels_v3.csv and old/labels.csv."""
    words = names.words(re.sub(_EDITION, "", "/".join(map(names.stem, sheet.origin.path))))
    return tuple(word for word in words if word not in names.AGES | {"copy"})


def _edition(earlier: Sheet, later: Sheet, of_team: TeamLabels, is_alone: bool) -> Edition | None:
    """A patch, or a window of days that overlaps the last, is none: both count."""
    is_in_order = rise(earlier, later) > 0 or (
        not rise(earlier, later) and are_in_order(earlier, later)
    )
    is_marked = rise(earlier, later) < 0 or (not is_in_order and earlier.stem == later.stem)
    old, new = (later, earlier) if is_marked else (earlier, later)
    shared = [name for name in old if name in new]
    if len(shared) <= len(old.raw) / 2:
        return None
    finest = max(shared, key=lambda name: old[name].n_distinct)
    before, after = ({*own[finest].values} - {""} for own in (old, new))
    lost, gained = len(before - after), len(after - before)
    # Rows with nothing to tell them apart match by chance, so a date more likely starts a batch.
    are_distinct = distinct_share([old[name] for name in shared]) > 0.9
    if not are_distinct and old.stem != new.stem and re.search(_DATE, new.stem):
        return None
    if lost and gained > (lost if lost <= FEW else 0):
        return None
    columns = {name: Column.stacked([old[name], new[name]]) for name in shared}
    kept = _rows_kept([*columns.values()], len(old))
    is_cut_down = old.stem == new.stem and kept == len(new)
    if not is_cut_down and min(len(new) / len(old), 1 - lost / max(len(before), 1)) < _MOSTLY:
        return None
    changed, labels = len(old) - kept, of_team(new) or of_team(old)
    if not labels:  # others may have the same name, as where everyone downloads one template
        is_anyones = is_alone and not names.is_person(new.stem) and len(shared) == len(new.raw)
        is_close = changed <= max(len(old) / 20, 1)
        return Edition(old, new, changed, is_plain=False) if is_anyones and is_close else None
    labels = tuple(name for name in labels if name in new)  # unless they lie in lists
    if labels and sum(name in old for name in labels) < len(labels) / 2:
        return None
    # One coder's column may have been mended throughout.
    mendable = labels[:_MOST_COLUMNS] if labels[1:] and len(before) == len(old) else ()
    rests = ([own for name, own in columns.items() if name != mended] for mended in mendable)
    alike = chain([kept], (_rows_kept(rest, len(old)) for rest in rests))
    if not is_cut_down and all(rows <= len(old) / 2 for rows in alike):
        return None
    is_telling = are_distinct or are_few(_rows_moved(old, new, shared), len(old))
    cells = [sum(own[name].n_filled for name in shared) for own in (old, new)]
    is_whole = not lost and len(shared) == len(old.raw) and cells[1] >= cells[0]
    is_slight = are_few(changed, len(old)) and kept > _MOSTLY * len(old)
    return Edition(old, new, changed, is_in_order and is_telling and is_whole and is_slight)


def _rows_kept(columns: Sequence[Column], n: int) -> int:
    """How many of the first `n` rows come again among the rest."""
    keys = np.unique(row_keys(columns), return_inverse=True)[1]
    before, after = (np.bincount(own, minlength=len(keys)) for own in (keys[:n], keys[n:]))
    return int(np.minimum(before, after).sum())


def _rows_moved(earlier: Sheet, later: Sheet, shared: Sequence[str]) -> int:
    rows = (zip(*(own[name] for name in shared), strict=True) for own in (earlier, later))
    return sum(one != other for one, other in zip(*rows, strict=False))
