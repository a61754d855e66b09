"""The tables inside a document, as lines that a model can read: a thing's name, and then `key：value` for each cell."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from statistics import median
from typing import Any

from wuku.io.units import UNIT, UNIT_COLUMNS, UnitTest, looks_like_unit, with_unit

_MOST_COLUMNS, _LONGEST_KEY = 100, 40  # every row is padded to the widest, and repeats the keys
_DIGITS = re.compile(r"\d[\d,.]*")
_NOTE = re.compile(r"\s*[（(\[][^（()）]*[）)\]]|，[^，]{1,6}$|/[A-Za-z/·]{1,8}$")  # often a unit
_KEY = re.compile(r"[^\dA-Za-z，。；]{1,12}(?<![^型舷代编編序称稱][号號])(?<![^类類机機舰艦车車改原前次][型])")
_NAME_COLUMNS = (
    re.compile("名[称稱]|[舰艦船艇车車机機]名|(?i:name)"),
    re.compile(".{0,4}型[号號]|[机機舰艦车車改]型|版本|(?i:model)"),
    re.compile(".{1,4}名[称稱]"),
)
_COUNTERS = ("序号", "序號", "排名", "No.", "#")
_VALUE_COLUMNS = re.compile("(?:[数數]|[参參][数數])?值|[数數][据據]|[参參][数數]|指[标標]|[内內]容|(?i:value)")
_REFERENCES = re.compile("[参參]考(资料|資料|文[献獻])?|(资料|資料)?[来來]源")


class Cell:
    """One cell, which stands in each place of the grid that it spans."""

    __slots__ = ("is_header", "label", "lines", "unit", "value")

    def __init__(self, lines: Sequence[str] = (), is_header: bool = False) -> None:
        self.lines, self.is_header, self.unit = lines, is_header, ""
        text = lines[0] if lines else ""
        for line in lines[1:]:
            text += line if text[-1] in "。；，、：" or line[0] in "（(" else f"；{line}"
        label = " ".join(lines).rstrip("：: ")
        self.label = text if label == text else label
        self.value = text if text.strip("-–—－/／?？； ") else ""

    @property
    def is_key(self) -> bool:
        """Whether it reads as an attribute, such as 枪管长度（毫米）, and not as a name or a value."""
        return bool(_KEY.fullmatch(_NOTE.sub("", self.label).replace(" ", "")))


Row = list[Cell]
# A line is made of pieces. Names and values are the very strings that came in, so a caller can tell where they stood.
Line = tuple[str, ...]


class NameLine(Line):
    """The name of a thing that has a row or a column to itself. The lines below it are its own."""


def spread(rows: Iterable[Iterable[tuple[Cell, int, int]]]) -> list[Row]:
    """The grid of some rows of (cell, columns that it spans, rows that it spans), without its empty columns."""
    listed = list(rows)
    places: list[dict[int, Cell]] = [{} for _ in listed]
    for top, row in enumerate(listed):
        left = 0
        for cell, width, height in row:
            while left in places[top]:
                left += 1
            if width == height == 1:
                places[top][left] = cell
                continue
            columns = range(left, min(left + width, max(_MOST_COLUMNS, left + 1)))
            for spanned in places[top : top + height]:
                spanned.update(dict.fromkeys(columns, cell))
    filled = sorted({column for row in places for column, cell in row.items() if cell.lines})
    if len(filled) > _MOST_COLUMNS:
        return [[row[column] for column in sorted(row)] for row in places]
    return [[row.get(column) or Cell() for column in filled] for row in places]


def plain_grid(rows: Iterable[Iterable[str]]) -> list[Row]:
    return spread(((Cell([text] if text else ()), 1, 1) for text in row) for row in rows)


def html_grid(rows: Iterable[Iterable[Any]], lines_of: Callable[[Any], Sequence[str]]) -> list[Row]:
    """The grid of some rows of `th` and `td` elements."""
    return spread(
        (
            (Cell(lines_of(cell), cell.tag == "th"), span_of(cell.get("colspan")), span_of(cell.get("rowspan")))
            for cell in row
        )
        for row in rows
    )


def span_of(written: str | None) -> int:
    given = (written or "").strip()
    return max(int(given[:4]), 1) if given.isdecimal() else 1


def table_lines(grid: list[Row], is_unit: UnitTest = looks_like_unit) -> Iterator[Line]:
    rows = [row for row in grid if any(cell.lines for cell in row)]
    if any(len(row) > _MOST_COLUMNS or len(row) != len(rows[0]) for row in rows):
        yield from filter(None, map(_run, rows))
        return
    titles = list(takewhile(_is_one_cell, rows))
    yield from ((line,) for row in titles for line in row[0].lines)
    if not (rows := _without_side_columns(rows[len(titles) :])):
        return
    full_rows = [row for row in rows if not _is_one_cell(row)]
    if len(full_rows) > 2 and _only_groups_columns(*full_rows[:2]):
        yield (_distinct(full_rows[0])[1].label,)
        rows = [row for row in rows if row is not full_rows[0]]
        del full_rows[0]
    if not full_rows or _holds_pairs(full_rows):
        yield from _pairs(rows, is_unit)
    elif _names_run_across(full_rows):
        yield from _things([list(column) for column in zip(*full_rows, strict=True)], is_unit)
    elif len(full_rows) > 1 and _has_header(full_rows):
        yield from _things(rows, is_unit)
    else:
        yield from filter(None, map(_run, rows))


def _distinct(row: Row) -> Row:
    return [cell for cell, _ in groupby(row)]


def _is_one_cell(row: Row) -> bool:
    return len(_distinct(row)) == 1


def _without_side_columns(rows: list[Row]) -> list[Row]:
    """Leave out the numbers of the rows, and give the units of a column of units to the cells beside them."""
    if len(rows) < 2 or len(rows[0]) < 3:
        return rows
    columns = list(zip(*rows, strict=True))
    if columns[0][0].label in _COUNTERS and columns[0][1].label == "1":
        del columns[0]
        for cell in rows[0]:
            cell.is_header = True
    for column in columns[1:]:
        # 单位 heads the makers in one table, and the units in another.
        units = [cell.value for cell in column[1:] if cell.value]
        if column[0].label.lower() in UNIT_COLUMNS and 2 * sum(map(looks_like_unit, units)) > len(units):
            columns.remove(column)
            for row, unit in zip(rows[1:], column[1:], strict=True):
                for cell in row:
                    cell.unit = unit.value
            break
    return [list(row) for row in zip(*columns, strict=True)]


def _key_share(cells: Row) -> float:
    filled = [cell for cell in cells if cell.lines]
    return sum(cell.is_key for cell in filled) / max(len(filled), 1)


def _has_header(rows: list[Row]) -> bool:
    """Many tables mark no header. Short words, or words over numbers, tell one from the first row of a list."""
    first, *others = rows
    if all(cell.is_header or not cell.lines for cell in first):
        return True
    words = [_NOTE.sub("", cell.label) for cell in first]
    if median(map(len, words)) <= 5 and _key_share(first) > 0.8:
        return True
    numbers = (sum(bool(_DIGITS.match(cell.value)) for cell in column) for column in zip(*others, strict=True))
    return not any(map(_DIGITS.search, words)) and 2 * max(numbers, default=0) > len(others)


def _only_groups_columns(row: Row, below: Row) -> bool:
    """Whether one cell spans all the things that the row below names."""
    spans_all = len(_distinct(row)) == 2 < len(_distinct(below)) and row[1] is row[-1]
    return spans_all and (below[0] is row[0] or not below[0].lines) and _key_share(below[1:]) < 0.5


def _holds_pairs(rows: list[Row]) -> bool:
    """Whether each row is a key and its value, or several of them side by side."""
    rows = [_distinct(row) for row in rows]
    if all(len(row) == 2 or not any(cell.lines for cell in row[2:]) for row in rows):
        # Under the header 型号 | 射程, the rows are things. Under 名称 | 猛虎, they are attributes.
        (corner, second, *_), *others = rows
        lists_things = second.is_header or _key_share([row[0] for row in others]) < 0.5
        is_named = any(pattern.fullmatch(corner.label) for pattern in _NAME_COLUMNS)
        return not (others and is_named and second.is_key and lists_things)
    if any(len(row) % 2 for row in rows) or all(cell.is_header for cell in rows[0]):
        return False
    keys, values = ([cell for row in rows for cell in row[start::2]] for start in (0, 1))
    later_keys = [cell for row in rows for cell in row[2::2]]
    return min(_key_share(keys), _key_share(later_keys)) > 0.8 > _key_share(values)


def _names_run_across(rows: list[Row]) -> bool:
    """Whether the first column holds the attributes, and the first row the things."""
    (corner, *names), *others = rows
    down, across = _key_share([row[0] for row in others]), _key_share([cell for cell in names if cell is not corner])
    if down > 0.5 and _VALUE_COLUMNS.fullmatch(names[0].label):
        return True
    if down > 0.5 and across >= 0.5 and corner.lines:  # 猛虎 reads like 全长, but one attribute has one unit
        body = [row[1:] for row in others]
        return _unit_changes(zip(*body, strict=True)) > 0.5 > _unit_changes(body)
    return (down > 0.5 > across) or (down >= across and not corner.lines)


def _unit_changes(runs: Iterable[Sequence[Cell]]) -> float:
    """The share of quantities whose unit differs from that of the one before."""
    changes: list[bool] = []
    for run in runs:
        numbers = (cell for cell in run if _DIGITS.match(cell.value))
        units = [_DIGITS.split(cell.value)[-1].strip() or cell.unit for cell in numbers]
        changes += [one != other for one, other in pairwise(filter(UNIT.fullmatch, units))]
    return sum(changes) / max(len(changes), 1)


def _run(row: Row) -> Line:
    """A row of no known shape. A key still stands before its value."""
    cells = [cell for cell in _distinct(row) if cell.value]
    pieces = [cell.value for cell in cells[:1]]
    for before, cell in pairwise(cells):
        pieces += ["：" if before.is_key and (len(cells) == 2 or _DIGITS.match(cell.value)) else "；", cell.value]
    return tuple(pieces)


def _pairs(rows: list[Row], is_unit: UnitTest) -> Iterator[Line]:
    for number, row in enumerate(map(_distinct, rows)):
        if len(row) == 1:
            yield from ((line,) for line in row[0].lines)
        elif number or len(rows) == 1 or not _heads_pairs(row):
            for key, value in zip(row[::2], row[1::2], strict=False):
                if value.value:
                    yield _pair(key.label, value, is_unit)
                elif key.lines and not key.is_key:
                    yield (key.value or key.label,)


def _heads_pairs(row: Row) -> bool:
    """项目 | 数据"""
    return all(cell.is_header and cell.is_key for cell in row) or bool(_VALUE_COLUMNS.fullmatch(row[1].label))


def _things(rows: list[Row], is_unit: UnitTest) -> Iterator[Line]:
    """The first row holds the keys, with the next if a cell of the first spans both."""
    depth = 2 if len(rows) > 2 and any(upper is lower for upper, lower in zip(*rows[:2], strict=True)) else 1
    keys = [
        " ".join(cell.label for cell in _distinct(list(cells))).strip()[-_LONGEST_KEY:]
        for cells in zip(*rows[:depth], strict=True)
    ]
    named = [place for pattern in _NAME_COLUMNS for place, key in enumerate(keys) if pattern.fullmatch(key)]
    named += [place for place, key in enumerate(keys) if key not in _COUNTERS]
    for row in rows[depth:]:
        if [cell.label for cell in row] == [cell.label for cell in rows[0]]:
            continue  # long tables repeat their header
        name = next((row[place] for place in (*named, *range(len(row))) if row[place].value), None)
        lines = [
            _pair(key, cell, is_unit)
            for key, cell in zip(keys, row, strict=True)
            if cell is not name and cell.value and not _REFERENCES.fullmatch(key)
        ]
        if name and not _REFERENCES.fullmatch(name.label):
            if not _VALUE_COLUMNS.fullmatch(name.label):
                yield NameLine([name.label]) if lines else (name.value,)
            yield from dict.fromkeys(lines)


def _pair(key: str, cell: Cell, is_unit: UnitTest) -> Line:
    key, unit = with_unit(key, cell.value, is_unit, cell.unit)
    return (f"{key}：", cell.value, unit) if key else (cell.value,)
