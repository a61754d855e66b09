"""The text layer of a PDF, page by page."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from wuku.errors import InputError, warn
from wuku.io.html import raised
from wuku.io.limits import MAX_TEXT
from wuku.io.tables import table_lines

_PDFIUM = Lock()  # it is not safe in threads
_MARGIN = 0.1  # of a page's height, at the top and the bottom
_CELL_GAP = 1.2  # character heights
_RAISED_SIZE = 0.8  # of the character before
_PAGE_NUMBER = re.compile(r"[第共]\s*\d+\s*[页頁]|^\W*(?:page )?\d+(?:\s*(?:/|of)\s*\d+)?\W*$", re.IGNORECASE)
_RADICALS = re.compile("[\u2f00-\u2fd5]")  # fonts share a glyph between ⽶ and 米, and PDF makers record the first


class _Line(NamedTuple):
    cells: list[str]
    is_in_margin: bool


def _page_lines(page: Any) -> Iterator[_Line]:
    """A wide gap inside a line parts two cells of a table."""
    from pypdfium2.raw import FPDFText_GetUnicode, FPDFText_IsGenerated

    _, page_bottom, _, page_top = page.get_bbox()
    margin = _MARGIN * (page_top - page_bottom)
    cells: list[str] = []
    blank = ""
    last_right = last_bottom = last_top = 0.0

    def line() -> _Line:
        texts = [cell.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for cell in cells]
        texts = [_RADICALS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text) for text in texts]
        return _Line(texts, last_top < page_bottom + margin or last_bottom > page_top - margin)

    with closing(page.get_textpage()) as layer:
        for index in range(layer.count_chars()):
            character = chr(FPDFText_GetUnicode(layer, index)).replace("\x02", "-")  # its mark for a hyphen
            if character.isspace() or character < " ":
                blank += "" if character == " " and FPDFText_IsGenerated(layer, index) else character
                continue
            left, bottom, right, top = layer.get_charbox(index, loose=True)
            height = last_top - last_bottom
            if cells and (top <= last_bottom + height / 4 or bottom >= last_top - height / 4):
                yield line()
                cells = []
            if not cells or left - last_right > _CELL_GAP * height:
                cells.append("")
            elif " " in blank or left - last_right > height / 5 and (cells[-1][-1] + character).isascii():
                cells[-1] += " "
            is_raised = cells[-1] and top - bottom < _RAISED_SIZE * height and bottom > last_bottom + height / 5
            cells[-1] += raised(character) if is_raised else character
            blank, last_right = "", right
            if not is_raised:
                last_bottom, last_top = bottom, top
    if cells:
        yield line()


def _page_text(lines: list[_Line], margin_texts: set[str]) -> str:
    """Page numbers and repeated headers are left out, since they would stand in the middle of a sentence."""
    body, seen = [], set(margin_texts)
    for line in lines:
        if line.is_in_margin:
            words = "".join(_PAGE_NUMBER.sub("", cell) for cell in line.cells).strip(" ，,/")
            if not words or words in seen or _PAGE_NUMBER.fullmatch(" ".join(line.cells)):
                continue
            margin_texts.add(words)
        body.append(line.cells)
    tables = (table_lines(list(rows)) for _, rows in groupby(body, len))
    return "\n".join("".join(line) for table in tables for line in table)


def read_pdf(path: Path) -> list[str]:
    """The text of each page. Reading stops once it is past the limit for a text."""
    import pypdfium2

    pages: list[str] = []
    margin_texts: set[str] = set()
    size = 0
    try:
        with path.open("rb") as file, _PDFIUM, closing(pypdfium2.PdfDocument(file)) as document:
            while len(pages) < len(document) and size <= MAX_TEXT:
                with closing(document[len(pages)]) as page:
                    pages.append(_page_text(list(_page_lines(page)), margin_texts))
                size += len(pages[-1])
    except pypdfium2.PdfiumError as error:
        problem = "needs a password" if "password" in str(error).lower() else "is not a PDF, or is damaged"
        raise InputError(path, None, problem) from error
    if not size:
        raise InputError(path, None, "has no text layer, so it may be a scan; run OCR on it first")
    if blank := [str(number) for number, text in enumerate(pages, 1) if not text]:
        warn(path, f"these pages have no text layer, and are not read: {', '.join(blank)}")
    return pages
