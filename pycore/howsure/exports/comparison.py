"""A ranking for a paper: its tables, its chart and its methods sentences."""

from collections.abc import Callable
from html import escape
from math import ceil, floor, log10
from typing import Any

from howsure.exports import markup
from howsure.exports.references import bibtex
from howsure.exports.tables import check_format, to_bytes, utf8
from howsure.wording import figure, precise_percent
from howsure.workflows.compare import Comparison

_WIDTH, _ROW, _LETTER, _LONGEST_NAME = 720, 22, 7, 36


def file_names(comparison: Comparison, format: str = "csv") -> list[str]:
    check_format(format)
    return [f"systems.{format}", f"pairs.{format}", *_TEXTS]


def file(comparison: Comparison, name: str) -> bytes:
    """One of `file_names`."""
    if name in _TEXTS:
        return utf8(_TEXTS[name](comparison))
    stem, _, format = name.partition(".")
    return to_bytes(comparison.systems if stem == "systems" else comparison.pairs, format)


def printed_table(comparison: Comparison) -> markup.PrintedTable:
    has_wins = "win_rate" in comparison.systems
    title = {"rating": "Mean", "share": "Share", "preference": "Score"}[comparison.measure]
    digits = comparison.decimals
    rows = [
        (
            row["system"],
            figure(row["score"], digits),
            "unknown"
            if row["low"] is None
            else f"[{figure(row['low'], digits)}, {figure(row['high'], digits)}]",
            *[precise_percent(row.get("win_rate", 0))] * has_wins,
            _ranks(row),
        )
        for row in comparison.systems.rows()
    ]
    caption = (
        f"{comparison.measure_name} of each system, with its 95% interval, and the ranks that it "
        "could hold after Holm's correction over all pairs."
    )
    return markup.PrintedTable(
        caption, ("System", title, "Interval", *["Wins"] * has_wins, "Rank"), rows
    )


def chart(comparison: Comparison) -> str:
    """The page draws its own. This one needs no browser."""
    rows = list(comparison.systems.rows())
    ends = [row[name] for row in rows for name in ("score", "low", "high") if row[name] is not None]
    span = max(ends) - min(ends) or 1
    step = next(s for m in (1, 2, 5, 10) if span / (s := m * 10.0 ** floor(log10(span / 6))) <= 6)
    ticks = [k * step for k in range(floor(min(ends) / step), ceil(max(ends) / step + 1e-9) + 1)]
    names = [markup.one_line(row["system"])[:_LONGEST_NAME] for row in rows]
    left, right, bottom = 20 + _LETTER * max(map(len, names)), _WIDTH - 90, 10 + _ROW * len(rows)

    def x(value: float) -> str:
        return f"{left + (right - left) * (value - ticks[0]) / (ticks[-1] - ticks[0]):.1f}"

    def text(at: object, y: float, anchor: str, words: str) -> str:
        return f'<text x="{at}" y="{y + 4}" text-anchor="{anchor}">{escape(words)}</text>'

    parts = [f'<path d="M{x(t)} 10V{bottom}" stroke="#e4e2dc"/>' for t in ticks]
    parts += [text(x(t), bottom + 12, "middle", f"{t:z.6g}") for t in ticks]
    parts += [
        text(
            (left + right) / 2,
            bottom + 34,
            "middle",
            markup.one_line(f"{comparison.measure_name}, with 95% interval"),
        )
    ]
    for place, (name, row) in enumerate(zip(names, rows, strict=True)):
        y = 10 + _ROW * (place + 0.5)
        parts += [
            text(left - 12, y, "end", name),
            text(right + 14, y, "start", f"rank {_ranks(row)}"),
        ]
        if row["low"] is not None:
            parts.append(
                f'<path d="M{x(row["low"])} {y}H{x(row["high"])}" stroke="#4b44b5" '
                'stroke-width="2"/>'
            )
        parts.append(f'<circle cx="{x(row["score"])}" cy="{y}" r="4" fill="#4b44b5"/>')
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{bottom + 50}" '
        'font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1d1d24">'
    )
    return "\n".join([opening, *parts, "</svg>\n"])


def _ranks(row: dict[str, Any]) -> str:
    return " to ".join(map(str, dict.fromkeys([row["rank_low"], row["rank_high"]])))


_TEXTS: dict[str, Callable[[Comparison], str]] = {
    "ranking.md": lambda own: markup.markdown(printed_table(own)),
    "ranking.tex": lambda own: markup.latex([printed_table(own)]),
    "ranking.svg": chart,
    "ranking-methods.txt": lambda own: f"{own.methods}\n",
    "ranking.bib": lambda own: f"{bibtex(own.methods)}\n",
}
