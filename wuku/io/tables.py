"""The tables inside a document, as lines that a model can read: a thing's name, and then `key：value` for each cell."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

# A line is made of pieces. Names and values are the very cells that came in, so a caller can tell where they stood.
Line = list[str]
Grid = list[list[str]]

_MOST_COLUMNS, _LONGEST_KEY = 64, 40  # every row is padded to the widest, and repeats the keys
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"-?\d[\d,.~～–-]*")
_KEY_WITH_UNIT = re.compile(r"(.{1,40}?)\s*(?:[(（\[]([^()（）]{1,10})[)）\]]|/([A-Za-z/·]{1,8}))")
_DESIGNATION = re.compile(r"[^(（/]*[\dA-Z]|.{2,}[号级型式號級]$")
_SERIAL_COLUMNS = ("序号", "序號", "no.", "#")
_NAME_ENDINGS = ("型号", "型號", "名称", "名稱", "名", "型", "name", "model")
_UNIT_COLUMNS = ("单位", "單位", "unit")
_VALUE_COLUMNS = ("值", "数值", "数据", "参数", "参数值", "指标", "内容", "數值", "數據", "參數", "value")


def table_lines(rows: Sequence[Sequence[str | None]]) -> Iterator[Line]:
    """None stands for a place that the cell on its left spans."""
    filled = (row for row in rows if any(row))
    for shape, group in groupby(filled, _shape):
        if shape == "run":
            yield from (_run(row) for row in group)
        elif shape == "grid":
            yield from _grid_lines([[cell or "" for cell in row] for row in group])
        else:
            yield from _narrow_lines([[cell for cell in row if cell is not None] for row in group])


def _shape(row: Sequence[str | None]) -> str:
    return "run" if len(row) > _MOST_COLUMNS else "grid" if sum(cell is not None for cell in row) > 2 else "pair"


def _run(cells: Sequence[str | None]) -> Line:
    return [piece for cell in cells if cell for piece in ("；", cell)][1:]


def _narrow_lines(rows: Grid) -> Iterator[Line]:
    """Keys with their values, unless the first column lists things: 型号 | 全长 over 甲-1 | 47米."""
    names = [row[0] for row in rows[1:]]
    if (
        len(rows[0]) == 2
        and rows[0][0].lower().endswith(_NAME_ENDINGS)
        and names
        and all(map(_DESIGNATION.match, names))
    ):
        return _things(rows, [])
    return (_pair(*filter(None, row)) for row in rows if any(row))


def _pair(key: str, value: str = "", unit: str = "") -> Line:
    if not value:
        return [key]
    if (stated := _KEY_WITH_UNIT.fullmatch(key)) and _NUMBER.fullmatch(value):
        key, unit = stated[1], stated[2] or stated[3]
    return [key.rstrip(":： ") + "：", value, unit if _NUMBER.fullmatch(value) else ""]


def _grid_lines(grid: Grid) -> Iterator[Line]:
    width = max(map(len, grid))
    columns = [[row[index] if index < len(row) else "" for row in grid] for index in range(width)]
    columns = [column for column in columns if any(column) and column[0].lower() not in _SERIAL_COLUMNS]
    # 单位 heads the makers in one table, and the units in another.
    unit_columns = (column for column in columns[1:] if column[0].lower() in _UNIT_COLUMNS and _are_units(column[1:]))
    if units := next(unit_columns, []):
        columns.remove(units)
    rows = [list(row) for row in zip(*columns, strict=True)]
    if not units and len(columns) <= 2:
        yield from _narrow_lines(rows) if rows else ()
    elif len(rows) == 1 and len(columns) % 2:
        yield _run(rows[0])
    elif not units and _holds_pairs(rows):
        yield from (_pair(*pair) for row in rows for pair in zip(row[::2], row[1::2], strict=True) if any(pair))
    elif units or _has_a_thing_in_each_column(rows):
        yield from _things(columns, units)
    else:
        yield from _things(rows, [])


def _things(records: Grid, units: list[str]) -> Iterator[Line]:
    """The first record has the keys. Each other opens with a name."""
    keys, *others = records
    for name, *values in others:
        if name and name.lower() not in _VALUE_COLUMNS:
            yield [name]
        for index, value in enumerate(values, 1):
            if value:
                yield _pair(keys[index][-_LONGEST_KEY:], value, units[index].strip("-—/") if units else "")


def _are_units(cells: list[str]) -> bool:
    return all(len(cell) <= (8 if cell.isascii() or "/" in cell else 2) for cell in cells)


def _holds_pairs(rows: Grid) -> bool:
    """Whether keys and values alternate: 全长 | 47米 | 翼展 | 45米."""
    if len(rows[0]) % 2 or any(_DIGIT.search(key) for row in rows for key in row[::2]):
        return False
    return len(rows) == 1 or any(map(_DIGIT.search, rows[0][1::2])) or _mixture(rows[1:]) > 0.5


def _mixture(rows: Grid) -> float:
    """The share of numbers whose unit differs from that of the number above them."""
    changes = []
    for column in zip(*rows, strict=True):
        units = [_NUMBER.split(cell)[-1] for cell in column if _DIGIT.search(cell)]
        changes += [above != below for above, below in zip(units, units[1:], strict=False)]
    return sum(changes) / len(changes) if changes else 0


def _has_a_thing_in_each_column(rows: Grid) -> bool:
    """Things have designations, and one attribute has one unit."""
    across, down = rows[0][1:], [row[0] for row in rows[1:]]
    if any(name.lower() in _VALUE_COLUMNS for name in across[:1]):
        return True
    if not across or not down:
        return False
    named_across, named_down = (sum(map(bool, map(_DESIGNATION.match, names))) / len(names) for names in (across, down))
    body = [row[1:] for row in rows[1:]]
    return named_across + _mixture(body) > named_down + _mixture([list(column) for column in zip(*body, strict=True)])
