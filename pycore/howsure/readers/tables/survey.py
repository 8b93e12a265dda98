"""Surveys: a row per response and a column per item, among columns about the respondent."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from howsure.data.cells import quoted
from howsure.data.column import Column
from howsure.readers import names
from howsure.readers.answers import Answers
from howsure.readers.sheet import NoLabels, Sheet
from howsure.readers.tables.answer_columns import unused_note
from howsure.readers.tables.matrix import from_cells
from howsure.readers.vocabulary import groups, vocabulary

_Parts = dict[str, tuple[str, str]]  # by column: the wording of its question and of its item

_PIECES = r"\s*(?:\n|\[|\]$| - |(?<=[?:])\s)\s*"
_ASIDE = r"(?i)\b(consent|i agree to|take part|participate|any (other )?comments?)\b"


def rater_column(sheet: Sheet, wording: Mapping[str, str]) -> str:
    """The question that asks who is answering."""
    if given := sheet.chosen("annotator"):
        return given[0]
    scales = groups(sheet.columns(wording))
    items = {name for scale in scales if len(scale) > 2 for name in scale}
    asking = [name for name in wording if name not in items and names.names_person(wording[name])]
    asking = [name for name in asking if sheet[name].n_filled > len(sheet) / 2]
    asking = [name for name in asking if not vocabulary(sheet[name]).keys() <= {"yes", "no"}]
    return max(asking, key=lambda name: sheet[name].n_distinct, default="")


def survey(
    sheet: Sheet, format: str, wording: Mapping[str, str], who: Column, short_names: bool
) -> Answers:
    """With `short_names`, columns are called Q1, Q2, and these are the items' ids."""
    asked = {name: wording.get(name, name) for name in sheet.chosen("label")} or dict(wording)
    parts = _split(asked)
    questions: dict[str, str] = {}
    items: dict[str, str] = {}
    for block in _blocks(sheet, asked, parts):
        question, ids = _named(sheet, block, parts, short_names)
        questions |= dict.fromkeys(block, question)
        items |= dict(zip(block, ids, strict=True))
    if not items:
        raise NoLabels(
            f"No two columns of {sheet.name} ask the same question of different items. "
            f"Name the items' columns with --label-column: {quoted(wording)}."
        )
    held, asking, item = list(items), list(questions.values()), Column.of(items.values())
    answers = from_cells(sheet, format, held, asking, who, item, rows_are_people=True)
    answers.text = answers.item.renamed({items[name]: parts[name][1] for name in held})
    answers.notes += unused_note(name for name in wording if name not in items)
    return answers


def _named(sheet: Sheet, block: list[str], parts: _Parts, short: bool) -> tuple[str, list[str]]:
    """A name for the question of these columns, and an id for each one's item."""
    stem, texts = parts[block[0]][0], [parts[name][1] for name in block]
    span, ids = f"{block[0]} to {block[-1]}", block
    if not short:
        span = f"columns {sheet.number_of(block[0])} to {sheet.number_of(block[-1])}"
        if all(texts) and len(set(texts)) == len(texts):
            return stem or span, texts
        ids = [str(number) for number in range(1, len(block) + 1)]
    return f"{stem} ({span})" if stem else span, ids


def _split(wording: Mapping[str, str]) -> _Parts:
    """Each column's question and item: what it shares with many columns, and what with few."""
    pieces = {name: [p for p in re.split(_PIECES, text) if p] for name, text in wording.items()}
    seen = Counter(piece for own in pieces.values() for piece in set(own))
    parts = {}
    for name, own in pieces.items():
        least = min((seen[piece] for piece in own), default=1)
        shared = [piece for piece in own if seen[piece] > least]
        if shared:
            parts[name] = " ".join(shared), "\n".join(p for p in own if p not in shared)
        else:
            parts[name] = (wording[name], "") if least > 1 else ("", wording[name])
    return parts


def _blocks(sheet: Sheet, asked: Mapping[str, str], parts: _Parts) -> list[list[str]]:
    """The columns of each question: those worded alike, and of the rest those answered alike."""
    by_stem = defaultdict(list)
    for name in asked:
        by_stem[parts[name][0]].append(name)
    blocks = [block for stem, block in by_stem.items() if stem and len(block) > 1]
    worded = {name for block in blocks for name in block}
    rest = [name for name in asked if name not in worded]
    if sheet.chosen("label"):
        return [*blocks, rest] if rest else blocks
    rest = [name for name in rest if not re.search(_ASIDE, asked[name])]
    scales = [scale for scale in groups(sheet.columns(rest)) if len(scale) > 1]
    # A few questions about the respondent may share a scale too.
    largest = max(map(len, blocks + scales), default=0)
    scales = [scale for scale in scales if len(scale) > min(3, largest / 2)]
    if len(scales) == 1:
        # An item among the others still counts when it alone got some label from everyone.
        between = rest[rest.index(scales[0][0]) : rest.index(scales[0][-1]) + 1]
        unanimous = {n for n in between if sheet[n].n_distinct == 1 < sheet[n].n_filled}
        scales = [[name for name in between if name in unanimous.union(scales[0])]]
    return blocks + scales
