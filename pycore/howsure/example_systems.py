"""Two small synthetic studies of six made-up summarisers. Every judgment is simulated."""

import numpy as np

from howsure.stats.arrays import Floats

_SYSTEMS = ("baseline", "small", "medium", "large", "large-tuned", "ensemble")
_QUALITY = np.array([2.3, 2.9, 3.3, 3.8, 3.9, 4.4])
_DOCUMENTS = 60
# Each rater's severity and noise.
_RATERS = (
    (0, 0.4),
    (0.7, 0.4),
    (-0.5, 0.5),
    (0.1, 0.6),
    (-0.2, 0.5),
    (0, 1.6),
    (0.1, 0.5),
    (-0.1, 0.7),
)


def ratings_csv() -> bytes:
    """Three ratings from 1 to 5 of each system's summary of each document."""
    rng, rows = np.random.default_rng(0), ["document,system,rater,rating"]
    for (document, system), quality in np.ndenumerate(_outputs(rng)):
        for j in sorted(rng.choice(len(_RATERS), 3, replace=False)):
            rating = round(np.clip(quality - _RATERS[j][0] + rng.normal(0, _RATERS[j][1]), 1, 5))
            rows.append(f"doc-{document + 1:02},{_SYSTEMS[system]},rater-{j + 1},{rating}")
    return "\n".join(rows).encode()


def preferences_csv() -> bytes:
    """Three votes on each of eight pairs of summaries of each document."""
    rng, rows = np.random.default_rng(0), ["document,model_a,model_b,rater,winner"]
    for document, quality in enumerate(_outputs(rng), start=1):
        for pair in rng.choice(np.flatnonzero(1 - np.eye(len(_SYSTEMS))), 8, replace=False):
            a, b = divmod(pair, len(_SYSTEMS))
            for j in sorted(rng.choice(len(_RATERS), 3, replace=False)):
                lead = quality[a] - quality[b] + rng.normal(0.15, 2 * _RATERS[j][1])
                winner = "tie" if abs(lead) < 0.3 else "model_a" if lead > 0 else "model_b"
                rows.append(f"doc-{document:02},{_SYSTEMS[a]},{_SYSTEMS[b]},rater-{j + 1},{winner}")
    return "\n".join(rows).encode()


def _outputs(rng: np.random.Generator) -> Floats:
    """(documents, systems): how good each summary is."""
    luck = rng.normal(0, 0.4, (_DOCUMENTS, 1)) + rng.normal(0, 0.5, (_DOCUMENTS, len(_SYSTEMS)))
    quality: Floats = _QUALITY + luck
    return quality
