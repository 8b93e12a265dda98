"""The HTML in which results show in a notebook."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from howsure.wording import figure

ROWS_SHOWN = 10


def framed(*parts: str) -> str:
    """Jupyter would else typeset whatever stands between two dollar signs."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def table(columns: Mapping[str, Sequence[Any]], height: int) -> str:
    head = "".join(f"<th>{escape(name)}</th>" for name in columns)
    rows = zip(*(column[:ROWS_SHOWN] for column in columns.values()), strict=True)
    body = "".join(
        f"<tr>{''.join(f'<td>{cell(value)}</td>' for value in row)}</tr>" for row in rows
    )
    more = f"<p>{height:,} rows in all</p>" if height > ROWS_SHOWN else ""
    return f"<table><tr>{head}</tr>{body}</table>{more}"


def record(parts: Mapping[str, str]) -> str:
    """Of parts that are HTML already, less the empty ones."""
    rows = "".join(
        f'<tr><th>{escape(str(name))}</th><td style="text-align:left">{part}</td></tr>'
        for name, part in parts.items()
        if part
    )
    return rows and f"<table>{rows}</table>"


def cell(value: Any) -> str:
    if isinstance(value, float):
        return figure(value)
    return "" if value is None else escape(str(value))
