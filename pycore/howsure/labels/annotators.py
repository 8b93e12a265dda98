"""The table of annotators: their habits, and each verdict in words."""

from collections import Counter
from typing import Any

import numpy as np

from howsure import wording
from howsure.annotators.assignments import given_harder_items, screeners
from howsure.data.results import Table
from howsure.data.study import NO_GOLD, Study
from howsure.data.tally import Tally
from howsure.labels.models import Fit
from howsure.labels.verdicts import DEPENDS, UNLIKE, VERDICT_NAMES, WORSE, verdicts
from howsure.records import record
from howsure.stats.arrays import Bools, Floats, Ints, coded, total
from howsure.wording import between, count, listed, percent, sentences

PERSONNEL_WARNING = (
    "Do not base pay, hiring or dismissal on these figures. They measure agreement with this crowd "
    "on these items, so a careful person who reads the guideline differently scores low too. "
    "Read their answers and talk to them first."
)

CONFOUNDED = (
    "Their slips cannot be told from their partners', so have a third person judge some of the "
    "same items."
)

_ESTIMATES = ("ability", "ability_se", "accuracy", "accuracy_low", "accuracy_high")
_FURTHER = ("ability_low", "ability_high")
_MIX_UPS_WORTH_NAMING = 3
_MANY, _MOSTLY = 100, 0.85  # judgments by one person; the share of the commonest label
_FLATTERY = 0.05  # accuracy beyond what their informedness would give with two even labels

_MEANINGS = {
    "reliable": "Lucky guesses aside, they clearly know the answer more often than not.",
    "mixed": "They do better than guessing, but may not know the answer most of the time.",
    "chance": "Their answers follow the items little or no better than guesses would.",
    "inverted": "That is worse than guessing: they may have swapped labels or misread the task.",
    "too_little_data": "That leaves too much open for a verdict.",
}
_TALLIES = {
    "reliable": ("is reliable", "are reliable"),
    "mixed": ("is partly reliable", "are partly reliable"),
    "chance": ("does little or no better than chance", "do little or no better than chance"),
    "inverted": ("is systematically wrong", "are systematically wrong"),
    "too_little_data": ("gave too few answers to be judged",) * 2,
    WORSE: ("got worse",) * 2,
    DEPENDS: ("cannot be judged until the scale is known",) * 2,
    UNLIKE: ("was compared on unusual items", "were compared on unusual items"),
}
_SCREENED = (
    "Their own answer seems to have decided which of their items others judged too, and such items "
    "understate their skill. Have a random sample of their items judged again."
)
_HARDER = (
    "Others also differ more on their items, and on the same items they keep up with reliable "
    "colleagues. So their figures may only show that their items were harder."
)

NO_HABIT = -1

_NEARLY_ALWAYS = 0.95
# Someone who answered like the rest would miss ten chances to give another label very rarely.
_MISSED_CHANCES = 10
_RARER = 5  # times less often than the rest


def annotator_table(study: Study, fit: Fit) -> Table:
    """One row an annotator. No sentence in it holds a name, so that names can be replaced."""
    figures, verdict = _assess(study, fit)
    habits = [] if study.anonymous else same_answer(study).tolist()
    table = Table.of(
        {
            "annotator": study.annotators,
            "judgments": study.per_annotator,
            **{name: figures[name] for name in _ESTIMATES},
            "verdict": verdict,
            **{name: figures[name] for name in _FURTHER},
            "same_answer": [None if k == NO_HABIT else study.labels[k] for k in habits],
            "verdict_name": [VERDICT_NAMES[name] for name in verdict],
            "confusion": _confusions(study, fit),
            "copy_of": [
                None if j == k else study.annotators[k] for j, k in enumerate(fit.original)
            ],
        }
    )
    informed = fit.skills.informedness if fit.skills else np.zeros(table.height)
    rows = zip(table.rows(), informed, works_in_pairs(study).tolist(), strict=True)
    table["reason"] = [_reason(*own, bool(study.choices)) for own in rows]
    return table


def allowing_for_items(table: Table, study: Study) -> Table:
    """With no poor verdict that the items a person was compared on could explain."""
    verdict = np.array(table["verdict"], dtype=object)
    is_poor = np.isin(verdict, ("mixed", "chance", "inverted"))
    if not is_poor.any():
        return table
    harder = given_harder_items(study, is_poor, verdict == "reliable")
    table = withheld(table, harder, UNLIKE, _HARDER)
    return withheld(table, is_poor & screeners(study), UNLIKE, _SCREENED)


def withheld(table: Table, who: Bools, name: str, reason: str) -> Table:
    cells = {"verdict": "too_little_data", "verdict_name": name, "reason": reason}
    return Table(
        table,
        **{
            column: [cell if is_so else own for own, is_so in zip(table[column], who, strict=True)]
            for column, cell in cells.items()
        },
    )


def annotators_lead(study: Study, table: Table) -> str:
    if study.anonymous:
        return "The file does not say who gave each judgment, so annotators cannot be compared."
    stuck = sum(label is not None for label in table["same_answer"])
    give = count(stuck, "annotator nearly always gives", "annotators nearly always give")
    habit = f"{give} the same answer." if stuck else None
    team = wording.team(study.n_annotators - len(study.machines), len(study.machines))
    if not any(own is not None for own in table["accuracy"]):
        return sentences(f"This study cannot yet show how well its {team} did.", habit)
    names = zip(table["verdict"], table["verdict_name"], strict=True)
    tally = Counter(name if name in _TALLIES else verdict for verdict, name in names)
    habit = sentences(_rare_labels(study, table), habit)
    if len(tally) == 1 and study.n_annotators > 1:
        return sentences(f"All {team} {_TALLIES[next(iter(tally))][1]}.", habit)
    parts = [count(tally[name], *words) for name, words in _TALLIES.items() if tally[name]]
    unlike = "Figures from unusual items cannot be set beside the rest." if tally[UNLIKE] else None
    return sentences(f"Of {team}, {listed(parts)}.", unlike, habit)


def _rare_labels(study: Study, table: Table) -> str | None:
    """Why someone with very many judgments can have no verdict."""
    unknown = VERDICT_NAMES["too_little_data"]
    rows = zip(table["verdict_name"], table["judgments"], strict=True)
    is_puzzling = any(name == unknown and n >= _MANY for name, n in rows)
    label, times = max(study.label_counts.items(), key=lambda entry: entry[1])
    if not is_puzzling or times < _MOSTLY * study.n_judgments:
        return None
    return (
        f"{percent(times / study.n_judgments)} of the answers are “{label}”. Only the other items "
        "tell skill from habit, so a verdict takes more of those."
    )


def copies_note(table: Table) -> str:
    """With the names as the table has them."""
    groups: dict[object, list[object]] = {}
    for name, original in zip(table["annotator"], table["copy_of"], strict=True):
        if original is not None:
            groups.setdefault(original, [original]).append(name)
    return sentences(
        *(
            f"{listed([f'“{name}”' for name in names])} give nearly the same answers, even "
            "against all the others, as runs of one model or copies of one sheet do. They count as "
            "one vote. If they are just the experts, an audit will show it."
            for names in groups.values()
        )
    )


def _assess(study: Study, fit: Fit) -> tuple[dict[str, Any], list[str]]:
    if (skills := fit.skills) is None:
        unknown = np.full(study.n_annotators, np.nan)
        return dict.fromkeys(_ESTIMATES + _FURTHER, unknown), ["too_little_data"] * len(unknown)
    figures = {name: getattr(skills, name) for name in _ESTIMATES + _FURTHER}
    return figures, verdicts(skills).tolist()


def works_in_pairs(study: Study) -> Bools:
    """(annotators,): whether they mostly meet just one other person on an item."""
    if study.anonymous:
        return np.zeros(0, dtype=bool)
    size, n = study.per_item[study.item], study.n_annotators
    pairs, more = (np.bincount(study.annotator[own], minlength=n) for own in (size == 2, size > 2))
    found: Bools = pairs > more
    return found


def habit_of(row: dict[str, Any]) -> str | None:
    label = row["same_answer"]
    return f"They nearly always answer “{label}”, also where others do not." if label else None


def _reason(row: dict[str, Any], informed: float, in_pairs: bool, has_choices: bool) -> str:
    habit = habit_of(row)
    if row["accuracy"] is None:
        return sentences("There is not yet enough to compare them with.", habit)
    accuracy = "accuracy on whole answers" if has_choices else "accuracy"
    flattered = row["accuracy"] > (1 + informed) / 2 + _FLATTERY and row["verdict"] != "reliable"
    return sentences(
        f"From {count(row['judgments'], 'judgment')}, their {accuracy} is "
        f"{between(row['accuracy_low'], row['accuracy_high'])}.",
        "But some of that could come from favouring the common label." if flattered else None,
        "The verdict goes by single choices." if has_choices else None,
        _MEANINGS[row["verdict"]],
        CONFOUNDED
        * (in_pairs and row["verdict"] == "too_little_data" and row["accuracy_high"] == 1),
        habit,
    )


def _confusions(study: Study, fit: Fit) -> list[str | None]:
    words: list[str | None] = [None] * study.n_annotators
    most = np.full(study.n_annotators, _MIX_UPS_WORTH_NAMING - 1e-9)
    for part, posterior in zip(study.parts(), fit.parts, strict=True) if fit.skills else ():
        worst = commonest_mix_ups(part, posterior.label, posterior.confidence)
        for j in np.flatnonzero(worst.expected > most):
            words[j] = (
                f"Answers “{part.labels[worst.vote[j]]}” on about {worst.times[j]:,.0f} of the "
                f"{worst.out_of[j]:,.0f} items that seem to be “{part.labels[worst.truth[j]]}”."
            )
        most = np.maximum(most, worst.expected)
    return words


@record
class MixUps:
    """Each annotator's commonest mistake; (annotators,) each."""

    truth: Ints
    vote: Ints
    times: Floats
    out_of: Floats  # their judgments of items with that label
    expected: Floats  # of those times, how many the label is right


def same_answer(study: Study) -> Ints:
    """(annotators,): the label that one nearly always gives where others do not, or NO_HABIT."""
    usage = Tally.of(study.annotator, study.label, study.n_annotators, study.n_labels)
    most_used = np.lexsort((usage.count, usage.group))[usage.cells_per_group.cumsum() - 1]
    favourite, other_answers = usage.label[most_used], study.per_annotator - usage.count[most_used]

    is_set = usage.count[most_used] >= _NEARLY_ALWAYS * study.per_annotator
    rows = np.flatnonzero(is_set[study.annotator])
    item, who = study.item[rows], study.annotator[rows]
    theirs, gold, peers = favourite[who], study.gold_label[item], study.per_item[item] - 1
    peers_agree = study.tally.count_of(item, theirs) - (study.label[rows] == theirs)
    differs = np.where(gold == NO_GOLD, (peers - peers_agree) / peers.clip(1), gold != theirs)
    chances = total(who, differs, study.n_annotators)
    stuck = (chances >= _MISSED_CHANCES) & (other_answers * _RARER <= chances)
    return np.where(stuck, favourite, NO_HABIT)


def commonest_mix_ups(study: Study, label: Ints, confidence: Floats) -> MixUps:
    """Against each item's `label`, and weighed by the `confidence` in it, (items,) both.

    An item's other labels do not count, or a person would be blamed for agreeing with it.
    """
    n, k, truth = study.n_annotators, study.n_labels, label[study.item]
    rows, row = coded(study.annotator.astype(np.int64) * k + truth)
    missed = np.flatnonzero(truth != study.label)
    cells, cell = coded(row[missed].astype(np.int64) * k + study.label[missed])
    expected, who = total(cell, confidence[study.item[missed]], len(cells)), rows[cells // k] // k
    order = np.lexsort((-expected.round(9), who))
    first = order[np.diff(who[order], prepend=-1) > 0]
    own, vote = np.divmod(cells[first], k)
    worst = MixUps(np.zeros(n, np.intp), np.zeros(n, np.intp), *np.zeros((3, n)))
    worst.truth[who[first]], worst.vote[who[first]] = rows[own] % k, vote
    worst.times[who[first]] = np.bincount(cell)[first]
    worst.out_of[who[first]] = np.bincount(row)[own]
    worst.expected[who[first]] = expected[first]
    return worst
