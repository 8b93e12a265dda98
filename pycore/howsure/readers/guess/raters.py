"""Where a row is an item: which columns are annotators."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations

import numpy as np

from howsure.readers import names
from howsure.readers.guess.columns import (
    AGREEMENT,
    ASKED,
    Columns,
    Doubt,
    holds_people,
    naming,
    person_in,
)
from howsure.readers.guess.derived import is_coarsening, is_formula, summaries
from howsure.readers.guess.profile import Profile, is_free_text, remembered
from howsure.readers.guess.scales import agreement_across, alike, by_scale, is_generic, share_within
from howsure.readers.plan import Names
from howsure.readers.unfold import numbered_runs
from howsure.stats.arrays import Floats

_SUMMARIES = {"mode", "mostcommon", "overall", "winner", "range", "same", "equal"}
_NO_SUMMARIES = ("item", "id", "time", "duration", "bookkeeping")
_TELLING = 20  # answers
_MOST_RATERS = 30  # among more, one column hardly moves the figures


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
        are_apart = len({*map(person_in, people)} - {()}) == len(people)
        are_names = table.hinted(*ASKED) or any(holds_people(table, name) for name in people)
        is_pair = are_apart and not are_names and all(map(table.has_few_labels, people))
        is_pair = is_pair or _is_related(table, (people[0],), people[1])
        pools, alone = [tuple(people)] * is_pair, []  # two who each have their own words
    if not (pools or table.has_files or table.hinted("annotator", *ASKED)):
        pools = [
            own for own in pairwise(table) if {*own} <= {*free} and _may_be_at_odds(table, own)
        ]
    pools.sort(key=lambda pool: naming(pool) in ("subjects", "unknown"))
    if len(pools) == 2 and all(naming(own) == "people" for own in pools):  # each with its own words
        pools.sort(key=len, reverse=True)
        are_others = {*map(person_in, pools[0])}.isdisjoint(filter(None, map(person_in, pools[1])))
        if are_others and all(
            table.has_few_labels(name) and _is_related(table, pools[0], name) for name in pools[1]
        ):
            alone += pools.pop()
    found = [_with_neighbours(table, raters(table, pool, pool), alone) for pool in pools[:3]]
    return [pool for pool in found if len(pool) > 1]


def _may_be_at_odds(table: Profile, pair: Names) -> bool:
    """Whether two neighbours may be a harsh and a lenient rater, who hardly share a label."""
    if any(map(table.hint, pair)) or not all(map(table.has_few_labels, pair)):
        return False
    these, those = map(table.scale, pair)
    are_scores = all(map(table.is_numeric, pair)) and any(map(names.is_person, pair))
    return are_scores or (not is_generic(these) and not these.keys().isdisjoint(those))


def _may_be_rater(table: Profile, name: str) -> bool:
    hint = table.hint(name)
    if hint in ("annotator", "person"):  # "expert" may head labels, but "expert_id" never does
        return len(names.words(name)) == 1 and not holds_people(table, name)
    is_free = table.is_prose(name) and is_free_text(table[name])
    return names.is_person(name) or not (is_free or hint in ("part", "question"))


@remembered
def raters(table: Profile, pool: Names, headers: Names) -> Columns:
    """Of columns on one scale: all but those that are surely nobody's, with any doubts."""
    nobodys = _nobodys(headers) if table.has_header else set()
    pairs = zip(pool, headers, strict=True)
    header = {n: own for n, own in pairs if own not in nobodys or f"{n} (2)" in table.sheet}
    found: Columns = dict.fromkeys(header)
    for fine, coarse in permutations(found) if len(found) == 2 else ():
        if is_coarsening(table, coarse, fine):
            found[coarse] = Doubt(True, f'"{coarse}" may have been worked out from "{fine}".')
    if not 2 < len(found) <= _MOST_RATERS:
        return found
    people = [name for name in found if names.is_person(header[name])]
    is_uniform = naming([*header.values()]) in ("initials", "turns") or not table.has_header
    runs = numbered_runs(header.values()).values()
    is_uniform |= any(len(run) == len(header) for run in runs)
    trusted = [is_uniform or name in people for name in found]
    if re.fullmatch("[A-Z]{2}", headers[-1]):  # may be MV, for the majority's vote
        trusted[-1] = False
    matrix, numeric = table.matrix(tuple(found))
    for place, name in enumerate(header):  # a Participant beside coders may be who was coded
        if (
            table.hint(name) == "person"
            and not names.is_called(name, "human")
            and _stands_apart(matrix, numeric, place, [False] * len(found))
        ):
            trusted[place] = False
    humans = [name for name in people if not names.names_model(header[name])]
    are_numbered = len(humans) > 1 and all(len(person_in(header[n])) == 2 for n in humans)
    in_runs = {own for run in runs for own in run.values() if not names.names_model(own)}
    made = summaries(matrix, numeric, trusted)
    for place, name in enumerate(header):
        hint, is_odd = table.hint(name), bool(in_runs) and header[name] not in in_runs
        is_odd |= _lacks_their_stem(name, tuple(header)) or _is_their_stem(name, tuple(header))
        if made[place]:
            # Several who never depart from the rest are a team that agrees.
            is_inside = (not (people or is_odd) and place < len(header) - 1) or sum(made) > 2
            is_mean = numeric and bool((matrix[place] % 0.5 > 0).any())
            why = f'"{name}" may have been made from the other columns.'
            found[name] = Doubt((trusted[place] or is_inside) and not is_mean, why)
        elif trusted[place]:
            continue
        elif _stands_apart(matrix, numeric, place, trusted):
            fits = share_within(
                table.scale(name), table.pooled_scale(tuple(n for n in header if n != name))
            )
            found[name] = Doubt(
                fits > 0.9 and not (people or is_odd),
                f'"{name}" has little to do with the other columns.',
            )
            if hint in ("fact", "text") or (hint == "person" and name not in people):
                del found[name]
        elif hint == "fact" and numeric:
            why = f'"{name}" may be an annotator, or a fact about the items.'
            found[name] = Doubt(not people, why)
        elif are_numbered or is_odd or (len(people) > 1 and hint in ASKED):
            why = f'"{name}" is not named like the annotators beside it.'
            is_theirs = not (are_numbered or is_odd) and names.hint(header[name]) != "label"
            found[name] = Doubt(is_theirs or (header[name] in in_runs and not hint), why)
    return found


def _lacks_their_stem(header: str, headers: Names) -> bool:
    """As "incumbent" beside code_Olga and code_Emma."""
    stem = set.intersection(*[set(names.words(own)) for own in headers if own != header] or [set()])
    return bool(stem) and stem.isdisjoint(names.words(header))


def _is_their_stem(header: str, headers: Names) -> bool:
    """As "label" beside label_tian and label_zhang, but not beside label2 and label3."""
    own = {*names.words(header)}
    rests = [{*names.words(other)} - own for other in headers if own < {*names.words(other)}]
    return sum(any(word[1:].isalpha() for word in rest) for rest in rests) > 1


def _nobodys(headers: Names) -> set[str]:
    """Summaries, and a column called just "label" or "diagnosis" beside several people's."""
    ends = {"min", "max"} if {"min", "max"} <= {*map(names.key, headers)} else set()  # or people
    people = [set(names.words(own)) for own in headers if names.is_person(own)]
    stem = set.intersection(*people) if people[1:] else None

    def is_nobodys(header: str) -> bool:
        if names.key(header) in _SUMMARIES | ends or names.hint(header) in ("aggregate", "gold"):
            return True
        if stem is not None and set(names.words(header)) <= stem:
            return True
        if names.words(header)[-1:] == ("final",) and headers[2:] and header == headers[-1]:
            return naming(headers[:-1]) in ("people", "initials")
        others = [own for own in headers if own != header] if names.hint(header) == "label" else []
        return len(others) > 1 and naming(others) in ("people", "initials")

    return {own for own in headers if not names.is_person(own) and is_nobodys(own)}


def _stands_apart(matrix: Floats, numeric: bool, place: int, trusted: Sequence[bool]) -> bool:
    rest = matrix[np.array(trusted)] if sum(trusted) > 1 else np.delete(matrix, place, axis=0)
    closest = max(agreement_across(np.array([matrix[place], line]), numeric) for line in rest)
    among_rest = agreement_across(rest, numeric)
    return among_rest > AGREEMENT and closest < max(AGREEMENT, 0.6 * among_rest)


def _with_neighbours(table: Profile, found: Columns, free: list[str]) -> Columns:
    """With those who use other labels, as a harsh rater or one who types Y for yes."""
    pool, more = tuple(found), dict[str, Doubt | None]()
    places = [table.place[name] for name in pool] or [-2]
    near = range(min(places) - 1, max(places) + 2)
    are_people = naming(pool) in ("people", "initials")
    whose = {person_in(name) for name in pool} - {()}
    for place, name in enumerate(table):
        is_near = place in near
        if name in found or person_in(name) in whose or not pool:
            continue
        if not table[name].n_distinct:
            if is_near and are_people and table.hint(name) in (None, "member"):
                more[name] = None  # someone who has not begun
        elif name in free and not alike(table.scale(name), table.pooled_scale(pool)):
            more |= _neighbour(table, pool, name, is_near)
        elif is_near and _is_misnamed_rater(table, pool, name):
            more[name] = Doubt(False, f'"{name}" may be an annotator, despite its name.')
    return {name: (found | more)[name] for name in table if name in found or name in more}


def _is_misnamed_rater(table: Profile, pool: Names, name: str) -> bool:
    """Key and Sum are surnames too. Such a column answers as the others do, and is no formula."""
    is_figure = names.is_called(name, *names.MEANS, "sum") and table.is_numeric(name)
    are_initials = all(re.fullmatch("[A-Z]{2}", own) for own in (name, *pool))
    is_personal = are_initials or names.is_full_name(name)
    if not (is_figure or is_personal or table.hint(name) in _NO_SUMMARIES):
        return False
    fits = share_within(table.scale(name), table.pooled_scale(pool)) > 0.9
    return fits and table.has_few_labels(name) and _is_related(table, pool, name)


def _neighbour(
    table: Profile, pool: Names, name: str, is_near: bool
) -> Iterator[tuple[str, Doubt | None]]:
    why = f'"{name}" uses other labels than the columns beside it.'
    is_as_fine = len(table.scale(name)) <= 2 * len(table.pooled_scale(pool)) + 2
    if not table.has_header:
        yield name, Doubt(table.is_numeric(name) and is_as_fine, why)
    elif names.is_person(name) and is_as_fine:
        if _sums_up(table, pool, name):
            yield name, Doubt(False, f'"{name}" may have been made from the other columns.')
        elif table.hint(name) not in ("annotator", "person") or _is_related(table, pool, name):
            yield name, None if naming(pool) == "people" else Doubt(True, why)
        elif table.hint(name) == "person" and not _holds_ids(table, name):
            yield name, Doubt(False, why)
    elif is_near and not table.hint(name) and is_as_fine and _is_related(table, pool, name):
        yield name, Doubt(naming(pool) != "people", why)
    elif is_near and names.key(name) in names.GIVEN_NAMES:
        yield name, Doubt(True, why)
    elif is_near and not table.hint(name) and table[name].n_filled < _TELLING:
        is_like = name.istitle() and name.isalpha() and naming(pool) == "people"
        if is_like and all(map(table.is_numeric, (name, *pool))):  # too few to show who they are
            yield name, Doubt(True, why)


def _holds_ids(table: Profile, name: str) -> bool:
    """As P01 and Interview 2."""
    return all(re.fullmatch(r"\D+\d+", own) for own in table.scale(name))


def _sums_up(table: Profile, pool: Names, name: str) -> bool:
    (rest, numeric), ((line, *_), is_number) = table.matrix(pool), table.matrix((name,))
    return numeric and is_number and len(rest) > 1 and is_formula(line, rest)


def _is_related(table: Profile, pool: Names, name: str) -> bool:
    if table[name].n_filled < 10 or _sums_up(table, pool, name):
        return False
    (rest, numeric), ((line, *_), _) = table.matrix(pool), table.matrix((name,))
    translated = np.full_like(line, np.nan)
    for value in np.unique(line[~np.isnan(line)])[:50]:
        theirs = rest[:, line == value]
        labels, times = np.unique(theirs[~np.isnan(theirs)], return_counts=True)
        translated[line == value] = labels[times.argmax()] if len(labels) else np.nan
    return max(agreement_across(np.array([translated, other]), numeric) for other in rest) > 0.4
