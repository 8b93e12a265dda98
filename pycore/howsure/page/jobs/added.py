"""What files that were added to a study changed."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from zlib import crc32

from howsure.data.cells import number, quoted
from howsure.data.scales import MAX_SCALE_POINTS
from howsure.data.study import Study
from howsure.labels.analysis import Analysis
from howsure.page.session import Session, Source
from howsure.wording import count, figure

_MOST_NAMED, _NOTICEABLE = 5, 0.02
_GRADES = {"inverted": 0, "chance": 1, "mixed": 2, "reliable": 3}


@dataclass(frozen=True)
class Contents:
    """Of one question: enough to tell what later files add."""

    question: str
    items: int
    judgments: int
    labels: tuple[str, ...]
    annotators: tuple[str, ...]
    machines: tuple[str, ...]
    gold: int
    fields: tuple[str, ...]
    attributes: tuple[str, ...]
    checksum: int  # of the answers

    @classmethod
    def of(cls, study: Study) -> "Contents":
        machines = study.judges.annotators if study.judges else tuple(sorted(study.machines))
        people = tuple(name for name in study.annotators if name not in machines)
        sizes = study.n_items, study.n_judgments
        facts = tuple(study.fields), tuple(study.attributes)
        team, checksum = (people, machines), crc32(study.label.tobytes())
        return cls(
            str(study.question), *sizes, study.labels, *team, len(study.gold), *facts, checksum
        )


@dataclass(frozen=True)
class Standing:
    """Of the question on screen: enough to tell what later files make worse."""

    alpha: float | None
    verdicts: dict[str, str]  # by annotator
    changed: list[str]


def changes(
    session: Session,
    before: list[Contents],
    now: list[Contents],
    was: Standing | None,
    earlier: Source,
    source: Source,
) -> list[str]:
    """What added files made worse, what they brought to every question, and what a sheet did."""
    taken_in = [*_taken_in(earlier, source)]
    if source.files == earlier.files:
        return taken_in or ["The sheet changed no decision and no answer."]
    brought = [*_newcomers(before, now), *_by_question(before, now)]
    worse = _worse(was, session.analysis(source)) if was else ()
    return [*worse, "The files were added.", *(brought or ["They added no judgment."]), *taken_in]


def _taken_in(earlier: Source, source: Source) -> Iterator[str]:
    """An old sheet may undo newer work, which must not go unseen."""
    for what, was, now in zip(
        ("decision", "audit answer"), _answers(earlier), _answers(source), strict=True
    ):
        if new := now.keys() - was.keys():
            yield f"The sheet brought {count(len(new), f'new {what}')}."
        if replaced := [key[1] for key in was if now.get(key, was[key]) != was[key]]:
            yield f"The sheet replaced your {what} on {quoted(replaced, _MOST_NAMED)}."


def _answers(source: Source) -> tuple[dict[tuple[str, str], str], ...]:
    """The decisions and the audit's answers, by question and item."""
    works = source.work.items()
    return (
        {(q, i): own.label for q, w in works for i, own in w.decisions.items() if own.label},
        {(q, i): own for q, w in works if w.audit for i, own in w.audit.answers.items()},
    )


def _worse(was: Standing, now: Analysis) -> Iterator[str]:
    rows = now.annotators.rows()
    changed = [
        row
        for row in rows
        if " fell " in (row["change"] or "") and row["annotator"] not in was.changed
    ]
    for row in changed[:_MOST_NAMED]:
        yield f"“{row['annotator']}” got worse at {row['changed_at']}. {row['change']}"
    fallen = [
        row["annotator"]
        for row in now.annotators.rows()
        if _GRADES.get(row["verdict"], 9) < _GRADES.get(was.verdicts.get(row["annotator"], ""), 2)
        and row not in changed
    ]
    for words, is_known in ("is now poorer for", True), ("is poor for the new", False):
        if own := [name for name in fallen if (name in was.verdicts) == is_known]:
            yield f"The verdict {words} {quoted(own, _MOST_NAMED)}."
    alpha = now.summary.alpha
    if was.alpha is not None and alpha.value is not None and alpha.value < was.alpha - _NOTICEABLE:
        asked = f" on “{now.summary.question}”" * (len(now.summary.receipt.all_questions) > 1)
        yield f"Alpha{asked} fell from {figure(was.alpha)} to {figure(alpha.value)}."


def _newcomers(before: list[Contents], now: list[Contents]) -> Iterator[str]:
    known = {name for own in before for name in (*own.annotators, *own.machines)}
    if people := dict.fromkeys(n for own in now for n in own.annotators if n not in known):
        yield f"{count(len(people), 'annotator is', 'annotators are')} new: {quoted(people)}."
    if models := dict.fromkeys(n for own in now for n in own.machines if n not in known):
        yield f"{count(len(models), 'model is', 'models are')} new: {quoted(models)}."
    if gone := known.difference(*((*own.annotators, *own.machines) for own in now)):
        yield f"{quoted(sorted(gone))} no longer {'count' if len(gone) > 1 else 'counts'}."
    if people and before[0].machines and not before[0].annotators:
        yield "The models now stay out of the figures, and are tested under Judges."


def _by_question(before: list[Contents], now: list[Contents]) -> Iterator[str]:
    """What holds for several questions is said once."""
    earlier, asked = {own.question: own for own in before}, defaultdict[str, list[str]](list)
    for own in now:
        for change in _changes(earlier.get(own.question), own):
            asked[change].append(own.question)
    for change, own_questions in asked.items():
        is_general = len(own_questions) == len(now)
        where = (
            "In each question, " * bool(now[1:])
            if is_general
            else f"In {quoted(own_questions, 3)}, "
        )
        yield f"{where}{change}." if where else f"{change[0].upper()}{change[1:]}."


def _changes(was: Contents | None, now: Contents) -> Iterator[str]:
    if was is None:
        yield f"the first {count(now.judgments, 'judgment')} came in"
        return
    for what, old, new in (
        ("judgments", was.judgments, now.judgments),
        ("items", was.items, now.items),
        ("known answers", was.gold, now.gold),
    ):
        if old != new:
            yield f"{what} went from {old:,} to {new:,}"
    is_same = (was.judgments, was.annotators) == (now.judgments, now.annotators)
    if is_same and was.checksum != now.checksum:
        yield "some answers changed"
    for whom, had, has in (
        ("items", was.fields, now.fields),
        ("annotators", was.attributes, now.attributes),
    ):
        if facts := [name for name in has if name not in had]:
            yield f"the {whom} now have {quoted(facts)}"
    is_fine = len(was.labels) > MAX_SCALE_POINTS and all(number(n) is not None for n in now.labels)
    if labels := [label for label in now.labels if label not in was.labels and not is_fine]:
        yield f"check for typing slips, since these labels are new: {quoted(labels)}"
