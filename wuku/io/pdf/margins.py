"""Leaving out page numbers and running headers, which would stand in the middle of a sentence or a table."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from wuku.io.pdf.lines import Line

_MARGIN = 0.15  # of a page's height, at the top and the bottom
_MOST_LINES = 2  # in a header or a footer
_REACH = 2  # pages, since left and right pages can differ
_PAGE_NUMBER = re.compile(r"[第共]\s*\d+\s*[页頁]|^\W*(?:page )?\d+(?:\s*(?:/|of)\s*\d+)?\W*$", re.IGNORECASE)


class Page(NamedTuple):
    lines: list[Line]
    bottom: float
    top: float

    def is_in_margin(self, line: Line) -> bool:
        return not _MARGIN < (line[0].base - self.bottom) / (self.top - self.bottom or 1) < 1 - _MARGIN

    def outer_lines(self) -> Iterator[Line]:
        """Those in a margin that white space sets apart from the rest."""
        downwards = sorted(self.lines, key=lambda line: -line[0].base)
        for inwards in (downwards, downwards[::-1]):
            apart = 0
            for count, line in enumerate(inwards[:_MOST_LINES], 1):
                if not self.is_in_margin(line):
                    break
                if _stands_apart(line, inwards[count : count + 2]):
                    apart = count
            yield from inwards[:apart]


def _stands_apart(line: Line, following: list[Line]) -> bool:
    """The rows of a roomy table are far apart too, but evenly so."""
    size = line[0].size
    gaps = [abs(one[0].base - other[0].base) for one, other in pairwise([line, *following])]
    is_in_step = len(gaps) > 1 and abs(gaps[0] - gaps[1]) < size / 10
    return not gaps or gaps[0] > 2 * size and not is_in_step


def _without_page_number(line: Line) -> str:
    if _PAGE_NUMBER.fullmatch(" ".join(piece.text for piece in line)):
        return ""
    return "".join(_PAGE_NUMBER.sub("", piece.text) for piece in line).strip(" ，,/")


def bodies(pages: list[Page]) -> Iterator[list[Line]]:
    """The lines of each page. A header can name the subject, so that of the first page stays, and a large one once."""
    outer = [{id(line): _without_page_number(line) for line in page.outer_lines()} for page in pages]
    for number, page in enumerate(pages):
        near = outer[max(0, number - _REACH) : number], outer[number + 1 : number + 1 + _REACH]
        earlier, later = ({words for lines in side for words in lines.values()} for side in near)
        usual_size = median([line[0].size for line in page.lines] or [0])
        headers, body = [], []
        for line in page.lines:
            words = outer[number].get(id(line))
            if words is None or words and words not in earlier | later:
                body.append(line)
            elif words and words not in earlier and 2 * line[0].base > page.bottom + page.top:
                headers += [line] if not number or line[0].size > 1.1 * usual_size else []
        yield headers + body
