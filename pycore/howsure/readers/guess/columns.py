"""What the search for questions and the search for raters share: doubts, and signs of people."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Literal, NamedTuple

from howsure.readers import names
from howsure.readers.guess.profile import Profile

AGREEMENT = 0.15  # the least that sets raters apart from unrelated columns
CLEAR_AGREEMENT = 0.3  # which bookkeeping hardly reaches
ASKED = ("label", "subject", "answer")


class Doubt(NamedTuple):
    """A column that may or may not belong, with the likelier of the two."""

    belongs: bool
    why: str


Columns = dict[str, Doubt | None]  # those that belong for sure have no doubt


Naming = Literal["people", "initials", "turns", "subjects", "unknown"]


def naming(headers: Sequence[str]) -> Naming:
    """What the headers of pooled columns stand for, by the words in which they differ."""
    split = [names.words(header) for header in headers]
    common = set(split[0]).intersection(*split)
    own = [" ".join(word for word in words if word not in common) for words in split]
    stem = " ".join(word for word in split[0] if word in common)
    is_marked = all(len(part) <= 2 or part.isdigit() for part in own)
    is_numbered = all(part.isdigit() or not part for part in own)
    is_plain_label = names.hint(stem) == "label" and not names.is_person(stem)
    if is_numbered and len(own) > 2 and (is_plain_label or {"worker", "turker"} & common):
        return "turns"
    are_known = sum(map(names.is_person, own)) >= min(len(own) / 2, 2)
    if are_known or stem in names.TITLES or (is_marked and names.is_person(stem)):
        return "people"
    if all(map(names.is_person, headers)) and names.hint(stem) == "annotator":
        asked = (word for word in own if word != "reliability")  # what a second coder is for
        return "subjects" if any(map(names.is_subject, asked)) else "initials"
    if "".join(sorted(own)) == ascii_lowercase[: len(own)]:
        return "initials"
    if any(map(names.is_subject, own)) or (
        is_numbered and names.is_subject(stem) and len(stem) < 9 and not names.hint(stem)
    ):
        return "subjects"
    last_parts = (re.split(r"[ _.(-]+", header.strip(")"))[-1] for header in headers)
    are_initials = all(map(names.is_initials, headers)) or all(
        names.is_initials(part) and not (is_numbered and part.isdigit()) for part in last_parts
    )
    are_few_labels = is_numbered and names.hint(stem) in ("label", "subject") and len(own) < 4
    are_ordinals = own == ["first", "second", "third"][: len(own)]
    return "initials" if are_initials or are_few_labels or are_ordinals else "unknown"


def person_in(header: str) -> tuple[str, ...]:
    """The words that say whose a column is, as ("rater", "2"), if it has any."""
    words = names.words(re.sub(r"['’]s\b", "", header))
    for place, word in enumerate(words):
        if names.is_person(word):
            is_marked = len("".join(words[place + 1 : place + 2])) in (1, 2)
            return words[place : place + 2] if is_marked else (word,) * (word in names.GIVEN_NAMES)
    return ()


def holds_people(table: Profile, name: str) -> bool:
    values = [value for value in table[name].values[:50] if value]
    return sum(map(names.is_person, values)) * 2 >= len(values) > 0
