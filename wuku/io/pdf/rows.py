"""Finding the rows of a PDF's tables.

A PDF marks no table, but its maker draws one cell after another, each with all its lines. So a step to the right opens
a cell, a step down goes on in it, and a step back to the left opens a row.
"""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from wuku.io.pdf.lines import Piece

Stack = list[Piece]  # the lines of one cell
Row = list[Stack]  # a line of prose is a row of one cell

_TALLEST_CELL = 12  # lines; more are a column of the page
_SHORTEST_COLUMN_LINE = 10  # characters


def _opens_cell(rows: list[Row], piece: Piece) -> bool:
    row, last = rows[-1], rows[-1][-1][-1]
    top, bottom = max(cell[0].base for cell in row), min(cell[-1].base for cell in row)
    is_beside = bottom - piece.size < piece.base < top + _TALLEST_CELL * 1.2 * piece.size
    if piece.page != last.page or piece.left < max(line.right for line in row[-1]) or not is_beside:
        return False
    passed = list(_lines_left_of(rows, piece, piece.base + piece.size))
    return len(passed) < 2 or not any("。" in line.text or "，" in line.text for line in passed)


def _lines_left_of(rows: list[Row], piece: Piece, top: float) -> Iterator[Piece]:
    """The last lines of prose, from the bottom up, that could be a cell to the left of this piece."""
    below = float("-inf")
    for row in takewhile(lambda row: len(row) == 1, reversed(rows[-_TALLEST_CELL:])):
        line = row[0][0]
        if line.page != piece.page or line.right > piece.left or not below < line.base < top:
            return
        below = line.base
        yield line


def _continues_cell(row: Row, piece: Piece) -> bool:
    last = row[-1][-1]
    is_under = piece.page == last.page and 0 < last.base - piece.base < 2.2 * last.size and piece.left < last.right
    return len(row) > 1 and is_under and piece.left > max(line.right for line in row[-2])


def _complete_first_cell(rows: list[Row], row: Row) -> None:
    """Its upper lines were taken for prose. They stand beside the other cells, or as far above as others hang below."""
    first, size = row[0], row[0][0].size
    top, bottom = max(cell[0].base for cell in row[1:]), min(cell[-1].base for cell in row[1:])
    for line in list(_lines_left_of(rows, row[1][0], top + max(size, bottom - first[0].base + size / 5))):
        step = line.base - first[0].base
        is_in_step = len(first) > 1 and abs(step - (first[0].base - first[1].base)) < size / 10
        if step <= 0 or not (line.base < top + size or is_in_step):
            return
        first.insert(0, line)
        rows.pop()


def find_rows(pieces: Iterable[Piece]) -> list[Row]:
    found: list[Row] = []
    for piece in pieces:
        if found and _opens_cell(found, piece):
            found[-1].append([piece])
        elif found and _continues_cell(found[-1], piece):
            found[-1][-1].append(piece)
        else:
            found.append([[piece]])
    rows: list[Row] = []
    for row in found:
        if len(row) > 1:
            _complete_first_cell(rows, row)
        rows.append(row)
    return rows


def columns_of(rows: list[Row]) -> list[list[Stack]]:
    """A table by columns. An empty cell leaves no mark, so each cell goes to the nearest column of the fullest row."""

    def extent(cell: Stack) -> tuple[float, float]:
        return min(line.left for line in cell), max(line.right for line in cell)

    fullest = max(rows, key=len)
    extents = [extent(cell) for cell in fullest]
    columns: list[list[Stack]] = [[[] for _ in rows] for _ in extents]
    for number, row in enumerate(rows):
        for index, cell in enumerate(row):
            left, right = extent(cell)
            distances = [max(left, start) - min(right, end) for start, end in extents]
            columns[index if len(row) == len(extents) else distances.index(min(distances))][number] += cell
    return columns


def is_prose(column: list[Stack]) -> bool:
    """Whether this is a column of the page, from a maker that draws across all columns a line at a time."""
    lines = [line.text for cell in column for line in cell]
    unfinished = sum(len(line) >= _SHORTEST_COLUMN_LINE and line[-1] != "。" for line in lines)
    return 2 * unfinished >= len(lines) and any("。" in line for line in lines)
