"""Files, rows and data frames to studies.

`reading.read` runs the stages in turn:

    containers/       bytes, archives, workbooks and frames  ->  a `Sheet` each: columns of text
    tools/, tables/   a sheet, by the reader that `gather` picks  ->  `Answers`, as written
    joining/          several files' answers  ->  shared names for items, annotators and questions
    cleaning/         gaps, spellings, repeats and scale  ->  a `Study` per question
    gold              files and columns of known answers  ->  `Study.gold`
    account           what became of every row  ->  the `Receipt`

No stage imports a later one. All share `cells` (one value), `column` (many), `vocabulary` (the
labels that a column uses) and `names` (what a header or a file's name suggests).

The page waits for this import. So a pattern that a plain CSV does not need stays a string, which
`re` compiles on first use, and a library for one kind of file is imported where it is used.
"""

from howsure.readers.cleaning.labels import label_of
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
