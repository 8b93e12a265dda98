"""A data set that is built in rounds: how each went, and what moderation by the filter gains."""

import re
from dataclasses import dataclass, field
from typing import Any, Unpack

from howsure import coefficients
from howsure.checks import check_seed, check_source, check_text
from howsure.curation import picks
from howsure.curation.candidates import Items
from howsure.curation.checkpoints import parse
from howsure.curation.classifier import Fitted
from howsure.curation.moderation import FEWEST_GROUPS, best_of_n
from howsure.curation.training import FEWEST_ITEMS, Corpus, corpus_of, score
from howsure.data.cells import natural
from howsure.data.column import Column
from howsure.data.results import Result, Table
from howsure.data.study import Study
from howsure.errors import InputError
from howsure.readers import ReadOptions, Source
from howsure.stats.arrays import Bools
from howsure.wording import between, count, percent
from howsure.workflows.analyze import Analysis, analysis_of
from howsure.workflows.select import DEFAULT_SHARE
from howsure.workflows.train import checkpoints_of, summary_of

BEFORE = "0"  # the round of the items that name none
_NUMBERED = r"\D*([0-9]+)(\.0)?"  # as 2, 2.0 or round 2


@dataclass(frozen=True)
class Rounds(Result):
    headline: str
    rounds: Table
    next_round: int
    moderation: Table  # the share of good responses, for the best of each n
    moderation_reading: str
    pool: Table = field(repr=False)  # the demonstrations of every round so far


def rounds(
    source: Source | Analysis,
    *,
    label: str | None = None,
    seed: int | None = None,
    **reading: Unpack[ReadOptions],
) -> Rounds:
    """Each round's counts, agreement, share kept and filter accuracy; and the gain by moderation.

    Args:
        source: The labels together with the candidates that `generate` wrote, or a saved study.
        label: The label that a good response has: "acceptable", if there is one.
        seed: Of the filter's split into parts: 0.
        reading: The reading options, with `gold` and `decisions`, as in docs/formats.md.
    """
    check_source("source", source)
    check_text("label", label)
    check_seed(seed)
    analysis = analysis_of(source, seed, **reading)
    study, items = analysis.study, Items.of(analysis.study)
    seed = analysis.summary.seed if seed is None else seed
    of_item = Column.of(own or BEFORE for own in items.column(items.named(["round"]))).ranked(
        natural
    )
    rows = [_counts(study, name, of_item.codes == k) for k, name in enumerate(of_item.values)]
    numbers = [int(found[1]) for name in of_item.values if (found := re.fullmatch(_NUMBERED, name))]
    try:
        corpus = corpus_of(analysis, items, None, None)
    except InputError as lack:
        return Rounds(
            lack.message, Table.from_rows(rows), max(numbers, default=0) + 1, Table(), "", Table()
        )
    fitted, place = corpus.fitted(seed), {item: n for n, item in enumerate(items.ids)}
    learnt_in = of_item.codes[[place[item] for item in corpus.learnt]]
    for k, row in enumerate(rows):
        so_far = learnt_in <= k
        if row["annotated"] and so_far.sum() >= FEWEST_ITEMS:
            own = score(corpus, fitted if so_far.all() else corpus.fitted(seed, so_far), so_far)
            row |= {"accuracy": own.accuracy.value, "accuracy_low": own.accuracy.low}
            row |= {"accuracy_high": own.accuracy.high, "baseline": own.baseline}
    moderation, said = _moderation(corpus, fitted, label, bool(study.machines))
    return Rounds(
        headline=summary_of(corpus, score(corpus, fitted)),
        rounds=Table.from_rows(rows),
        next_round=max(numbers, default=0) + 1,
        moderation=moderation,
        moderation_reading=said,
        pool=_pool(study, items, corpus, fitted),
    )


def _counts(study: Study, name: str, is_its: Bools) -> dict[str, Any]:
    judged = is_its[: study.n_items]
    alpha = coefficients.alpha(study.keep(judged[study.item])) if judged.any() else None
    compared, kept = (
        int(own[judged].sum()) for own in (study.tally.compared, study.tally.unanimous)
    )
    return {
        "round": name,
        "candidates": int(is_its.sum()),
        "annotated": int(judged.sum()),
        "judgments": int(study.per_item[judged].sum()),
        "alpha": alpha and alpha.value,
        "alpha_low": alpha and alpha.low,
        "alpha_high": alpha and alpha.high,
        "kept": kept,
        "share_kept": kept / compared if compared else None,
        **dict.fromkeys(("accuracy", "accuracy_low", "accuracy_high", "baseline")),
    }


def _moderation(
    corpus: Corpus, fitted: Fitted, label: str | None, by_models: bool
) -> tuple[Table, str]:
    if label is None and "acceptable" not in map(str.casefold, corpus.labels):
        return Table(), ""
    k = picks.label_among(label or "acceptable", corpus.labels)
    is_good = corpus.target.argmax(axis=1) == k
    table = (
        best_of_n(corpus.group, fitted.held_out()[k], is_good * 1.0)
        if corpus.group_column
        else Table()
    )
    if not table.height:
        return (
            table,
            "To measure moderation, have people label several responses to each of "
            f"{FEWEST_GROUPS} questions or more.",
        )
    (one, *_, best), whose = table.rows(), "models'" if by_models else "people's"
    return table, (
        f"With the filter's best of {best['n']} responses, {percent(best['share'])} are "
        f"“{corpus.labels[k]}” ({between(best['low'], best['high'])}), against "
        f"{percent(one['share'])} "
        f"with one. That is by {whose} labels, on {count(best['groups'], 'group')} that the "
        "filter had not seen. It speaks for the responses that were annotated."
    )


def _pool(study: Study, items: Items, corpus: Corpus, fitted: Fitted) -> Table:
    found = parse(checkpoints_of(corpus, fitted, items))
    picked = picks.demonstrations(found, study, DEFAULT_SHARE)
    ids = [found.items[i] for i in picked.item]
    texts = {name: [own[i] for i in picked.item] for name, own in found.fields.items()}
    return Table.of({"item": ids, **picked.columns, **texts})
