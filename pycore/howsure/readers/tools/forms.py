"""Google Forms and its like: a row per respondent that starts with a timestamp."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from howsure.data.cells import fold
from howsure.data.column import distinct_share
from howsure.readers import names
from howsure.readers.options import NONE
from howsure.readers.sheet import Sheet
from howsure.readers.tools.collector import noted

_TIMESTAMP = r"\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}\b.{0,8}?\d{1,2}[:.]\d\d"
_QUIZ = r"(?i).*\[(score|feedback)\]|(total )?score"
_NO_NAMES = "The form asked for no names, so each response is an annotator."


def recognises(sheet: Sheet) -> bool:
    if not sheet.titles or not _stamps(sheet) or sheet.hinted("member", "label"):
        return False
    # A form that is filled in once per item is an ordinary table, with a row per judgment.
    ids = sheet.hinted("item", "id", "text", "annotator", "person")
    is_long = any(distinct_share([sheet[name]]) < 0.67 for name in ids if sheet[name].n_distinct)
    worded = sum(" " in title for title in sheet.titles.values())
    return not is_long and (worded > 2 or len(sheet.raw) > len(sheet) + 3)


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    for sheet in sheets:
        stamps = _stamps(sheet)
        asked = {n: t for n, t in sheet.but(*stamps).titles.items() if not re.fullmatch(_QUIZ, t)}
        rater = rater_column(sheet, asked)
        hints = dict.fromkeys(sheet, "unused") | dict.fromkeys(asked, "answer")
        table = replace(
            sheet,
            format="Google Forms",
            known={"layout": "transposed", "annotator_column": rater or NONE},
            hints=hints | dict.fromkeys(stamps, "time"),
        )
        yield noted(table, {_NO_NAMES: not rater})


def rater_column(sheet: Sheet, wording: Mapping[str, str]) -> str:
    """The question that asks who is answering. Its answers are like no other question's."""
    answers = {name: set(map(fold, sheet[name].values)) - {""} for name in wording}

    def asks_who(name: str) -> bool:
        own = answers[name]
        if not names.asks_who(wording[name]) or own <= {"yes", "no"}:
            return False
        alike = sum(len(own & other) > len(own) / 2 for other in answers.values())
        return sheet[name].n_filled > len(sheet) / 2 and alike < 3

    return max(filter(asks_who, wording), key=lambda name: len(answers[name]), default="")


def _stamps(sheet: Sheet) -> list[str]:
    first = {name: sheet[name].values[:20] for name in list(sheet)[:3] if sheet[name].n_distinct}
    return [n for n in first if all(re.match(_TIMESTAMP, cell) for cell in first[n] if cell)]
