"""How much is too much. Each limit is far above what a real study needs."""

from howsure.errors import InputError

BYTES = 2_000_000_000  # of all files together, unpacked
FILES = 50_000
ARCHIVE_DEPTH = 3
JSON_DEPTH = 100
ROWS = 50_000_000
COLUMNS = 50_000
CELLS = 500_000_000
SHEET_CELLS = 50_000_000  # a workbook's cells are Python objects
QUESTIONS = 2_000
LABELS = 10_000
MEASUREMENTS = 1_000_000  # distinct values at the interval and ratio levels


def check(amount: int, limit: int, what: str, where: str, fix: str = "Read a part of it.") -> None:
    if amount > limit:
        raise InputError(f"{where} is past the limit of {limit:,} {what}. {fix}")
