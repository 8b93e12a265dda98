"""Time the plain planner against Potato's, and against itself at a million items.

python -m tests.benchmarks.planner_speed [PYTHON_THAT_HAS_POTATO]
"""

import subprocess
import sys
import time

from howsure import plan

POTATO_SIMS, SIMS, ROWS = 100, 10_000, 7
POTATO = f"""
import time
from potato.psychometrics.design import power_analysis
for _ in range(3):
    start = time.process_time()
    power_analysis(500, 0.75, num_classes=3, n_simulations={POTATO_SIMS})
    print(time.process_time() - start)
"""


def seconds(items, sims=SIMS):
    """The least processor time of five whole plans."""
    times = []
    for _ in range(5):
        start = time.process_time()
        plan(items=items, accuracy=0.75, classes=3, sims=sims)
        times.append(time.process_time() - start)
    return min(times)


def main():
    runs = [("howsure", items, SIMS, seconds(items)) for items in (500, 10_000, 1_000_000)]
    if len(sys.argv) > 1:
        output = subprocess.check_output([sys.argv[1], "-c", POTATO], text=True)
        runs.append(("Potato", 500, POTATO_SIMS, min(map(float, output.split()[-3:]))))
    print(
        "| Planner | Items | Studies a row | Whole plan, s | One study, µs |\n|---|---|---|---|---|"
    )
    for name, items, sims, spent in runs:
        print(f"| {name} | {items:,} | {sims:,} | {spent:.3f} | {spent / sims / ROWS * 1e6:,.1f} |")


if __name__ == "__main__":
    main()
