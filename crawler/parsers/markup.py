"""From HTML to lines of clean text."""

from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import Any, TypeAlias

from cssselect.xpath import GenericTranslator, XPathExpr
from lxml import etree

from crawler.parsers.gaps import GAP, subscript, superscript, without_marks
from crawler.whitespace import tidy

Element: TypeAlias = etree._Element
Test = Callable[[Element], bool]

_PARSER = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)
_BLOCKS = {"br", "hr", "p", "div", "li", "ul", "ol", "dl", "dd", "dt", "tr", "blockquote", "pre", "center"}
_UNREAD = {"script", "style", "noscript", "svg", "annotation", "rt", "rp", "s", "del", "strike"}
_BREAK = "\0"  # the HTML parser lets none through
_EDGES = dict.fromkeys(_BLOCKS, _BREAK) | {"td": " ", "th": " "}


def parse_html(html: str) -> Element:
    root = etree.fromstring(html.encode(), _PARSER)
    return etree.Element("html") if root is None else root


class _Translator(GenericTranslator):
    def xpath_attrib_includes(self, xpath: XPathExpr, name: str, value: str | None) -> XPathExpr:
        """The exact test for a class is slow, so a plain search for its name comes first."""
        xpath.add_condition(f"contains({name}, {self.xpath_literal(value or '')})")
        return super().xpath_attrib_includes(xpath, name, value)


@cache
def _selector(css: str) -> etree.XPath:
    return etree.XPath(_Translator().css_to_xpath(css))


def select(element: Element, css: str) -> list[Element]:
    return _selector(css)(element)


def classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def lines_of(element: Element, skip: Test | None = None) -> list[str]:
    """The text as a browser breaks it into lines, without citation marks and the descendants that `skip` names."""
    parts: list[Any] = [element.text or ""]
    if len(element):
        _gather(element, skip, (), parts)
    return _lines(parts)


def blocks_of(element: Element, skip: Test | None, whole: Container[str]) -> Iterator[str | Element]:
    """The same lines, but an element whose tag is in `whole` stands among them unread."""
    parts: list[Any] = [element.text or ""]
    _gather(element, skip, whole, parts)
    for is_text, run in groupby(parts, lambda part: isinstance(part, str)):
        items = list(run)
        yield from _lines(items) if is_text else items


def _lines(parts: Iterable[str]) -> list[str]:
    text = "".join(parts).strip(_BREAK)
    if text.isprintable() and " " not in text and "⁄" not in text:  # most paragraphs and cells
        return [text] if text else []
    return [line for part in text.split(_BREAK) if part and (line := tidy(without_marks(part)))]


def text_of(element: Element, skip: Test | None = None) -> str:
    return " ".join(lines_of(element, skip))


def first_text(element: Element, css: str, skip: Test | None = None) -> str:
    return next((text_of(found, skip) for found in select(element, css)), "")


def _gather(element: Element, skip: Test | None, whole: Container[str], parts: list[str | Element]) -> None:
    for child in element:
        tag = child.tag
        if tag in _UNREAD or (skip and skip(child)):
            parts.append(_BREAK if tag == "table" else GAP)
        elif tag in whole:
            parts.append(child)
        elif tag in ("sup", "sub"):
            parts.append(_small_text(child))
        else:
            edge = _EDGES.get(tag, "")
            parts.append(edge + (child.text or ""))
            if len(child):
                _gather(child, skip, whole, parts)
            parts.append(edge)
        parts.append(child.tail or "")


def _small_text(element: Element) -> str:
    text = "".join(element.itertext())
    if element.tag == "sub":
        return subscript(text)
    if (element.tail or "").startswith(("⁄", "/")) and getattr(element.getnext(), "tag", "") == "sub":
        return f" {text}"  # the numerator of 4<sup>1</sup>⁄<sub>2</sub>
    return superscript(text)
