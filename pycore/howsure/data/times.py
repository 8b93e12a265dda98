"""When judgments were made, from times as tools, spreadsheets and people write them."""

import re
from contextlib import suppress
from datetime import date
from functools import cached_property

import numpy as np

from howsure.data.cells import fold, natural, number
from howsure.data.column import Column
from howsure.records import record
from howsure.stats.arrays import Floats

DATE_ORDERS = ("day-first", "month-first")

_DAY = 86_400
_SPREADSHEET_EPOCH = 25_569  # the day that spreadsheets call 1 January 1970
_ISO = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d:\d\d.*)?"
_CLOCK = re.compile(r"(?i)T?(\d\d?):(\d\d)(?::(\d\d))?(?:[.,]\d+)?(?:[+-][\d:]+)?")
_HALF = re.compile(r"(?i)(\d\s*p\.?\s?m\b|오후|下午|午後)|\d\s*a\.?\s?m\b(?! \d+\.)|오전|上午|午前")
_SHORT = r"(\d\d)[/.-]\d\d[/.-](\d\d)\b"
_EITHER_WAY = r"(\d\d?)[/-](\d\d?)[/-]\d\d(\d\d)?\b"
# In English, German, French and Spanish.
_MONTHS = (
    "jan|ene", "feb|fév|fev", "mar|mär|mrz", "apr|avr|abr", "may|mai", "jun|juin",
    "jul|juil", "aug|aoû|aou|ago", "sep", "oct|okt", "nov", "dec|dez|déc|dic",
)  # fmt: skip


@record
class Clock:
    moment: Floats  # of each judgment: seconds since 1970, or a place among `periods`; or NaN
    periods: tuple[str, ...] = ()  # such as files or weeks, where there are no dates

    @classmethod
    def in_order(cls, periods: Column) -> "Clock":
        return cls(np.where(periods.filled, periods.codes, np.nan), tuple(periods.values))

    @classmethod
    def of(cls, time: Column, date_order: str) -> "Clock | None":
        """Time zones are ignored, since they move nobody's judgments out of order."""
        if not date_order and len(orders := date_orders(time)) > 1:
            return None
        seconds = _seconds(time.values, (date_order or orders[0]) == "day-first")
        if np.isnan(seconds).sum() - ("" in time.values) < time.n_distinct / 2:
            return cls(seconds[time.codes])
        # As week 1 and week 2. Other words, such as months or pre and post, do not sort by name.
        stems = {
            re.sub(r"\d+(\.\d+)?|\b[a-z]$", "#", fold(cell)) for cell in time.values[:50] if cell
        }
        is_counted = len(stems) == 1 and min(stems).count("#") == 1
        return cls.in_order(time.ranked(natural)) if is_counted else None

    def name(self, moment: float, unit: str = "m") -> str:
        """`unit` is "m" for the minute, or "D" for the day."""
        if self.periods:
            return self.periods[int(moment)]
        text = str(np.datetime64(int(moment), "s").astype(f"datetime64[{unit}]"))
        if self._is_one_day:  # its date may be one that could be read either way
            return text[11:]
        return text.replace("T", " ").removesuffix(" 00:00")

    @cached_property
    def _is_one_day(self) -> bool:
        return bool(np.nanmin(self.moment) // _DAY == np.nanmax(self.moment) // _DAY)


def date_orders(time: Column) -> tuple[str, ...]:
    """The orders that the dates allow, if that makes a difference. Dotted ones are day first."""
    if not any(re.match(_EITHER_WAY, cell) for cell in time.values[:20]):
        return DATE_ORDERS[:1]
    days = {cell[:10] for cell in time.values}
    found = {(int(m[1]), int(m[2])) for day in days if (m := re.match(_EITHER_WAY, day))}
    first, second = map(max, zip(*found, strict=True))
    if second > 12:
        return DATE_ORDERS[1:]
    is_moot = len(found) == 1 or all(day == month for day, month in found)
    return DATE_ORDERS[:1] if first > 12 or is_moot else DATE_ORDERS


def _seconds(cells: list[str], day_first: bool) -> Floats:
    with suppress(ValueError):
        if re.fullmatch(_ISO, cells[-1] or cells[0]):  # all at once, where numpy can
            moments = np.array([cell[:19] for cell in cells], dtype="datetime64[s]")
            return np.where(np.isnat(moments), np.nan, moments.astype(np.float64))
    with suppress(ValueError):
        return _from_numbers(np.array([cell or "nan" for cell in cells], dtype=np.float64))
    days: dict[str, float] = {}

    def seconds(cell: str) -> float:
        if (value := number(cell)) is not None:
            return float(_from_numbers(np.array(value)))
        clock = _CLOCK.search(cell)
        day = f"{cell[: clock.start()]} {cell[clock.end() :]}" if clock else cell
        if day not in days:
            days[day] = _day(day, day_first)
        hour, minute, second = clock.groups("0") if clock else "000"
        half = _HALF.search(cell)
        hours = int(hour) % 12 + 12 * bool(half[1]) if half and int(hour) < 13 else int(hour)
        return days[day] * _DAY + hours * 3600 + int(minute) * 60 + int(second)

    century = "20" * _starts_with_the_year(cells)
    return np.array([seconds(cell and century + cell) for cell in cells])


def _starts_with_the_year(cells: list[str]) -> bool:
    """As 24-03-20 and 24-03-21. A study runs over many days, and over few years."""
    ends = [found.groups() for cell in cells if (found := re.match(_SHORT, cell))]
    first, last = ({own[place] for own in ends} for place in (0, 1))
    return len(last) > max(len(first), 2) and len(first) <= 2 and min(first) > "12"


def _from_numbers(value: Floats) -> Floats:
    """A spreadsheet's days, 20240131, or seconds since 1970 and their thousandths or millionths."""
    year, month, day = value // 10_000, value // 100 % 100, value % 100
    is_packed = (year > 1990) & (year < 2100) & (month >= 1) & (month <= 12)
    months = np.where(is_packed, (year - 1970) * 12 + month - 1, 0).astype("datetime64[M]")
    packed = months.astype("datetime64[s]").astype(np.float64) + (day - 1) * _DAY
    rules = [
        value > 1e18,
        value > 1e15,
        value > 1e12,
        value > 6e8,
        is_packed,
        abs(value - 5e4) < 2e4,
    ]
    meant = [
        value / 1e9,
        value / 1e6,
        value / 1e3,
        value,
        packed,
        (value - _SPREADSHEET_EPOCH) * _DAY,
    ]
    seconds = np.select(rules, meant, np.nan)
    return np.where(seconds < 1e10, seconds, np.nan)


def _day(text: str, day_first: bool) -> float:
    """Since 1970."""
    parts = [int(own) for own in re.findall(r"\d+", re.sub(r"(GMT|UTC|\s)[+-]\d.*", "", text))]
    words = re.findall(r"[^\W\d]{3,}", fold(text))
    named = [n for word in words for n, own in enumerate(_MONTHS, 1) if re.match(own, word)]
    with suppress(ValueError, OverflowError):
        if named:
            parts = [1, *parts] if parts > [1900] and not parts[1:] else parts  # as Jan 2024
            (day, year), month = parts[::-1] if parts[:1] > [31] else parts, named[-1]
        elif parts[:1] > [31]:
            year, month, day = parts
        else:
            day, month, year = parts
            if not day_first and "." not in text[:3]:
                day, month = month, day
        return (
            date(year + 2000 * (year < 100), month, day).toordinal() - date(1970, 1, 1).toordinal()
        )
    return np.nan
