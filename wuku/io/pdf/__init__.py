"""The text layer of a PDF."""

from contextlib import closing
from pathlib import Path
from threading import Lock
from typing import Any

import pypdfium2
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

from wuku.errors import InputError, warn
from wuku.io.limits import MAX_TEXT
from wuku.io.pdf.lines import read_page
from wuku.io.pdf.margins import Page, bodies
from wuku.io.pdf.text import text_and_page_starts

_PDFIUM = Lock()  # it is not safe in threads
_LONGEST_STAMP, _LONGEST_MARGINS = 30, 100  # characters
_PICTURE, _WHOLE_PAGE = 0.1, 0.8  # of a page's area


def _is_scan(source: Any, page: Page) -> bool:
    """Whether it is a picture, with at most a scanner's stamp, a header or a page number for text."""
    size = sum(len(piece.text) for line in page.lines for piece in line)
    has_body = not all(map(page.is_in_margin, page.lines))
    if size > (_LONGEST_STAMP if has_body else _LONGEST_MARGINS):
        return False
    boxes = (image.get_bounds() for image in source.get_objects([FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return not size or area > (_WHOLE_PAGE if has_body else _PICTURE) * source.get_width() * source.get_height()


def _pages(path: Path) -> tuple[list[Page], list[int]]:
    """Each page, and the numbers of those with no text layer."""
    pages: list[Page] = []
    scans, size, watermark = [], 0, ""
    with path.open("rb") as file, _PDFIUM, closing(pypdfium2.PdfDocument(file)) as document:
        for number in range(1, len(document) + 1):
            with closing(document[number - 1]) as source:
                lines, slanted = read_page(source, number)
                pages.append(Page(lines, *source.get_bbox()[1::2]))
                scans += [number] if _is_scan(source, pages[-1]) else []
            watermark = watermark or slanted
            if (size := size + sum(len(piece.text) for line in lines for piece in line)) > MAX_TEXT:
                raise InputError(path, None, f"is longer than the limit of {MAX_TEXT:,} characters")
    if watermark:
        warn(path, f"slanted text is taken for a watermark, and is not read: {watermark[:20]!r}")
    return pages, scans


def read_pdf(path: Path) -> tuple[str, list[int]]:
    """The text, with a paragraph on each line, and the offset at which each page begins."""
    try:
        pages, scans = _pages(path)
    except pypdfium2.PdfiumError as error:
        problem = "needs a password" if "password" in str(error).lower() else "is not a PDF, or is damaged"
        raise InputError(path, None, problem) from error
    if len(scans) == len(pages):
        raise InputError(path, None, "has no text layer that can be read, so it may be a scan; run OCR on it first")
    if scans:
        warn(path, f"these pages have no text layer, and are not read: {', '.join(map(str, scans))}")
    return text_and_page_starts((piece for lines in bodies(pages) for line in lines for piece in line), len(pages))
