"""Google Forms and its like: a row per respondent that starts with a timestamp."""

import re
from collections.abc import Iterator

from howsure.data.column import are_a_key
from howsure.readers.answers import Answers
from howsure.readers.sheet import Sheet
from howsure.readers.tables.survey import rater_column, survey

_TIMESTAMP = re.compile(r"\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}\b.{0,8}?\d{1,2}[:.]\d\d")
_QUIZ = r"(?i).*\[(score|feedback)\]|(total )?score"


def recognises(sheet: Sheet) -> bool:
    if not sheet.titles or not _stamps(sheet) or sheet.options.keys() & {"layout", "item_column"}:
        return False
    # A form that is filled in once per item, or a table of moments, is an ordinary table.
    ids = [sheet[name] for name in sheet.named("item", "id", "text", "annotator")]
    is_long = any(column.n_filled > 1.5 * column.n_distinct for column in ids[:1])
    people = [sheet[name] for name in sheet.named("person")[:1]]
    is_long |= any(are_a_key(who, sheet[name]) for who in people for name in list(sheet)[:5])
    worded = sum(" " in title for title in sheet.titles.values())
    numbered = len(sheet.raw) > len(sheet) + 3
    return not is_long and not sheet.named("member", "label") and (worded > 2 or numbered)


def read(sheets: list[Sheet]) -> Iterator[Answers]:
    for sheet in sheets:
        titles = sheet.but(*_stamps(sheet)).titles
        asked = {name: title for name, title in titles.items() if not re.fullmatch(_QUIZ, title)}
        rater = rater_column(sheet, asked)
        response = sheet.positions().map(lambda row: f"response {row}")
        who = sheet[rater].otherwise(response)
        asked.pop(rater, None)
        answers = survey(sheet, "Google Forms", asked, who, short_names=False)
        if rater:
            answers.roles[rater] = "annotator"
        else:
            answers.notes.append("The form asked for no names, so each response is an annotator.")
        yield answers


def _stamps(sheet: Sheet) -> list[str]:
    first = [name for name in list(sheet)[:3] if sheet[name].n_distinct]
    return [n for n in first if all(map(_TIMESTAMP.match, filter(None, sheet[n].values[:20])))]
