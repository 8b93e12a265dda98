"""Several tables as one: which of their items are the same."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from howsure.data.cells import fold
from howsure.data.judgments import Field, Judgments
from howsure.readers.plan import FILE, RECORD
from howsure.readers.reshape import Part

_UPLOAD = r"^/data/upload/\d+/([0-9a-f]{8}-)?"  # each Label Studio files an upload in its own way
_EXTENSION = r"\.[a-z][a-z0-9]{1,3}(\.gz)?(\?\S*)?$"  # with the query of an address


def join(parts: Sequence[Part]) -> tuple[Judgments, list[str]]:
    """All judgments end to end, and notes on ids that were changed."""
    tables, notes = _loosely_matched(parts)
    if len(parts) == 1:
        return tables[0], notes
    known = set[str]()
    own_ids = [n for n, p in enumerate(parts) if p.plan.item_column and p.plan.match_by == "id"]
    if any(_bare(item) != item for n in own_ids for item in tables[n].item.values):
        for n in sorted(own_ids, key=lambda n: not any(map(_is_padded, tables[n].item.values))):
            if restored := respelled(tables[n].item.values, known):
                tables[n] = tables[n].with_items(restored)
                notes.append(respelled_note(parts[n].sheet.name, restored))
            known.update(tables[n].item.values)
    matrices = [n for n, part in enumerate(parts) if _has_only_positions(part)]
    for n in matrices[1:]:
        tables[n] = tables[n].with_items({i: f"{i} (file {n + 1})" for i in tables[n].item.values})
        notes.append("Matrices without ids were taken to hold different items.")
    by_text = [part.plan.match_by == "text" for part in parts]
    if any(by_text):
        for n, ids in enumerate(ids_by_text([own.texts for own in tables], by_text)):
            tables[n] = tables[n].with_items(ids)
            notes += ["Ids differ between the files, so items were matched by text."] * bool(ids)
    numbered = [replace(own, table=np.full(len(own), n, np.int32)) for n, own in enumerate(tables)]
    return Judgments.stacked(numbered), list(dict.fromkeys(notes))


def stem_of(item: str, folders: int = 0) -> str:
    """Equal for `img_001`, `IMG 1` and `photos/img-001.jpg`."""
    name = fold(re.sub(_UPLOAD, "", _bare(item)))
    bare = re.sub(_EXTENSION, "", name)
    if bare != name or " " not in name:
        bare = " ".join(re.split(r"[/\\]", bare)[-1 - folders :])
    return " ".join(map(_bare, re.findall(r"[^\W\d_]+|\d+", bare)))


def number_of(item: str) -> str:
    """Equal for `img_001.jpg` and `1`."""
    return " ".join(filter(str.isdigit, stem_of(item).split()))


LOOSE_KEYS: dict[str, Callable[[str], str]] = {
    "stem": stem_of,
    "folder": partial(stem_of, folders=1),
    "number": number_of,
}


def first_spellings(ids: Iterable[str], key: Callable[[str], str]) -> dict[str, str]:
    """Each id that has the key of an earlier one, with that one."""
    first: dict[str, str] = {}
    met = ((item, first.setdefault(own, item)) for item in ids if (own := key(item)))
    return {item: earlier for item, earlier in met if item != earlier}


def ending_alike(ids: Sequence[str]) -> list[str]:
    """Some hundreds of the ids, among which each one's other spellings are too."""
    stem = stem_of(ids[len(ids) // 2]).rpartition(" ")[2]
    end = stem[len(stem) - min(max(len(str(len(ids))) - 3, 0), len(stem)) :]
    return [item for item in ids if end in item.casefold()]


def _loosely_matched(parts: Sequence[Part]) -> tuple[list[Judgments], list[str]]:
    tables, notes = [part.judgments for part in parts], []
    for way, key in LOOSE_KEYS.items():
        if loose := [n for n, part in enumerate(parts) if part.plan.match_by == way]:
            order = sorted(range(len(parts)), key=loose.__contains__)
            same = first_spellings((item for n in order for item in tables[n].item.values), key)
            tables = [own.with_items(same) if n in loose else own for n, own in enumerate(tables)]
            notes += [
                f'Ids were matched by their {way}, so "{old}" was read as "{new}".'
                for old, new in islice(same.items(), 1)
            ]
    return tables, notes


def _has_only_positions(part: Part) -> bool:
    plan = part.plan
    if plan.layout == "transposed":
        return not part.sheet.titles
    is_alone = FILE not in (plan.who, plan.question_column) and plan.treat_as == "annotator"
    return is_alone and set(plan.item_column) <= {RECORD} and plan.match_by == "id"


def comparable(texts: Field) -> dict[str, str]:
    return texts.value.map(lambda text: fold(re.sub(_UPLOAD, "", text))).by(texts.owner)


def ids_by_text(texts: Sequence[Field], wanted: Sequence[bool]) -> list[dict[str, str]]:
    """For each table where it is `wanted`: the ids that earlier tables gave its texts."""
    known: dict[str, str] = {}
    found = []
    for number, (field, is_wanted) in enumerate(zip(texts, wanted, strict=True), start=1):
        own = comparable(field)
        found.append(_new_ids(own, known, number) if is_wanted else {})
        known = {found[-1].get(item, item): text for item, text in own.items()} | known
    return found


def _new_ids(texts: Mapping[str, str], known: Mapping[str, str], number: int) -> dict[str, str]:
    waiting = defaultdict(list)
    for item, text in known.items():
        if texts.get(item) != text:
            waiting[text].append(item)
    new = {}
    for item, text in texts.items():
        if known.get(item) != text and waiting[text]:
            new[item] = waiting[text].pop(0)
        elif known.get(item, text) != text:
            new[item] = f"{item} (file {number})"
    # A few edited texts, among many that kept their ids, are still the same items.
    kept = sum(known.get(item) == text for item, text in texts.items())
    return {} if kept > 5 * len(new) and all(i not in known for i in new.values()) else new


def respelled(ids: Collection[str], known: Set[str], match_by: str = "id") -> dict[str, str]:
    """A spreadsheet saves 007 as 7, and pandas 7 as 7.0. Each such id's one original.

    A file that has leading zeros has lost none. Where the study's own ids were matched more
    loosely, so are these.
    """
    strange, key = [item for item in ids if item and item not in known], LOOSE_KEYS.get(match_by)
    if not strange or (not key and any(map(_is_padded, ids))):
        return {}
    originals, key = defaultdict(list), key or _bare
    for item in known - {*ids}:
        originals[key(item)].append(item)
    return {item: found[0] for item in strange if len(found := originals[key(item)]) == 1}


def respelled_note(file: str, restored: Mapping[str, str]) -> str:
    saved, meant = min(restored.items())
    how = "were saved as numbers" if _bare(saved) == _bare(meant) else "are written otherwise"
    return f'The ids in {file} {how}, so "{saved}" was read as "{meant}".'


def _bare(item: str) -> str:
    whole = item.removesuffix(".0")
    return (whole.lstrip("0") or "0") if whole.isdigit() else item


def _is_padded(item: str) -> bool:
    return item[:1] == "0" and item[1:].isdigit()
