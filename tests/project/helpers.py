import csv
import io
from pathlib import Path

from howsure.example import example_csv

RELEASED = Path(__file__).parents[1] / "released"
HEADER, *ROWS = csv.reader(io.StringIO(example_csv().decode()))


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def weeks(folder):
    """The synthetic example as two files, of 120 items and of 60."""
    first = [row for row in ROWS if row[0] <= "post-120"]
    second = [row for row in ROWS if row[0] > "post-120"]
    return [
        write_csv(folder / f"week{n}.csv", [HEADER, *own]) for n, own in ((1, first), (2, second))
    ]


def filled(path, answer, upto=None, column="label"):
    """The sheet with its first rows answered."""
    rows = read_csv(path)
    for row in rows[:upto]:
        row[column] = answer
    return write_csv(path, [list(rows[0]), *(row.values() for row in rows)])
