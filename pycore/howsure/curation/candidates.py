"""Texts to score or to prompt with: a table with an id, some fields and perhaps groups."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from howsure.data.cells import fold
from howsure.data.study import Study
from howsure.readers.other_inputs import read_items
from howsure.readers.tools.generated import ABOUT

GROUP_NAMES = ("group", "group_id", "question_id", "prompt_id", "question", "prompt")

_TEXT = "text"
_SAMPLED = 50


@dataclass(frozen=True)
class Items:
    ids: tuple[str, ...]
    texts: Mapping[str, str]  # what a reader is shown, by id
    fields: Mapping[str, Mapping[str, str]]  # by name, id

    @classmethod
    def read(cls, source: Any) -> "Items":
        texts, fields = read_items(source)
        return cls(tuple(texts), texts, fields)

    @classmethod
    def of(cls, study: Study) -> "Items":
        return cls((*study.items, *study.unlabelled), study.texts, study.fields)

    def named(self, names: Iterable[str]) -> str | None:
        """The first of these that is a field, in any case."""
        known = {fold(name): name for name in self.fields}
        return next((known[fold(name)] for name in names if fold(name) in known), None)

    def column(self, name: str | None) -> list[str]:
        """With no name, empty cells. The shown text is a field too, if there is no other."""
        own = self.fields.get(name or "", self.texts if name == _TEXT else {})
        return [own.get(item, "") for item in self.ids]

    def text_fields(self) -> list[str]:
        """Those that make up the text that is shown."""
        sample = [
            item for item in self.ids[:: len(self.ids) // _SAMPLED + 1] if self.texts.get(item)
        ]

        def is_shown(name: str) -> bool:
            own = self.fields[name]
            lines = sum(
                bool(own.get(i)) and f"\n{own[i]}\n" in f"\n{self.texts[i]}\n" for i in sample
            )
            return lines > 0 and name not in ABOUT

        return list(filter(is_shown, self.fields)) or [_TEXT] * bool(sample)
