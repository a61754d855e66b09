"""The tables in an article's text, written out as lines of `key：value`."""

from collections.abc import Iterator

from crawler.domain import Domain
from crawler.parsers.markup import Element, Test, lines_of
from crawler.parsers.page import Heading, Paragraph
from wuku.io.tables import NameLine, html_grid, table_lines


def _rows(table: Element) -> list[Element]:
    return table.xpath("tr | thead/tr | tbody/tr | tfoot/tr")


def is_layout(table: Element) -> bool:
    """Whether the table only sets lists, sections or other tables side by side."""
    rows = _rows(table)
    holds_blocks = len(rows) == 1 and rows[0].xpath("*//ul | *//ol | *//dl | *//table")
    return bool(holds_blocks or table.xpath(".//h2 | .//h3 | .//h4"))


def table_paragraphs(table: Element, skip: Test, level: int, domain: Domain) -> Iterator[Paragraph]:
    """A variant that has a row or a column to itself becomes a heading of this level, above its own lines."""
    for caption in table.iterchildren("caption"):
        yield from lines_of(caption, skip)
    grid = html_grid((row.iterchildren("th", "td") for row in _rows(table)), lambda cell: lines_of(cell, skip))
    for line in table_lines(grid, domain.is_unit):
        yield Heading(line[0], level) if isinstance(line, NameLine) else "".join(line)
