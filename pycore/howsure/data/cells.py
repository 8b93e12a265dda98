"""Single values: how any value becomes text, and when two texts mean the same."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import repeat
from typing import Any

import numpy as np

from howsure.data import limits

# Folded spellings of "no answer", from the surest to those that are often real labels.
SURE_GAPS = frozenset({"nan", "<na>", "#n/a", "#null!", "#value!", "#ref!", "#div/0!", "\\n"})
LIKELY_GAPS = frozenset({"na", "n/a", "n.a", "null", "#", ".", "-", "--", "–", "—"})
GAP_SIGNS = SURE_GAPS | LIKELY_GAPS | {"none", "?", "*", "missing"}
NO_CHOICE = "(none)"  # the answer that none of the choices applies
GAP_CODES = (-999, -99, -9, 8, 9, 77, 88, 97, 98, 99, 998, 999, 9999)  # usual, but never assumed

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,2})?")
# Unicode's white space, and marks of no width.
_PADDING = (
    " \t\n\v\f\r\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007"
    "\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\0\u200b\ufeff"
)
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2},[0-9]{3}")  # or a fraction: nobody can tell
_NUMPY_GAP = r"'\s+'"  # numpy prints its lists without commas
_NUMPY_VALUES = r"\[(\s*(-?[0-9.]+|True|False|nan)(?=[\s\]]))++\s*\]"
_PYTHON_TOKEN = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|True|False|None"""
_NOT_MARKS = bytes(set(range(256)) - set(b'"[]{}'))
_LOOKALIKES = str.maketrans("\u2212\u2010\u2013\u2019", "---'")  # typeset dashes and apostrophe
_DIGITS = re.compile(r"[0-9]+")
_POINT = r"([+-]?[0-9]+(?:[.,][0-9]+)?)"
_GRADE = (
    rf"{_POINT}(?: ?[=()]| [-.:]|[-:] ?[^0-9]|\. ).*"
    rf"|{_POINT} ?(?:stars?|points?|[%+]|(?:/|out of) ?(?:5|7|10|100))"
    rf"|[^0-9]+ \({_POINT}\)|(?:grade|level|score|stage) {_POINT}"
)


def as_text(value: Any) -> str:
    """A cell as a spreadsheet would show it. Lists and objects become JSON."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else float(value))
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, set | frozenset):
        return as_text(sorted(map(as_text, value)))
    return as_text(value.tolist()) if hasattr(value, "tolist") else str(value)


def name_key(name: str) -> str:
    """What spellings of one annotator's name share. Short ids differ by case."""
    if len(name) <= 2:
        return unicodedata.normalize("NFKC", name)
    return re.sub(r"(?<=[^\W\d_])[ _-](?=\d)", "", fold(name))


def parsed(cell: str) -> Any:
    """The list or object in a cell, written as JSON or as pandas saves it; else the cell."""
    if cell[:1] + cell[-1:] not in ("[]", "{}"):
        return cell
    with suppress(ValueError, RecursionError):
        return loads(cell)
    if re.fullmatch(_NUMPY_VALUES, cell):
        return cell[1:-1].split()
    with suppress(ValueError, RecursionError):
        return loads(re.sub(_PYTHON_TOKEN, _as_json, re.sub(_NUMPY_GAP, "', '", cell)))
    return cell


def loads(text: str) -> Any:
    """`json.loads`, with the depth checked first: in the browser, too deep a parse is fatal."""
    if text.count("[") + text.count("{") > limits.JSON_DEPTH:
        unescaped = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
        marks = np.frombuffer(unescaped.translate(None, _NOT_MARKS), dtype=np.uint8)
        brackets = marks[~np.logical_xor.accumulate(marks == ord('"')) & (marks != ord('"'))]
        steps = np.where(np.isin(brackets, list(b"[{")), np.int8(1), np.int8(-1))
        if np.cumsum(steps, dtype=np.int32).max(initial=0) > limits.JSON_DEPTH:
            raise RecursionError
    return json.loads(text)


def _as_json(token: re.Match[str]) -> str:
    if token[0].startswith("'"):
        return json.dumps(token[0][1:-1].replace("\\'", "'"))
    return {"True": "true", "False": "false", "None": "null"}.get(token[0], token[0])


def tidy(text: str) -> str:
    """Without padding, and with accents composed."""
    return unicodedata.normalize("NFC", text.strip(_PADDING))


def fold(text: str) -> str:
    """What is left when case, spacing, Unicode form and a closing full stop do not count."""
    plain = tidy(text)
    if not plain.isascii():
        plain = unicodedata.normalize("NFKC", plain).translate(_LOOKALIKES)
    plain = " ".join(plain.casefold().split())
    return plain[:-1] if plain.endswith(".") and plain[-2:-1].isalnum() else plain


@lru_cache(maxsize=4096)
def number(text: str) -> float | None:
    """The value of a number written with a decimal point or comma."""
    if len(text) >= 40 or text[:1].isalpha():
        return None
    plain = fold(text)
    if _THOUSANDS.fullmatch(plain) or not _NUMBER.fullmatch(plain := plain.replace(",", ".")):
        return None
    return float(plain)


def grade(label: str) -> float | None:
    """The number that a label is or carries, as "2 - poor", "Poor (2)" and "2 stars" do."""
    if (value := number(label)) is not None:
        return value
    if re.fullmatch("([★⭐]\ufe0f?)+½?☆*", label):
        return label.count(label[0]) + ("½" in label) / 2
    if half := re.fullmatch("([0-9]{0,3}) ?½|([0-9]{1,3}) 1/2", label):
        return int(half[1] or half[2] or 0) + 0.5
    found = re.fullmatch(_GRADE, fold(label))
    return number(found[found.lastindex or 0]) if found else None


def reach_of(scale: Iterable[float]) -> float:
    """A number further from 0 than this is a code, and no point of the scale."""
    return 2 * max(map(abs, scale), default=0) + 2


@lru_cache(maxsize=4096)
def label_key(text: str) -> str:
    """Equal for spellings of one label. 3 and 3.0 are one; the codes 1.1 and 1.10 are two."""
    value = number(text)
    if value is None:
        return fold(text)
    is_whole = value.is_integer() and abs(value) < 1e15
    return as_text(value) if is_whole or "e" in fold(text) else fold(text).replace(",", ".")


def natural(text: str) -> str:
    """A sort key under which item2 comes before item10."""
    if not (head := text.rstrip("0123456789")):
        return f"{text and text.zfill(20)}\0{text}"
    digits, head = text[len(head) :], head.casefold()
    if _DIGITS.search(head):  # most ids have one number, at the end, and need not pay for this
        head = _DIGITS.sub(lambda inner: inner[0].zfill(20), head)
    return f"{head}{digits and digits.zfill(20)}\0{text}"


def natural_keys(texts: Sequence[str]) -> list[Any]:
    """Keys with the order of `natural`: the numbers alone, where all are one stem and a number."""
    stem = "".join(texts[:1]).rstrip("0123456789")
    ends = list(map(str.removeprefix, texts, repeat(stem)))
    digits = "".join(ends)
    has_stem = sum(map(len, texts)) - len(digits) == len(stem) * len(texts)
    if (
        has_stem
        and digits.isascii()
        and digits.isdigit()
        and all(ends)
        and max(map(len, ends)) <= 20
    ):
        numbers = list(map(int, ends))
        if len(set(numbers)) == len(numbers):  # unlike 7 and 007
            return numbers
    return list(map(natural, texts))


def quoted(texts: Iterable[str], most: int = 6) -> str:
    """The first few, for a sentence."""
    shown = [f'"{text[:60]}…"' if len(text) > 60 else f'"{text}"' for text in texts]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def encodable(text: str) -> str:
    """JSON can hold half of an emoji, which no file can."""
    return text if text.isascii() else text.encode(errors="replace").decode()
