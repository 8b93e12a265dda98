"""Tables of text as Markdown and as LaTeX. Whatever a cell holds stays text."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from howsure.records import record

_ROWS_PER_PAGE = 30
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|~&$#@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_SPACES = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")

_LATEX_SIGNS = {sign: "\\" + sign for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "-": "-{}",  # two would make a dash
    "[": "{[}",  # after a line break, these two would be read as its options
    "*": "{*}",
}
# What pdfLaTeX can set with no package: letters under these accents, and a few more.
_PLAIN_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_PLAIN_LETTERS = "ßæÆøØœŒłŁı¿¡–—‘’“”…"
_OTHER_SCRIPTS = r"""% pdfLaTeX has no glyphs for some of this text, and shows code points instead.
% To see the text, load a package or font for its script (such as kotex for Korean)
% and put \newcommand{\howsuretext}[2]{#1} in your preamble.
\providecommand{\howsuretext}[2]{#2}
"""


@record
class PrintedTable:
    """The first column names the row, and the others hold figures."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def markdown(table: PrintedTable) -> str:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    rule = [":--", *["--:"] * (len(table.header) - 1)]
    body = "".join(line([markdown_text(name), *figures]) for name, *figures in table.rows)
    return f"{line(table.header)}{line(rule)}{body}\n{markdown_text(table.caption)}\n"


def markdown_text(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", one_line(text))


def latex(tables: Sequence[PrintedTable]) -> str:
    body = "\n".join(map(_latex_table, tables))
    return _OTHER_SCRIPTS + body if r"\howsuretext{" in body else body


def latex_text(text: str) -> str:
    runs = groupby(unicodedata.normalize("NFC", one_line(text)), key=_needs_no_package)
    return "".join(
        "".join(map(_latex_character, run)) if plain else _other_script("".join(run))
        for plain, run in runs
    )


def _latex_table(table: PrintedTable) -> str:
    """A long table is cut into pages, since a float cannot break."""
    starts = range(0, len(table.rows), _ROWS_PER_PAGE)
    return "\\clearpage\n".join(
        _latex_float(
            "Continued." if start else table.caption,
            table.header,
            table.rows[start : start + _ROWS_PER_PAGE],
        )
        for start in starts
    )


def _latex_float(caption: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        name, *figures = cells
        signed = (cell.replace("%", r"\%").replace("-", "$-$") for cell in figures)
        return " & ".join([rf"\raggedright {latex_text(name)}", *signed]) + r" \\"

    lines = [
        r"\begin{table*}[tp]",
        r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\begin{{tabular}}{{@{{}}p{{0.2\textwidth}}{'r' * (len(header) - 1)}@{{}}}}",
        r"\hline",
        line(header),
        r"\hline",
        *map(line, rows),
        r"\hline",
        r"\end{tabular}",
        rf"\caption{{{latex_text(caption)}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _needs_no_package(character: str) -> bool:
    base, *marks = list(unicodedata.normalize("NFD", character))
    accented = base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _PLAIN_ACCENTS
    return character.isascii() or character in _PLAIN_LETTERS or accented


def _latex_character(character: str) -> str:
    if character.isascii() or character in _PLAIN_LETTERS:
        return _LATEX_SIGNS.get(character, character)
    base, mark = list(unicodedata.normalize("NFD", character))
    accent = "`'^~=u.\"rHvc"[_PLAIN_ACCENTS.index(mark)]
    return rf"\{accent}{{{base}}}"


def _other_script(run: str) -> str:
    points = " ".join(f"U+{ord(character):04X}" for character in run)
    return rf"\howsuretext{{{run}}}{{{{[}}{points}]}}"


def one_line(text: str) -> str:
    return _SPACES.sub(" ", text).strip()
