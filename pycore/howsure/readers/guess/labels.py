"""What each question's cells mean: which are gaps, what joins several choices, and the level."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from howsure.data import cells, limits
from howsure.data.cells import as_text, grade, label_key, number, parsed, quoted, tidy
from howsure.data.column import Column
from howsure.data.judgments import Judgments
from howsure.data.scales import MAX_SCALE_POINTS
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.clean.labels import EMPTY_LIST, SEPARATORS, choices_in, clean
from howsure.readers.guess.gaps import check_gaps, gaps_of, shows_gaps_otherwise
from howsure.readers.guess.profile import is_free_text
from howsure.readers.guess.ratings import (
    is_middle,
    is_named_rating,
    is_no_opinion,
    may_be_ordered,
    mirrored,
    shows_order,
    worded_order,
)
from howsure.readers.guess.scales import is_numeric
from howsure.readers.guess.seriation import chain_of
from howsure.readers.guess.unsure import Ask, Unsure
from howsure.readers.options import NONE, ReadOptions, combined, said_of
from howsure.readers.plan import LabelPlan
from howsure.readers.reshape import Part

_MOST_CHOICES = 300
_HEDGES = "/", " or "
_NEGATIVE = r"\([0-9]+([.,][0-9]+)?\)|[0-9]+([.,][0-9]+)?-"


class _Worded(NamedTuple):
    """A question whose words are no known scale."""

    question: str
    given: Column
    items: Column
    gaps: tuple[str, ...]


def selecting(question: str, options: Mapping[str, Any], is_alone: bool) -> ReadOptions:
    """The options, for this question alone."""
    return combined(options) if is_alone else {"only_for": {question: options}}


def _asking(question: str, is_alone: bool, why: str, choices: list[ReadOptions]) -> Unsure:
    return Unsure(why, (selecting(question, own, is_alone) for own in choices))


def label_plans(
    judgments: Judgments, parts: Sequence[Part], options: ReadOptions, pinned: Container[str]
) -> tuple[dict[str, LabelPlan], dict[str, InputError]]:
    """A plan for each question that holds labels, and why each other does not."""
    limits.check(
        judgments.question.n_distinct,
        limits.QUESTIONS,
        "questions",
        "The study",
        "Check its columns.",
    )
    gaps_shown, plans, faults = shows_gaps_otherwise(parts), {}, {}
    by_points, worded = defaultdict[tuple[float, ...], list[str]](list), list[_Worded]()
    stated = {
        q: p.sheet.known for p in parts if "level" in p.sheet.known for q, _ in p.plan.label_group
    }
    for question, rows in judgments.question.rows_by_value():
        rows = rows[~judgments.left_out.filled[rows]]
        answers, said = judgments.answer.take(rows), said_of(question, options)
        if said.keys().isdisjoint({"level", "order"}):
            said = combined(stated.get(question, {}), said)
        if not question or not answers.n_distinct:
            continue
        part = parts[judgments.table[rows[0]]]
        level = said.get("level") or ("ordinal" if "order" in said else _level(answers))
        held = dict(part.plan.label_group).get(question, part.plan.labels)
        is_rated = question in part.sheet.rated or is_named_rating([question])
        is_rated |= is_named_rating(held)
        if is_rated and answers.n_distinct > MAX_SCALE_POINTS and is_numeric(answers.tally()):
            level = said.get("level") or "interval"
        is_chosen = "label_column" in options
        items = judgments.item.take(rows)
        if level == "nominal" and "level" not in said and _are_measured(answers, items):
            level = "interval"
        why = _no_labels(question, answers, items, level, is_chosen)
        if why and not any(_are_ticks(answers.values, own) for own in ("", *SEPARATORS)):
            faults[question] = _fault(question, answers, part, why)
            continue
        tally, ask = answers.tally(), partial(_asking, question, judgments.question.n_distinct == 1)
        separator = _separator(tally, said, ask)
        if "multi_label" not in said and _name_people(answers.values[:50]):
            faults[question] = _fault(question, answers, part, "which begin with people's ids")
            continue
        if "multi_label" not in said and _are_vectors(answers.values[:2_000]):
            why = (
                f"Answers such as {quoted(filter(None, answers.values), 1)} may be lists in order."
            )
            raise ask(why, [{"multi_label": "ordered"}, {"multi_label": "yes"}])
        if not part.sheet.format:
            _check_empty_lists(tally, said, ask)
        plans[question] = LabelPlan(
            level=level,
            order=tuple(map(tidy, said.get("order") or ())),
            missing=gaps_of(tally, separator, level, said, gaps_shown),
            separator=separator,
            multi_label=said.get("multi_label") or "yes",
            merge=_typed_negatives(tally, said)
            | _typed_percents(tally)
            | dict(said.get("merge") or {}),
            truth=said.get("truth") or "one",
        )
        said_by = items, judgments.annotator.take(rows)
        if not said.keys() & {"missing", "not_missing"} and not part.sheet.format:
            check_gaps(judgments, rows, plans[question].missing, ask)
        if level == "ordinal" and "order" not in said:
            plans[question] = _in_known_order(plans[question], tally)
        if level == "nominal" and "level" not in said and not separator:
            plan, given = plans[question], _single_labels(answers, plans[question])
            if given is not None:
                plans[question] = plan = _as_scale(question, plan, given, *said_by, is_rated, ask)
            by_points[points := _points(tally, plan)].append(question)
            if given is not None and plan.level == "nominal" and not points and 2 < len(tally) < 50:
                worded.append(_Worded(question, given, items, plan.missing))
    wanted = names.matching(options.get("question") or "", list(plans))
    worded = [own for own in worded if own.question in wanted and own.question not in pinned]
    _check_chains(worded, judgments.question.n_distinct)
    for points, questions in by_points.items():  # a few items may hide what their fellows show
        may_be_rated = [plans[own].undecided or plans[own].level != "nominal" for own in questions]
        for own, is_open in zip(questions, may_be_rated, strict=True):
            if points[2:] and not is_open and sum(may_be_rated) > len(questions) / 2:
                plans[own] = replace(plans[own], undecided=True)
    return plans, faults


def _points(tally: Mapping[str, int], plan: LabelPlan) -> tuple[float, ...]:
    """The numbers that were given, or nothing if there are words among them."""
    found = [number(cell) for cell in tally if label_key(cell) not in plan.missing]
    return () if None in found else tuple(sorted({own for own in found if own is not None}))


def _in_known_order(plan: LabelPlan, tally: Mapping[str, int]) -> LabelPlan:
    """For words that are said to be ordered. Grades go by their own numbers."""
    labels = sorted({*clean(tally, plan).label.values()})
    if all(grade(label) is not None for label in labels):
        return plan
    return replace(plan, order=mirrored(worded_order(labels, is_ordered=True)))


def _single_labels(answers: Column, plan: LabelPlan) -> Column | None:
    """The answers as cleaned, unless they are too many or hold several choices."""
    if answers.n_distinct > limits.LABELS:
        return None
    meaning = clean(answers.tally(), plan)
    return None if meaning.multi_label else answers.map(lambda cell: meaning.label.get(cell, ""))


def _as_scale(
    question: str,
    plan: LabelPlan,
    given: Column,
    items: Column,
    who: Column,
    is_rated: bool,
    ask: Ask,
) -> LabelPlan:
    """The plan for answers that are ratings, or may be. Others stay choices."""
    if len(labels := given.tally().keys()) < 3:
        return plan
    if any(number(label) is None for label in labels):
        return _as_worded_scale(plan, given, items, is_rated, ask)
    if len({number(label) for label in labels}) < len(labels):
        return plan
    if is_rated:
        return replace(plan, level="interval")
    return replace(plan, undecided=may_be_ordered(question, given, items, who))


def _as_worded_scale(
    plan: LabelPlan, given: Column, items: Column, is_rated: bool, ask: Ask
) -> LabelPlan:
    """A known scale, grades such as "3: weak accept", or numbers with an odd word among them."""
    tally = given.tally()
    if order := worded_order(sorted(tally)):
        points = [own for own in map(grade, order) if own is not None]
        if len({*points}) == len(order) and points != sorted(points):
            why = f"The words of {quoted(order, 6)} go in another order than their numbers."
            by_numbers = [label for _, label in sorted(zip(points, order, strict=True))]
            raise ask(why, [{"order": by_numbers}, {"order": list(order)}])
        return replace(plan, level="ordinal", order=mirrored(order))
    for odd in sorted(tally, key=tally.__getitem__) if 4 <= len(tally) <= 12 else ():
        rest = sorted(tally.keys() - {odd})
        is_odd = grade(odd) is None and (is_no_opinion(odd) or rest[3:])
        if is_odd and (order := mirrored(worded_order(rest))):
            scale: ReadOptions = {"order": list(order), "missing": [*plan.missing, odd]}
            if is_middle(odd) and (same := next(filter(is_middle, rest), None)):
                scale = {"merge": {odd: same}}
            why = f"The answers may be ratings, but for {quoted([odd])}."
            as_top: ReadOptions = {"order": [*worded_order(rest), odd]}
            raise ask(why, [scale, {"level": "nominal"}, as_top])
    grades = {label: grade(label) for label in tally}
    words = sorted(label for label in tally if grades[label] is None)
    is_graded = len(set(grades.values()) - {None}) == len(tally) - len(words) >= 3
    if not is_graded or sum(map(tally.__getitem__, words)) > given.n_filled / 5:
        return plan
    as_numbers = given.map(lambda label: as_text(grades.get(label)))
    if not (is_rated or shows_order(as_numbers, items)):
        return plan
    if is_rated and not words:
        return replace(plan, level="ordinal")
    are_numbers = all(number(own.rstrip(" %")) is not None for own in tally if own not in words)
    rated: ReadOptions = {"level": "interval" if are_numbers else "ordinal"}
    why = f"The answers may be ratings{f', and {quoted(words)} no answer' * bool(words)}."
    gaps: ReadOptions = {"missing": [*plan.missing, *words]} if words else {}
    raise ask(why, [rated | gaps, {"level": "nominal"}])


def _check_chains(worded: Sequence[_Worded], n_questions: int) -> None:
    """Questions with the same words share their evidence, and are asked about together."""
    groups = dict[frozenset[str], list[_Worded]]()
    for own in sorted(worded, key=lambda own: -own.given.n_distinct):
        labels = frozenset(own.given.values) - {""}
        groups.setdefault(next(filter(labels.issubset, groups), labels), []).append(own)
    for labels, group in groups.items():
        aside = sorted(filter(is_no_opinion, labels))
        chain = chain_of([(own.given, own.items) for own in group], sorted(labels - {*aside}))
        if not chain:
            continue
        gaps = [*dict.fromkeys(gap for own in group for gap in own.gaps), *aside]
        # The votes cannot say which end is the top.
        ways: list[ReadOptions] = [
            combined({"order": own}, {"missing": gaps} if aside else {})
            for own in (chain, chain[::-1])
        ]
        ways.insert(len(chain) > 4, {"level": "nominal"})  # four form a chain more easily
        is_all = len(group) == n_questions
        raise Unsure(
            f"The answers may be ratings: people mostly confuse neighbours in {quoted(chain, 6)}.",
            (way if is_all else {"only_for": {own.question: way for own in group}} for way in ways),
        )


def _level(answers: Column) -> str:
    """Decimals are measurements, unless they are codes such as 1.1 and 1.10."""
    labels = {label_key(cell) for cell in answers.values[:2_000]} - cells.GAP_SIGNS - {""}
    values = [number(label) for label in labels]
    fractions = {label.partition(".")[2] for label in labels} - {""}
    is_listed = (
        any("," in cell for cell in answers.values[:2_000])
        and len(labels) < 12
        and len(fractions - {"5", "25", "75"}) > 0
        and any(label.isdigit() for label in labels)
    )
    is_coded = len(set(values)) < len(values) < 20
    return (
        "interval"
        if fractions and None not in values and len(values) > 2 and not (is_coded or is_listed)
        else "nominal"
    )


def _are_measured(answers: Column, items: Column) -> bool:
    """Numbers that hardly recur are no names, and they are no ids if an item's lie close."""
    is_varied = answers.n_distinct > 0.9 * answers.n_filled >= 9
    are_numbers = is_varied and all(number(cell) is not None for cell in answers.values if cell)
    is_counter = are_numbers and answers.n_distinct == answers.n_filled
    return are_numbers and not is_counter and shows_order(answers, items)


def _are_vectors(answers: Sequence[str]) -> bool:
    """Lists of one length that repeat an entry, as scores do, or only reorder them, as ranks do."""
    lists = [own for own in map(parsed, answers) if own != ""]
    if not all(isinstance(own, list) for own in lists) or len(set(map(len, lists))) != 1:
        return False
    sets = {frozenset(map(as_text, own)) for own in lists}
    is_ranking = len(sets) == 1 < len(lists) and (len(lists[0]) > 2 or min(sets) <= {*"012"})
    return is_ranking or min(map(len, sets)) < len(lists[0])


def _check_empty_lists(tally: Mapping[str, int], said: ReadOptions, ask: Ask) -> None:
    """Where answers hold several choices, an empty list may say that none applies."""
    is_settled = EMPTY_LIST in (*(said.get("missing") or ()), *(said.get("merge") or ()))
    is_settled |= said.get("multi_label") not in (None, "yes") or tally.get(EMPTY_LIST, 0) <= 3
    if not is_settled and any(len(choices_in(cell, "") or ()) > 1 for cell in tally):
        why = "An empty list may mean that no choice applies, or that no answer was given."
        raise ask(why, [{"merge": {EMPTY_LIST: cells.NO_CHOICE}}, {"missing": [EMPTY_LIST]}])


def _name_people(answers: Sequence[str]) -> bool:
    """As "WORKER17; happy; 4", which is a whole row in one cell."""
    cut = (re.split("[;|,]", cell) for cell in answers if cell)
    return all(rest and names.is_person(who) and who[-1].isdigit() for who, *rest in cut)


def _no_labels(question: str, answers: Column, items: Column, level: str, is_chosen: bool) -> str:
    """Why these many different answers cannot be labels, or nothing."""
    different, given = answers.n_distinct, answers.n_filled
    most = limits.MEASUREMENTS if level in ("interval", "ratio") else limits.LABELS
    if different > most:
        return f"past the limit of {most:,}"
    if level != "nominal":
        return ""
    is_named = not names.COMMENT.isdisjoint(names.words(question)[-2:])
    is_worded = any(times == 1 and own.count(" ") > 1 for own, times in answers.tally().items())
    is_comment = (
        is_named and (is_worded or different > given / 3) and not is_numeric(answers.tally())
    )
    if not is_chosen and (is_comment or (given >= 10 and is_free_text(answers))):
        return "which read like comments"
    if given >= 10 and different > 0.9 * given:
        return "nearly one for each row"
    is_id = different == items.n_distinct >= 10 and items.repeats and answers.follows(items)
    return "one for each item" if is_id else ""


def _are_ticks(answers: Sequence[str], separator: str) -> bool:
    """Whether many different answers are made of a few choices, which need never occur alone."""
    sample = answers[:: len(answers) // 2_000 + 1]
    choices = {label_key(own) for cell in sample for own in choices_in(cell, separator) or [cell]}
    are_decimals = separator == "," and all(number(cell) is not None for cell in sample if cell)
    return 1 < len(choices) < min(len(sample) / 3, _MOST_CHOICES) and not are_decimals


def _fault(question: str, answers: Column, part: Part, why: str) -> InputError:
    held = dict(part.plan.label_group).get(question, [question])
    hint = ", or give --level interval if these are measurements" * is_numeric(answers.tally())
    return InputError(
        f"The label column {quoted(held)} of {part.sheet.name} has {answers.n_distinct:,} "
        f"different values, {why}. Name the right one with --label-column{hint}."
    )


def _typed_negatives(tally: Mapping[str, int], said: ReadOptions) -> dict[str, str]:
    """(1) and 1- as -1, among numbers that reach down to 0. Elsewhere they may be grades."""
    marked = {cell: f"-{cell.strip('()-')}" for cell in tally if re.fullmatch(_NEGATIVE, cell)}
    spoken_for = [said.get("order"), said.get("missing"), said.get("merge")]
    if not marked or any(cell in marked for named in spoken_for for cell in named or ()):
        return {}
    others = [number(c) for c in tally if c not in marked and label_key(c) not in cells.GAP_SIGNS]
    values = [value for value in others if value is not None]
    return marked if len(values) == len(others) and min(values, default=1) <= 0 else {}


def _typed_percents(tally: Mapping[str, int]) -> dict[str, str]:
    """75% as 75, where others type such numbers bare."""
    marked = {
        c: c[:-1].strip() for c in tally if c.endswith("%") and number(c[:-1].strip()) is not None
    }
    bare = [value for cell in tally if (value := number(cell)) is not None] if marked else []
    return marked if len(bare) > 2 and 10 < max(bare) <= 100 else {}


def _separator(values: Iterable[str], said: ReadOptions, ask: Ask) -> str:
    """What joins several choices, judged by whether the parts also occur alone."""
    if given := said.get("separator"):
        return "" if given == NONE else given
    wanted = said.get("multi_label")
    texts = [cell for cell in values if isinstance(parsed(cell), str)]
    for separator in () if wanted == "no" else SEPARATORS:
        joined = [{*map(label_key, t.split(separator))} - {""} for t in texts if separator in t]
        if joined and (wanted == "yes" or (len(joined) > 20 and _are_ticks(texts, separator))):
            return separator
        if not joined:
            continue
        alone = {label_key(text) for text in texts if separator not in text}
        parts = set[str]().union(*joined)
        if (
            not any(len(own) > 1 and own <= alone for own in joined)
            or len(parts & alone) < len(parts) / 2
        ):
            # A comma is as often punctuation, as in "Yes, fully" and "Yes, partly".
            if separator != "," and sum(map(len, joined)) + len(alone) > len(parts | alone):
                example = quoted([next(text for text in texts if separator in text)])
                why = f"{example} may be several choices, or one label."
                raise ask(why, [{"separator": separator}, {"separator": NONE}])
            continue
        if any(number(text) is None for text in texts if separator in text):
            return separator
        fractions = {text.partition(",")[2] for text in texts}
        if "level" not in said and not fractions <= {"", "0", "5", "00", "25", "50", "75"}:
            example = quoted([next(text for text in texts if "," in text)])
            why = f"{example} may be several choices, or one number with a decimal comma."
            raise ask(why, [{"multi_label": "yes"}, {"multi_label": "no"}])
    words = {label_key(text) for text in texts[:_MOST_CHOICES] if text[1:] and number(text) is None}
    open_texts = [text for text in texts if text not in (said.get("missing") or ())]
    for mark in () if wanted == "no" else _HEDGES:
        both = [t for t in open_texts if mark in t and {*map(label_key, t.split(mark))} <= words]
        if both[1:]:
            why = f"{quoted(both, 1)} may be a doubt between two labels, both of them, or one more."
            doubts: ReadOptions = {"missing": [*(said.get("missing") or ()), *both]}
            raise ask(why, [doubts, {"separator": mark}, {"separator": NONE}])
    return ""
