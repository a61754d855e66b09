"""A PDF's lines as paragraphs, and its tables as lines."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from wuku.io.pdf.lines import Piece
from wuku.io.pdf.rows import Stack, columns_of, find_rows, is_prose
from wuku.io.tables import plain_grid, table_lines
from wuku.io.wrapping import joint, line_ends

Part = tuple[int, str]  # a page, and some text of it, with the break or space that follows

_NEIGHBOURS = 3  # lines on each side, which show where a column begins


class _CellText(str):
    page: int


def _cell_text(cell: Stack) -> _CellText:
    """A line that stops well short of the cell's width is an item of its own. Two numbers never make one."""
    words = cell[0].text if cell else ""
    widest = max((line.right - line.left for line in cell), default=0)
    for line, following in pairwise(cell):
        is_short = line.right - line.left < widest - 2 * line.size and not following.text[0].isascii()
        is_item = is_short and line.text[-1].isalnum() or (line.text[-1] + following.text[0]).isdecimal()
        words += ("；" if is_item else joint(line.text, following.text)) + following.text
    text = _CellText(words)
    text.page = cell[0].page if cell else 0
    return text


def _table(columns: list[list[Stack]]) -> Iterator[Part]:
    for line in table_lines(plain_grid(map(_cell_text, row) for row in zip(*columns, strict=True))):
        yield max(getattr(words, "page", 0) for words in line), "".join(line) + "\n"


def _width(lines: list[Piece], index: int) -> int:
    """From the left edge of its column, so that an indented line is as full as the others. A Latin letter takes 1."""
    line = lines[index]
    near = lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
    edge = min(other.left for other in near if other is line or line.left - 5 * line.size < other.left < line.right)
    return round(2 * (line.right - edge) / line.size)


def _prose(pieces: Iterable[Piece]) -> Iterator[Part]:
    """A sentence does not run from one size of type into another."""
    for _, group in groupby(pieces, lambda piece: round(piece.size)):
        lines = list(group)
        widths = [_width(lines, index) for index in range(len(lines))]
        ends = line_ends([line.text for line in lines], widths)
        yield from ((line.page, line.text + end) for line, end in zip(lines, ends, strict=True))


def _parts(pieces: Iterable[Piece]) -> Iterator[Part]:
    prose: list[Piece] = []
    for has_cells, group in groupby(find_rows(pieces), lambda row: len(row) > 1):
        columns = columns_of(rows := list(group))
        if has_cells and not is_prose(columns[0]):
            yield from (*_prose(prose), *_table(columns))
            prose = []
            continue
        for _, on_page in groupby(rows, lambda row: row[0][0].page):
            prose += (line for column in columns_of(list(on_page)) for cell in column for line in cell)
    yield from _prose(prose)


def text_and_page_starts(pieces: Iterable[Piece], pages: int) -> tuple[str, list[int]]:
    parts = list(_parts(pieces))
    starts, offset = [0], 0
    for page, text in parts:
        starts += [offset] * (page - len(starts))
        offset += len(text)
    return "".join(text for _, text in parts)[:-1], starts + [offset] * (pages - len(starts))
