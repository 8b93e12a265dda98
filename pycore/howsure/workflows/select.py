"""Examples for the next round, chosen from a classifier's checkpoints."""

from dataclasses import dataclass, replace
from typing import Literal, Unpack, get_args

from howsure.checks import (
    check_choice,
    check_count,
    check_number,
    check_reading,
    check_seed,
    check_source,
    check_text,
    check_unset,
)
from howsure.curation import picks
from howsure.curation.candidates import Items
from howsure.curation.checkpoints import Checkpoints, parse
from howsure.data.cells import fold
from howsure.data.results import OneTable, Table
from howsure.data.study import Study
from howsure.errors import InputError
from howsure.readers import ReadOptions, Source, read_table
from howsure.readers.containers.sources import paths_of
from howsure.readers.join import respelled
from howsure.readers.options import checked
from howsure.wording import count
from howsure.workflows.analyze import Analysis, dataset_of
from howsure.workflows.train import Training

Pick = Literal["ambiguous", "demonstrations", "best"]

DEFAULT_SHARE = 0.25
_MOST_SCORE = 1e12


@dataclass(frozen=True)
class Selection(OneTable):
    summary: str
    table: Table
    notes: tuple[str, ...]
    pick: Pick
    candidates: int  # in the file, before any cut-off
    selected: int
    checkpoints: tuple[str, ...]
    labels: tuple[str, ...]


def select(
    source: Source | Analysis | None = None,
    *,
    checkpoints: Source,
    pick: Pick = "ambiguous",
    extra: int = 0,
    share: float = DEFAULT_SHARE,
    label: str | None = None,
    at: str | None = None,
    min_score: float | None = None,
    group_column: str | None = None,
    seed: int | None = None,
    **reading: Unpack[ReadOptions],
) -> Selection:
    """Choose items by a classifier's probabilities at several `checkpoints`.

    Args:
        source: The annotators' labels, as in `analyze`. Only "demonstrations" needs them.
        checkpoints: What `train` returned, or a file or data frame with item, checkpoint and a
            p:<label> for each label.
        pick: "ambiguous" keeps each group's most variable candidate. "demonstrations" keeps the
            most variable of the items on which all annotators agree. "best" keeps each group's
            likeliest to have a label.
        extra: For "ambiguous": how many to keep beyond one a group.
        share: For "demonstrations": the part of each label to keep.
        label: For "best": the label that a good response has.
        at: For "best": the checkpoint, if not the last.
        min_score: Candidates that score lower are dropped first.
        group_column: The checkpoints' column of groups, if it is not called group.
        seed: Nothing here is random, so it changes nothing.
        reading: The reading options, with `gold` and `decisions`, as in docs/formats.md.
    """
    check_source("checkpoints", checkpoints)
    _check_pick(pick, extra, share, label, at)
    check_number("min_score", min_score, -_MOST_SCORE, _MOST_SCORE, optional=True)
    check_text("group_column", group_column)
    check_seed(seed)
    if pick == "demonstrations" and source is None:
        raise InputError("Demonstrations are items that annotators agree on. Add the label files.")
    options = checked(reading)
    check_reading(source, options)
    paths = paths_of(checkpoints)
    if isinstance(checkpoints, Training):
        checkpoints, paths = checkpoints.checkpoints, checkpoints.paths
    table = read_table(checkpoints, options.get("encoding") if source is None else None)
    everything = parse(table, group_column, scored=min_score is not None)
    found = everything if min_score is None else everything.scoring_at_least(min_score)
    labelled = None if source is None else dataset_of(source, **reading)
    if labelled:
        known = {item for own in labelled.studies for item in (*own.items, *own.unlabelled)}
        restored = respelled(found.items, known)
        found = replace(found, items=tuple(restored.get(item, item) for item in found.items))
    if labelled and pick == "demonstrations":
        _check_texts(found, labelled.study())
        picked = picks.demonstrations(found, labelled.study(), share)
    elif pick == "best":
        picked = picks.best(found, label, at)
    else:
        picked = picks.ambiguous(found, extra)
    studies = labelled.studies if labelled else ()
    notes = list(picked.notes)
    if dropped := len(everything.items) - len(found.items):
        notes.insert(0, f"First dropped {count(dropped, 'candidate')} scoring below {min_score:g}.")
    rows = _table(found, picked, studies)
    judged = set(rows["item"]).intersection(item for study in studies for item in study.items)
    if judged and pick == "ambiguous":
        notes.append(f"The label files already have judgments for {len(judged):,} of those kept.")
    return Selection(
        summary=picked.summary,
        table=rows,
        notes=tuple(notes),
        pick=pick,
        candidates=len(everything.items),
        selected=rows.height,
        checkpoints=found.names,
        labels=found.labels,
        paths=paths + (labelled.receipt.paths if labelled else ()),
    )


def _check_pick(pick: Pick, extra: int, share: float, label: str | None, at: str | None) -> None:
    check_choice("pick", pick, get_args(Pick))
    check_count("extra", extra, 0)
    check_number("share", share, 0.0001, 1)
    check_text("label", label)
    check_text("at", at)
    own_options: dict[Pick, dict[str, object]] = {
        "ambiguous": {"extra": extra or None},
        "demonstrations": {"share": None if share == DEFAULT_SHARE else share},
        "best": {"label": label or None, "at": at or None},
    }
    del own_options[pick]
    for other, options in own_options.items():
        check_unset(options, f"goes with --pick {other}. Change one of them.")


def _check_texts(found: Checkpoints, study: Study) -> None:
    """Each file may count its items from 1."""
    pairs = zip(found.items, found.texts or (), strict=False)
    same = {
        i: fold(text) == fold(study.texts[i]) for i, text in pairs if text and study.texts.get(i)
    }
    if sum(same.values()) < len(same) / 2:
        item = next(item for item in same if not same[item])
        raise InputError(
            f'The checkpoints and the labels give the same ids, such as "{item}", to different '
            "texts. Use checkpoints of the labelled items."
        )


def _table(found: Checkpoints, picked: picks.Picked, studies: tuple[Study, ...]) -> Table:
    items = [found.items[i] for i in picked.item]
    known = {item: text for study in studies for item, text in study.texts.items()}
    if found.texts:
        known |= {found.items[i]: found.texts[i] for i in picked.item if found.texts[i]}
    groups = {"group": [found.groups[i] for i in picked.item]} if found.groups else {}
    texts = [known.get(item, "") for item in items]
    columns = {"item": items, **groups, **picked.columns, "text": texts}
    if found.scores is not None:
        columns["score"] = found.scores[picked.item]
    fields = {name: [own[i] for i in picked.item] for name, own in found.fields.items()}
    for own in map(Items.of, studies[:1]) if not fields else ():
        fields = {
            name: [own.fields[name].get(i, "") for i in items]
            for name in own.text_fields()
            if name in own.fields
        }
    return Table.of(columns | {name: own for name, own in fields.items() if name not in columns})
