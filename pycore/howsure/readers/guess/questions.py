"""Where a row is a judgment: which columns are questions."""

from itertools import islice

import numpy as np

from howsure.readers import names
from howsure.readers.guess.columns import ASKED, CLEAR_AGREEMENT, Columns, Doubt
from howsure.readers.guess.derived import is_made, is_recoding, is_total, may_come_from
from howsure.readers.guess.profile import Profile, is_free_text, remembered
from howsure.readers.guess.scales import alike, by_scale, share_within
from howsure.readers.guess.ticks import one_hot_runs
from howsure.readers.plan import FILE, Groups, Names
from howsure.readers.unfold import LIST

_SET_ASIDE = ("bookkeeping", "gold", "aggregate", "question", "time", "duration")
_ENDS = 15
_MOST_PAIRED = 100  # columns that are each set against the others, in time that goes by the square


@remembered
def question_columns(table: Profile, unit: Names, who: str) -> Columns:
    """Answers differ between an item's annotators. Facts follow the item or the annotator.

    Of very many columns on one scale, those at both ends stand for the rest.
    """
    blocks, taken = _long_blocks(table), (*unit, who)
    inner = {name for block in blocks for name in block[_ENDS:-_ENDS]}
    free = [name for name in table.answer_like() if name not in taken and name not in inner]
    found = _among(table, [name for name in free if not is_flag(name)], unit, who)
    for block in blocks:
        ends = [found[name] for name in block if name in found]
        if len(ends) > _ENDS:
            ends.sort(key=lambda doubt: (bool(doubt), doubt and not doubt.belongs))
            usual = ends[len(ends) // 2]
            found |= {name: usual for name in block[_ENDS:-_ENDS] if name not in taken}
    return {name: found[name] for name in table if name in found}


@remembered
def _long_blocks(table: Profile) -> list[Names]:
    if len(free := table.answer_like()) <= _MOST_PAIRED:
        return []
    pools = by_scale({name: table.scale(name) for name in free if table.hint(name) != "fact"})
    return [pool for pool in pools if len(pool) > _MOST_PAIRED]


def _among(table: Profile, free: list[str], unit: Names, who: str) -> Columns:
    free = [n for n in free if table.hint(n) not in ("annotator", "question") and n != LIST]
    free = [n for n in free if table.hint(n) == "answer" or not is_free_text(table[n])]
    has_habits = bool(who) and table.repeats((who,)) > 0 and table.n_groups((who,)) > 1
    if has_habits:
        others = [n for n in free if not (table.follows(n, (who,)) and len(table.scale(n)) > 1)]
        kept = ASKED if all(map(table.is_prose, others)) else ("label",)
        free = [name for name in free if name in others or table.hint(name) in kept]
    varying = [n for n in free if len(table.scale(n)) > 1 and not table.follows(n, unit)]
    if not varying:
        return _by_name_alone(table, free, unit, who)
    found = _varying(table, varying, unit, who)
    for name in list(found) if has_habits and len(found) > 1 else ():
        if table.hint(name) not in ASKED and table.agreement_within(name, (who,))[0] > 0.8:
            found[name] = Doubt(False, f'"{name}" may be a fact about the annotators.')
            if table.hint(name) == "fact":
                del found[name]
    found |= _no_answers(table, found, unit, who)
    rest = _unanimous(table, found, free, unit, who) | _misnamed(table, found, unit, who)
    found |= rest | _no_answers(table, found | rest, unit, who)
    plain = [
        n for n in free if table.hint(n) == "label" and n not in found and len(table.scale(n)) <= 12
    ]
    if plain and not any(table.hint(name) or table.agrees_within(name, unit) for name in found):
        why = f'Everyone agrees on "{plain[0]}", so it may be a fact about the items.'
        found = {name: Doubt(name == plain[0], why) for name in (*found, plain[0])}
    return found


def _no_answers(table: Profile, found: Columns, unit: Names, who: str) -> Columns:
    """Those that may be made from another, or count the sessions."""
    doubted: Columns = {}
    in_order = sorted(found, key=table.place.__getitem__)
    for name, doubt in found.items() if len(found) > 1 else ():
        if table.hint(name) == "answer" or (doubt and not doubt.belongs):
            continue
        sources = (own for own in islice(found, 30) if may_come_from(table, name, own, unit, who))
        is_count = table[name].repeats and not table.is_measurement(name)
        if source := next(sources, None):
            doubted[name] = Doubt(False, f'"{name}" may have been worked out from "{source}".')
        elif len(found) < _MOST_PAIRED and is_total(table, name, in_order[: in_order.index(name)]):
            doubted[name] = Doubt(False, f'"{name}" adds up the columns before it.')
        elif who and is_count and table.hint(name) not in ASKED and table.comes_in_runs(name, who):
            doubted[name] = Doubt(False, f'"{name}" may say when a row was judged.')
    return doubted


def _misnamed(table: Profile, found: Columns, unit: Names, who: str) -> Columns:
    """Columns such as Position or Subject, which annotators agree on as they do on a question."""

    def is_answered(name: str) -> bool:
        is_figure = table.hint(name) == "aggregate" and table.is_numeric(name)
        if name in (*unit, who) or table.sheet.hints.get(name) or table.follows(name, unit):
            return False
        if not (is_figure or table.has_few_labels(name)) or is_made(table, name, found, unit, who):
            return False
        agreement, by_chance = table.agreement_within(name, unit)
        return agreement > max(CLEAR_AGREEMENT, by_chance)

    why = 'Annotators agree on "{}", so it may be a question, despite its name.'
    aside = table.hinted(*_SET_ASIDE) + [n for n in table.hinted("item") if not names.words(n)[1:]]
    return {name: Doubt(True, why.format(name)) for name in aside if is_answered(name)}


@remembered
def one_hot(table: Profile, labels: Names) -> Groups:
    return one_hot_runs(table.sheet, labels) if labels[1:] and not table.sheet.format else ()


def _keeps_track(table: Profile, name: str, unit: Names) -> bool:
    """As REDCap's status of a form, or a count of each item's first, second and third row."""
    scale = table.scale(name)
    if _is_status(name) and scale["2"] > 0.8 * len(table):
        return True
    return {"1", "2"} <= scale.keys() and table.is_crossed(unit, name)


def _is_status(name: str) -> bool:
    return names.words(name)[1:][-1:] in (("complete",), ("completed",))


def is_flag(name: str) -> bool:
    return names.is_called(name, "wascancelled", "isdraft", "isrejected")


def _unanimous(table: Profile, varying: Columns, free: list[str], unit: Names, who: str) -> Columns:
    """A question on which everyone agrees looks like a fact, but for its labels, name and place."""
    sure = tuple(name for name in varying if not varying[name])
    place_of = {name: place for place, name in enumerate(free)}
    scale, places = table.pooled_scale(sure), [place_of[name] for name in sure] or [-2]
    first, last = min(places), max(places)
    endings = {names.words(name)[-1:] for name in sure if len(names.words(name)) > 1}
    others = [name for name in free if table.follows(name, unit) or len(table.scale(name)) < 2]
    disputes = min((table.departures(name, unit) * len(table) for name in sure), default=np.inf)
    found: Columns = {}
    for name in sorted(others, key=lambda name: abs(place_of[name] - places[0])):
        place, hint, own = place_of[name], table.hint(name), table.scale(name)
        is_near = first - 1 <= place <= last + 1
        is_between = first < place < last
        # Facts mostly stand before the answers, but on a few items people often all agree.
        is_next = is_near and (first < place or (who == FILE and table.n_groups(unit) <= 20))
        is_next &= "label" not in map(table.hint, sure)  # so plain a name is the only question's
        # On how many items it has a less usual value: people would differ on some of many.
        unusual = table.n_groups(unit) * (1 - max(own.values(), default=0) / max(own.total(), 1))
        is_possible = unusual < 15 or disputes < 6  # as they hardly differ on another question
        doubt = Doubt(
            unusual < 5, f'Everyone agrees on "{name}", so it may be a fact about the items.'
        )
        if hint == "answer":
            found |= {name: None} if len(own) > 1 else {}
        elif len(own) < 2 and (_is_status(name) or not table.has_header):
            continue
        elif hint in (None, "subject", "member") and share_within(own, scale) > 0.8:
            is_among = is_between or names.words(name)[-1:] in endings
            if is_among or is_near or 0 < unusual < 15:
                found[name] = None if is_among or (is_near and not unusual) else doubt
                first, last = (min(first, place), max(last, place)) if is_near else (first, last)
        elif hint == "subject" and 1 < len(own) <= 12 and names.is_subject(name):
            found[name] = doubt
        elif not hint and 1 < len(own) <= 12 and {name, who} <= {*table.new}:
            found[name] = doubt._replace(belongs=True)  # it was recorded for each annotator
        elif (
            1 < len(own) <= 12
            and is_possible
            and (is_near if hint == "label" else (is_next or is_between) and not hint)
        ):
            found[name] = doubt._replace(belongs=who == FILE)
    return found


def _varying(table: Profile, varying: list[str], unit: Names, who: str) -> Columns:
    named = [name for name in varying if table.hint(name) in ASKED]
    agreed = [name for name in varying if name in named or table.agrees_within(name, unit)]
    has_plain = "label" in map(table.hint, named)
    is_one_scale = len(by_scale({name: table.scale(name) for name in varying})) == 1
    found: Columns = {}
    for name in varying:
        hint, column = table.hint(name), table[name]
        is_unknown = hint in (None, "member") and names.words(name)[:1] not in (("n",), ("num",))
        is_alike = any(alike(table.scale(name), table.scale(other)) for other in agreed[:20])
        is_many = column.n_distinct > max(20, column.n_filled / 2) or table.is_prose(name)
        sources = found if len(found) < _MOST_PAIRED else islice(reversed(found), 3)
        if any(is_recoding(table, name, own) for own in sources):
            continue
        if name not in agreed and varying[1:] and _keeps_track(table, name, unit):
            continue
        if name in named or len(varying) == 1 or (is_one_scale and is_unknown and not agreed):
            found[name] = None
        elif hint == "fact" and not names.DESIGN.isdisjoint(names.words(name)):
            continue
        elif hint in ("part", "person", "text") or table.is_prose(name):
            if (name in agreed or (is_alike and hint == "text")) and column.n_distinct < 13:
                found[name] = Doubt(True, f'"{name}" may be an answer, or a part of the item.')
        elif name in agreed or (is_alike and is_unknown and not has_plain):
            found[name] = None
        elif who == FILE and column.n_distinct <= 6:
            # A coder's sheet has few columns that are not for the coder, but one may be for notes.
            is_sparse = column.n_filled < len(table) / 4
            why = f'"{name}" is mostly empty, so it may hold notes.'
            found[name] = Doubt(False, why) if is_sparse else None
        elif not (agreed and is_many) or names.is_subject(name):
            why = f'Annotators hardly agree on "{name}", so it may be no question.'
            found[name] = Doubt(who == FILE or (not agreed and is_unknown), why)
    return found


def _by_name_alone(table: Profile, free: list[str], unit: Names, who: str) -> Columns:
    """Where no two answers to an item differ."""
    free = [name for name in free if not table.is_prose(name) or table.hint(name) == "answer"]
    unknown = [name for name in free if table.hint(name) is None and len(table.scale(name)) > 1]
    named = [name for name in free if table.hint(name) in ASKED]
    named = [
        n for n in named if len(table.scale(n)) > 1 or table.hint(n) != "subject" or not unknown
    ]
    rest = [name for name in table if name not in (*unit, who) and table.may_be_answers(name)]
    varying = [n for n in rest if not table.follows(n, unit) and table.hint(n) != "annotator"]
    if varying and not any(table.hint(name) == "label" for name in named):
        agreed = [*named, *filter(names.is_subject, unknown)]
        agreed = [n for n in agreed if len(table.scale(n)) > 1 and n not in varying]
        why = 'Everyone agrees on "{}", so it may be a fact about the items.'
        return {
            **{name: Doubt(True, why.format(name)) for name in agreed},
            **{n: Doubt(not agreed, f'"{n}" is not named like a question.') for n in varying[:5]},
        }
    rivals = (n for n in varying if named and alike(table.scale(n), table.scale(named[0])))
    if rival := next(rivals, None):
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
