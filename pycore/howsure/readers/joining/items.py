"""Which items of several files are the same."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from howsure.errors import InputError
from howsure.readers.answers import Answers
from howsure.readers.cells import fold, quoted


def match_items(parts: list[Answers]) -> None:
    """An id that a tool issued, or a row number, holds only within its own file. Texts decide."""
    own = [part for part in parts if part.ids == "own"]
    _restore_zeros(own)
    _match_spellings(own)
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


def _restore_zeros(parts: list[Answers]) -> None:
    padded = [part for part in parts if any(map(_is_padded, part.item.values))]
    plain = [part for part in parts if part not in padded]
    known = {item for part in padded for item in part.item.values} if plain else set()
    for part in plain:
        if new := lost_zeros(part.item.values, known):
            part.item = part.item.renamed(new)
            part.notes.append(zeros_note(part.sheet.name, new))


def _match_spellings(parts: list[Answers]) -> None:
    """A file that shares no id with the others may have 7.0 for their 7, or S1 for their s1."""
    known: dict[str, str] = {}
    for part in parts:
        own = {item.casefold().removesuffix(".0"): item for item in part.item.values if item}
        new = {item: known[key] for key, item in own.items() if key in known}
        if len(own) == part.item.n_distinct < 2 * len(new) and new.keys().isdisjoint(new.values()):
            part.item = part.item.renamed(new)
            old = min(new)
            part.notes.append(f'In {part.sheet.name}, "{old}" is the item "{new[old]}", and so on.')
        known |= {key: item for key, item in own.items() if key not in known}


def lost_zeros(ids: Collection[str], known: Collection[str]) -> dict[str, str]:
    """A spreadsheet saves 007 as 7. Each such id's one original, if the file kept no zeros."""
    padded = list(filter(_is_padded, known))
    if not padded or any(map(_is_padded, ids)):
        return {}
    originals = defaultdict(list)
    for item in padded:
        originals[item.lstrip("0") or "0"].append(item)
    return {i: originals[i][0] for i in ids if i not in known and len(originals[i]) == 1}


def zeros_note(file: str, restored: Mapping[str, str]) -> str:
    short, full = next(iter(restored.items()))
    return f'The ids in {file} have lost their leading zeros, so "{short}" was read as "{full}".'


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
