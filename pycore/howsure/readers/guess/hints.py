"""Where a column's cells overrule what its name suggests."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from howsure.readers import names
from howsure.readers.guess.scales import agreement_across, share_within
from howsure.readers.unfold import NUMBER

if TYPE_CHECKING:
    from howsure.readers.guess.profile import Profile

Hints = Iterator[str | None]  # None stands for a column that may be anything

_MATCHING = 0.3
_UNITS = names.set_of("""interval trial segment frame epoch minute min bin window sentence utterance
    clip slide photo stimulus""")
_YES_OR_NO = {"true", "false", "yes", "no", "0", "1"}


def hint_of(table: "Profile", name: str) -> str | None:
    """The first rule that speaks decides."""
    hint = names.hint(name)
    rules = _numbered, _signed, _answers, _identifies, _designed, _shown
    return next((own for rule in rules for own in rule(table, name, hint)), hint)


def _numbered(table: "Profile", name: str, hint: str | None) -> Hints:
    """Where interval_1 to interval_20 are unfolded, the number helps to name the item."""
    if name == NUMBER:
        yield "part" if are_units(table.unfold) else "unused"
    elif name in table.new and are_units(table.unfold) and not names.words(name)[1:]:
        yield "label"


def are_units(runs: Sequence[str]) -> bool:
    """Whether numbered columns are named like the things judged, and not like what is asked."""
    return bool(runs) and all("#" in own and _UNITS & {*names.words(own)[:1]} for own in runs)


def _signed(table: "Profile", name: str, hint: str | None) -> Hints:
    """The end of the name says whose answers these are."""
    if not hint and names.words(name)[-1:] == ("gold",):  # as is_spam_gold, unless that is a flag
        for asked in (n for n in table if names.words(n) == names.words(name)[:-1]):
            if agreement_across(*table.matrix((asked, name))) > _MATCHING:
                yield "gold"
    is_from_run = name in table.new and "#" in table.unfold[-1]
    if hint == "member" and is_from_run and len(names.words(name)[-1]) == 1:
        yield "annotator"  # as annotator_G, from annotator_G1 and annotator_G2
    if hint in ("time", "duration", "bookkeeping"):  # as tone_ms beside tone_kb
        signed = rf"{re.escape(name[:-2])}(?<=[\W_])[A-Za-z]{{2}}"
        for peer in (n for n in table if re.fullmatch(signed, n) and names.hint(n) != hint):
            if share_within(table.scale(name), table.scale(peer)) > 0.8:
                yield names.hint(peer)


def _answers(table: "Profile", name: str, hint: str | None) -> Hints:
    """It holds answers, and no time, text, id or remark."""
    is_comment, is_time = names.is_comment(name), hint in ("time", "duration")
    if is_time or hint in ("text", "question") or is_comment:
        labels = table.scale(name).keys()
        if len(labels) == 2 and labels <= _YES_OR_NO:
            yield None  # as mentions_date, or gives_reason
    if is_time and table.has_few_labels(name) and not re.search(r"\d", "".join(table.scale(name))):
        yield None  # as past, present and future
    if hint == "gold" and "correct" in names.words(name) and _is_the_only_verdict(table, name):
        yield "subject"  # whether what was shown is correct
    if hint == "id" and _numbers_a_label(table, name):
        yield None
    is_criterion = names.is_called(name, "trust", "error", "content")
    if (hint == "bookkeeping" and is_comment) or (hint and is_criterion):
        is_scale = names.is_mark(name) or table.has_few_labels(name)
        is_rated = is_scale and table[name].n_filled > len(table) / 2
        if is_rated and table.is_numeric(name) and not name.startswith("_"):
            yield None  # as the Feedback of a lesson, from 1 to 4


def _is_the_only_verdict(table: "Profile", name: str) -> bool:
    hints = {own: names.hint(own) for own in table}
    rivals = (n for n, hint in hints.items() if hint in (None, "label", "subject", "member"))
    is_alone = "annotator" in hints.values() and not any(map(table.may_be_answers, rivals))
    return is_alone and table.scale(name).keys() <= _YES_OR_NO


def _numbers_a_label(table: "Profile", name: str) -> bool:
    """As is_spam_num beside is_spam. A speaker_id beside speaker may be needed to name an item."""
    stems = (n for n in table if names.words(n) == names.words(name)[:-1] != ())
    items, people = ([n for n in table if names.hint(n) == own] for own in ("item", "annotator"))
    is_spare = bool(items and people) and not table.repeats((items[0], people[0]))
    hints = ("label", "subject", *[None] * (is_spare or names.words(name)[-1:] == ("num",)))
    asked = (n for n in stems if names.hint(n) in hints or names.is_subject(n))
    return any(table.has_few_labels(n) and table.follows(name, (n,)) for n in asked)


def _identifies(table: "Profile", name: str, hint: str | None) -> Hints:
    """A "code" may name the items, as a sample_code does, and be no label."""
    is_unique = table[name].n_distinct == len(table) > 12
    if hint == "label" and is_unique and not (table.is_numeric(name) or table.is_prose(name)):
        yield None
    is_code = names.words(name)[-1:] == ("code",) and names.begins_as_item(name)
    if is_code and not (table.has_few_labels(name) and np.ptp(table[name].counts)):
        yield "id"
    if hint in ("label", "subject", "gold") or names.is_comment(name):
        people = [n for n in table if names.hint(n) == "annotator"][:1]
        is_many = table[name].n_distinct > 12 and not (
            table.is_prose(name) or table.is_numeric(name)
        )
        if (
            is_many
            and people
            and table.paired((name,)) > 0.9
            and table.is_crossed((name,), *people)
        ):
            yield "id"  # as a response that each annotator meets once


def _designed(table: "Profile", name: str, hint: str | None) -> Hints:
    """A design has each value equally often, and answers do not."""
    is_criterion = names.is_called(name, "category") and {"annotator", "label"} <= {
        names.hint(other) for other in table if other != name
    }
    if not (hint == "subject" or is_criterion) or np.ptp(table[name].counts):
        return
    if is_criterion and any(table.is_prose(n) and table.follows(name, (n,)) for n in table):
        return  # it sorts the texts
    if names.ends_as_item(name):
        yield "part"
    ids = [n for n in table if names.hint(n) in ("item", "id")][:2]
    has_answers_beside = len(table.columns) > 3 and table[name].n_distinct > 2
    if has_answers_beside and any(table.is_crossed((n,), name) for n in ids):
        yield "question"


def _shown(table: "Profile", name: str, hint: str | None) -> Hints:
    """A comment that every row has is what was annotated."""
    is_named = names.is_called(name, "comment", "feedback", "note")
    if is_named and table[name].n_filled > 0.95 * len(table) and table.is_prose(name):
        yield "text"
