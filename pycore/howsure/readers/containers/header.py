"""Where a table's header is, if it has one."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

from howsure.data.cells import GAP_SIGNS, label_key, number, tidy
from howsure.readers import names
from howsure.readers.sides import sided

ROWS_SEARCHED = 300
_LATEST_HEADER = 25
_SURE_ROLES = ("item", "id", "annotator", "member")


def find_header(top: Sequence[Sequence[str]], said: str | None) -> tuple[int, list[str]]:
    """The index of the first row of data, and the header, which is empty if there is none.

    `said` is the user's word on whether there is one.
    """
    keys = {cell: label_key(cell[:80].partition(";")[0]) for cell in set().union(*top)}
    rows = [[keys[cell] for cell in row] for row in top]
    rows = _without_later_headers(top, rows)
    seen = Counter(cell for row in rows for cell in row)
    width = len({place for row in rows for place, cell in enumerate(row) if cell})
    found = None if said == "no" else _header_row(top, rows, seen, width)
    if found is not None:
        is_stacked = len({*rows[found]}) < len(rows[found]) - 1 and any(
            map(_names_the_index, top[found + 2 : found + 3])
        )
        found += is_stacked or _is_second_row(rows[found], rows[found + 1 :])
        above = top[found - 1] if found else []
        header = _under_groups(above, [tidy(cell) for cell in top[found]])
        below = top[found + 1] if found + 1 < len(top) else []
        if above and _names_the_index(below):
            return found + 2, [tidy(below[0]), *header[1:]]
        return found + 1, header
    start = _after_title(rows, seen, width)
    if start < len(top) and (said == "yes" or (said is None and _is_lettered(top[start:]))):
        return start + 1, [tidy(cell) for cell in top[start]]
    return start, []


def _without_later_headers(top: Sequence[Sequence[str]], rows: list[list[str]]) -> list[list[str]]:
    """A header that comes again, changed, would make the cells of the first look like labels."""
    for index, row in enumerate(rows[:3]):
        cells = {cell for cell in row if cell and number(cell) is None}
        if len(cells) == sum(map(bool, row)) > 2 and any(map(names.names_column, top[index])):
            shared = [len(cells.intersection(other)) for other in rows[index + 1 :]]
            found = enumerate(shared, index + 1)
            later = {
                n
                for n, own in found
                if own > len(cells) / 2 or (own and rows[n][0] == row[0] != "")
            }
            if len(later) == sum(map(bool, shared)) <= len(rows) / 4:
                return [[""] * len(own) if n in later else own for n, own in enumerate(rows)]
    return rows


def _is_second_row(upper: list[str], below: list[list[str]]) -> bool:
    """Whether the first row `below` names the columns under the merged cells of the `upper`."""
    if len(below) < 3 or not (upper[0] and below[0] and below[1]):
        return False
    lower, *data = below
    named = [place for place, cell in enumerate(lower) if cell]
    if all(any(upper[place : place + 1]) for place in named):
        return False
    are_new = not any(row[p : p + 1] == [lower[p]] for row in data for p in named)
    do_repeat = any(lower.count(lower[p]) > 1 for p in named if not any(upper[p : p + 1]))
    is_worded = all(number(lower[place]) is None for place in named)
    return bool(data[0][0] and not lower[0]) or (are_new and do_repeat and is_worded)


def _names_the_index(row: Sequence[str]) -> bool:
    """Under a header of several rows, pandas gives the first column's name a row of its own."""
    return len(row) > 2 and not any(row[1:]) and names.names_column(row[0])


def _is_lettered(top: Sequence[Sequence[str]]) -> bool:
    """A, B, C over labels that are a, b and c."""
    first, *rest = top
    letters = [chr(ord("A") + place) for place in range(len(first))]
    return list(first) == letters and set(first).isdisjoint(chain(*rest))


def _header_row(
    top: Sequence[Sequence[str]], rows: list[list[str]], seen: Counter[str], width: int
) -> int | None:
    best, found = 0.0, None
    for index, row in enumerate(rows[:_LATEST_HEADER]):
        filled, below = sum(map(bool, row)), rows[index + 1 :]
        fresh = _fresh(row, below, seen)
        unseen = (cell for cell, key in zip(top[index], row, strict=True) if key in fresh)
        roles = {names.hint(cell) for cell in unseen if len(cell) < 40} - {None}
        is_title = filled == 1 < width and " " in row[0]
        if filled >= max(1, width / 2) and not is_title and _is_header(row, roles, below, seen):
            # Details of the export can look like a header too, but a narrower or a nameless one.
            if (score := filled + 1.5 * bool(roles) + len(roles) / 100) > best:
                best, found = score, index
            if filled + (not row[0]) >= width > 5:  # the corner may be empty
                break
        elif filled == width > 2 or (found is not None and filled >= best):
            break
        elif found is None:
            best = max(best, filled)
    return found


def _fresh(row: list[str], below: list[list[str]], seen: Counter[str]) -> set[str]:
    """The cells that occur nowhere else, but for repeats of the whole row."""
    copies = 1 + below.count(row)
    return {cell for cell, times in Counter(row).items() if cell and seen[cell] == times * copies}


def _is_header(
    row: list[str], roles: set[str | None], below: list[list[str]], seen: Counter[str]
) -> bool:
    is_named = bool(roles.intersection(_SURE_ROLES))
    is_named |= "person" in roles and names.hint(next(filter(None, row))) == "person"
    is_named |= "label" in roles and bool(sided(row))  # answers may quote the sides' headers
    if (is_named and not _like_those_below(row, below)) or _is_numbered(row, below, seen):
        return True
    own, votes = Counter(row), []
    for place, cell in enumerate(row):
        column = [other[place] for other in below if place < len(other) and other[place]]
        numbers = sum(number(value) is not None for value in column[:20])
        if cell == "#" and len(set(column)) == len(column) > 2:
            votes.append(True)  # over row numbers
        elif cell in GAP_SIGNS or (cell and own[cell] == len(row) > 1 and not numbers):
            votes.append(False)
        elif number(cell) is not None:
            # Among numbers, only one far longer than its column's few can be a name.
            is_apart = not numbers or (
                len(set(column)) * 3 < len(column) and len(cell) > max(map(len, column)) + 1
            )
            votes.append(bool(column) and is_apart and seen[cell] == own[cell])
        elif cell and numbers == 20 and cell not in column:
            votes.append(True)  # though it may be a label in another column
        elif cell and (numbers or len(set(column)) < len(column) or seen[cell] > own[cell]):
            votes.append(seen[cell] == own[cell])  # ids and texts are always new, so have no vote
    if len(row) == 1 or not votes:
        return bool(roles) or (len(row) > 1 and bool(_fresh(row, below, seen)))
    return sum(votes) + bool(roles) / 4 > len(votes) / 2  # a telling name breaks a tie


def _is_numbered(row: list[str], below: list[list[str]], seen: Counter[str]) -> bool:
    """Whether this row counts or numbers the columns, beside a column of ids."""
    numbers = [cell for cell in row if cell.isdecimal()]
    start = numbers[:1] != ["0"]
    is_rising = len(numbers) > 7 and all(int(a) < int(b) for a, b in pairwise(numbers))
    is_gapped = numbers != [str(start + place) for place in range(len(numbers))]
    if len(numbers) < 2 or (is_gapped and not is_rising):
        return False
    if len(numbers) > 5 and not is_gapped and (len(numbers) < len(row) or seen[numbers[-1]] == 1):
        return True
    ids = [other[0] for other in below[:20] if any(other)]
    if _has_digit(row[0]) or len(set(ids)) < len(ids):
        return False
    return not row[0] or all(map(_has_digit, ids)) or seen[numbers[-1]] == 1 < len(numbers) / 3


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _like_those_below(row: list[str], below: list[list[str]]) -> bool:
    """`item1, rater1, yes` above `item2, rater1, no` is data, whatever its words."""
    shape = [cell.rstrip("0123456789") for cell in row[:2]]
    others = [other for other in below[:3] if other != row]
    return any([cell.rstrip("0123456789") for cell in other[:2]] == shape for other in others)


def _under_groups(above: Sequence[str], header: list[str]) -> list[str]:
    """Where names repeat under merged cells, as `A | B` over `tone topic | tone topic`."""
    repeated = {name for name, times in Counter(header).items() if name and times > 1}
    if sum(map(bool, map(tidy, above))) < 2:
        return header
    group, joined = "", []
    for place, name in enumerate(header + [""] * (len(above) - len(header))):
        over = tidy(above[place]) if place < len(above) else ""
        group = over or group
        joined.append(f"{group}: {name}" if group and name in repeated else name or over)
    return joined


def _after_title(rows: list[list[str]], seen: Counter[str], width: int) -> int:
    start = 0
    for index, row in enumerate(rows[:_LATEST_HEADER]):
        cells = [cell for cell in row if cell]
        if width < 2 or len(cells) > 1 or (cells and seen[cells[0]] > 1):
            break
        if cells and number(cells[0]) is not None:
            break
        if cells or start:
            start = index + 1
    return start
