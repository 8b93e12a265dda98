"""Which items of several files are the same."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Set

from howsure.data.cells import fold, quoted
from howsure.errors import InputError
from howsure.readers.answers import Answers


def match_items(parts: list[Answers]) -> None:
    """An id that a tool issued, or a row number, holds only within its own file. Texts decide."""
    _restore_ids([part for part in parts if part.ids == "own"])
    if all(part.text is None and part.ids != "position" for part in parts):
        return
    _check_positions([p for p in parts if p.ids == "position" and p.identity == "file"])
    known: dict[str, str] = {}
    matrices: dict[tuple[str, ...], int] = {}
    for number, part in enumerate(parts, start=1):
        texts = {} if part.text is None else part.text.map(fold).by(part.item)
        if part.ids == "position" and part.identity != "file" and part.text is None:
            matrix = matrices.setdefault(part.sheet.origin.stems, number)
            if matrix > min(matrices.values()):
                part.item = part.item.renamed({i: f"{i} (file {matrix})" for i in part.item.values})
                part.notes.append("Matrices without ids were taken to hold different items.")
            continue
        shared = [item for item in texts if item in known]
        clashing = {item for item in shared if known[item] != texts[item]}
        if part.ids != "own" or (len(clashing) > len(shared) / 2 and "gain" not in part.sheet):
            new = _ids_by_text(texts, known, clashing, number)
            part.item = part.item.renamed(new)
            texts = {new.get(item, item): text for item, text in texts.items()}
            if new:
                part.notes.append("Ids differ between the files, so items were matched by text.")
        known |= {item: text for item, text in texts.items() if item not in known}


def _restore_ids(parts: list[Answers]) -> None:
    if not any(_bare(item) != item for part in parts for item in part.item.values):
        return
    known = set[str]()
    for part in sorted(parts, key=lambda part: not any(map(_is_padded, part.item.values))):
        if new := respelled(part.item.values, known):
            part.item = part.item.renamed(new)
            part.notes.append(respelled_note(part.sheet.name, new))
        known.update(part.item.values)


def respelled(ids: Collection[str], known: Set[str]) -> dict[str, str]:
    """A spreadsheet saves 007 as 7, and pandas 7 as 7.0. Each such id's one original.

    A file that has leading zeros has lost none.
    """
    strange = [item for item in ids if item and item not in known]
    if not strange or any(map(_is_padded, ids)):
        return {}
    originals = defaultdict(list)
    for item in known - set(ids):
        originals[_bare(item)].append(item)
    return {item: found[0] for item in strange if len(found := originals[_bare(item)]) == 1}


def respelled_note(file: str, restored: Mapping[str, str]) -> str:
    saved, meant = min(restored.items())
    return f'The ids in {file} were saved as numbers, so "{saved}" was read as "{meant}".'


def _bare(item: str) -> str:
    whole = item.removesuffix(".0")
    return (whole.lstrip("0") or "0") if whole.isdigit() else item


def _is_padded(item: str) -> bool:
    return item[:1] == "0" and item[1:].isdigit()


def _ids_by_text(
    texts: Mapping[str, str], known: Mapping[str, str], clashing: set[str], number: int
) -> dict[str, str]:
    waiting = defaultdict(list)
    for item, text in known.items():
        if texts.get(item) != text:
            waiting[text].append(item)
    new = {}
    for item, text in texts.items():
        if known.get(item) != text and waiting[text]:
            new[item] = waiting[text].pop(0)
        elif item in clashing:
            new[item] = f"{item} (file {number})"
    # A few edited texts, among many that kept their ids, are still the same items.
    kept = sum(known.get(item) == text for item, text in texts.items())
    return {} if kept > 5 * len(new) and all(i not in known for i in new.values()) else new


def _check_positions(parts: list[Answers]) -> None:
    if len(parts) < 2:
        return
    if len(lengths := {part.sheet.positions()[-1] for part in parts}) > 1:
        raise InputError(
            f"{quoted(part.sheet.name for part in parts)} have no ids or texts, and end at "
            f"different rows ({', '.join(sorted(lengths))}), so their rows cannot be matched. "
            "Add a column of item ids."
        )
    parts[0].notes.append(
        "The files have no ids or texts, so their rows were matched by position. "
        "That is right only if nobody sorted their file."
    )
