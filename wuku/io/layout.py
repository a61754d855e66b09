"""A text as a model should read it, with the way back to the source's offsets.

Wrapped lines are joined, the marks of Markdown and HTML are left out, and a table becomes lines.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from wuku.io.markup import ENTITY, FRONT_MATTER, MARKS, shown
from wuku.io.tables import Cell, Row, plain_grid, span_of, spread, table_lines
from wuku.io.wrapping import joint, soft_breaks, unwrap
from wuku.records import Span

_MARGINS = re.compile(rf"(?a:{FRONT_MATTER.pattern})|^(?:>(?: |$))+", re.MULTILINE)  # > marks a quotation
# The outer bars of a Markdown table may be left off, if a rule stands under its first row.
_BAR_TABLE = re.compile(
    r"^(?: *\|.*\| *(?:\r?\n|\Z))+|^[^|\n]+\|.*\n *:?-+:? *\|[|: -]+\r?\n(?:[^|\n]*\|.*(?:\n|\Z))+", re.MULTILINE
)
_BAR_CELL = re.compile(r"(?:^(?! *\|)|\|(?!\s*$))((?:\\\||[^|])*)")
_RULE = re.compile(r"[|:\s-]+")
_HTML_TABLE = re.compile(r"<table\b(?:(?!<table\b).)*?</table>", re.DOTALL)
_HTML_CELL = re.compile(r"<tr\b|<(t[dh]|caption)\b([^<>]*)>((?:(?!</?(?:t[dhr]|caption|table)\b).)*)", re.DOTALL)
_SPANS = re.compile(r"""(colspan|rowspan)=["']?(\d+)""")
_INSIDE_TAGS = re.compile(r"(?:\s*<[^<>]*>)*+([^<>]*)(?:</[^<>]*>\s*)*")
_INDENT = re.compile(r"\s*")
_ADDED = -1  # the place of a character that the source does not have there


class _Piece(str):
    """Characters that stand, in order, where the text had those from `start` on."""

    start: int

    @classmethod
    def at(cls, start: int, text: str) -> "_Piece":
        piece = cls(text)
        piece.start = start
        return piece


def plain_words(words: str) -> str:
    """A slice of a source, as it was read."""
    return unwrap(MARKS.sub(shown, words.replace("\n> ", "\n")))


class Reflowed:
    """Unless a text `may_be_wrapped`, each of its line breaks ends a paragraph."""

    def __init__(self, source: str, may_be_wrapped: bool = True) -> None:
        self._source = self.text = source
        self._places: list[int] | None = None  # for each character of `text`
        self._rewrite([(*margin.span(), []) for margin in _MARGINS.finditer(source)])
        self._rewrite(list(_table_edits(_HTML_TABLE, _html_grid, self.text)) if "</table>" in source else [])
        self._rewrite(list(_table_edits(_BAR_TABLE, _bar_grid, self.text)) if "|" in source else [])
        self._rewrite(list(self._wrap_edits()) if may_be_wrapped and "\n" in source else [])
        self._rewrite([(*mark.span(), [_shown(mark)]) for mark in MARKS.finditer(self.text)])

    def _wrap_edits(self) -> Iterator[tuple[int, int, list[str]]]:
        for offset in soft_breaks(self.text):
            start, end = offset, _INDENT.match(self.text, offset).end()  # type: ignore[union-attr]
            while self.text[start - 1].isspace():
                start -= 1
            yield start, end, [joint(self.text[start - 1], self.text[end])]

    def _rewrite(self, edits: list[tuple[int, int, list[str]]]) -> None:
        """Put pieces in place of each (start, end)."""
        if not edits:
            return
        old = self._places or range(len(self.text))
        parts: list[str] = []
        places: list[int] = []
        reached = 0
        for start, end, pieces in [*edits, (len(self.text), len(self.text), [])]:
            parts += [self.text[reached:start], *pieces]
            places += old[reached:start]
            for piece in pieces:
                is_placed = isinstance(piece, _Piece)
                places += old[piece.start : piece.start + len(piece)] if is_placed else [_ADDED] * len(piece)  # type: ignore[attr-defined]
            reached = end
        self.text, self._places = "".join(parts), list(places)

    def in_source(self, spans: list[Span]) -> list[Span]:
        """Spans of `text` as spans of the source, in order. Their subjects and values stay."""
        if self._places is None:
            return spans
        moved = []
        for span in spans:
            if places := [place for place in self._places[span.start : span.end] if place != _ADDED]:
                entity = ENTITY.match(self._source, last := max(places))
                start, end = places[0], entity.end() if entity else last + 1
                moved.append(replace(span, start=start, end=end, text=self._source[start:end]))
        kept: list[Span] = []
        for span in sorted(moved, key=lambda span: span.start):
            if not kept or kept[-1].end <= span.start:  # one that ran from cell to cell can lie across others
                kept.append(span)
        return kept


def _shown(mark: re.Match[str]) -> str:
    return _Piece.at(mark.start(), shown(mark)) if mark["entity"] else shown(mark)


def _table_edits(
    pattern: re.Pattern[str], grid_of: Callable[[re.Match[str]], list[Row]], text: str
) -> Iterator[tuple[int, int, list[str]]]:
    """An empty line follows each line, so that none is taken for wrapped."""
    for table in pattern.finditer(text):
        pieces = [piece for line in table_lines(grid_of(table)) for piece in (*line, "\n\n")]
        yield *table.span(), ["\n\n", *pieces]


def _cell_text(words: str, start: int) -> str:
    """Bold marks are taken off, or the cell would not read as a key or a number."""
    inner = words.strip().strip("*")
    return _Piece.at(start + words.find(inner), inner)


def _bar_grid(table: re.Match[str]) -> list[Row]:
    rows, start = [], table.start()
    for line in table[0].split("\n"):
        if not _RULE.fullmatch(line):
            rows.append([_cell_text(cell[1], start + cell.start(1)) for cell in _BAR_CELL.finditer(line)])
        start += len(line) + 1
    return plain_grid(rows)


def _html_grid(table: re.Match[str]) -> list[Row]:
    rows: list[list[tuple[Cell, int, int]]] = [[]]
    for cell in _HTML_CELL.finditer(table[0]):
        if not cell[1]:
            rows.append([])
            continue
        words, start = cell[3], table.start() + cell.start(3)
        if inner := _INSIDE_TAGS.fullmatch(words):
            words, start = inner[1], start + inner.start(1)
        text, spans = _cell_text(words, start), dict(_SPANS.findall(cell[2]))
        width, height = (span_of(spans.get(name)) for name in ("colspan", "rowspan"))
        rows[-1].append((Cell([text] if text else (), cell[1] == "th"), width, height))
    grid = spread(rows[1:])
    return [[caption] * len(row) for caption, _, _ in rows[0] for row in grid[:1]] + grid
