"""Whether a study can support a model of its annotators, and if not, what it lacks."""

from dataclasses import dataclass

import numpy as np

from howsure.results import Result
from howsure.study import NO_GOLD, Study

# Two people's agreement fixes only the product of their skills; a third separates them.
_ANNOTATORS = 3
# With fewer, even the crowd's overall accuracy is unknown to within 20 points either way.
_COMPARED_ITEMS = 20


@dataclass(frozen=True)
class Need(Result):
    words: str
    have: int
    need: int


@dataclass(frozen=True)
class WarmUp(Result):
    ready: bool
    progress: float  # 0 to 1
    needs: tuple[Need, ...]  # met or not
    explanation: str
    caveats: tuple[str, ...]


def warm_up(study: Study) -> WarmUp:
    checks = _checks(study)
    needs = tuple(need for need, _ in checks)
    lacks = [why for need, why in checks if need.have < need.need]
    return WarmUp(
        ready=not lacks,
        progress=sum(min(need.have / need.need, 1) for need in needs) / len(needs),
        needs=needs,
        explanation=f"{lacks[0]} Until then, every vote counts the same."
        if lacks
        else "There are enough overlapping judgments to estimate each annotator's skill.",
        caveats=(),
    )


def _checks(study: Study) -> list[tuple[Need, str]]:
    compared = int(np.count_nonzero((study.per_item > 1) | (study.gold_label != NO_GOLD)))
    used = sum(count > 0 for count in study.label_counts.values())
    disputed = int(np.count_nonzero(study.votes.max(axis=0) < study.per_item))
    return [
        (
            Need("annotators", study.n_annotators, _ANNOTATORS),
            "With fewer than three annotators the data cannot tell who is right. Add another.",
        ),
        (
            Need("items judged more than once", compared, _COMPARED_ITEMS),
            "Too few items were judged more than once. Give the same items to several people.",
        ),
        (Need("different labels", used, 2), "Every judgment has the same label."),
        (Need("items with a disagreement", disputed, 1), "The annotators never disagree."),
    ]
