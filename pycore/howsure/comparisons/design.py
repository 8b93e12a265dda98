"""What a study compares: which fields name the systems and the prompts, and what a label says."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from typing import Literal

import numpy as np

from howsure.data import limits
from howsure.data.cells import fold, grade, label_key, natural, quoted
from howsure.data.column import Column, distinct_share
from howsure.data.scales import is_ordered, numbers, values_of
from howsure.data.study import Study
from howsure.data.tally import Tally
from howsure.errors import AmbiguousInput, InputError
from howsure.readers.clean.labels import commonest
from howsure.readers.names import hint, set_of, words
from howsure.readers.options import NONE, split_list
from howsure.readers.sides import MOST_SYSTEMS, compared, names_systems, outcomes, side, sided
from howsure.records import record
from howsure.stats.arrays import Bools, Floats, Ints, n_distinct

Measure = Literal["rating", "share", "preference"]

FEWEST_SAMPLED = 6  # raters; fewer cannot show how other raters would differ

_PROMPT = set_of("""prompt question doc document source src input query article segment seg context
    instruction dialog dialogue conversation problem""")
_DOCUMENT = set_of("doc document article dialog dialogue conversation conv chat talk story paper")
_YES = set_of("yes y true t 1 correct pass passed acceptable accept accepted good valid success")
# What a system would rather have less of, unless the scale is turned round.
_FAULTS = set_of("""rank ranks ranking position place error errors mistakes wer cer ter mqm penalty
    severity toxic toxicity hallucination hallucinations hallucinated harm harmful harmfulness
    unsafe offensive offensiveness hate hateful bias biased wrong incorrect fail failed failure""")
# What a system's own output may decide. Held fixed, it would take the system's merit away.
_OF_OUTPUTS = _FAULTS | set_of("""count len length size words nwords wordcount tokens ntokens
    chars characters sentences lines steps turns score latency seconds cost""")
_A_SIDE = r"\b([AB]|[Ll]eft|[Rr]ight)\b"  # as in "A is better or equal"
_FEWEST_UNNAMED_PROMPTS = 6
_EVENLY = 0.9
_MOST_TURNS, _EVEN_ENOUGH = 200, 1e-4
_MISSED_BY_LUCK = 4  # judgments of one system by one rater


@record
class Design:
    """Arrays have an entry for each judgment of an item whose system is known."""

    measure: Measure
    by: tuple[str, ...]
    systems: tuple[str, ...]
    system: Ints  # (1 or 2, judgments): for a preference, the one shown first and the other
    outcome: Floats  # a rating; 1 for the `label`; or 1, 1/2 or 0 for the one shown first
    item: Ints
    prompt: Ints
    rater: Ints | None
    prompt_column: str | None
    document: Ints  # the prompt, or the larger text that it is a part of
    document_column: str | None  # only if there is such a text
    label: str | None
    left_out: int
    better: str = "higher"  # or lower

    @cached_property
    def panel(self) -> Ints | None:
        """Each judgment's rater, counted from 0, if there are a few who all rated every system."""
        if self.rater is None or self.measure == "preference":
            return None
        raters, rater = np.unique(self.rater, return_inverse=True)
        is_whole = n_distinct(self.system[0] * len(raters) + rater) == len(self.systems) * len(
            raters
        )
        return rater if is_whole and len(raters) < FEWEST_SAMPLED else None

    @cached_property
    def prompt_cells(self) -> tuple[Ints, Ints, Ints]:
        """The prompt and the system of each pair that occurs, and each judgment's among those."""
        n = len(self.systems)
        cells, cell = np.unique(self.prompt.astype(np.int64) * n + self.system, return_inverse=True)
        return (cells // n).astype(np.intp), (cells % n).astype(np.intp), cell.ravel()

    @cached_property
    def evening(self) -> Floats:
        """Of means: weights that give every system the same mix of prompts, and of a panel.

        Without them, a system would gain by having had more easy prompts, or more of the lenient
        rater. Evening one can upset the other, so they take turns (Deming and Stephan 1940).
        """
        (system,), (prompt, own, cell) = self.system, self.prompt_cells
        plain = 1 / np.bincount(self.item)[self.item]
        weight, rivals = plain.copy(), np.bincount(prompt).clip(1)
        for _ in range(_MOST_TURNS):
            held = np.bincount(cell, weight)
            share = held / (np.bincount(own, held) / np.bincount(own))[own]
            weight *= ((np.bincount(prompt, share) / rivals)[prompt] / share)[cell]
            if self.panel is None:
                break
            seat = system * (raters := int(self.panel.max()) + 1) + self.panel
            mix = np.bincount(seat, weight).reshape(-1, raters)
            even = np.outer(mix.sum(axis=1), mix.sum(axis=0)) / mix.sum()
            weight *= (even / mix).ravel()[seat]
            if np.abs(even - mix).sum() < _EVEN_ENOUGH * mix.sum():
                break
        return weight / plain

    @cached_property
    def partial_raters(self) -> Ints:
        """Of a few raters, those who skipped a system. Their severity would pass for its doing."""
        if self.rater is None or self.measure == "preference":
            return np.arange(0)
        raters, rater = np.unique(self.rater, return_inverse=True)
        if len(raters) >= FEWEST_SAMPLED:
            return np.arange(0)
        mix = np.zeros((len(self.systems), len(raters)))
        np.add.at(mix, (self.system[0], rater), 1)
        due = np.outer(mix.sum(axis=1), mix.sum(axis=0)) / mix.sum()
        partial: Ints = raters[((mix == 0) & (due > _MISSED_BY_LUCK)).any(axis=0)]
        return partial

    def keep(self, kept: Bools) -> "Design":
        return replace(
            self,
            system=self.system[:, kept],
            outcome=self.outcome[kept],
            item=self.item[kept],
            prompt=self.prompt[kept],
            document=self.document[kept],
            rater=None if self.rater is None else self.rater[kept],
        )


def system_fields(study: Study) -> tuple[str, ...]:
    """The one field or the pair of them that plainly name systems, or nothing."""
    if study.choices:
        return ()
    if pair := _pair(study):
        return pair if _prefers(study, pair) is not None else ()
    named = [n for n in study.groupings() if names_systems(n) and _field(study, n).n_distinct > 1]
    return tuple(named) if len(named) == 1 and has_measure(study) else ()


def may_compare(study: Study) -> bool:
    """Whether a field names systems, or could and the labels would rank them."""
    fields = study.groupings()
    is_named = bool(system_fields(study)) or any(map(names_systems, fields))
    return is_named or (bool(fields) and has_measure(study))


def has_measure(study: Study) -> bool:
    """Whether the labels say by themselves what is better."""
    return is_ordered(study) or study.undecided or _yes(study) is not None


def check_direction(question: str | None, design: Design) -> None:
    """Ask, where the name of what is measured suggests that less of it is better."""
    for name in filter(None, [design.label, question]) if design.measure != "preference" else ():
        if not _FAULTS.isdisjoint(words(name)):
            raise InputError(f'Is less of "{name}" better? Set --better to lower or higher.')


def design_of(
    study: Study, by: str | None, prompt_column: str | None, label: str | None, is_ranked: bool
) -> Design:
    """`is_ranked` says that the user gave the labels' order."""
    fields = _systems(study, by)
    if not is_ranked:  # the answer "left" means that column, whichever was named first
        fields = next(iter(sided(fields)), fields)
    names = _one_spelling(Column.stacked([_field(study, name) for name in fields])).ranked(natural)
    systems = tuple(filter(None, names.values))
    limits.check(len(systems), MOST_SYSTEMS, "systems", quoted(fields), "Choose another with --by.")
    code = np.array([systems.index(name) if name else -1 for name in names.values], dtype=np.intp)
    system = code[names.codes].reshape(len(fields), -1)[:, study.item]
    measure: Measure = "preference"
    if fields[1:] and label is not None:
        raise InputError("Preferences are ranked by their wins, so leave --label out.")
    if fields[1:]:
        outcome = _preferences(study, fields, is_ranked)
    elif label is None and study.n_labels > 2 and (is_ordered(study) or study.undecided):
        measure, outcome = "rating", values_of(study)[study.label]
    else:
        measure, label = "share", _label(study, label)
        outcome = study.holding(label).astype(float)[study.label]
    kept = (system >= 0).all(axis=0) & ((system[0] != system[-1]) | (len(fields) == 1))
    used, system = np.unique(system[:, kept], return_inverse=True)
    if len(used) < 2:
        raise InputError(
            f"{quoted(fields)} names fewer than two systems. Choose another with --by."
        )
    is_guessed, prompt_column = prompt_column is None, _prompts(study, fields, prompt_column)
    own = Column.of(f"\0{item}" for item in study.items)
    prompt = _field(study, prompt_column).otherwise(own) if prompt_column else own
    document_column = _documents(study, prompt) if is_guessed and prompt_column else None
    document = _field(study, document_column).otherwise(prompt) if document_column else prompt
    return Design(
        measure=measure,
        by=fields,
        systems=tuple(systems[k] for k in used),
        system=system.reshape(len(fields), -1).astype(np.intp),
        outcome=outcome[kept],
        item=study.item[kept],
        prompt=prompt.codes.astype(np.intp)[study.item[kept]],
        rater=None if study.anonymous else study.annotator[kept],
        prompt_column=prompt_column,
        document=document.codes.astype(np.intp)[study.item[kept]],
        document_column=document_column,
        label=label if measure == "share" else None,
        left_out=int(np.count_nonzero(~kept)),
    )


def _field(study: Study, name: str) -> Column:
    own = study.fields[name]
    return Column.of(own.get(item, "") for item in study.items).tidied


def _one_spelling(names: Column) -> Column:
    """Large and large are one system, as are 3 and 3.0."""
    spellings = defaultdict[str, Counter[str]](Counter)
    for name, times in names.tally().items():
        spellings[label_key(name)][name] = times
    return names.map(lambda name: commonest(spellings[label_key(name)]))


def field_named(study: Study, name: str, option: str) -> str:
    found = [own for own in study.fields if own == name] or [
        own for own in study.fields if fold(own) == fold(name)
    ]
    if found:
        return found[0]
    cause = f'There is no column "{name}" with one value for each item.'
    if study.fields:
        raise AmbiguousInput(cause, option, list(study.fields))
    raise InputError(f"{cause} Add it to the file, or make it part of the id with --item-column.")


def _systems(study: Study, by: str | None) -> tuple[str, ...]:
    if by is not None:
        named = [by] if by in study.fields else split_list(by)
        if len(named) > 2:
            raise InputError(
                "--by takes one column, or for preferences the two that were compared."
            )
        fields, pair = tuple(field_named(study, name, "by") for name in named or [by]), _pair(study)
        return pair if fields[0] in pair and not fields[1:] else fields
    named = [name for name in study.groupings() if names_systems(name)]
    if found := _pair(study) or tuple(named) * (len(named) == 1):
        return found
    if choices := named or study.groupings():
        raise AmbiguousInput("Which column names the systems?", "by", choices)
    raise InputError(
        "No column names the system behind each item. Add one, and give it as --by. Where systems "
        "have columns of their own, give each as system=NAME in --unfold."
    )


def _pair(study: Study) -> tuple[str, ...]:
    return compared(study.fields, partial(_field, study))


def _prefers(study: Study, pair: Sequence[str]) -> Floats | None:
    """(judgments,), if every label says which of the two is preferred."""
    shown = [_field(study, name).take(study.item) for name in pair]
    outcome = outcomes(Column(list(study.labels), study.label), pair, shown)
    return None if np.isnan(outcome).any() else outcome


def _preferences(study: Study, pair: Sequence[str], is_ranked: bool) -> Floats:
    if is_ranked and is_ordered(study):
        return _ranked_outcomes(study.labels, pair)[study.label]
    if (found := _prefers(study, pair)) is None:
        raise InputError(
            f'It is not clear which of {quoted(study.labels, 8)} prefer "{pair[0]}" and which '
            f'"{pair[1]}". List them with --order, from the first\'s win through any tie to the '
            "second's, and give any that is no answer as --missing. If they are the winners' "
            "names, give the systems names that are unlike the sides'."
        )
    return found


def _ranked_outcomes(labels: Sequence[str], pair: Sequence[str]) -> Floats:
    """(labels,), from the first side's win to the second's. Ties lie between, however many."""
    place, middle = np.arange(len(labels)), (len(labels) - 1) / 2
    inner = {k: own for k, own in enumerate(labels[1:-1], 1) if not re.search(_A_SIDE, own)}
    ties = [k for k, own in inner.items() if side(own, pair) == 0.5]
    first, last = (min(ties), max(ties)) if ties else (middle, middle)
    outcome: Floats = np.select([place < first, place > last], [1, 0], 0.5)

    def is_a_win(k: int) -> bool:
        own, opposed = ({*words(labels[end])} for end in ((0, -1) if k < first else (-1, 0)))
        is_graded = not (own - opposed).isdisjoint(words(labels[k])) or grade(labels[k]) is not None
        return is_graded or not {*"<>+"}.isdisjoint(labels[k]) or side(labels[k], pair) is not None

    if len(labels) == 4 and not (ties or is_a_win(1) or is_a_win(2)):
        raise InputError(
            f"{quoted(labels[1:3])} may be two kinds of tie, or a slight win each. With --merge, "
            "make them one answer, or join each to its side's win."
        )
    return outcome


def _yes(study: Study) -> str | None:
    found = [label for label in study.labels if fold(label) in _YES]
    values = numbers(study)
    is_coded = values is not None and values.max() > 1  # of 1 and 2, either may be yes
    return found[0] if len(found) == 1 and study.n_labels <= 2 and not is_coded else None


def _label(study: Study, label: str | None) -> str:
    names = study.choice_names or study.labels
    if label is None and is_ordered(study):
        return names[-1]
    wanted = _yes(study) if label is None else label
    if found := [name for name in names if fold(name) == fold(wanted or "")]:
        return found[0]
    cause = (
        "Systems are ranked by their share of one label."
        if label is None
        else f'There is no label "{label}".'
    )
    if label is None and study.n_labels > 2 and numbers(study) is not None:
        cause += " If the numbers are ratings, give --level interval."
    raise AmbiguousInput(cause, "label", names[:50])


def _prompts(study: Study, systems: Sequence[str], given: str | None) -> str | None:
    """The finest field that several systems share, one named like a prompt first."""
    if given is not None:
        return None if given == NONE else field_named(study, given, "prompt_column")
    system, found = Column.combined([_field(study, name) for name in systems]), {}
    for name in study.fields.keys() - {*systems, *chain(*sided(study.fields))}:
        column, is_named = _field(study, name), not _PROMPT.isdisjoint(words(name))
        are_many = column.n_distinct >= _FEWEST_UNNAMED_PROMPTS * system.n_distinct
        if (
            column.n_distinct < 2
            or not (column.n_distinct < column.n_filled if is_named else column.repeats)
            or (system.follows(column) and not (is_named and are_many))
            or column.follows(system)
        ):
            continue
        if not _OF_OUTPUTS.isdisjoint(words(name)) and not _is_even(column, system):
            continue
        is_key = distinct_share([column, system]) == 1
        if is_named or is_key or column.n_distinct >= _FEWEST_UNNAMED_PROMPTS:
            found[name] = (
                not system.follows(column),  # a system's own prompts still tie its items together
                is_named and column.n_distinct >= _FEWEST_UNNAMED_PROMPTS,
                hint(name) in ("item", "id") and column.n_distinct >= _FEWEST_UNNAMED_PROMPTS,
                column.n_distinct,
                name,
            )
    return max(found, key=found.__getitem__, default=None)


def _is_even(column: Column, system: Column) -> bool:
    """Whether the systems have each value alike, as they would by design."""
    cells = Tally.of(column.codes, system.codes, len(column.values), len(system.values))
    due = cells.size[cells.group] * system.counts[cells.label] / len(system)
    return bool(np.minimum(cells.count, due).sum() >= _EVENLY * len(system))


def _documents(study: Study, prompt: Column) -> str | None:
    """The coarsest field that is named like a whole text, and holds several prompts."""
    stems = {name: {*words(name)} - {"id", "no", "name"} for name in study.fields}
    named = {name: _field(study, name) for name, own in stems.items() if own and own <= _DOCUMENT}
    sizes = {name: own.n_distinct for name, own in named.items() if own.follows(prompt)}
    found = (n for n in sizes if _FEWEST_UNNAMED_PROMPTS <= sizes[n] < prompt.n_distinct)
    return min(found, key=sizes.__getitem__, default=None)
