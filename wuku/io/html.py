"""The main text of a web page, with its headings and table rows."""

import re
import warnings
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import lxml.html

from wuku.errors import WukuError
from wuku.io.metadata import page_date, page_title, page_url
from wuku.io.tables import Row, html_grid, plain_grid, table_lines
from wuku.io.wrapping import paragraphs
from wuku.text.superscripts import raised

_BLOCKS = {
    *("address", "article", "blockquote", "body", "br", "caption", "center", "dd", "div", "dl", "dt", "figcaption"),
    *("form", "header", "hr", "li", "main", "ol", "p", "pre", "section", "table", "td", "th", "tr", "ul"),
}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_UNREAD = {
    *("annotation", "aside", "button", "del", "footer", "head", "iframe", "nav", "noscript", "rp", "rt", "s"),
    *("script", "select", "style", "svg", "template", "textarea"),
}
_HIDDEN = re.compile(r"display\s*:\s*none|editsection|edit-icon|navbox|sortkey|catlinks|(?:^| )toc(?: |$)")
_WIDE = "[\u3001-\u9fff\uff00-\uffef]"
_SOURCE_BREAK = re.compile(rf"(?<={_WIDE})[ \t]*\n\s*|(?<!\s)[ \t]*\n\s*(?={_WIDE})")  # is no space in Chinese
_NOT_WORDS = re.compile(r"\[[^][]*]|[\W\d_]")
_LONGEST_CELL = 300  # characters; a table with more in a cell lays out the page
_ANCHOR = 10  # letters, which tell a line of the main text from a line of a menu
_LONGEST_NAME = 16  # characters; a longer link on a line of its own is the headline of another page
_DEEPEST = 256
_BYLINE_REACH = 6  # lines, from the title
_PAIR = re.compile("[^：，。]{2,10}：[^。]{1,40}")
_SHORT_PAGE = 250  # characters; in less, trafilatura tells nothing apart


class MainText(NamedTuple):
    title: str | None
    paragraphs: list[str]
    url: str | None = None
    date: str | None = None


class _Line(NamedTuple):
    text: str
    kind: str  # a heading's tag, "row", "links" or "prose"


class _Lines:
    """The text of an element, broken into lines as a browser breaks it."""

    def __init__(self, element: Any) -> None:
        self.lines: list[_Line] = []
        self._parts: list[str] = []
        self._linked = 0
        self._read(element)
        self._end_line()

    def _end_line(self, kind: str = "prose") -> None:
        if text := " ".join(_SOURCE_BREAK.sub("", "".join(self._parts)).split()):
            self.lines.append(_Line(text, "links" if kind == "prose" and self._linked > 0.8 * len(text) else kind))
        self._parts, self._linked = [], 0

    def _read(self, element: Any) -> None:
        self._parts.append(element.text or "")
        for child in element:
            if _is_shown(child):
                self._read_child(child)
            self._parts.append(child.tail or "")

    def _read_child(self, child: Any) -> None:
        if child.tag == "sup":
            self._parts.append(raised(child.text_content()))
        elif child.tag in _HEADINGS:
            self._end_line()
            self._parts.append(_cell_text(child))
            self._end_line(child.tag)
        elif child.tag in _BLOCKS:
            self._end_line()
            if child.tag == "pre":
                self.lines += (
                    _Line(line.strip(), "prose") for line in child.text_content().splitlines() if line.strip()
                )
            elif rows := _grid(child) if child.tag == "table" else _definitions(child) if child.tag == "dl" else []:
                self.lines += (_Line(_cell_text(caption), "row") for caption in child.findall("caption"))
                self.lines += (_Line("".join(line), "row") for line in table_lines(rows))
            else:
                self._read(child)
                self._end_line()
        else:
            self._read(child)
            self._linked += len(child.text_content().strip()) if child.tag == "a" else 0


def _is_shown(element: Any) -> bool:
    if not isinstance(element.tag, str) or element.tag in _UNREAD or element.get("hidden") is not None:
        return False
    return not _HIDDEN.search(f"{element.get('style')} {element.get('class')}")


def _cell_lines(cell: Any) -> list[str]:
    return [line.text for line in _Lines(cell).lines]


def _cell_text(cell: Any) -> str:
    return " ".join(_cell_lines(cell))


def _definitions(listing: Any) -> list[Row]:
    rows = []
    key = ""
    children = listing.xpath("*[not(self::div)] | div/*")
    if {child.tag for child in children} == {"dt", "dd"}:
        for child in children:
            if child.tag == "dd":
                rows.append([key, "；".join(_cell_lines(child))])
            else:
                key = "".join(_cell_text(child).split())
    return plain_grid(rows)


def _grid(table: Any) -> list[Row]:
    """The rows of a table of data, or none of a table that lays out the page."""
    is_infobox = "infobox" in table.get("class", "")
    if not is_infobox and table.xpath(".//table | .//h1 | .//h2"):
        return []
    rows = (filter(_is_shown, row.xpath("td | th")) for row in filter(_is_shown, table.xpath("tr | */tr")))
    grid = html_grid(rows, _cell_lines)
    return grid if is_infobox or all(len(cell.value) <= _LONGEST_CELL for row in grid for cell in row) else []


def _main_words(root: Any) -> str | None:
    warnings.filterwarnings("ignore", "SOCKS support")  # from trafilatura's downloader, which is not used
    import trafilatura

    return trafilatura.extract(root, fast=True, include_comments=False)


def _main_lines(lines: list[_Line], main: str) -> list[_Line]:
    """All that lies between the first and last lines of `main`, with the headings and rows that adjoin them."""
    main = _NOT_WORDS.sub("", main)

    def anchors(order: range) -> Iterator[int]:
        for index in order:
            letters = _NOT_WORDS.sub("", lines[index].text)
            if lines[index].kind != "links" and len(letters) >= _ANCHOR and letters[: 3 * _ANCHOR] in main:
                yield index

    def adjoins(index: int) -> bool:
        if not 0 <= index < len(lines) or lines[index].kind == "links":
            return False
        text, kind = lines[index]
        return kind != "prose" or bool(_PAIR.fullmatch(text)) or _NOT_WORDS.sub("", text) in main

    first = next(anchors(range(len(lines))), 0)
    last = next(anchors(range(len(lines) - 1, -1, -1)), len(lines) - 1)
    while adjoins(first - 1):
        first -= 1
    while adjoins(last + 1):
        last += 1
    return [line for line in lines[first : last + 1] if line.kind != "links" or len(line.text) <= _LONGEST_NAME]


def main_text(html: str) -> MainText:
    """Trafilatura tells where the main text lies. It loses cells and joins digits, so the lines are made here."""
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    if (root := lxml.etree.fromstring(html.encode(errors="replace"), parser)) is None:
        return MainText(None, [])
    lxml.etree.strip_tags(root, "font", "b", "i", "u", "strong", "em")  # old pages open hundreds, and close none
    if root.xpath(f"boolean({'/*' * _DEEPEST})"):
        raise WukuError(f"the page nests its elements more than {_DEEPEST} deep")
    lines = _Lines(root).lines
    title = page_title(root, [(line.kind, line.text) for line in lines if line.kind in _HEADINGS])
    top = next((index for index, line in enumerate(lines) if line.text == title), 0)
    url, date = page_url(root, html), page_date(root, [line.text for line in lines[top : top + _BYLINE_REACH]])
    is_long = sum(len(line.text) for line in lines if line.kind != "links") > _SHORT_PAGE
    if is_long and (main := _main_words(root)):
        lines = _main_lines(lines, main)
    else:  # a link over some rows names their thing
        ahead = pairwise([*lines, _Line("", "prose")])
        lines = [line for line, following in ahead if line.kind != "links" or following.kind == "row"]
    texts: list[str] = []
    for kind, run in groupby(
        (line for line in lines if (line.kind, line.text) != ("h1", title)), lambda line: line.kind
    ):
        texts += (paragraphs if kind == "prose" else list)([line.text for line in run])
    return MainText(title, texts, url, date)
