"""From HTML to lines of clean text."""

import re
from collections.abc import Callable, Container, Iterator
from functools import cache
from typing import TypeAlias

from lxml import etree
from lxml.cssselect import CSSSelector

Element: TypeAlias = etree._Element
Test = Callable[[Element], bool]

_PARSER = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)
_BLOCKS = {"br", "hr", "p", "div", "li", "ul", "ol", "dl", "dd", "dt", "tr", "blockquote", "pre", "center"}
_UNREAD = {"script", "style", "noscript", "svg", "annotation", "rt", "rp"}
_BREAK = "\0"  # the HTML parser lets none through
_EDGES = dict.fromkeys(_BLOCKS, _BREAK) | {"td": " ", "th": " "}
_CITATION = re.compile(r"\s*[\[［].*[\]］]\s*", re.DOTALL)
_EXPONENT = re.compile(r"[-+]?[0-9]+(?:[./][0-9]+)?")
_RAISED = str.maketrans("0123456789-+./", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺˙ᐟ")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

# Unicode sets these code points aside for a program's own use. They hold a place until a line is whole.
GAP = "\ufdd0"  # something that is no part of the sentence, such as a citation mark
LOST = "\ufdd1"  # something that may be part of it, and could not be read
LOST_NUMBER = "\ufdd2"  # the same, with digits in it
_POWER = "\ufdd3"  # before a superscript number
_INDEX = "\ufdd4"  # before a subscript number
_MARKS = re.compile("[\ufdd0-\ufdd4]+")
_DIGIT = re.compile(r"[\d〇零一二两三四五六七八九十百千万亿]")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u200e\u200f\ufeff\xad]")
_WIDE = re.compile("[\u3001-\u9fff\uff00-\uffef]")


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
    return [line for line in blocks_of(element, skip, ()) if isinstance(line, str)]


def blocks_of(element: Element, skip: Test | None, whole: Container[str]) -> Iterator[str | Element]:
    """The same lines, but an element whose tag is in `whole` stands among them unread."""
    parts: list[str | Element] = []
    _gather(element, skip, whole, parts)
    run: list[str] = []
    for part in (*parts, None):
        if isinstance(part, str):
            run.append(part)
            continue
        yield from filter(None, (tidy(without_marks(line)) for line in "".join(run).split(_BREAK)))
        run.clear()
        if part is not None:
            yield part


def text_of(element: Element, skip: Test | None = None) -> str:
    return " ".join(lines_of(element, skip))


def first_text(element: Element, css: str, skip: Test | None = None) -> str:
    return next((text_of(found, skip) for found in select(element, css)), "")


def _gather(element: Element, skip: Test | None, whole: Container[str], parts: list[str | Element]) -> None:
    parts.append(element.text or "")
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
            parts.append(edge)
            _gather(child, skip, whole, parts)
            parts.append(edge)
        parts.append(child.tail or "")


def _small_text(element: Element) -> str:
    text = "".join(element.itertext())
    if element.tag == "sub":
        return _INDEX + text + GAP if text.isdecimal() else text
    if (element.tail or "").startswith(("⁄", "/")) and getattr(element.getnext(), "tag", "") == "sub":
        return f" {text}"  # the numerator of 4<sup>1</sup>⁄<sub>2</sub>
    return superscript(text)


def superscript(text: str) -> str:
    """What stands for the text of a `sup`, until `without_marks` has seen its neighbours."""
    number = text.strip().replace("−", "-").replace("–", "-")
    if _CITATION.fullmatch(text):
        return GAP
    return _POWER + number + GAP if _EXPONENT.fullmatch(number) else text


def without_marks(line: str) -> str:
    """Settle each mark by its neighbours, so that no two numbers run together."""
    if not _MARKS.search(line):
        return line.replace("⁄", "/")
    # 10^5 and not 10⁵, which Unicode normalisation would make 105.
    line = re.sub(f"(?<=[0-9]){GAP}*{_POWER}", "^", line)
    line = re.sub(f"{_POWER}([^{GAP}]*){GAP}", lambda power: power[1].translate(_RAISED), line)
    line = re.sub(f"(?<=[0-9]){_INDEX}([0-9]+)", lambda index: index[1].translate(_LOWERED), line)
    return _MARKS.sub(_filler, line.replace(_INDEX, "")).replace("⁄", "/")


def _filler(marks: re.Match[str]) -> str:
    line, (start, end) = marks.string, marks.span()
    before, after = line[max(start - 2, 0) : start], line[end : end + 2]
    # A space or a comma keeps no numbers apart, as 3 500 and 3,500 are numbers too.
    parts_numbers = before.rstrip(" \xa0,.")[-1:].isdecimal() and after.lstrip(" \xa0,.")[:1].isdecimal()
    parts_words = (LOST in marks[0] or LOST_NUMBER in marks[0]) and before[-1:].isalnum() and after[:1].isalnum()
    cuts_number = LOST_NUMBER in marks[0] and _DIGIT.search(before.strip()[-1:] + after.strip()[:1])
    return "…" if parts_numbers or parts_words or cuts_number else ""
