"""Whether each file that counts as a person is one, and another than the rest."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, permutations

from howsure.data.cells import name_key, quoted
from howsure.data.column import Column
from howsure.data.judgments import Judgments
from howsure.readers import names
from howsure.readers.clean.labels import is_slip
from howsure.readers.guess.annotators import is_model
from howsure.readers.guess.columns import CLEAR_AGREEMENT
from howsure.readers.guess.file_names import in_all, pieces_of
from howsure.readers.guess.scales import agreement, as_values, is_numeric
from howsure.readers.guess.synonyms import TEAM
from howsure.readers.guess.unsure import Unsure
from howsure.readers.options import NONE, ReadOptions
from howsure.readers.plan import FILE
from howsure.readers.reshape import Part

_MOST_PEOPLE = 200
_MONTHS = """january february march april june july august september october november december feb
    mar apr jul aug sep oct nov dec"""
_VERSIONS = names.AGES | names.set_of(_MONTHS) | {"copy"}
_PRACTICE = names.set_of("examples practice calibration warmup tutorial")
_NOBODYS = (
    names.GENERIC
    | names.AGES
    | names.DESIGN
    | names.set_of("train training test template example sample baseline source keyword annotate")
)


def check_people(parts: Mapping[str, Part], options: ReadOptions) -> None:
    """`parts` are by the names that options give them."""
    told = options.get("only_for") or {}
    files = {n: own for n, own in parts.items() if own.plan.who == FILE and not own.sheet.format}
    unspoken = {n: own for n, own in parts.items() if "treat_as" not in told.get(n, {})}
    _check_practice(unspoken, len(parts))
    _check_strangers({n: own for n, own in unspoken.items() if n in files})
    joined = options.get("join") or {}
    settled = {*joined, *joined.values()}
    if settled.isdisjoint(own.plan.called for own in files.values()):
        _check_grid(files)
    _check_namesakes(parts.values(), joined)
    _check_typed_names(parts.values(), joined)
    if not joined:
        _check_headless(parts.values())


def _check_practice(parts: Mapping[str, Part], n_tables: int) -> None:
    """Whether a sheet of worked examples, or a round of practice, lies beside the work itself."""
    words = {name: {*names.words(own.sheet.stem)} for name, own in parts.items()}
    usual = names.DESIGN.union(*(own for own in words.values() if _PRACTICE.isdisjoint(own)))
    odd = [n for n, own in words.items() if own & _PRACTICE and _spelled(own - usual) <= _PRACTICE]
    if 0 < len(odd) < n_tables:
        why = f"{quoted(odd, 3)} may hold examples or practice, which are no part of the study."
        uses = ({name: {"treat_as": use} for name in odd} for use in ("nothing", "annotator"))
        raise Unsure(why, ({"only_for": own} for own in uses))


def _check_strangers(files: Mapping[str, Part]) -> None:
    """Whether `tweets.csv`, beside people's files, is what they were given."""

    def is_nobodys(name: str) -> bool:
        words = [word for word in names.words(name.removeprefix("to_")) if word not in _NOBODYS]
        return all(names.hint(word.removesuffix("s")) in ("item", "id", "text") for word in words)

    words = {name: {*names.words(own.sheet.stem)} for name, own in files.items()}
    unsigned = in_all(words.values())  # someone may have left the template's name as it was
    odd = [n for n, own in files.items() if is_nobodys(own.plan.called) and words[n] != unsigned]
    if odd and len({own.plan.called for name, own in files.items() if name not in odd}) > len(odd):
        why = f"{quoted(odd, 3)} is not named like the annotators beside it, and may be none."
        uses = (
            {name: {"treat_as": use} for name in odd} for use in ("nothing", "gold", "annotator")
        )
        raise Unsure(why, ({"only_for": own} for own in uses))


def _check_grid(files: Mapping[str, Part]) -> None:
    """Whether P01_JK, P01_MS, P02_JK and P02_MS are by two people, and what the rest then says."""
    cut = [pieces_of(own.plan.called) for own in files.values()]
    sides = [side for side in zip(*cut, strict=False) if len({*side}) > 1]
    if len({*map(len, cut)}) != 1 or len(sides) != 2:
        return
    n_pairs = len({*zip(*sides, strict=True)})
    if n_pairs < 4 or any(2 * len({*side}) > n_pairs + 1 for side in sides):
        return
    people, topics = sorted(sides, key=lambda side: (-_likeness_to_people(side), len({*side})))
    are_numbered = len(cut[0]) == 2 and all(len(own) == 1 or own.isdigit() for own in topics)
    if are_numbered and names.GIVEN_NAMES.isdisjoint(map(str.casefold, people)):
        return  # as expert_1 and novice_1
    choices: list[ReadOptions] = [{"only_for": own} for own in _by_topic(files, people, topics)]
    choices.insert(2, {"join": {own.plan.called: own.plan.called for own in files.values()}})
    choices.append({"only_for": next(_by_topic(files, topics, people))})
    why = f"The files may be by {quoted(dict.fromkeys(people), 4)}, or each by another annotator."
    raise Unsure(why, choices)


def _likeness_to_people(side: Sequence[str]) -> float:
    are_studied = (names.begins_as_item(own) or own.startswith(("sub", "child")) for own in side)
    are_people = (names.is_person(own) or bool(re.fullmatch(r"[A-Z]{2}|R\d", own)) for own in side)
    return (sum(are_people) - 2 * sum(are_studied)) / len(side)


def _is_role(word: str) -> bool:
    return word.casefold() not in names.GIVEN_NAMES and names.is_person(word)


def _by_topic(
    files: Mapping[str, Part], people: Sequence[str], topics: Sequence[str]
) -> Iterator[dict[str, ReadOptions]]:
    """Options for each file, where the topics are rounds, sets of items or questions."""
    each = list(zip(files, files.values(), people, topics, strict=True))
    one, *others = (part for _, part, who, _ in each if who == people[0])
    are_shared = any({*one.judgments.item.values} & {*own.judgments.item.values} for own in others)
    ways: list[dict[str, ReadOptions]] = [
        {n: {"called": who, "item_set": topic * are_shared or None} for n, _, who, topic in each}
    ]
    if are_shared and all(len(part.plan.labels) == 1 for part in files.values()):
        ways.insert(
            not all(map(names.is_subject, topics)),
            {
                name: {
                    "called": who,
                    "layout": part.plan.layout,
                    "label_group": {topic: [*part.plan.labels]},
                }
                for name, part, who, topic in each
            },
        )
    if are_shared and _agreement(one, others[0]) > CLEAR_AGREEMENT:
        rounds = [
            topic for *_, topic in sorted(each, key=lambda own: names.age(own[1].sheet.origin.path))
        ]
        for kept in rounds[-1], rounds[0]:
            yield {
                name: {"called": who} if topic == kept else {"treat_as": "nothing"}
                for name, _, who, topic in each
            }
    yield from ways


def _agreement(*parts: Part) -> float:
    both = Judgments.stacked([own.judgments for own in parts])
    numeric = is_numeric(both.answer.tally())
    unit = Column.combined([both.item, both.question]).codes
    return agreement(unit, as_values(both.answer, numeric), numeric)


def _check_namesakes(parts: Collection[Part], joined: Mapping[str, str]) -> None:
    """Whether "anna_extra" and "Sample 2 Anna" are both "anna", as files or as their columns."""
    tables = [p.judgments for p in parts if p.plan.who == FILE or p.plan.layout == "wide"]
    teams = [{*own.annotator.values} - {""} for own in tables]
    people = sorted(set[str]().union(*teams))[:_MOST_PEOPLE] if teams[1:] else []
    words = {name: {*names.own_words(name)} for name in people if not is_model(name)}
    everyones = in_all(words.values())
    same: dict[str, str] = {}

    def items_of(name: str) -> set[str]:
        theirs = (own for own, team in zip(tables, teams, strict=True) if name in team)
        return {item for own in theirs for item in own.item.values}

    for short, long in combinations(sorted(words, key=lambda n: (len(words[n]), len(n))), 2):
        these, those = words[short], words[long]
        if long in joined or joined.get(short) == long or these == those:
            continue
        if any({short, long} <= own for own in teams):
            continue
        may_go_on = (
            (these < those and _spelled(those - these))
            or these & those & names.GIVEN_NAMES
            or (short[2:] and long.startswith(short) and long.isalpha())
            or _may_be_initials(short, long)
            or _may_be_initials(long, short)
        )
        if _are_versions(these, those, everyones) or (
            may_go_on and items_of(short).isdisjoint(items_of(long))
        ):
            same.setdefault(long, same.get(short, short))
    _ask_about(same, "a later version, or another annotator")


def _check_typed_names(parts: Collection[Part], joined: Mapping[str, str]) -> None:
    """Whether "Ben Okafor" or "Bne", in a column of names, goes on where "Ben" left off."""
    tables = [p.judgments for p in parts if p.plan.annotator_column and p.plan.tool == NONE]
    people = {name for own in tables for name in own.annotator.values[: TEAM + 1] if name}
    same: dict[str, str] = {}
    if len(people) > TEAM:
        return
    words = {n: _spelled({*names.own_words(n)}) for n in people if not is_model(n)}
    unnumbered = sorted((n for n in words if not re.search(r"\d", n)), key=lambda n: (len(n), n))

    def items_of(name: str) -> set[str]:
        theirs = (own.item.take(own.annotator.where(name.__eq__)) for own in tables)
        return {item for own in theirs for item in own.values}

    for short, long in combinations(unnumbered, 2):
        is_named = words[short] - _NOBODYS and not all(map(_is_role, words[short]))
        is_swap = sorted(short.casefold()) == sorted(long.casefold())  # Dan and Dana are two
        is_alike = (is_named and words[short] < words[long]) or (is_swap and is_slip(long, [short]))
        is_open = joined.keys().isdisjoint({short, long}) and name_key(short) != name_key(long)
        if is_alike and is_open and items_of(short).isdisjoint(items_of(long)):
            same.setdefault(long, same.get(short, short))
    _ask_about(same, "or another annotator")


def _ask_about(same: dict[str, str], otherwise: str) -> None:
    if same:
        new, old = next(iter(same.items()))
        why = f'"{new}" may be more of the work of "{old}", {otherwise}.'
        apart: ReadOptions = {"join": {name: name for name in same}}
        raise Unsure(why, [{"join": same}, apart, apart | {"exclude": list(same)}])


def _may_be_initials(letters: str, name: str) -> bool:
    """As BK for Ben."""
    is_named = name.casefold() in names.GIVEN_NAMES and name[0].upper() == letters[0]
    return is_named and not name.isupper() and bool(re.fullmatch("[A-Z]{2}", letters))


def _are_versions(these: set[str], those: set[str], everyones: set[str]) -> bool:
    """As "coder 1" and "coder 1 final", or "Ben old" and "Ben 2", but not two numbered coders."""
    shared, more = these & those, _spelled(these ^ those)
    if these < those and more:
        return more <= _VERSIONS or bool(shared & names.GIVEN_NAMES)
    is_named = not all(map(_is_role, _spelled(shared - _NOBODYS))) and shared != everyones
    if more:
        return more <= _VERSIONS and (is_named or any(map(str.isdigit, shared)))
    are_numbered = all(map(str.isdigit, (these ^ those) - {"v"}))
    is_bare = these < those and not any(map(str.isdigit, these))
    return is_named and are_numbered and (is_bare or bool(shared & names.GIVEN_NAMES))


def _spelled(words: set[str]) -> set[str]:
    return {word for word in words if word[1:].isalpha()}


def _check_headless(parts: Collection[Part]) -> None:
    """Whether a matrix with no header goes on where one with a header left off."""
    wide = [part for part in parts if part.plan.layout == "wide"]
    for named, bare in permutations(wide[:_MOST_PEOPLE], 2):
        if (
            named.sheet.titles
            and not bare.sheet.titles
            and len(named.plan.labels) == len(bare.plan.labels)
        ):
            same = dict(zip(bare.plan.labels, named.plan.labels, strict=True))
            why = (
                f"{bare.sheet.name} has no header. Its columns may be those of {named.sheet.name}."
            )
            raise Unsure(
                why, [{"join": same}, {"join": {own: own for own in bare.plan.labels[:1]}}]
            )
