"""A row for each preference between two named systems, as in MT-Bench and Chatbot Arena."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from howsure.data.column import Column
from howsure.readers import names
from howsure.readers.options import NONE, ReadOptions
from howsure.readers.sheet import Sheet
from howsure.readers.sides import MOST_SYSTEMS, compared, names_systems, outcomes, side, sided
from howsure.readers.unfold import with_objects_spread

_WINNER = "winner"


def recognises(sheet: Sheet) -> bool:
    if not sheet.titles or not (pair := compared(sheet, sheet.__getitem__)):
        return False
    sheet = _with_one_winner(sheet, pair)
    winners = _winners(sheet, pair)
    # With nobody named, several may be a column for each annotator, or their verdict.
    is_alone = len(winners) == 1 and not sheet.hinted("member")[1:]
    return is_alone or bool(winners and sheet.hinted("annotator"))


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    sheets = [*map(with_objects_spread, sheets)]
    swapped = cache(partial(_swapped, sheets))  # most files have the same key
    for sheet in sheets:
        pair = compared(sheet, sheet.__getitem__)
        sheet = _with_one_winner(sheet, pair)
        key = _key(sheet, pair)
        key += swapped(tuple(key), tuple(pair)) if key else []
        known: ReadOptions = {"item_column": key or [NONE], "unfold": [NONE]}
        if who := sheet.hinted("annotator"):
            known |= {"layout": "long", "annotator_column": who[0]}
        elif not sheet.hinted("person") and len(sheets) == 1:
            known |= {"layout": "long", "annotator_column": NONE}
        hints = dict.fromkeys(pair, "part") | dict.fromkeys(_winners(sheet, pair), "label")
        yield replace(sheet, format="preferences between systems", known=known, hints=hints)


def _winners(sheet: Sheet, pair: Sequence[str]) -> list[str]:
    def is_winner(name: str) -> bool:
        answers, hint = sheet[name], sheet.hint(name)
        is_plain = hint is None and names_systems(pair[0]) and not _is_numbered(answers)
        is_named = hint in ("label", "subject") or is_plain
        if name in pair or not is_named or answers.n_distinct > MOST_SYSTEMS:
            return False
        outcome = outcomes(answers, pair, [sheet[own] for own in pair])
        return bool(np.isfinite(outcome).sum() > 0.9 * answers.n_filled and (outcome != 0.5).any())

    return list(filter(is_winner, sheet))


def _is_numbered(column: Column) -> bool:
    return all(value.isdigit() for value in column.values if value)


def _with_one_winner(sheet: Sheet, pair: Sequence[str]) -> Sheet:
    """In place of a column of ones and zeros for each outcome."""
    flags = [
        name
        for name in sheet
        if _WINNER in names.words(name)
        and side(name, pair) is not None
        and {*sheet[name].values} <= {"0", "1"}
    ]
    ticks = np.array([np.array(sheet[name].values)[sheet[name].codes] == "1" for name in flags])
    if len(flags) < 2 or _WINNER in sheet or (ticks.sum(axis=0) != 1).any():
        return sheet
    answers = [name.removeprefix(f"{_WINNER}_") for name in flags]
    winner = Column.of(answers[k] for k in ticks.argmax(axis=0))
    return sheet.with_columns(sheet.but(*flags).raw | {_WINNER: winner})


def _key(sheet: Sheet, pair: Sequence[str]) -> list[str]:
    """An item is a prompt with two outputs in one order. With no prompt, it is a row."""
    of_a_side = [name for both in sided(sheet) for name in both]
    ids, texts, parts = (
        [name for name in sheet.hinted(*hints) if name not in of_a_side and sheet[name].n_distinct]
        for hints in (("item", "id"), ("text",), ("part",))
    )
    prompts = [name for name in ids if sheet[name].repeats] or texts or ids[:1]
    outputs = [name for name in of_a_side if sheet[name].values[-1].count(" ") > 2]
    key = prompts[:1]
    for name in [*prompts[1:], *pair, *parts, *outputs] if key else ():
        key += [name] * (not sheet[name].follows(sheet.ids(key)))
    item = sheet.ids(key)
    enough = [n for n in ids if sheet[n].follows(item) and item.follows(sheet[n])]
    return enough[:1] or [name for name in sheet if name in key]


def _swapped(sheets: Sequence[Sheet], key: Sequence[str], pair: Sequence[str]) -> list[str]:
    """The systems that the key must add, where other files show other ones for the same id."""
    sheets = [own for own in sheets if own.has(*key, *pair)]
    ids = Column.stacked([sheet.ids(key) for sheet in sheets])
    return [n for n in pair if not Column.stacked([own[n] for own in sheets]).follows(ids)]
