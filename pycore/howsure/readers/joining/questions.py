"""Which questions of several files are the same."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from howsure.data.cells import fold
from howsure.data.column import Column, row_keys, shared_rows
from howsure.errors import AmbiguousInput
from howsure.readers import names
from howsure.readers.answers import Answers
from howsure.readers.options import ReadOptions
from howsure.readers.vocabulary import match_rate, share_within, vocabulary
from howsure.wording import count


def separate_questions(parts: list[Answers]) -> None:
    """A sheet or file per variable: the same people and items again, with other answers."""
    plain = [p for p in parts if p.layout and p.identity == "given" and _is_unnamed(p)][:50]
    apart: list[Answers] = []
    for position, part in enumerate(plain):
        for other in plain[:position]:
            if _asks_something_else(part, other):
                apart += [part, other]
    for part in dict.fromkeys(apart):
        part.question = Column.constant(part.sheet.stem, len(part))
        part.notes.append("Sheets or files that ask different things are separate questions.")


def _asks_something_else(part: Answers, other: Answers) -> bool:
    if part.sheet.stem == other.sheet.stem:
        return False
    mine, theirs = part.sheet.origin, other.sheet.origin
    one_book = mine.container == "workbook" and part.sheet.stem == mine.path[-1]
    one_book = one_book and mine.path[:-1] == theirs.path[:-1]
    words, other_words = vocabulary(part.label), vocabulary(other.label)
    unlike = max(share_within(words, other_words), share_within(other_words, words)) < 0.5
    unit = [Column.stacked([p.item for p in (part, other)])]
    unit.append(Column.stacked([p.annotator for p in (part, other)]))
    rows, other_rows = shared_rows(row_keys(unit), len(part))
    if len(rows) < max(len(part), len(other)) / 2:
        return False
    same = match_rate(part.label.take(rows), other.label.take(other_rows))
    return bool(words and other_words) and (unlike or same < (0.9 if one_book else 0.6))


def _is_unnamed(part: Answers) -> bool:
    """Whether its one question is called no more than `label` or `answer`."""
    asked = part.question.values
    return len(asked) == 1 and names.role(asked[0]) == "label"


def match_questions(parts: list[Answers], options: ReadOptions) -> None:
    """A table whose column is just `label` answers the question whose labels it uses."""
    loose = [part for part in parts if part.layout and _is_unnamed(part)]
    asked = defaultdict[str, Counter[str]](Counter)
    for part in (part for part in parts if part not in loose):
        for code, question in enumerate(part.question.values):
            asked[question] += vocabulary(part.label.take(part.question.codes == code))
    asked.pop("", None)
    usual = Counter(part.question.values[0] for part in loose).most_common(1)
    for part in loose:
        own, words = part.question.values[0], vocabulary(part.label)
        found = question_for(own, words, asked, part.sheet.name, options)
        otherwise = usual[0][0] if words or not asked else ""
        part.question = Column.constant(found or otherwise, len(part))


def question_for(
    name: str,
    words: Counter[str],
    asked: Mapping[str, Mapping[str, int]],
    file: str,
    options: ReadOptions,
) -> str | None:
    """The question that a column of this name and these labels belongs to, if any."""
    if same := [question for question in asked if names.key(question) == names.key(name)]:
        return same[0]
    fits = {question: share_within(words, labels) for question, labels in asked.items()}
    best = [q for q, fit in fits.items() if fit > 0 and fit == max(fits.values())]
    if len(best) > 1 and (wanted := options.get("question")):
        best = matching_questions(wanted, best) or best
    if len(best) > 1:
        raise AmbiguousInput(
            f"The labels in {file} fit {count(len(best), 'question')}. Which do they answer? "
            "Naming their column after the question settles it for good.",
            "question",
            best,
        )
    return best[0] if best else None


def matching_questions(wanted: str, questions: Sequence[str]) -> list[str]:
    """The question of this name, or else those whose names contain it."""
    exact = [q for q in questions if q == wanted] or [
        q for q in questions if fold(q) == fold(wanted)
    ]
    return exact or [q for q in questions if fold(wanted) in fold(q)]
