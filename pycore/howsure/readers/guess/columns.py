"""Which columns hold answers: a long table's questions, or a wide table's raters."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from howsure.readers import names
from howsure.readers.guess.profile import Profile, is_free_text, remembered
from howsure.readers.guess.scales import agreement_across, alike, by_scale, share_within
from howsure.readers.plan import FILE, Names
from howsure.readers.unfold import numbered_runs
from howsure.stats.arrays import Floats

AGREEMENT = 0.15  # the least that sets raters apart from unrelated columns
_NAMED = ("label", "subject", "answer")
_SUMMARIES = {"mode", "mostcommon", "overall", "winner", "range", "same", "equal"}
_MOST_RATERS = 30  # among more, one column hardly moves the figures


class Doubt(NamedTuple):
    """A column that may or may not belong, with the likelier of the two."""

    belongs: bool
    why: str


Columns = dict[str, Doubt | None]  # those that belong for sure have no doubt


@remembered
def question_columns(table: Profile, unit: Names, who: str) -> Columns:
    """Answers differ between an item's annotators. Facts follow the item or the annotator."""
    free = [name for name in table.answer_like() if name not in (*unit, who) and not is_flag(name)]
    free = [name for name in free if table.hint(name) not in ("annotator", "question")]
    free = [n for n in free if table.hint(n) == "answer" or not is_free_text(table[n])]
    has_habits = bool(who) and table.repeats((who,)) > 0 and table.n_groups((who,)) > 1
    if has_habits:
        others = [n for n in free if not (table.follows(n, (who,)) and len(table.scale(n)) > 1)]
        kept = _NAMED if all(map(table.is_prose, others)) else ("label",)
        free = [name for name in free if name in others or table.hint(name) in kept]
    varying = [n for n in free if len(table.scale(n)) > 1 and not table.follows(n, unit)]
    if not varying:
        return _by_name_alone(table, free, unit, who)
    found = _varying(table, varying, unit, who)
    for name in list(found) if has_habits and len(found) > 1 else ():
        if table.hint(name) not in _NAMED and table.agreement_within(name, (who,))[0] > 0.8:
            found[name] = Doubt(False, f'"{name}" may be a fact about the annotators.')
            if table.hint(name) == "fact":
                del found[name]
    found |= _unanimous(table, found, free, unit)
    plain = [
        n for n in free if table.hint(n) == "label" and n not in found and len(table.scale(n)) <= 12
    ]
    if plain and not any(table.hint(name) or table.agrees_within(name, unit) for name in found):
        why = f'Everyone agrees on "{plain[0]}", so it may be a fact about the items.'
        found = {name: Doubt(name == plain[0], why) for name in (*found, plain[0])}
    return {name: found[name] for name in table if name in found}


def is_flag(name: str) -> bool:
    return names.key(name) in ("wascancelled", "isdraft", "isrejected")


def _unanimous(table: Profile, varying: Columns, free: list[str], unit: Names) -> Columns:
    """A question on which everyone agrees looks like a fact, but for its labels, name and place."""
    sure = tuple(name for name in varying if not varying[name])
    scale, places = table.pooled_scale(sure), [free.index(name) for name in sure] or [-2]
    endings = {names.words(name)[-1:] for name in sure if len(names.words(name)) > 1}
    others = [name for name in free if table.follows(name, unit) or len(table.scale(name)) < 2]
    found: Columns = {}
    for name in sorted(others, key=lambda name: abs(free.index(name) - places[0])):
        place, hint, own = free.index(name), table.hint(name), table.scale(name)
        is_near = min(places) - 1 <= place <= max(places) + 1
        # On how many items it has a less usual value: people would differ on some of many.
        unusual = table.n_groups(unit) * (1 - max(own.values(), default=0) / max(own.total(), 1))
        doubt = Doubt(
            unusual < 5, f'Everyone agrees on "{name}", so it may be a fact about the items.'
        )
        if hint == "answer":
            found |= {name: None} if len(own) > 1 else {}
        elif len(own) < 2 and names.words(name)[1:][-1:] in (("complete",), ("completed",)):
            continue  # a form's status
        elif hint in (None, "subject", "member") and share_within(own, scale) > 0.8:
            is_among = min(places) < place < max(places) or names.words(name)[-1:] in endings
            if is_among or is_near or 0 < unusual < 15:
                found[name] = None if is_among or (is_near and not unusual) else doubt
                places += [place] * is_near
        elif hint == "subject" and 1 < len(own) <= 12 and names.is_subject(name):
            found[name] = doubt
    return found


def _varying(table: Profile, varying: list[str], unit: Names, who: str) -> Columns:
    named = [name for name in varying if table.hint(name) in _NAMED]
    agreed = [name for name in varying if name in named or table.agrees_within(name, unit)]
    plain = tuple(name for name in named if table.hint(name) == "label")[:1]
    main = plain or named[:1] * bool(table.hinted("gold"))
    is_one_scale = len(by_scale({name: table.scale(name) for name in varying})) == 1
    found: Columns = {}
    for name in varying:
        hint, column = table.hint(name), table[name]
        is_unknown = hint in (None, "member")
        is_alike = any(alike(table.scale(name), table.scale(other)) for other in agreed[:20])
        is_many = column.n_distinct > max(20, column.n_filled / 2) or table.is_prose(name)
        if any(_is_recoding(table, name, other) for other in found):
            continue
        if source := next((own for own in found if _is_rescaled(table, name, own, who)), None):
            found[name] = Doubt(False, f'"{name}" may have been worked out from "{source}".')
        elif (
            plain
            and column.n_filled < table[plain[0]].n_filled / 2
            and _is_like(table, name, *plain)
        ):
            found[name] = Doubt(False, f'"{name}" may be another version of "{plain[0]}".')
        elif name in named or len(varying) == 1 or (is_one_scale and is_unknown and not agreed):
            found[name] = None
        elif hint == "fact" and not names.DESIGN.isdisjoint(names.words(name)):
            continue
        elif main and table.follows(name, (*unit, *main)):
            found[name] = Doubt(False, f'"{name}" may have been worked out from "{main[0]}".')
        elif hint in ("part", "person", "text") or table.is_prose(name):
            if name in agreed and column.n_distinct < 13:
                found[name] = Doubt(True, f'"{name}" may be an answer, or a part of the item.')
        elif name in agreed or (is_alike and is_unknown and not plain):
            found[name] = None
        elif who == FILE and column.n_distinct <= 6:
            found[name] = None  # a coder's sheet has few columns that are not for the coder
        elif not (agreed and is_many):
            why = f'Annotators hardly agree on "{name}", so it may be no question.'
            found[name] = Doubt(who == FILE or (not agreed and is_unknown), why)
    return found


def _is_recoding(table: Profile, name: str, other: str) -> bool:
    """As a label beside its number."""
    is_same = table.follows(name, (other,)) and table.follows(other, (name,))
    are_asked = names.is_subject(name) and names.is_subject(other)
    if are_asked and set(names.words(name)).isdisjoint(names.words(other)):
        return False
    return is_same and not alike(table.scale(name), table.scale(other))


def _is_like(table: Profile, name: str, other: str) -> bool:
    """As old_label beside label."""
    is_qualified = {*names.words(other)} < {*names.words(name)}
    return is_qualified and alike(table.scale(name), table.scale(other))


def _is_rescaled(table: Profile, name: str, other: str, who: str) -> bool:
    """As a rating in its giver's own standard deviations."""
    is_fine = table.is_numeric(name) and any(len(own) > 4 for own in table.scale(name))
    key = (who, other) if who else (other,)
    is_function = is_fine and table.repeats(key) > len(table) / 4 and table.follows(name, key)
    return is_function or (is_fine and "z" in names.words(name))


def _by_name_alone(table: Profile, free: list[str], unit: Names, who: str) -> Columns:
    """Where no two answers to an item differ."""
    free = [name for name in free if not table.is_prose(name) or table.hint(name) == "answer"]
    named = [name for name in free if table.hint(name) in _NAMED]
    unknown = [name for name in free if table.hint(name) is None and len(table.scale(name)) > 1]
    rest = [name for name in table if name not in (*unit, who) and table.may_be_answers(name)]
    varying = [n for n in rest if not table.follows(n, unit) and table.hint(n) != "annotator"]
    if varying and not any(table.hint(name) == "label" for name in named):
        return {
            name: Doubt(True, f'"{name}" is not named like a question.') for name in varying[:5]
        }
    for rival in (n for n in varying if named and alike(table.scale(n), table.scale(named[0]))):
        why = f'Everyone agrees on "{named[0]}", and "{rival}" may hold their own answers.'
        return {rival: Doubt(True, why), named[0]: Doubt(False, why)}
    if named:
        return dict.fromkeys(named)
    if len(unknown) == 1 and table.paired(unit):
        return dict.fromkeys(unknown)
    why = "Nothing shows which of the columns {} hold labels."
    found = {
        name: Doubt(True, why.format(", ".join(f'"{n}"' for n in unknown[:6]))) for name in unknown
    }
    return {**found} or dict.fromkeys(n for n in table.hinted("label") if n not in unit)


# A row per item

Naming = Literal["people", "initials", "turns", "subjects", "unknown"]


def naming(headers: Sequence[str]) -> Naming:
    """What the headers of pooled columns stand for, by the words in which they differ."""
    split = [names.words(header) for header in headers]
    common = set(split[0]).intersection(*split)
    own = [" ".join(word for word in words if word not in common) for words in split]
    stem, is_marked = " ".join(common), all(len(part) <= 2 or part.isdigit() for part in own)
    is_numbered = all(part.isdigit() or not part for part in own)
    if (
        is_numbered
        and len(own) > 2
        and (names.hint(stem) == "label" or {"worker", "turker"} & common)
    ):
        return "turns"
    if (is_marked and names.is_person(stem)) or sum(map(names.is_person, own)) * 2 >= len(own):
        return "people"
    if all(map(names.is_person, headers)) and names.hint(stem) == "annotator":
        return "subjects" if any(map(names.is_subject, own)) else "initials"
    if any(map(names.is_subject, own)) or (
        is_numbered and names.is_subject(stem) and len(stem) < 9 and not names.hint(stem)
    ):
        return "subjects"
    if is_numbered and common and not all(map(names.is_initials, headers)):
        return (
            "initials" if names.hint(stem) in ("label", "subject") and len(own) < 4 else "unknown"
        )
    letters = "".join(sorted(own)) == "abcdefghijklmnopqrstuvwxyz"[: len(own)]
    letters |= own == ["first", "second", "third"][: len(own)]
    last_parts = (re.split(r"[ _.(-]+", header.strip(")"))[-1] for header in headers)
    are_initials = all(map(names.is_initials, headers)) or all(map(names.is_initials, last_parts))
    return "initials" if letters or are_initials else "unknown"


def person_in(header: str) -> tuple[str, ...]:
    """The words that say whose a column is, as ("rater", "2"), if it has any."""
    words = names.words(header)
    for place, word in enumerate(words):
        if names.is_person(word):
            is_marked = len("".join(words[place + 1 : place + 2])) in (1, 2)
            return words[place : place + 2] if is_marked else (word,) * (word in names.GIVEN_NAMES)
    return ()


@remembered
def rater_pools(table: Profile) -> list[Columns]:
    """Sets of columns that share a scale, and so could each be somebody's. The likeliest first."""
    free = [name for name in table.answer_like() if _may_be_rater(table, name)]
    if not table.has_header:
        free = [name for name in table if table.may_be_answers(name)]
    pools = [pool for pool in by_scale({name: table.scale(name) for name in free}) if pool[1:]]
    pools = pools if table.has_header else pools[:1]  # a bare matrix is one block
    alone = [name for name in free if not any(name in pool for pool in pools)]
    if not pools and len(people := [name for name in alone if names.is_person(name)]) > 1:
        is_pair = _is_related(table, (people[0],), people[1])
        pools, alone = [tuple(people)] * is_pair, []  # two who each have their own words
    pools.sort(key=lambda pool: naming(pool) in ("subjects", "unknown"))
    found = [_with_neighbours(table, raters(table, pool, pool), alone) for pool in pools[:3]]
    return [pool for pool in found if len(pool) > 1]


def _may_be_rater(table: Profile, name: str) -> bool:
    hint = table.hint(name)
    if hint in ("annotator", "person"):  # "expert" may head labels, but "expert_id" never does
        return len(names.words(name)) == 1 and not holds_people(table, name)
    is_free = table.is_prose(name) and is_free_text(table[name])
    return names.is_person(name) or not (is_free or hint in ("part", "question"))


def holds_people(table: Profile, name: str) -> bool:
    values = [value for value in table[name].values[:50] if value]
    return sum(map(names.is_person, values)) * 2 >= len(values) > 0


@remembered
def raters(table: Profile, pool: Names, headers: Names) -> Columns:
    """Of columns on one scale: all but those that are surely nobody's, with any doubts."""
    header = {
        n: own
        for n, own in zip(pool, headers, strict=True)
        if not _is_nobodys(table, n, own, headers)
    }
    found: Columns = dict.fromkeys(header)
    if not 2 < len(found) <= _MOST_RATERS:
        return found
    people = [name for name in found if names.is_person(header[name])]
    is_uniform = naming([*header.values()]) in ("initials", "turns") or not table.has_header
    is_uniform |= any(len(run) == len(header) for run in numbered_runs(header.values()).values())
    trusted = [is_uniform or name in people for name in found]
    if re.fullmatch("[A-Z]{2}", headers[-1]):  # may be MV, for the majority's vote
        trusted[-1] = False
    are_numbered = len(people) > 1 and all(len(person_in(header[n])) == 2 for n in people)
    in_runs = {own for run in numbered_runs(header.values()).values() for own in run.values()}
    matrix, numeric = table.matrix(tuple(found))
    made = derived(matrix, numeric, trusted)
    for place, name in enumerate(header):
        hint = table.hint(name)
        if made[place]:
            is_inside = not people and place < len(header) - 1
            found[name] = Doubt(
                trusted[place] or is_inside, f'"{name}" may have been made from the other columns.'
            )
        elif trusted[place]:
            continue
        elif _stands_apart(matrix, numeric, place, trusted):
            fits = share_within(
                table.scale(name), table.pooled_scale(tuple(n for n in header if n != name))
            )
            found[name] = Doubt(
                fits > 0.9 and not people, f'"{name}" has little to do with the other columns.'
            )
            if hint in ("fact", "text", "person"):
                del found[name]
        elif hint == "fact" and numeric:
            why = f'"{name}" may be an annotator, or a fact about the items.'
            found[name] = Doubt(not people, why)
        elif (
            are_numbered
            or (in_runs and header[name] not in in_runs)
            or (len(people) > 1 and hint in _NAMED)
        ):
            found[name] = Doubt(False, f'"{name}" is not named like the annotators beside it.')
    return found


def _is_nobodys(table: Profile, name: str, header: str, headers: Names) -> bool:
    """A summary, or a column called just "label" or "diagnosis" beside several people's."""
    if not table.has_header or names.is_person(header) or f"{name} (2)" in table.sheet:
        return False
    ends = {"min", "max"} if {"min", "max"} <= {*map(names.key, headers)} else set()  # or people
    if names.key(header) in _SUMMARIES | ends or names.hint(header) in ("aggregate", "gold"):
        return True
    others = [own for own in headers if own != header]
    people = [set(names.words(own)) for own in others if names.is_person(own)]
    is_their_stem = len(people) > 1 and set(names.words(header)) <= set.intersection(*people)
    is_plain = names.hint(header) == "label" and len(others) > 1
    return is_their_stem or (is_plain and naming(others) in ("people", "initials"))


def derived(matrix: Floats, numeric: bool, is_trusted: Sequence[bool]) -> list[bool]:
    """For each line of (annotators, items): whether it may sum up the others.

    A consensus hardly ever departs from the others' majority, and a person does now and then.
    Of someone whose name is to be trusted, that takes clearer evidence.
    """
    trusted, found = np.flatnonzero(is_trusted), []
    for place, line in enumerate(matrix):
        peers = trusted if len(trusted) > 1 else np.arange(len(matrix))
        rest = matrix[peers[peers != place]]
        if len(rest) < 2 or np.isnan(rest).all() or np.count_nonzero(~np.isnan(line)) < 4:
            found.append(False)
            continue
        own, *others = _departures(np.vstack([line, rest]))
        usual = np.mean(others) * np.mean(~np.isnan(line)) / np.mean(~np.isnan(rest))
        has_twin = (rest == line).mean(axis=1).max() > 0.97
        if is_trusted[place]:
            is_alone = (~(rest == line).any(axis=0) & ~np.isnan(line)).any()
            is_made = own == 0 and usual >= 5 and not (is_alone or has_twin)
            is_finer = numeric and (line % 1 > 0).any() and not (rest % 1 > 0).any()
            found.append(bool(is_made or (is_finer and is_formula(line, rest))))
        else:
            is_made = own <= usual / 5 and (usual > 0 or has_twin)
            sources = (rest, *(matrix[:end] for end in range(2, place)[-2:])) if numeric else ()
            found.append(bool(is_made) or any(is_formula(line, own) for own in sources))
    return found


def _departures(matrix: Floats) -> list[int]:
    """For each line: on how many items the others have a majority for another label."""
    same = matrix[:, None] == matrix[None, :]
    backing, found = same.sum(axis=1), []
    for place, line in enumerate(matrix):
        most = np.delete(backing - same[:, place], place, axis=0).max(axis=0)
        found.append(int(np.sum((backing[place] - 1 < most) & (most > 1) & ~np.isnan(line))))
    return found


def is_formula(line: Floats, rest: Floats) -> bool:
    """Whether the line is the sum, mean, median, least or most of the rest, perhaps rounded."""
    known = ~np.isnan(line) & ~np.isnan(rest).all(axis=0)
    line, rest = line[known], rest[:, known]
    if len(line) < 5 or not np.ptp(line):
        return False
    rounding = 0.501 if np.all(line == np.round(line)) else 0.051
    formulas = np.nansum, np.nanmean, np.nanmedian, np.nanmin, np.nanmax
    return any(np.all(np.abs(line - own(rest, axis=0)) < rounding) for own in formulas)


def _stands_apart(matrix: Floats, numeric: bool, place: int, trusted: Sequence[bool]) -> bool:
    rest = matrix[np.array(trusted)] if sum(trusted) > 1 else np.delete(matrix, place, axis=0)
    closest = max(agreement_across(np.array([matrix[place], line]), numeric) for line in rest)
    among_rest = agreement_across(rest, numeric)
    return among_rest > AGREEMENT and closest < max(AGREEMENT, 0.6 * among_rest)


def _with_neighbours(table: Profile, found: Columns, free: list[str]) -> Columns:
    """With those who use other labels, as a harsh rater or one who types Y for yes."""
    pool, more = tuple(found), dict[str, Doubt | None]()
    places = [table.columns.index(name) for name in pool] or [-2]
    whose = {person_in(name) for name in pool} - {()}
    for place, name in enumerate(table):
        is_near = min(places) - 1 <= place <= max(places) + 1
        if name in found or person_in(name) in whose or not pool:
            continue
        if not table[name].n_distinct:
            if (
                is_near
                and table.hint(name) in (None, "member")
                and naming(pool) in ("people", "initials")
            ):
                more[name] = None  # someone who has not begun
        elif name in free and not alike(table.scale(name), table.pooled_scale(pool)):
            more |= _neighbour(table, pool, name, is_near)
    return {name: (found | more)[name] for name in table if name in found or name in more}


def _neighbour(
    table: Profile, pool: Names, name: str, is_near: bool
) -> Iterator[tuple[str, Doubt | None]]:
    why = f'"{name}" uses other labels than the columns beside it.'
    is_as_fine = len(table.scale(name)) <= 2 * len(table.pooled_scale(pool)) + 2
    if not table.has_header:
        yield name, Doubt(table.is_numeric(name) and is_as_fine, why)
    elif names.is_person(name) and is_as_fine:
        yield name, None if naming(pool) == "people" else Doubt(True, why)
    elif is_near and not table.hint(name) and is_as_fine and _is_related(table, pool, name):
        yield name, Doubt(True, why)


def _is_related(table: Profile, pool: Names, name: str) -> bool:
    (rest, numeric), ((line, *_), is_number) = table.matrix(pool), table.matrix((name,))
    if table[name].n_filled < 10 or (
        numeric and is_number and len(rest) > 1 and is_formula(line, rest)
    ):
        return False
    translated = np.full_like(line, np.nan)
    for value in np.unique(line[~np.isnan(line)])[:50]:
        theirs = rest[:, line == value]
        labels, times = np.unique(theirs[~np.isnan(theirs)], return_counts=True)
        translated[line == value] = labels[times.argmax()] if len(labels) else np.nan
    return max(agreement_across(np.array([translated, other]), numeric) for other in rest) > 0.4
