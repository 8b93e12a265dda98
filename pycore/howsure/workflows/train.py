"""The filter: a classifier trained on a study, and its checkpoints for `select`."""

from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np

from howsure.checks import check_seed, check_source, check_text
from howsure.curation import picks
from howsure.curation.candidates import Items
from howsure.curation.classifier import FITS, Fitted
from howsure.curation.training import Corpus, Score, corpus_of, group_field, score
from howsure.data.cells import quoted
from howsure.data.results import Estimate, OneTable, Table
from howsure.errors import AmbiguousInput
from howsure.readers import ReadOptions, Receipt, Source
from howsure.readers.containers.sources import paths_of
from howsure.wording import between, count, precise_percent, sentences
from howsure.workflows.analyze import Analysis, analysis_of


@dataclass(frozen=True)
class Training(OneTable):
    summary: str
    accuracy: Estimate  # on held-out items
    baseline: float  # the accuracy of always giving the commonest label
    beats_baseline: bool
    items: int  # that it learnt from
    candidates: int
    labels: tuple[str, ...]
    fields: tuple[str, ...]  # the texts that it read
    group_column: str | None
    notes: tuple[str, ...]
    receipt: Receipt
    checkpoints: Table = field(repr=False)


def train(
    source: Source | Analysis,
    candidates: Source | None = None,
    *,
    embeddings: Any = None,
    label: str | None = None,
    group_column: str | None = None,
    seed: int | None = None,
    **reading: Unpack[ReadOptions],
) -> Training:
    """Fit a classifier to a study's texts and labels, and score candidates with it.

    Args:
        source: Labels with their texts, as in `analyze`. One plain label an item will do.
        candidates: A table of items to score. By default the study's own items.
        embeddings: Vectors to use in place of character n-grams: a table or Parquet file with ids,
            or an array or .npy file with a row for each labelled item and then each candidate.
        label: The label that a candidate worth keeping has. Its probability is the `score`.
        group_column: The field whose items go together, such as a question's responses, or "none".
        seed: Of the split into parts: 0.
        reading: The reading options, with `gold` and `decisions`, as in docs/formats.md.
    """
    check_source("source", source)
    check_text("label", label)
    check_text("group_column", group_column)
    check_seed(seed)
    analysis = analysis_of(source, seed, **reading)
    own = Items.of(analysis.study)
    scored = own if candidates is None else Items.read(candidates)
    if group_column not in (None, "none") and not any(
        x.named([group_column or ""]) for x in (own, scored)
    ):
        raise AmbiguousInput(
            f'There is no column "{group_column}".', "group_column", ["none", *own.fields]
        )
    corpus = corpus_of(analysis, scored, embeddings, group_column)
    wanted = None if label is None else picks.label_among(label, corpus.labels)
    fitted = corpus.fitted(analysis.summary.seed if seed is None else seed)
    found = score(corpus, fitted)
    unread = analysis.study.n_items - len({*corpus.learnt}.intersection(analysis.study.items))
    notes = [f"{count(unread, 'labelled item has', 'labelled items have')} no text."] * bool(unread)
    return Training(
        summary=summary_of(corpus, found),
        accuracy=found.accuracy,
        baseline=found.baseline,
        beats_baseline=found.beats_baseline,
        items=len(corpus.learnt),
        candidates=len(scored.ids),
        labels=corpus.labels,
        fields=corpus.fields,
        group_column=corpus.group_column,
        notes=tuple(notes),
        receipt=analysis.summary.receipt,
        checkpoints=checkpoints_of(
            corpus, fitted, scored, group_column, wanted, found.beats_baseline
        ),
        paths=analysis.summary.receipt.paths + paths_of(candidates, embeddings),
    )


def checkpoints_of(
    corpus: Corpus,
    fitted: Fitted,
    scored: Items,
    group_column: str | None = None,
    wanted: int | None = None,
    is_useful: bool = True,
) -> Table:
    """An item's texts stand on its first row only."""
    p, n = fitted.p[:, :, corpus.row].round(5), len(scored.ids)
    columns: dict[str, Any] = {
        "item": scored.ids * FITS,
        "checkpoint": np.repeat(np.arange(1, FITS + 1), n),
    }
    if group := group_field(scored, group_column):
        columns["group"] = scored.column(group) * FITS
    if wanted is not None:
        columns["score"] = np.tile(
            p[:, wanted].mean(axis=0).round(5) if is_useful else np.ones(n), FITS
        )
    columns |= {f"p:{name}": p[:, k].ravel() for k, name in enumerate(corpus.labels)}
    shown = {f"item:{name}": scored.column(name) for name in scored.text_fields() if name != "text"}
    shown["text"] = [scored.texts.get(item, "") for item in scored.ids]
    return Table.of(
        columns | {name: cells + [""] * (n * (FITS - 1)) for name, cells in shown.items()}
    )


def summary_of(corpus: Corpus, found: Score) -> str:
    value, low, high = (
        own or 0.0 for own in (found.accuracy.value, found.accuracy.low, found.accuracy.high)
    )
    whole = f", with each “{corpus.group_column}” held out whole" * bool(corpus.group_column)
    read = f", reading {quoted(corpus.fields)}" * (len(corpus.fields) > 0)
    return sentences(
        f"The filter learnt from {count(len(corpus.learnt), 'item')}{read}. It matches the label "
        f"on {precise_percent(value)} of those that it had not seen ({between(low, high)}){whole}.",
        f"Always answering “{found.commonest}” does on {precise_percent(found.baseline)}.",
        None
        if found.beats_baseline
        else "So the filter is no better than that baseline, and it drops no candidate. Label "
        "more items, or give it embeddings.",
    )
