"""The text layer of a PDF, page by page."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import Path
from threading import Lock
from typing import Any

from wuku.errors import InputError, warn
from wuku.io.limits import MAX_TEXT
from wuku.io.tables import Row, plain_grid, table_lines
from wuku.text.superscripts import raised

_PDFIUM = Lock()  # it is not safe in threads
_MARGIN = 0.1  # of a page's height, at the top and the bottom
_WORD_GAP, _NARROW_GAP, _WIDE_GAP = 0.2, 0.4, 1.2  # in character heights
_PAGE_NUMBER = re.compile(r"[第共]\s*\d+\s*[页頁]|^\W*(?:page )?\d+(?:\s*(?:/|of)\s*\d+)?\W*$", re.IGNORECASE)
_RADICALS = re.compile("[\u2f00-\u2fd5]")  # fonts share a glyph between ⽶ and 米, and PDF makers record the first
_CITATION = re.compile(r"\[[⁰¹²³⁴-⁹⁻,]+]")
_PROSE = re.compile("[，。]")


@dataclass
class _Piece:
    """Characters of a line with no gap between them."""

    text: str
    left: float
    right: float


@dataclass
class _Line:
    pieces: list[_Piece]
    bottom: float
    top: float
    is_in_margin: bool

    def wide_gaps(self) -> list[tuple[float, float]]:
        gaps = ((one.right, other.left) for one, other in pairwise(self.pieces))
        return [(left, right) for left, right in gaps if right - left > _WIDE_GAP * (self.top - self.bottom)]

    def without_page_number(self) -> str:
        if _PAGE_NUMBER.fullmatch(" ".join(piece.text for piece in self.pieces)):
            return ""
        return "".join(_PAGE_NUMBER.sub("", piece.text) for piece in self.pieces).strip(" ，,/")


def _page_lines(page: Any) -> list[_Line]:
    from pypdfium2.raw import FPDFText_GetUnicode, FPDFText_IsGenerated

    _, page_bottom, _, page_top = page.get_bbox()
    margin = _MARGIN * (page_top - page_bottom)
    lines: list[_Line] = []
    is_after_space = False
    with closing(page.get_textpage()) as layer:
        for index in range(layer.count_chars()):
            character = chr(FPDFText_GetUnicode(layer, index)).replace("\x02", "-")  # its mark for a hyphen
            if character.isspace() or character < " ":
                is_after_space |= character.isspace() and not FPDFText_IsGenerated(layer, index)
                continue
            left, bottom, right, top = layer.get_charbox(index, loose=True)
            if not lines or min(top, lines[-1].top) - max(bottom, lines[-1].bottom) < (top - bottom) / 4:
                lines.append(_Line([], bottom, top, top < page_bottom + margin or bottom > page_top - margin))
            _add(lines[-1], _Piece(character, left, right), bottom, top, is_after_space)
            is_after_space = False
    return lines


def _add(line: _Line, character: _Piece, bottom: float, top: float, is_after_space: bool) -> None:
    height, last = line.top - line.bottom, line.pieces[-1] if line.pieces else None
    if last and top - bottom < height and bottom > line.bottom + height / 4 and top > line.top:
        character.text = raised(character.text)
    else:
        line.bottom, line.top = bottom, top
    if not last or character.left - last.right > _NARROW_GAP * height:
        line.pieces.append(character)
        return
    parts_words = character.left - last.right > _WORD_GAP * height and (last.text[-1] + character.text).isascii()
    last.text += " " * (is_after_space or parts_words) + character.text
    last.right = character.right


def _cells(line: _Line, neighbours: list[_Line]) -> list[_Piece]:
    """A wide gap parts two cells. So does a narrow one that is in line with a wide one above or below."""
    is_prose = any(_PROSE.search(piece.text) for piece in line.pieces)
    gaps = [gap for other in ([line] if is_prose else neighbours) for gap in other.wide_gaps()]
    cells: list[_Piece] = []
    for piece in line.pieces:
        if not cells or any(cells[-1].right < right and left < piece.left for left, right in gaps):
            cells.append(replace(piece))
        else:
            cells[-1].text += " " * (cells[-1].text[-1].isascii() or piece.text[0].isascii()) + piece.text
            cells[-1].right = piece.right
    return cells


def _grid(rows: list[list[_Piece]]) -> list[Row]:
    """An empty cell leaves no mark, so each cell goes to the nearest column of the fullest row."""
    columns = max(rows, key=len)
    grid = [[""] * len(columns) for _ in rows]
    for row, texts in zip(rows, grid, strict=True):
        for index, cell in enumerate(row):
            distances = [max(cell.left, column.left) - min(cell.right, column.right) for column in columns]
            place = index if len(row) == len(columns) else distances.index(min(distances))
            texts[place] = f"{texts[place]} {cell.text}".strip()
    return plain_grid(grid)


def _page_text(lines: list[_Line]) -> str:
    rows = [_cells(line, lines[max(0, index - 1) : index + 2]) for index, line in enumerate(lines)]
    tables = (table_lines(_grid(list(group))) for _, group in groupby(rows, lambda row: len(row) > 1))
    text = "\n".join("".join(line) for table in tables for line in table)
    text = _CITATION.sub("", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
    return _RADICALS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)


def _bodies(pages: list[list[_Line]]) -> Iterator[list[_Line]]:
    """Page numbers and running headers would stand in the middle of a sentence. One that opens a page stays once."""
    counts = Counter(line.without_page_number() for lines in pages for line in lines if line.is_in_margin)
    seen = set()
    for lines in pages:
        body = []
        for line in lines:
            if line.is_in_margin:
                words = line.without_page_number()
                if not words or counts[words] > 1 and (words in seen or line is not lines[0]):
                    continue
                seen.add(words)
            body.append(line)
        yield body


def read_pdf(path: Path) -> list[str]:
    """The text of each page."""
    import pypdfium2

    pages: list[list[_Line]] = []
    size = 0
    try:
        with path.open("rb") as file, _PDFIUM, closing(pypdfium2.PdfDocument(file)) as document:
            while len(pages) < len(document) and size <= MAX_TEXT:
                with closing(document[len(pages)]) as page:
                    pages.append(_page_lines(page))
                size += sum(len(piece.text) for line in pages[-1] for piece in line.pieces)
    except pypdfium2.PdfiumError as error:
        problem = "needs a password" if "password" in str(error).lower() else "is not a PDF, or is damaged"
        raise InputError(path, None, problem) from error
    if size > MAX_TEXT:
        raise InputError(path, None, f"is longer than the limit of {MAX_TEXT:,} characters")
    texts = list(map(_page_text, _bodies(pages)))
    if not any(texts):
        raise InputError(path, None, "has no text layer, so it may be a scan; run OCR on it first")
    if blank := [str(number) for number, text in enumerate(texts, 1) if not text]:
        warn(path, f"these pages have no text layer, and are not read: {', '.join(blank)}")
    return texts
