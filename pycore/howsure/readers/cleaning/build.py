"""The one step that all readers share: clean the answers and make a study of each question."""

from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from howsure import progress
from howsure.data import limits
from howsure.data.cells import LIKELY_GAPS, fold
from howsure.data.column import Column, occurrence, row_keys
from howsure.data.study import Study
from howsure.errors import InputError
from howsure.readers.answers import NO_ANSWER, Answers
from howsure.readers.cleaning import labels
from howsure.readers.cleaning.doubts import doubts
from howsure.readers.cleaning.flaws import flaw_of, wrong_labels
from howsure.readers.cleaning.pool import Pool
from howsure.readers.receipt import Entry
from howsure.stats.arrays import Ints

NO_ITEM = "no item id"
NO_ANNOTATOR = "no annotator named"
SAME_AGAIN = "repeated with the same label"
CHANGED = "repeated with a different label, so the last counts"


@dataclass(eq=False)
class Question:
    """A question's study, and what was noticed on the way."""

    name: str
    rows: Ints  # of the answers that it keeps
    study: Study | None = None
    flaw: InputError | None = None  # why it holds no labels, if it is asked for
    gold: dict[str, str] = field(default_factory=dict)  # from the same file, as written
    label_keys: set[str] = field(default_factory=set)
    merged: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def questions_in(pool: Pool) -> list[Question]:
    asked = pool.question.values
    limits.check(len(asked), limits.QUESTIONS, "questions", "The study", "Check its columns.")
    listed = np.flatnonzero(~pool.question.filled)
    pool.ledger.skip(listed, NO_ANSWER)
    gaps_shown = _gaps_shown(pool.parts)
    found = []
    for code, name in enumerate(asked):
        progress.report("Checking the labels", code / len(asked))
        if name:
            rows = np.flatnonzero(pool.question.codes == code)
            found.append(_question(pool, name, rows, listed, gaps_shown))
    return [question for question in found if len(question.rows)]


def _question(pool: Pool, name: str, every: Ints, listed: Ints, gaps_shown: bool) -> Question:
    """From `every` answer to it. The `listed` records name items without answering."""
    rows = pool.ledger.open(every)
    raw = pool.label.take(rows)
    measured = pool.options.get("level") in ("interval", "ratio")
    if raw.n_distinct > (most := limits.MEASUREMENTS if measured else limits.LABELS):
        too_many = wrong_labels(pool, name, rows, f"past the limit of {most:,}")
        return Question(name, rows, flaw=too_many)
    meaning = labels.clean(raw.tally(), pool.options, gaps_shown)
    pool.ledger.skip_each(rows, raw.map(lambda cell: meaning.left_out.get(cell, "")))
    pool.ledger.note_missing(raw, meaning.left_out)
    rows = _identified(pool, pool.ledger.open(rows))
    if not len(rows):
        return Question(name, rows, label_keys=meaning.keys)
    anonymous = bool(pool.unnamed[rows].any())
    label = pool.label.take(rows).renamed(meaning.label).ranked(labels.label_order)
    kept = _last_of_each(pool, rows, label, anonymous)
    flaw = flaw_of(pool, name, rows, kept, label)
    rows, label = rows[kept], label.take(kept)
    study = _study(pool, name, rows, label, anonymous)
    study = replace(study, unlabelled=_unlabelled(pool.item, [every, listed], rows))
    if meaning.multi_label:
        study = replace(study, choices=tuple(meaning.choices[label] for label in study.labels))
    return Question(
        name,
        rows,
        study,
        flaw=flaw,
        gold=pool.gold.take(every).by(pool.item.take(every)) if pool.gold.n_distinct else {},
        label_keys=meaning.keys,
        merged=meaning.merged,
        notes=meaning.notes + doubts(study, pool.options),
    )


def _study(pool: Pool, name: str, rows: Ints, label: Column, anonymous: bool) -> Study:
    item, annotator = pool.item.take(rows), pool.annotator.take(rows)
    return Study(
        items=tuple(item.values),
        annotators=() if anonymous else tuple(annotator.values),
        labels=tuple(label.values),
        item=item.codes.astype(np.intp),
        annotator=np.full(len(rows), -1, np.intp) if anonymous else annotator.codes.astype(np.intp),
        label=label.codes.astype(np.intp),
        question=name,
        texts=pool.texts,
        item_columns=pool.item_columns,
    )


def _unlabelled(item: Column, seen: list[Ints], judged: Ints) -> tuple[str, ...]:
    lacks_labels = np.zeros(len(item.values), dtype=np.bool_)
    for rows in seen:
        lacks_labels[item.codes[rows]] = True
    lacks_labels[item.codes[judged]] = False
    return tuple(filter(None, compress(item.values, lacks_labels.tolist())))


def _identified(pool: Pool, rows: Ints) -> Ints:
    """Without the answers that lack an item or an annotator, which must be the exception."""
    lacking = {
        NO_ITEM: ~pool.item.filled[rows],
        NO_ANNOTATOR: ~pool.annotator.filled[rows] & ~pool.unnamed[rows],
    }
    for reason, without in lacking.items():
        if np.count_nonzero(without) > max(2, len(rows) / 4):
            raise InputError(
                f"{np.count_nonzero(without):,} labels have {reason}, the first in "
                f"{pool.ledger.place(rows[without][0])}. Fill in every row, also under "
                "merged cells, or choose another column."
            )
        pool.ledger.skip(rows[without], reason)
    return pool.ledger.open(rows)


def _last_of_each(pool: Pool, rows: Ints, label: Column, anonymous: bool) -> Ints:
    """Among `rows`, each annotator's last answer to each item, by item and annotator."""
    keys = _judgment_keys(pool, rows, anonymous)
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    is_last = np.append(keys[1:] != keys[:-1], True)
    repeated = order[~is_last]
    final = order[np.searchsorted(keys, keys[~is_last], side="right") - 1]
    same = label.codes[repeated] == label.codes[final]
    pool.ledger.skip(rows[repeated[same]], SAME_AGAIN)
    pool.ledger.skip(rows[repeated[~same]], CHANGED)
    kept: Ints = order[is_last]
    if anonymous:
        kept = kept[np.lexsort((label.codes[kept], pool.item.codes[rows[kept]]))]
    return kept


def _judgment_keys(pool: Pool, rows: Ints, anonymous: bool) -> NDArray[np.int64]:
    """A number per answer, equal for the same item and annotator."""
    item, who = pool.item.codes[rows].astype(np.int64), pool.annotator.codes[rows]
    if anonymous:
        # An answer with no name is known by its place among its item's, in its own file.
        place = occurrence(item * len(pool.parts) + pool.ledger.part_of(rows))
        who = np.where(pool.unnamed[rows], len(pool.annotator.values) + place, who)
    return item * (int(who.max()) + 1) + who


def _gaps_shown(parts: list[Answers]) -> bool:
    """Whether a file that has NA shows its gaps in another way, which leaves NA to be a label."""

    def shows_gaps(part: Answers) -> bool:
        cells = part.item.n_distinct * max(part.annotator.n_distinct, 1) * part.question.n_distinct
        return not part.layout or part.label.n_filled < max(cells, len(part) + part.blanks)

    marked = (p for p in parts if LIKELY_GAPS.intersection(map(fold, p.label.values[:1000])))
    return any(shows_gaps(part) and not _is_scattered(part) for part in marked)


def _is_scattered(part: Answers) -> bool:
    """Whether R's NA or a database's NULL falls anywhere. People would agree on a real label."""
    marker = part.label.where(("NA", "NULL", "null").__contains__)
    if not part.layout or np.count_nonzero(marker) < 5:
        return False
    unit = np.unique(row_keys([part.item, part.question]), return_inverse=True)[1]
    marks, answers = np.bincount(unit, marker), np.bincount(unit, part.label.filled)
    beside_a_mark = np.sum(marks * (answers - 1))
    chance = marks.sum() / answers.sum()
    return bool(np.sum(marks * (marks - 1)) < (chance + 0.15) * beside_a_mark)
