"""Baidu Baike's pages: the classic layout, and the current one, whose class names end in changing hashes."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import quote, urlsplit

from crawler.domain import Domain
from crawler.outcomes import Miss, Outcome
from crawler.parsers.html_tables import table_paragraphs
from crawler.parsers.markup import Element, classes, lines_of, parse_html, select, text_of
from crawler.parsers.page import Heading, Page, Paragraph, Sense, make_entry
from crawler.whitespace import tidy

_PAGE_DATA = re.compile(r"window\.PAGE_DATA\s*=\s*(?=\{)")
_HISTORY_LINK = re.compile(r'/historylist/[^"/]*/(\d+)')
_CLUTTER = re.compile(
    "sup-anchor|sup--|J-supWrap|toggle|lemma-album|lemma-picture|edit-icon|editLemma|audio-play|title-prefix"
)
_CLASS = re.compile(r"\.([\w-]+)")
_KEY_PADDING = re.compile(r"(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")
_NAVIGATION = re.compile(r'<div class="(?:anchor|catalog)-list[^<>]*+>(?:[^<]++|<(?!/?div))*+</div>')

LinkedPair = tuple[str, str, list[str]]  # key, value, and the paths that the value links to


def item_path(title: str, lemma_id: int | None = None) -> str:
    return f"/item/{quote(title, safe='')}" + (f"/{lemma_id}" if lemma_id else "")


def parse_baike(html: str, domain: Domain) -> Page:
    part = _NAVIGATION.sub("", _entry_part(html))
    root = parse_html(part)

    def find(*selectors: str) -> list[Element]:
        """Searching the source for a class is much quicker than searching the tree, and mostly shows it absent."""
        css = ", ".join(css for css in selectors if all(name in part for name in _CLASS.findall(css)))
        return select(root, css) if css else []

    def first(*selectors: str) -> str:
        return next(map(text_of, find(*selectors)), "")

    if find("div.lemmaWgt-subLemmaListTitle"):
        return _list_of_senses(_linked_senses(find("div.para a", "ul.para-list a")))
    if find("div.errorBox"):
        raise Miss(Outcome.NOT_FOUND, "Baike's page for a missing entry")
    if title := first("h1.J-lemma-title"):
        data = json.JSONDecoder().raw_decode(html, found.end())[0] if (found := _PAGE_DATA.search(html)) else {}
        lemma_id, label = data.get("lemmaId"), data.get("lemmaDesc") or ""
        tags = [kind.get("path", "") for kind in (data.get("extData") or {}).get("classify") or []]
        senses = _navigation_senses(data)
        facts = list(_facts(find("div.J-basic-info dt"))) or list(_card_facts(data.get("card") or {}))
        blocks = _current_blocks(find("div.J-summary", "div.J-lemma-content")) or find("div.J-summary")
    else:
        title = next((text_of(h1) for h1 in root.iter("h1") if _is_classic_title(h1)), "")
        lemma_id = history[1] if (history := _HISTORY_LINK.search(html)) else None
        label = first("dd.lemmaWgt-lemmaTitle-title h2", "div.lemma-desc").strip("（）")
        tags = [text_of(tag) for tag in find("span.taglist")]
        senses = _linked_senses(find("ul.polysemantList-wrapper a"))
        label = label or (first("ul.polysemantList-wrapper span.selected") if senses else "")
        facts = list(_facts(find("dt.basicInfo-item")))
        blocks = list(filter(_is_classic_block, root.iter("div", "h2", "h3", "table"))) or find("div.lemma-summary")
    paragraphs = list(_paragraphs(blocks, domain))
    if senses and not facts and not paragraphs:
        return _list_of_senses(senses)
    identity = "/".join(str(part) for part in (title, lemma_id or label) if part)
    entry = make_entry("baike", identity, title, (fact[:2] for fact in facts), paragraphs, sense=label)
    links = [(key, path) for key, _, paths in facts for path in paths]
    return Page(entry, Sense(label or title, tags=" ".join(tags)), senses, links)


def _entry_part(html: str) -> str:
    """In the classic layout, menus, references and the side column are most of the page, and need no parsing."""
    start = html.find('<div class="body-wrapper')
    last_paragraph = html.rfind('class="para') if start >= 0 else -1
    end = html.find('<div class="side-content"', last_paragraph) if last_paragraph >= 0 else -1
    if end < 0 or html.find('class="basicInfo-item', end) >= 0:
        return html
    references = html.find('<dl class="lemma-reference', last_paragraph, end)
    if references < 0:
        return html[start:end]
    tags = html.find('<div id="open-tag"', references, end)
    return html[start:references] + (html[tags:end] if tags >= 0 else "")


@lru_cache(maxsize=1024)
def _names_clutter(names: str | None) -> bool:
    return bool(names and _CLUTTER.search(names))


def _is_clutter(element: Element) -> bool:
    return _names_clutter(element.get("class")) or element.get("data-tag") == "ref"


def _is_value_clutter(element: Element) -> bool:
    """The buttons that fold a long value are known by their words, as the current layout hashes their classes."""
    return _is_clutter(element) or "".join(element.itertext()).strip() in ("展开", "收起")


def _is_inset(element: Element) -> bool:
    """Inside a paragraph, only pictures, albums and videos are divs."""
    return (element.tag == "div" and not _is_paragraph(element)) or _is_clutter(element)


def _current_blocks(parts: list[Element]) -> list[Element]:
    return list(dict.fromkeys(block for part in parts for block in filter(_is_current_block, part.iterdescendants())))


def _is_current_block(element: Element) -> bool:
    if (tag := element.tag) in ("h2", "h3") and element.getparent().get("data-tag") == "header":
        return True
    return tag == "table" or element.get("data-tag") == "paragraph"


def _is_classic_title(heading: Element) -> bool:
    return any("lemmaWgt-lemmaTitle-title" in classes(outer) for outer in heading.iterancestors())


def _is_classic_block(element: Element) -> bool:
    if element.tag == "div":
        return "para" in classes(element)
    return not {"title-text", "para-title"}.isdisjoint(classes(element)) or "log-set-param" in element.attrib


def _is_paragraph(element: Element) -> bool:
    return "para" in classes(element) or element.get("data-tag") == "paragraph"


def _paragraphs(blocks: list[Element], domain: Domain) -> Iterator[Paragraph]:
    level = 1
    in_tables: set[Element] = set()  # cells are marked as paragraphs too
    for block in blocks:
        if block in in_tables:
            continue
        if block.tag in ("h2", "h3"):
            level = int(block.tag[1])
            yield Heading(text_of(block, _is_clutter), level)
        elif block.tag == "table":
            in_tables.update(block.iter("div", "h2", "h3", "table"))
            yield from table_paragraphs(block, _is_clutter, level + 1, domain)
        else:  # a summary can be without paragraph marks
            yield from lines_of(block, _is_inset if _is_paragraph(block) else _is_clutter)


def _facts(terms: list[Element]) -> Iterator[LinkedPair]:
    for term in terms:
        value = next(term.itersiblings("dd", "dt"), None)
        if value is not None and value.tag == "dd":
            *_, value = value.iter("dd")  # a long value is cut short, and repeated whole in a nested list
            key = _KEY_PADDING.sub("", text_of(term, _is_clutter)).rstrip("：:")
            yield key, "\n".join(lines_of(value, _is_value_clutter)), list(filter(None, map(_path, value.iter("a"))))


def _card_facts(card: dict[str, Any]) -> Iterator[LinkedPair]:
    for field in (field for side in ("left", "right", "content") for field in card.get(side) or []):
        items = [[run for run in item.get("text") or [] if run.get("tag") != "ref"] for item in field.get("data") or []]
        values = [tidy("".join(run.get("text", "") for run in item)) for item in items]
        paths = [item_path(run["text"], run["lemmaId"]) for item in items for run in item if run.get("lemmaId")]
        yield tidy(field.get("title", "")), (field.get("delimiter") or "\n").join(filter(None, values)), paths


def _path(link: Element) -> str:
    path = urlsplit(link.get("href", "")).path
    return path.removesuffix("/0") if path.startswith(("/item/", "/view/", "/subview/")) else ""


def _linked_senses(links: list[Element]) -> list[Sense]:
    return list(dict.fromkeys(Sense(text_of(link).split("：", 1)[-1], _path(link)) for link in links if _path(link)))


def _navigation_senses(data: dict[str, Any]) -> list[Sense]:
    return [
        Sense(
            lemma["lemmaDesc"], item_path(lemma["lemmaTitle"], lemma["lemmaId"]), " ".join(lemma.get("classify") or [])
        )
        for lemma in (data.get("navigation") or {}).get("lemmas") or []
        if not lemma.get("isCurrent") and lemma["lemmaId"] != data.get("lemmaId")
    ]


def _list_of_senses(senses: list[Sense]) -> Page:
    if not senses:
        raise Miss(Outcome.UNPARSED, "unknown baike layout: a list of senses without links")
    return Page(None, other_senses=senses)
