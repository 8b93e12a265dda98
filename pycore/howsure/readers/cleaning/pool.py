"""All files' answers, end to end."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from howsure.data.cells import fold, natural, quoted
from howsure.data.column import Column
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.answers import Answers
from howsure.readers.cleaning import labels
from howsure.readers.cleaning.ledger import Ledger
from howsure.readers.options import ReadOptions
from howsure.readers.receipt import Entry
from howsure.stats.arrays import Ints

EXCLUDED = "by an annotator who was left out"

_SMALL_TEAM = 100
_MOST_GROUPS = 1_000


class Pool:
    """Each column has an entry per answer, and the ledger has its fate."""

    def __init__(self, parts: list[Answers], options: ReadOptions) -> None:
        self.parts, self.options = parts, options
        self.ledger = Ledger(parts)
        question = self._stacked(part.question for part in parts)
        self.question = question.renamed(_usual_spellings(question))
        self.item = self._stacked(part.item for part in parts).ranked(natural)
        self.annotator = self._annotators()
        self.label = self._stacked(part.label for part in parts)
        self.gold = self._stacked(part.gold for part in parts)
        self.unnamed = np.repeat([part.identity == "none" for part in parts], [*map(len, parts)])
        text = self._stacked(part.text for part in parts)
        self.texts = text.by(self.item) if text.n_distinct else {}
        self.item_columns = dict(self._item_columns())
        left_out = self._stacked(part.left_out for part in parts)
        self.ledger.skip_each(np.arange(len(self.item)), left_out)
        self._exclude()

    def part_at(self, rows: Ints) -> Answers:
        """The part that the first of these answers came from."""
        return self.parts[int(self.ledger.part_of(rows[:1])[0])]

    def _stacked(self, columns: Iterable[Column | None]) -> Column:
        pairs = zip(self.parts, columns, strict=True)
        return Column.stacked([Column.constant("", len(p)) if c is None else c for p, c in pairs])

    def _annotators(self) -> Column:
        column = self._stacked(part.annotator for part in self.parts)
        # Typed names vary in case. Short ids that do, or those of a crowd, are different people.
        spellings = _usual_spellings(column) if len(column.values) <= _SMALL_TEAM else {}
        if usual := {old: new for old, new in spellings.items() if old != new and len(old) > 2}:
            times = sum(map(column.tally().__getitem__, usual))
            examples = tuple(f'"{old}" as "{new}"' for old, new in sorted(usual.items()))
            self.ledger.merged.append(Entry("another spelling of the same name", times, examples))
        return column.renamed(usual).ranked(natural)

    def _exclude(self) -> None:
        known = [name for name in self.annotator.values if name]
        for wanted in self.options.get("exclude") or ():
            same = [wanted] if wanted in known else [n for n in known if fold(n) == fold(wanted)]
            if not same:
                there = f"There are {quoted(known, 12)}." if known else "The file names none."
                raise InputError(f'There is no annotator "{wanted}" to leave out. {there}')
            self.ledger.skip(np.flatnonzero(self.annotator.where(same.__contains__)), EXCLUDED)

    def _item_columns(self) -> Iterator[tuple[str, dict[str, str]]]:
        """The facts that hold for an item in all its rows, and sort the items into groups."""
        spellings = {fold(name): name for part in reversed(self.parts) for name in part.facts}
        for folded, name in spellings.items():
            role = names.role(name)
            if role in ("bookkeeping", "gold", "annotator", "aggregate") and folded != "date":
                continue
            own = [{fold(n): column for n, column in part.facts.items()} for part in self.parts]
            column = self._stacked(facts.get(folded) for facts in own)
            is_nested = any(value.startswith(("[", "{")) for value in column.values[:20])
            if 0 < column.n_distinct <= _MOST_GROUPS and not is_nested:
                column = column.tidied
                column = column.renamed(_usual_spellings(column))
                is_unique = column.n_distinct > max(2, 0.9 * self.item.n_distinct)
                if not is_unique and column.follows(self.item):
                    yield name, column.by(self.item)


def _usual_spellings(column: Column) -> dict[str, str]:
    """For each value, the commonest of those that differ from it only in case or spacing."""
    variants = defaultdict[str, Counter[str]](Counter)
    for value, times in column.tally().items():
        variants[fold(value)][value] = times
    return {value: labels.commonest(seen) for seen in variants.values() for value in seen}
