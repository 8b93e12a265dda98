"""Files, rows and data frames to studies. Guessing is apart from doing.

    containers/   bytes, archives, workbooks and frames  ->  a `Sheet` each: columns of text
    guess/        sheets  ->  ranked `Plan`s, and whether the first is clearly right
    apply         sheets and a plan  ->  a study per question, with the `receipt`, by way of
                  tools/, unfold, reshape, join, clean/ and gold

The page waits for this import. So a pattern that a plain CSV does not need stays a string, which
`re` compiles on first use, and a library for one kind of file is imported where it is used.
"""

from howsure.readers.clean.labels import label_of
from howsure.readers.options import LAYOUTS, File, ReadOptions, command_arguments
from howsure.readers.other_inputs import read_items, read_table
from howsure.readers.reading import Source, read
from howsure.readers.receipt import Dataset, Receipt

__all__ = [
    "LAYOUTS",
    "Dataset",
    "File",
    "ReadOptions",
    "Receipt",
    "Source",
    "command_arguments",
    "label_of",
    "read",
    "read_items",
    "read_table",
]
