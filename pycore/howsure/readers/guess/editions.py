"""A table of a whole team that comes again, mended or grown.

It is known by its name and its cells, before any plan is made. Side by side, two such tables look
like two annotators who agree on nearly everything.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from howsure.data.column import Column, distinct_share, row_keys
from howsure.readers import names
from howsure.readers.guess.evidence import are_few
from howsure.readers.guess.unsure import Unsure
from howsure.readers.guess.versions import HASH, are_in_order, is_it_corrected, rise, which_count
from howsure.readers.sheet import Sheet
from howsure.wording import count

_EDITION = rf"(?i)(?<=\w[ _.-])v\d+|\d{{4}}-?\d\d-?\d\d[\d_T-]*|{HASH}"
_LOOKING_BACK = 5  # tables of one name
_MOST_COLUMNS = 30  # that are each tried as the one that was mended throughout


class Edition(NamedTuple):
    old: Sheet
    new: Sheet
    changed: int  # rows of the old one that the new one does not have as they were
    is_plain: bool  # that it takes the old one's place


def editions(sheets: Sequence[Sheet], is_ones: Callable[[Sheet], bool]) -> Iterator[Edition]:
    """`is_ones` says that a table is one person's. Of those, others may have the same name."""
    namesakes = defaultdict[tuple[str, ...], list[Sheet]](list)
    for sheet in sheets:
        namesakes[_title(sheet)].append(sheet)
    for kin in namesakes.values():
        standing = kin[:1]
        for later in kin[1:]:
            for earlier in standing[-_LOOKING_BACK:]:
                if not (found := _edition(earlier, later)):
                    continue
                if is_ones(later):
                    is_anyones = len(namesakes) == 1 and not names.is_person(later.stem)
                    if not (is_anyones and found.changed <= max(len(found.old) / 20, 1)):
                        continue
                    found = found._replace(is_plain=False)
                standing.remove(earlier)
                later = found.new
                yield found
            standing.append(later)


def check_editions(found: Sequence[Edition], name: Callable[[Sheet], str]) -> None:
    if doubtful := [own for own in found if not own.is_plain]:
        old, new, changed, _ = doubtful[0]
        how = f"changes or lacks {count(changed, 'row')}" if changed else "differs from it"
        olds, news = [name(own.old) for own in doubtful], [name(own.new) for own in doubtful]
        raise Unsure(is_it_corrected(name(new), name(old), how), which_count(olds, news, olds))


def _title(sheet: Sheet) -> tuple[str, ...]:
    """Equal for labels.csv, "labels (2).csv", labels_v3.csv and old/labels.csv."""
    words = names.words(re.sub(_EDITION, "", "/".join(map(names.stem, sheet.origin.path))))
    return tuple(word for word in words if word not in names.AGES | {"copy"})


def _edition(earlier: Sheet, later: Sheet) -> Edition | None:
    shared = [name for name in earlier if name in later]
    if len(shared) <= len(earlier.raw) / 2:
        return None
    columns = {name: Column.stacked([earlier[name], later[name]]) for name in shared}
    kept = like = _rows_kept([*columns.values()], len(earlier))
    if any(earlier[name].n_distinct == len(earlier) for name in shared) and shared[2:]:
        mendable = (n for n in shared[-_MOST_COLUMNS:] if earlier.hint(n) != "annotator")
        rests = ([columns[n] for n in shared if n != mended] for mended in mendable)
        like = max(_rows_kept(rest, len(earlier)) for rest in rests)
    if like <= min(len(earlier), len(later)) / 2:
        return None
    is_in_order = rise(earlier, later) > 0 or (
        not rise(earlier, later) and are_in_order(earlier, later)
    )
    is_marked = rise(earlier, later) < 0 or (not is_in_order and earlier.stem == later.stem)
    old, new = (later, earlier) if is_marked else (earlier, later)
    # Rows with nothing to tell them apart match by chance, unless they stand where they stood.
    is_telling = distinct_share([earlier[name] for name in shared]) > 0.9 or are_few(
        _rows_moved(earlier, later, shared), len(old)
    )
    cells = [sum(own[name].n_filled for name in shared) for own in (old, new)]
    is_whole = len(shared) == len(old.raw) and cells[1] >= cells[0]
    is_slight = are_few(len(old) - kept, len(old)) and kept > 0.8 * len(old)
    return Edition(old, new, len(old) - kept, is_in_order and is_telling and is_whole and is_slight)


def _rows_kept(columns: Sequence[Column], n: int) -> int:
    """How many of the first `n` rows come again among the rest."""
    keys = np.unique(row_keys(columns), return_inverse=True)[1]
    before, after = (np.bincount(own, minlength=len(keys)) for own in (keys[:n], keys[n:]))
    return int(np.minimum(before, after).sum())


def _rows_moved(earlier: Sheet, later: Sheet, shared: Sequence[str]) -> int:
    rows = (zip(*(own[name] for name in shared), strict=True) for own in (earlier, later))
    return sum(one != other for one, other in zip(*rows, strict=False))
