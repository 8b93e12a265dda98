"""The loop of generating, filtering and annotating. The page writes requests and sends none."""

from dataclasses import dataclass, replace
from random import Random
from typing import Any

from howsure.curation.candidates import Items
from howsure.curation.training import group_field
from howsure.data.results import Table
from howsure.data.study import Study
from howsure.errors import InputError
from howsure.exports.tables import to_bytes
from howsure.generation.recipe import shipped
from howsure.page.fields import in_page_words, typed
from howsure.page.session import Session, Source
from howsure.readers.options import split_list
from howsure.wording import count
from howsure.workflows import generate as generating
from howsure.workflows import rounds as workflow
from howsure.workflows.select import select
from howsure.workflows.train import Training, train

_SHOWN = 100


@dataclass(frozen=True)
class Picks:
    said: list[str]
    picked: Table  # the first of them


def progress(session: Session, source: Source, label: str) -> workflow.Rounds:
    analysis = session.analysis(source)
    found = session.kept(
        ("rounds", analysis, label), lambda: workflow.rounds(analysis, label=label or None)
    )
    return replace(found, headline=in_page_words(found.headline))


def pool(session: Session, source: Source, name: str = "") -> bytes:
    if not (table := progress(session, source, "").pool).height:
        raise InputError(
            "No item can be a demonstration yet: the annotators must agree on it, and it needs "
            "its texts."
        )
    return to_bytes(table, "csv")


def example_targets(session: Session) -> bytes:
    return shipped("targets.csv").data


def generation(
    session: Session,
    recipe: str | int,
    targets: int,
    demonstrations: int | None,
    results: list[int],
    **fields: str,
) -> generating.Generation:
    """The requests or, given their `results`, the candidates."""
    return generating.generate(
        session.files[recipe] if isinstance(recipe, int) else recipe,
        session.files[targets],
        demonstrations=None if demonstrations is None else session.files[demonstrations],
        write_requests=not results,
        responses=[session.files[own] for own in results] or None,
        **typed(fields, wholes="n round", required="n round"),
    )


def generated(session: Session, name: str = "", **request: Any) -> bytes:
    found = generation(session, **request)
    return found.batch_file or to_bytes(found.candidates, "csv")


def picks(session: Session, candidates: int, source: Source | None = None, **fields: Any) -> Picks:
    said, table = _picked(session, candidates, source, fields)
    return Picks(said, table.take(range(min(table.height, _SHOWN))))


def checkpoints(
    session: Session, name: str, candidates: int, source: Source, **fields: str
) -> bytes:
    return to_bytes(_trained(session, candidates, source, fields).checkpoints, "csv")


def batch(
    session: Session,
    name: str,
    team: str,
    candidates: int,
    source: Source | None = None,
    **fields: str,
) -> bytes:
    """A row for each item and annotator. The class that was asked for would sway them."""
    if not (people := list(dict.fromkeys(filter(None, split_list(team))))):
        raise InputError("Name those who will label this batch.")
    items, picked = (
        Items.read(session.files[candidates]),
        _picked(session, candidates, source, fields)[1],
    )
    texts = {name: items.fields.get(name, items.texts) for name in items.text_fields()}
    texts |= {name: own for name, own in items.fields.items() if name == "round"}
    study = session.dataset(source).study() if source else None
    answer, done = (str(study.question), _answered(study)) if study else ("label", set())
    rows = [
        {
            "item": item,
            "annotator": who,
            **{name: own.get(item, "") for name, own in texts.items()},
            answer: "",
        }
        for who in people
        for item in picked["item"]
        if (item, who) not in done
    ]
    if not rows:
        raise InputError("These people have labelled all the picks. Add extras, or other people.")
    return to_bytes(Table.from_rows(rows), name.rpartition(".")[2])


def _answered(study: Study) -> set[tuple[str, str]]:
    pairs = () if study.anonymous else zip(study.item, study.annotator, strict=True)
    return {(study.items[i], study.annotators[j]) for i, j in pairs}


def _trained(session: Session, candidates: int, source: Source, fields: dict[str, str]) -> Training:
    analysis, label, embeddings = (
        session.analysis(source),
        fields.get("label") or None,
        fields.get("embeddings"),
    )
    return session.kept(
        ("filter", analysis, candidates, label, embeddings),
        lambda: train(
            analysis,
            session.files[candidates],
            label=label,
            embeddings=None if embeddings is None else session.files[int(embeddings)],
        ),
    )


def _picked(
    session: Session, candidates: int, source: Source | None, fields: dict[str, str]
) -> tuple[list[str], Table]:
    given = typed({name: fields[name] for name in ("extra", "min_score")}, "extra", "min_score")
    if source is None:
        return _at_random(Items.read(session.files[candidates]), max(given.get("extra", 0), 0))
    filter = _trained(session, candidates, source, fields)
    if not fields.get("label"):
        given.pop("min_score", None)
    chosen = select(session.dataset(source), checkpoints=filter, **given)
    return [filter.summary, *filter.notes, *chosen.notes, chosen.summary], chosen.table


def _at_random(items: Items, extra: int) -> tuple[list[str], Table]:
    """Before any labels there is no filter: one of each group, and then others."""
    group, rng = items.column(group_field(items, None)), Random(0)
    order = sorted(range(len(items.ids)), key=lambda _: rng.random())
    first = {*{group[i] or f"\0{i}": i for i in order}.values()}
    ids = [items.ids[i] for i in sorted([*first, *[i for i in order if i not in first][:extra]])]
    said = (
        "There are no labels yet to train a filter on, so "
        f"{count(len(ids), 'candidate was', 'candidates were')} drawn at random."
    )
    return [said], Table(item=ids, text=[items.texts[item] for item in ids])
