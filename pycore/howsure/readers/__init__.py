"""Files, rows and data frames to studies."""

import csv
import io
import json
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from howsure.readers.options import LAYOUTS, File, ReadOptions, command_arguments
from howsure.readers.receipt import Dataset, Receipt
from howsure.results import Table
from howsure.study import Study

__all__ = [
    "LAYOUTS",
    "Dataset",
    "File",
    "ReadOptions",
    "Receipt",
    "Source",
    "command_arguments",
    "read",
    "read_table",
]

Source = Any


def read_table(source: Source, encoding: str | None = None) -> Table:
    file = source if isinstance(source, File) else File(str(source), Path(source).read_bytes())
    text = file.data.decode(encoding or "utf-8-sig")
    if text.lstrip().startswith("{"):
        rows = [json.loads(line) for line in text.splitlines() if line.strip()]
    else:
        tab = "\t" in text.partition("\n")[0]
        rows = list(csv.DictReader(io.StringIO(text), delimiter="\t" if tab else ","))
    return Table({name: [row.get(name) for row in rows] for name in rows[0]})


def read(source: Source, **options: Unpack[ReadOptions]) -> Dataset:
    """Read labels from files, rows or a data frame."""
    if isinstance(source, Dataset):
        source = source.study()
    study = source if isinstance(source, Study) else _study(source)
    if gold := options.get("gold"):
        known: Any = gold
        if not isinstance(gold, dict):
            table = read_table(gold)
            labels = table.get("label", list(table.values())[-1])
            known = dict(zip(next(iter(table.values())), labels, strict=True))
            if "sample" in table:
                study = replace(study, audited=frozenset(i for i in known if known[i]))
        known = {str(i): str(k) for i, k in known.items() if str(k) in study.labels}
        study = replace(study, gold=known)
    level: Any = options.get("level")
    study = replace(study, level=level or study.level)
    n = study.n_judgments
    receipt = Receipt(
        f"Read {n:,} judgments.", "table", (), None, {}, (), (), "rows", n, n, "", (), (), {}, (), ()
    )
    return Dataset((study,), receipt)


def _study(source: Source) -> Study:
    rows: list[Any] = []
    texts = {}
    for part in [source] if isinstance(source, str | Path | File) else source:
        if not isinstance(part, str | Path | File):
            rows.append(part)
            continue
        for row in read_table(part).rows():
            item = next(iter(row.values())) if "task" not in row else row["task"]
            if text := row.pop("text", None):
                texts[item] = text
            if "label" in row:
                rows.append((item, row.get("annotator", row.get("worker")), row["label"]))
            else:
                rows += [(item, *cell) for cell in list(row.items())[1:]]
    last = {(str(i), str(j)): str(k) for i, j, k in rows if k not in (None, "")}
    labels, label = np.unique(list(last.values()), return_inverse=True)
    study = Study.from_codes([i for i, _ in last], [j for _, j in last], label, len(labels))
    return replace(study, labels=tuple(labels.tolist()), texts=texts, question="label")
