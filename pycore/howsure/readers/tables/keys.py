"""Which columns of a plain table say what a row is about: its item and its question."""

from collections.abc import Sequence
from itertools import pairwise

from howsure.data.cells import number, quoted
from howsure.data.column import Column, distinct_share
from howsure.errors import AmbiguousInput
from howsure.readers import names
from howsure.readers.answers import is_prose, text_columns
from howsure.readers.options import NO_COLUMN
from howsure.readers.sheet import NoLabels, Sheet
from howsure.readers.vocabulary import alike, is_numeric, match_rate, share_within, vocabulary


def texts_in(sheet: Sheet) -> list[str]:
    return text_columns(sheet.columns(sheet))


def is_leftover(sheet: Sheet, name: str) -> bool:
    """Whether a column is the row count that pandas or R saves along with a table."""
    words = names.words(name)
    unnamed = not sheet.titles.get(name) or words[:1] in (("unnamed",), ("index",), ("row",))
    return unnamed and all(value.isdigit() for value in sheet[name].values[:50])


def id_candidates(sheet: Sheet) -> list[str]:
    """Columns named like ids, the likeliest first."""
    named = [name for name in sheet.named("item", "id") if sheet[name].n_distinct]
    return sorted(named, key=lambda name: is_leftover(sheet, name))


def row_ids(sheet: Sheet, by_text: bool = True) -> list[str]:
    """The columns that identify the item, where each item has one row. Empty if none does."""
    named = id_candidates(sheet)
    texts = texts_in(sheet) if by_text else []
    first = [] if named else [n for n in _leading_ids(sheet) if by_text or not is_prose(sheet[n])]
    attempts = [*([name] for name in named + first), named, texts]
    unique = (key for key in attempts if key and _nearly_unique([sheet[name] for name in key]))
    return next(unique, named[:1] or texts)


def _leading_ids(sheet: Sheet) -> list[str]:
    """The first column, if it holds ids. The user's own come before a saved row count."""
    if len(sheet.raw) < 2:
        return []
    first, second = list(sheet)[:2]
    may_be_ids = names.role(second) in (None, "text") and not is_prose(sheet[second])
    if sheet.titles and is_leftover(sheet, first) and may_be_ids:
        is_unique = sheet[second].n_distinct == len(sheet)
        if is_unique and _starts_with_ids(sheet.but(first)):
            return [second]
    return [first] if _starts_with_ids(sheet) else []


def item_columns(sheet: Sheet) -> list[str]:
    """The user's choice, or else the row ids."""
    return sheet.chosen("item") or _ids_within_a_question(sheet) or row_ids(sheet.free)


def _ids_within_a_question(sheet: Sheet) -> list[str]:
    """Ids that recur from question to question. A codebook's few values are no such thing."""
    for name in possible_question(sheet):
        one = sheet.free.but(name).rows(sheet[name].codes == sheet[name].counts.argmax())
        key = row_ids(one.but(*one.named("label"))) if len(one) > 7 else []
        if key and not sheet[name].follows(sheet.ids(key)):
            return key
    return []


def possible_question(sheet: Sheet) -> list[str]:
    """The column that may say what each row answers, going by its name."""
    if "question" in sheet.given:
        return sheet.chosen("question")
    # A column called just "question" more often holds the items' texts.
    plain = [name for name in sheet.free if names.key(name) == "question"]
    plain = [name for name in plain if _is_few(sheet[name]) and not is_prose(sheet[name])]
    return [*sheet.free.named("question"), *plain][:1]


def question_column(sheet: Sheet) -> list[str]:
    """In a table that names no annotator, the column that says what each row answers."""
    return [
        name
        for name in possible_question(sheet)
        if "question" in sheet.given or not sheet[name].follows(sheet.ids(item_columns(sheet)))
    ]


def _is_few(column: Column) -> bool:
    return column.n_distinct <= min(200, len(column) / 4)


def _nearly_unique(columns: Sequence[Column]) -> bool:
    return distinct_share([column.take(columns[0].filled) for column in columns]) > 0.9


def _starts_with_ids(sheet: Sheet) -> bool:
    """For a first column with no telling name, which could as well be an annotator's."""
    name, *rest = list(sheet)[:6]
    column, others = sheet[name], [sheet[other] for other in rest]
    if not others or names.role(name) == "member" or column.n_filled < 0.9 * len(sheet):
        return False
    own, theirs = vocabulary(column), vocabulary(Column.stacked(others))
    if not (is_numeric(own) and any(number(word) is not None for word in theirs)):
        return column.n_distinct > 0.5 * len(sheet) and share_within(own, theirs) < 0.3
    if column.n_distinct < column.n_filled or not all(word.isdigit() for word in own):
        return False
    if sheet.titles and not sheet.titles[name]:
        return True
    rising = len(own) > 4 and all(int(a) < int(b) for a, b in pairwise(own))
    return (rising or not alike(own, theirs)) and match_rate(column, others[0]) < 0.5


def explain_repeats(sheet: Sheet, key: Sequence[Column]) -> tuple[list[str], list[str]]:
    """Where many rows share a key: a column of questions, or one that completes the item's id."""
    if "question" in sheet.given or distinct_share(key) > 0.8:
        return [], []
    others = [
        name
        for name in sheet
        if names.role(name) not in ("bookkeeping", "label", "subject", "member", "gold")
        and 1 < sheet[name].n_distinct < len(sheet)
    ]
    able = [name for name in others if distinct_share([*key, sheet[name]]) > 0.97]
    few = [name for name in able if _is_few(sheet[name])]
    if questions := [name for name in few if names.may_name_question(name)]:
        return questions[:1], []
    if parts := [name for name in able if names.role(name) in ("item", "id", "text")]:
        return [], parts[:1]
    if not able and distinct_share([*key, *(sheet[name] for name in others[:8])]) > 0.97:
        few = others[:8]  # as the two models of a comparison, which only together name the item
    if few:
        raise AmbiguousInput(
            f"In {sheet.name} the same person answers the same item in several rows, which "
            f"differ in {quoted(few)}. Does that column say which question a row answers? "
            "If it is part of the item's id, add it to the item's columns. With none, "
            "the last row counts.",
            "question_column",
            [*few, NO_COLUMN],
        )
    return [], []


def repeated_ids(sheet: Sheet, who: Column, question: list[str]) -> list[str]:
    """The columns that identify the item, where it has a row for each annotator."""
    named, texts = id_candidates(sheet), texts_in(sheet)
    if named and names.key(named[0]) in ("item", "itemid"):
        return named[:1]
    unnamed = [name for name in sheet if names.role(name) in (None, "text", "person", "group")]
    unnamed.sort(key=lambda name: -sheet[name].n_distinct)
    unnamed += [name for name in sheet if names.key(name) in ("date", "time", "variable")]
    asked = [sheet[name] for name in question or sheet.named("question")[:1]]
    likely = named + texts or unnamed
    # Not the id of a row, which never repeats, nor of a batch, which one person meets many times.
    for name in likely + (unnamed if sheet.named("label") else []):
        least = 0.8 if name in likely else 0.97
        if sheet[name].repeats and distinct_share([sheet[name], who, *asked]) > least:
            return [name]
    if len(texts) > 1 and not named:
        return texts
    repeating = [name for name in named if sheet[name].repeats]
    if len(repeating) > 1 and sheet.ids(repeating).repeats:
        return repeating
    if named or texts or (unnamed and len(sheet.raw) > 1):
        return likely[:1]
    raise NoLabels(f"{sheet.name} has no column of items beside {quoted(sheet)}. Add one.")


def likely_ids(sheet: Sheet) -> list[str]:
    """The item's columns by their names alone, before it is known whether items repeat."""
    named = sheet.chosen("item") or id_candidates(sheet.free)
    return named or texts_in(sheet.free.but(*question_column(sheet)))
