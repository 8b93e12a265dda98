"""Files, rows and data frames to studies.

sources  ->  sheets  ->  answers          ->  joined  ->  studies, with a receipt
files.py     sheet.py    tools/, tables/      join.py     build.py, account.py
"""

from howsure.readers.labels import label_of
from howsure.readers.options import LAYOUTS, File, ReadOptions, command_arguments
from howsure.readers.other_inputs import preview, read_items, read_table
from howsure.readers.reading import Source, read
from howsure.readers.receipt import Dataset, Preview, Receipt

__all__ = [
    "LAYOUTS",
    "Dataset",
    "File",
    "Preview",
    "ReadOptions",
    "Receipt",
    "Source",
    "command_arguments",
    "label_of",
    "preview",
    "read",
    "read_items",
    "read_table",
]
