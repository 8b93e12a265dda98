"""A table of a whole team that comes again: filled in, mended or grown.

It is known by its name and its cells, before any plan is made. Side by side, two such tables look
like two annotators who agree on nearly everything.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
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
from howsure.stats.arrays import coded
from howsure.wording import count

_DATE = r"20\d\d-?[01]\d-?[0-3]\d[\d_T-]*"
_VERSION = r"(?<=\w[ _.-])[vV]\d+"
_EDITION = f"{_VERSION}|{_DATE}|{HASH}"
_MARKS = names.AGES - {"pre", "post", "before", "after"} | {"copy"}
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
    return not {"template", "empty"}.isdisjoint(names.words(sheet.stem))


def _title(sheet: Sheet) -> tuple[str, ...]:
    """Equal for labels.csv, "labels (2).csv", labels_v3.csv and old/labels.csv."""
    words = names.words(re.sub(_EDITION, "", "/".join(map(names.stem, sheet.origin.path))))
    return tuple(word for word in words if word not in _MARKS)


def _edition(earlier: Sheet, later: Sheet, of_team: TeamLabels, is_alone: bool) -> Edition | None:
    newer = rise(earlier, later)
    is_in_order = newer > 0 or (not newer and are_in_order(earlier, later))
    is_turned = newer < 0 or (not is_in_order and earlier.stem == later.stem)
    old, new = (later, earlier) if is_turned else (earlier, later)
    if not (pair := _Pair(old, new)).covers():
        return None
    changed = len(old) - pair.kept
    if labels := of_team(new) or of_team(old):
        # model_v2 may be another system, with much the same labels.
        named = {*_title(new)} & {*names.words(new.stem)}
        is_numbered = re.search(_VERSION, new.stem) and not named <= names.GENERIC
        is_plain = is_in_order and pair.is_slight() and not is_numbered
        return Edition(old, new, changed, is_plain) if pair.is_alike(labels) else None
    # One person's, and others may have the same name, as where everyone downloads one template.
    is_anyones = is_alone and not names.is_person(new.stem) and len(pair.shared) == len(new.raw)
    is_close = changed <= max(len(old) / 20, 1)
    return Edition(old, new, changed, is_plain=False) if is_anyones and is_close else None


class _Pair:
    """An old and a new table, by the columns that they share."""

    def __init__(self, old: Sheet, new: Sheet) -> None:
        self.old, self.new = old, new
        self.shared = [name for name in old if name in new]
        finest = max(self.shared, key=lambda name: old[name].n_distinct, default="")
        before, after = ({*own[finest].values} - {""} for own in (old, new))
        self.ids, self.lost, self.gained = len(before), len(before - after), len(after - before)

    def covers(self) -> bool:
        """A patch does not, nor a window of days that overlaps the last."""
        old, new, lost = self.old, self.new, self.lost
        if len(self.shared) <= len(old.raw) / 2 or (lost and self.gained > lost * (lost <= FEW)):
            return False
        # Rows with nothing to tell them apart match by chance, so a date likelier starts a batch.
        if old.stem != new.stem and re.search(_DATE, new.stem) and not self._are_distinct():
            return False
        is_whole = len(new) >= _MOSTLY * len(old) and self.ids - lost >= _MOSTLY * self.ids
        return is_whole or self._is_cut_down()

    def is_alike(self, labels: Names) -> bool:
        """Whether most rows stand as they were, but for one coder's column at most."""
        labels = tuple(name for name in labels if name in self.new)  # unless they lie in lists
        if sum(name in self.old for name in labels) < len(labels) / 2:
            return False
        mendable = labels[:_MOST_COLUMNS] if labels[1:] and self.ids == len(self.old) else ()
        kept = chain([self.kept], map(self._kept_without, mendable))
        return self._is_cut_down() or any(rows > len(self.old) / 2 for rows in kept)

    def is_slight(self) -> bool:
        """Whether nothing is lost, and just a few rows are changed."""
        old, shared, kept = self.old, self.shared, self.kept
        before, after = (sum(own[name].n_filled for name in shared) for own in (old, self.new))
        return (
            not self.lost
            and len(shared) == len(old.raw)
            and after >= before
            and are_few(len(old) - kept, len(old))
            and kept > _MOSTLY * len(old)
            and (self._are_distinct() or are_few(_rows_moved(old, self.new, shared), len(old)))
        )

    @cached_property
    def kept(self) -> int:
        """How many of the old rows come again."""
        return self._kept_without("")

    def _kept_without(self, column: str) -> int:
        columns = [own for name, own in self._columns.items() if name != column]
        keys, n = coded(row_keys(columns))[1], len(self.old)
        before, after = (np.bincount(own, minlength=len(keys)) for own in (keys[:n], keys[n:]))
        return int(np.minimum(before, after).sum())

    @cached_property
    def _columns(self) -> dict[str, Column]:
        return {name: Column.stacked([self.old[name], self.new[name]]) for name in self.shared}

    def _are_distinct(self) -> bool:
        return distinct_share([self.old[name] for name in self.shared]) > 0.9

    def _is_cut_down(self) -> bool:
        return self.old.stem == self.new.stem and self.kept == len(self.new)


def _rows_moved(earlier: Sheet, later: Sheet, shared: Sequence[str]) -> int:
    rows = (zip(*(own[name] for name in shared), strict=True) for own in (earlier, later))
    return sum(one != other for one, other in zip(*rows, strict=False))
