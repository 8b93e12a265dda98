"""Rayyan's articles.csv, where each article's note lists the reviewers' decisions."""

import re
from collections.abc import Iterator, Sequence

from howsure.readers.plan import PLAIN_QUESTION
from howsure.readers.sheet import Sheet
from howsure.readers.tools.collector import Collector

_DECISIONS = r"RAYYAN-INCLUSION: \{(.*?)\}"
_DECISION = r'"([^"]+)"\s*=>\s*"([^"]+)"'


def recognises(sheet: Sheet) -> bool:
    return "key" in sheet and any("RAYYAN-INCLUSION:" in note for note in sheet["notes"].values)


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    for sheet in sheets:
        found = Collector(sheet)
        for row, note in enumerate(sheet["notes"]):
            for who, decision in re.findall(_DECISION, " ".join(re.findall(_DECISIONS, note))):
                found.add(row, who, PLAIN_QUESTION, decision)
        shown = sheet.columns(name for name in ("title", "abstract") if name in sheet)
        yield found.table("Rayyan", sheet["key"], shown)
