"""Labels that the user should look at, since they may be gaps, slips or leftovers."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from howsure.data.cells import GAP_CODES, GAP_SIGNS, label_key, number, quoted
from howsure.data.study import Study
from howsure.readers.options import ReadOptions

_MOST_LABELS = 200


def doubts(study: Study, options: ReadOptions) -> list[str]:
    if study.choices:
        return [] if "multi_label" in options else list(_rare_sets(study))
    counts = study.label_counts if study.n_labels <= _MOST_LABELS else {}
    return [*_gap_signs(counts, options), *_far_codes(counts), *_slips(counts), *_strangers(study)]


def is_slip(label: str, others: list[str]) -> str | None:
    """The label that this one seems a slip for. Labels that differ in a number are no slips."""
    from difflib import get_close_matches

    if any(character.isdigit() for character in label):
        return None
    longer = [other for other in others if len(label) > 1 and other.startswith(label)]
    return next(iter(longer or get_close_matches(label, others, 1, 0.85)), None)


def _gap_signs(counts: dict[str, int], options: ReadOptions) -> Iterator[str]:
    signs = GAP_SIGNS - {label_key(label) for label in options.get("not_missing") or ()}
    if found := [label for label in counts if label_key(label) in signs]:
        yield f"{quoted(found)} was read as a label. If it marks a gap, declare it missing."


def _far_codes(counts: dict[str, int]) -> Iterator[str]:
    values = {label: value for label in counts if (value := number(label)) is not None}
    scale = [value for value in values.values() if value not in GAP_CODES]
    reach = 2 * max(map(abs, scale), default=float("inf")) + 2
    if far := [label for label, value in values.items() if abs(value) > reach]:
        yield f"{quoted(far)} is far from the rest. If it marks a gap, declare it missing."
    words = [label for label in counts if label not in values]
    if words and sum(counts[word] for word in words) < sum(counts.values()) / 10:
        yield f"{quoted(words)} is no number, unlike the other labels. It counts as a label."


def _slips(counts: dict[str, int]) -> Iterator[str]:
    common = [label for label, times in counts.items() if times > 4]
    for label in (label for label, times in counts.items() if times == 1):
        if meant := is_slip(label, common):
            yield f'"{label}" occurs once. If it is a slip for "{meant}", merge the two.'


def _strangers(study: Study) -> Iterator[str]:
    """One person's Y and N beside the others' yes and no would pass for disagreement."""
    if not 1 < study.n_annotators <= _MOST_LABELS or study.n_labels > _MOST_LABELS:
        return
    used = np.zeros((study.n_annotators, study.n_labels), dtype=np.bool_)
    used[study.annotator, study.label] = True
    shares_none = ~used[:, used.sum(axis=0) > 1].any(axis=1)
    for who in np.flatnonzero(shares_none & (study.per_annotator >= 3 * used.sum(axis=1) + 3))[:3]:
        own = quoted(compress(study.labels, used[who]))
        yield (
            f'"{study.annotators[who]}" used only {own}, which nobody else did. If the others '
            "call these something else, merge the labels."
        )


def _rare_sets(study: Study) -> Iterator[str]:
    sizes = zip(study.choices or (), study.label_counts.values(), strict=True)
    several = sum(times for choices, times in sizes if len(choices) > 1)
    if several < study.n_judgments / 20:
        yield (
            f"Only {several:,} of the answers hold several choices. If the question allowed just "
            "one, say that it is not multi-label, which leaves those answers out."
        )
