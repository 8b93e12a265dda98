"""Labels in a finished study that may not be what they seem.

Each is a question where it would move the figures, and otherwise a note.
"""

from collections.abc import Iterator

from howsure.data.cells import (
    GAP_SIGNS,
    label_key,
    number,
    quoted,
)
from howsure.data.study import Study
from howsure.readers.clean.scale import Unplaced
from howsure.readers.guess.gap_codes import no_answers, unshared
from howsure.readers.guess.labels import selecting
from howsure.readers.guess.synonyms import (
    MOST,
    moves_alpha,
    separate_codings,
    similar_labels,
    strangers,
)
from howsure.readers.guess.unsure import Unsure
from howsure.readers.options import ReadOptions, said_of


def check_labels(study: Study, said: ReadOptions, is_alone: bool) -> list[str]:
    """Notes, unless the user must be asked."""
    question = str(study.question)
    if study.choices:
        return [] if "multi_label" in said else list(_rare_sets(study))
    if study.n_labels > MOST and study.level == "nominal":
        return []
    real = {
        label_key(label) for label in (*(said.get("not_missing") or ()), *(said.get("order") or ()))
    }

    def check(found: list[str], what: str, is_likely: bool) -> None:
        if odd := [label for label in found if label_key(label) not in real]:
            gaps, kept = said.get("missing") or (), said.get("not_missing") or ()
            choices = {"missing": [*gaps, *odd]}, {"not_missing": [*kept, *odd]}
            why, choices = f"{quoted(odd)} {what}.", choices if is_likely else choices[::-1]
            raise Unsure(why, (selecting(question, own, is_alone) for own in choices))

    for suspect in no_answers(study):
        check(*suspect)
    merges = {} if "order" in said or study.n_labels > MOST else similar_labels(study)
    pairs = "; ".join(f'"{old}" for "{new}"' for old, new in list(merges.items())[:5])
    if merges and said.get("similar_labels") != "keep" and moves_alpha(study, merges):
        why = f"Some labels may be other ways to write one label: {pairs}."
        both = {"merge": merges}, {"similar_labels": "keep"}
        raise Unsure(why, (selecting(question, own, is_alone) for own in both))
    if said.keys().isdisjoint({"similar_labels", "order"}) and (sets := separate_codings(study)):
        why = (
            f"Some items have {quoted(sets[0], 4)} and others {quoted(sets[1], 4)}, never both. "
            "Taken together, they raise agreement. If they are two codings, merge the labels."
        )
        gaps = said.get("missing") or ()
        others = ([n for own in sets if own != kept for n in own] for kept in sets[:3])
        ways: list[ReadOptions] = [{"missing": [*gaps, *own]} for own in others]
        is_coded = any(number(own[0]) is not None for own in sets)
        ways.insert(len(ways) * is_coded, {"similar_labels": "keep"})
        raise Unsure(why, (selecting(question, own, is_alone) for own in ways))
    if "similar_labels" not in said:
        for suspect in unshared(study, are_names="level" in said):
            check(*suspect)
    notes = [f"These may be slips, to be merged: {pairs}."] * bool(merges)
    if signs := [label for label in study.labels if label_key(label) in GAP_SIGNS - real]:
        notes.append(f"{quoted(signs)} was read as a label. If it marks a gap, declare it missing.")
    unused = [label for label, times in study.label_counts.items() if not times]
    if unused and study.level == "ordinal" and "order" not in said:
        notes.append(f"Nobody chose {quoted(unused)}, which counts as a point of the scale.")
    words = {
        label: times
        for label, times in study.label_counts.items()
        if number(label) is None and times
    }
    if words and sum(words.values()) < study.n_judgments / 10:
        notes.append(
            f"{quoted(words)} is no number, unlike the other labels. It counts as a label."
        )
    for who, own in strangers(study)[:3]:
        people, used = (
            quoted(study.annotators[n] for n in who),
            quoted(study.labels[k] for k in own),
        )
        notes.append(f"{people} used only {used}, which nobody else did.")
    return notes


def _rare_sets(study: Study) -> Iterator[str]:
    sizes = zip(study.choices or (), study.label_counts.values(), strict=True)
    several = sum(times for choices, times in sizes if len(choices) > 1)
    if 0 < several < study.n_judgments / 20:
        yield (
            f"Only {several:,} of the answers hold several choices. If the question allowed just "
            "one, say that it is not multi-label, which leaves those answers out."
        )


def where_to_place(unplaced: Unplaced, options: ReadOptions) -> Unsure:
    order, absent = unplaced.order, unplaced.absent
    places = sorted(
        range(len(order) + 1), key=lambda n: (n < len(order), n > 0, abs(2 * n - len(order)))
    )
    choices: list[ReadOptions] = [{"order": [*order[:n], *absent, *order[n:]]} for n in places[:3]]
    choices.append(
        {"missing": [*(said_of(unplaced.question, options).get("missing") or ()), *absent]}
    )
    why = f"The order lacks {quoted(absent)}."
    return Unsure(why, (selecting(unplaced.question, own, is_alone=False) for own in choices))
