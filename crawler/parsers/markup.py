"""From the bytes of a page to lines of clean text."""

import re
from collections.abc import Callable
from functools import cache
from typing import TypeAlias

import chardet
from lxml import etree
from lxml.cssselect import CSSSelector

from wuku.io.files import ENCODINGS

Element: TypeAlias = etree._Element
Test = Callable[[Element], bool]

_PARSER = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)
_ASCII = bytes(range(128))
_SAMPLE_BYTES = 40_000  # reaches well past the title
_BLOCKS = {"br", "hr", "p", "div", "li", "ul", "ol", "dl", "dd", "dt", "tr", "blockquote", "pre", "center"}
_UNREAD = {"script", "style", "noscript", "svg", "annotation", "rt", "rp"}
_BREAK = "\0"  # the HTML parser lets none through
_EDGES = dict.fromkeys(_BLOCKS, _BREAK) | {"td": " ", "th": " "}
_CITATION = re.compile(r"\s*[\[［].*[\]］]\s*", re.DOTALL)
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u200e\u200f\ufeff\xad]")
_WIDE = re.compile("[\u3001-\u9fff\uff00-\uffef]")


def decode(body: bytes) -> str:
    """Judge by the bytes: a page that was saved again often declares an encoding that it no longer has."""
    sample = body if b"\0" in body[:_SAMPLE_BYTES] else body.lstrip(_ASCII)  # inline scripts can precede the title
    guess = chardet.detect(
        sample, max_bytes=_SAMPLE_BYTES, include_encodings=(*ENCODINGS, "big5"), no_match_encoding="utf-8"
    )
    return body.decode(guess["encoding"] or "utf-8", "replace")


def parse_html(html: str) -> Element:
    root = etree.fromstring(html.encode(), _PARSER)
    return etree.Element("html") if root is None else root


@cache
def _selector(css: str) -> CSSSelector:
    return CSSSelector(css)


def select(element: Element, css: str) -> list[Element]:
    return _selector(css)(element)


def classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def tidy(text: str) -> str:
    """Collapse white space. A line break of the source is no space between Chinese characters."""
    whole = ""
    for line in _INVISIBLE.sub("", text).split("\n"):
        if line := " ".join(line.split()):
            whole += f" {line}" if whole and not _WIDE.search(whole[-1] + line[0]) else line
    return whole


def plain_lines(text: str) -> list[str]:
    return [line for line in map(tidy, text.splitlines()) if line]


def lines_of(element: Element, skip: Test | None = None) -> list[str]:
    """The text as a browser breaks it into lines, without citation marks and the descendants that `skip` names."""
    parts: list[str] = []
    _gather(element, skip, parts)
    return [line for line in map(tidy, "".join(parts).split(_BREAK)) if line]


def text_of(element: Element, skip: Test | None = None) -> str:
    return " ".join(lines_of(element, skip))


def first_text(element: Element, css: str, skip: Test | None = None) -> str:
    return next((text_of(found, skip) for found in select(element, css)), "")


def _gather(element: Element, skip: Test | None, parts: list[str]) -> None:
    parts.append(element.text or "")
    for child in element:
        tag = child.tag
        if tag in _UNREAD or (skip and skip(child)):
            pass
        elif tag == "sup":
            raised = "".join(child.itertext())
            if not _CITATION.fullmatch(raised):
                parts.append(raised.translate(_RAISED))  # or 10<sup>3</sup> would read as 103
        else:
            edge = _EDGES.get(tag, "")
            parts.append(edge)
            _gather(child, skip, parts)
            parts.append(edge)
        parts.append(child.tail or "")
