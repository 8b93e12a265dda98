"""The audit's random sample: drawn once, and only ever added to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from howsure.data.population import population_of
from howsure.data.scales import is_fine
from howsure.data.study import Study
from howsure.errors import InputError
from howsure.project.model import Audit


def drawn(study: Study, earlier: Audit | None, size: int, seed: int) -> Audit:
    """The earlier sample, extended to the study as it is now, and then to `size` items."""
    if study.subjective:
        raise InputError("A question with no single truth has no accuracy to audit.")
    if is_fine(study):
        raise InputError("An audit counts exact matches, which on so fine a scale say nothing.")
    audit = extended(earlier, study, seed) if earlier else Audit((), population_of(study))
    taken, present = set(audit.items), set(study.items)
    rest = [i for i in audit.population if i in present and i not in taken and i not in study.gold]
    if not rest and not taken:
        raise InputError("Every item has a gold label, so none is left to audit. Leave out --gold.")
    more = _at_random(rest, size - len(taken & present), seed)
    return replace(audit, items=(*audit.items, *more))


def extended(audit: Audit, study: Study, seed: int) -> Audit:
    """New items are sampled at the same rate as the old, so that the whole stays a fair sample."""
    known = set(audit.population)
    new = [item for item in population_of(study) if item not in known]
    more = _at_random(new, round(len(new) * len(audit.items) / max(len(known), 1)), seed)
    # Too few new items for one draw wait for more, or small additions would never be sampled.
    if not more:
        return audit
    return replace(
        audit, items=(*audit.items, *more), population=(*audit.population, *new), added=tuple(more)
    )


def _at_random(items: Sequence[str], size: int, seed: int) -> list[str]:
    order = np.argsort(np.random.default_rng(seed).random(len(items)), kind="stable")
    return [items[place] for place in order[: max(size, 0)]]
