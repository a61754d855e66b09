"""A text as a model should read it, with the way back to the source's offsets.

Wrapped lines are joined, the marks of Markdown and HTML are left out, and a Markdown table becomes lines.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from wuku.io.tables import table_lines
from wuku.io.wrapping import soft_breaks, unwrap
from wuku.records import Span

_TABLE = re.compile(r"^(?: *\|.*\| *(?:\n|\Z))+", re.MULTILINE)
_CELL = re.compile(r"(?<=\|)([^|\n]*)\|")
_RULE = re.compile(r"[|: -]+")
_MARKS = re.compile(
    r"^#{1,6} +|\*\*|(?:!\[[^][\n]{0,200}]|])\((?:https?:|[./#]|[\w-]+[./])[!-'*-~]{0,500}\)"
    r"|\[(?=[^][\n]{1,200}]\((?:https?:|[./#]|[\w-]+[./])[!-'*-~]{0,500}\))"
    r"|</?(?:a|b|i|u|em|strong|span|font|img|(?P<block>p|br|div|li|ul|ol|h[1-6]))(?: [^<>]{0,500})?/?>",
    re.MULTILINE,
)
_INDENT = re.compile(r"\s*")
_ADDED = -1  # the place of a character that the source does not have there


class _Cell(str):
    start: int


def plain_words(words: str) -> str:
    """A slice of a source, as it was read."""
    return unwrap(_MARKS.sub("", words))


class Reflowed:
    def __init__(self, source: str) -> None:
        self._source = self.text = source
        self._places: list[int] | None = None  # for each character of `text`
        self._rewrite(list(self._table_edits()) if "|" in source else [])
        self._rewrite(list(self._wrap_edits()) if "\n" in source else [])
        self._rewrite([(*mark.span(), ["\n"] if mark["block"] else []) for mark in _MARKS.finditer(self.text)])

    def _table_edits(self) -> Iterator[tuple[int, int, list[str]]]:
        for table in _TABLE.finditer(self.text):
            rows, start = [], table.start()
            for line in table[0].split("\n"):
                if not _RULE.fullmatch(line):
                    rows.append([_cell(match) for match in _CELL.finditer(self.text, start, start + len(line))])
                start += len(line) + 1
            yield *table.span(), [piece for line in table_lines(rows) for piece in (*line, "\n\n")]

    def _wrap_edits(self) -> Iterator[tuple[int, int, list[str]]]:
        for offset in soft_breaks(self.text):
            start, end = offset, _INDENT.match(self.text, offset).end()  # type: ignore[union-attr]
            while self.text[start - 1].isspace():
                start -= 1
            yield start, end, [unwrap(self.text[start - 1 : end + 1])[1:-1]]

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
                is_cell = isinstance(piece, _Cell)
                places += old[piece.start : piece.start + len(piece)] if is_cell else [_ADDED] * len(piece)  # type: ignore[attr-defined]
            reached = end
        self.text, self._places = "".join(parts), list(places)

    def in_source(self, spans: list[Span]) -> list[Span]:
        """Spans of `text` as spans of the source, in order. Their subjects and values stay."""
        if self._places is None:
            return spans
        moved = []
        for span in spans:
            if places := [place for place in self._places[span.start : span.end] if place != _ADDED]:
                start, end = places[0], max(places) + 1
                moved.append(replace(span, start=start, end=end, text=self._source[start:end]))
        kept: list[Span] = []
        for span in sorted(moved, key=lambda span: span.start):
            if not kept or kept[-1].end <= span.start:  # one that ran from cell to cell can lie across others
                kept.append(span)
        return kept


def _cell(match: re.Match[str]) -> _Cell:
    cell = _Cell(match[1].strip())
    cell.start = match.end(1) - len(match[1].lstrip())
    return cell
