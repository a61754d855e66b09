"""Cutting the lines of CSV and TSV into cells.

The csv module takes every quotation mark at the start of a cell for quoting. It drops those of "猛禽"战斗机, and one
that is never closed swallows the rows below it. Here a cell counts as quoted only if it is quoted as a whole.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from wuku.errors import InputError
from wuku.io.files import MAX_LINE_CHARACTERS

_OPENING = re.compile(' *"')
_INSIDE = re.compile('[^"]*(?:""[^"]*)*')

Cells = Iterator[tuple[int, list[str]]]


class _Splitter:
    def __init__(self, path: Path, lines: Iterable[tuple[int, str]], separator: str) -> None:
        self._path, self._lines, self._separator = path, iter(lines), separator
        self._closing = re.compile(rf'" *(?={re.escape(separator)}|\Z)')
        self._ahead: deque[tuple[int, str]] = deque()

    def _next_line(self) -> tuple[int, str] | None:
        return self._ahead.popleft() if self._ahead else next(self._lines, None)

    def __iter__(self) -> Cells:
        while item := self._next_line():
            number, line = item
            yield number, self._cells(number, line) if '"' in line else line.split(self._separator)

    def _cells(self, number: int, line: str) -> list[str]:
        cells, start = [], 0
        while start <= len(line):
            opening = _OPENING.match(line, start)
            if quoted := opening and self._quoted(number, line, opening.end()):
                cell, line, end = quoted
            else:
                end = found if (found := line.find(self._separator, start)) >= 0 else len(line)
                cell = line[start:end]
            cells.append(cell)
            start = end + 1
        return cells

    def _quoted(self, number: int, line: str, start: int) -> tuple[str, str, int] | None:
        """The cell that opens at `start`, with the line and place at which it ends; or None if the mark is text."""
        is_tabbed = self._separator == "\t"  # most programs write TSV with no quoting at all
        parts, taken, size = [], [], 0
        while True:
            end = _INSIDE.match(line, start).end()  # type: ignore[union-attr]
            parts.append(line[start:end])
            size += end - start + 1
            swallows_row = is_tabbed and "\t" in parts[-1] and (len(parts) > 1 or end == len(line))
            if not swallows_row and (closing := self._closing.match(line, end)):
                return "\n".join(parts).replace('""', '"'), line, closing.end()
            if swallows_row or end < len(line) or size > MAX_LINE_CHARACTERS or not (item := self._next_line()):
                break
            taken.append(item)
            line, start = item[1], 0
        if not is_tabbed and (taken or end == len(line)):
            raise InputError(self._path, number, "opens a quotation mark that nothing closes at the end of a cell")
        self._ahead.extendleft(reversed(taken))
        return None


def split_cells(path: Path, lines: Iterable[tuple[int, str]], separator: str) -> Cells:
    """(first line, cells) for each row of some numbered lines."""
    return iter(_Splitter(path, lines, separator))
