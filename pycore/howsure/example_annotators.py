"""Small synthetic studies of judges, groups, weeks of work and two coders. All are simulated."""

import numpy as np

from howsure.stats.arrays import Ints

_LABELS = ("accurate", "vague", "off topic")


def judges_csv() -> bytes:
    """Three simulated judges label 1,200 answers, and four raters a random 200 of them."""
    rng, rows = np.random.default_rng(0), ["item,system,annotator,label"]
    system = np.arange(1200) % 2
    truth = np.digitize(rng.random(1200) - 0.15 * system, [0.45, 0.75])
    said = {
        f"rater-{j + 1}": _noisy(truth, right, rng)
        for j, right in enumerate((0.8, 0.75, 0.85, 0.7))
    }
    sampled = set(rng.permutation(1200)[:200].tolist())
    judges = {"llm-large": _noisy(truth, 0.85, rng), "llm-small": _noisy(truth, 0.5, rng)}
    judges["llm-mini"] = truth * (rng.random(1200) < 0.4)  # it likes most things
    for i, own in enumerate(system):
        for name, labels in ((said if i in sampled else {}) | judges).items():
            rows.append(f"answer-{i + 1:04},{('base', 'tuned')[own]},{name},{_LABELS[labels[i]]}")
    return "\n".join(rows).encode()


def groups_csv() -> bytes:
    """Insiders notice a kind of remark that outsiders pass over."""
    rng, rows = np.random.default_rng(0), ["item,annotator,group,label"]
    for i, kind in enumerate(np.digitize(rng.random(300), [0.6, 0.8])):
        for j in range(10):
            minds = (kind == 2 or (kind == 1 and j < 4)) != (rng.random() < 0.06)
            group, label = (
                "insiders" if j < 4 else "outsiders",
                "offensive" if minds else "harmless",
            )
            rows.append(f"remark-{i + 1:03},annotator-{j + 1:02},{group},{label}")
    return "\n".join(rows).encode()


def weeks_csv() -> bytes:
    """Ten annotators over four weeks. In the last, one clicks without reading."""
    rng, rows = np.random.default_rng(0), ["item,annotator,label,time,seconds"]
    truth, start = rng.integers(3, size=800), np.datetime64("2025-03-03T09:00")
    said = [_noisy(truth, right, rng) for right in rng.uniform(0.78, 0.9, 10)]
    for i in range(800):
        when = (
            start
            + np.timedelta64(i // 200 * 7 + i % 200 // 40, "D")
            + np.timedelta64(i % 40 * 10, "m")
        )
        for j in sorted(rng.choice(10, 3, replace=False)):
            guesses = j == 6 and i >= 600
            label, seconds = rng.integers(3) if guesses else said[j][i], 1.5 if guesses else 8 + j
            rows.append(
                f"answer-{i + 1:03},annotator-{j + 1:02},{_LABELS[label]},{when}:00,"
                f"{seconds * rng.lognormal(0, 0.3):.1f}"
            )
    return "\n".join(rows).encode()


def _noisy(truth: Ints, right: float, rng: np.random.Generator) -> Ints:
    return np.where(rng.random(len(truth)) < right, truth, rng.integers(3, size=len(truth)))


def coders_csv() -> bytes:
    """Two coders and three variables, of which one is hard to agree on."""
    rng, rows = np.random.default_rng(0), ["article,coder,topic,tone,frame"]
    variables = {
        ("economy", "health", "sport"): 0.96,
        ("critical", "balanced", "supportive"): 0.88,
        ("conflict", "cost", "human interest"): 0.68,
    }
    truths = rng.integers(3, size=(3, 150))
    for coder in "coder-1", "coder-2":
        said = [
            np.array(names)[_noisy(own, right, rng)]
            for (names, right), own in zip(variables.items(), truths, strict=True)
        ]
        rows += (
            f"article-{i + 1:03},{coder},{','.join(own)}"
            for i, own in enumerate(zip(*said, strict=True))
        )
    return "\n".join(rows).encode()
