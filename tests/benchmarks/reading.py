"""Time and memory of reading synthetic files: python -m tests.benchmarks.reading"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

# Each file is read in a process of its own, so that the peak memory is that reading's alone.
MEASURE = """
import resource, sys, time, howsure
start = time.process_time()
n = howsure.read(sys.argv[1]).study().n_judgments
print(n, time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""
PER_ITEM = 5


def judgments(n):
    rng = np.random.default_rng(0)
    for item in range(n // PER_ITEM):
        first, label = rng.integers(5_000), rng.integers(100)
        for turn in range(PER_ITEM):
            yield f"item{item}", f"w{(first + turn) % 5_000}", f"class{(label + turn // 4) % 100}"


def long_csv(n):
    yield "item,annotator,label\n"
    yield from (",".join(row) + "\n" for row in judgments(n))


def with_texts(n):
    yield "item,text,annotator,label\n"
    for item, who, label in judgments(n):
        yield f'{item},"This is the text of {item}, about as long as a sentence.",{who},{label}\n'


def json_lines(n):
    for item, who, label in judgments(n):
        yield f'{{"item": "{item}", "annotator": "{who}", "label": "{label}"}}\n'


def wide_csv(n):
    yield "item,a,b,c,d,e\n"
    for rows in zip(*[judgments(n)] * PER_ITEM, strict=True):
        yield ",".join([rows[0][0], *(label for _, _, label in rows)]) + "\n"


CASES = [
    ("long CSV", long_csv, 100_000),
    ("long CSV", long_csv, 1_000_000),
    ("long CSV with texts", with_texts, 1_000_000),
    ("wide CSV", wide_csv, 1_000_000),
    ("JSON Lines", json_lines, 1_000_000),
    ("long CSV", long_csv, 10_000_000),
]


def main():
    print("| File | Judgments | Size, MB | CPU seconds | Peak memory, MB |\n|---|--:|--:|--:|--:|")
    for name, lines, n in CASES:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "labels.txt")
            with path.open("w", encoding="utf-8") as file:
                file.writelines(lines(n))
            output = subprocess.check_output([sys.executable, "-c", MEASURE, path], text=True)
            read, seconds, memory = map(float, output.split())
            size = path.stat().st_size / 1e6
            print(
                f"| {name} | {read:,.0f} | {size:,.0f} | {seconds:.1f} | {memory:,.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
