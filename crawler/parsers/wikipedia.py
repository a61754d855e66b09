"""Chinese Wikipedia's articles, disambiguation pages and categories, as rendered in HTML."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from lxml import etree
from opencc import OpenCC

from crawler.names import Name
from crawler.outcomes import Miss, Outcome
from crawler.parsers.markup import Element, classes, first_text, lines_of, parse_html, select, text_of
from crawler.parsers.page import Listing, Page, Sense, make_entry
from wuku.records import Entry

SITE = "https://zh.wikipedia.org"
APPENDIX = re.compile(
    "(参考|参见|参看|参阅|另见|外部[链连]|相关([条链连]|$)|注[释脚解]|脚注|附注|备注|(资料)?来源|引用|文献|书目|[延扩][伸展]阅读|图[集库片])"
)
_CLUTTER = {
    *("reference", "mw-ref", "mw-editsection", "noprint", "error", "mw-cite-backlink", "sortkey", "Z3988"),
    *("thumb", "thumbcaption", "gallery", "infobox-caption", "navbar", "PopUpMediaTransform", "NavToggle"),
}
_NOT_PROSE = {
    *("hatnote", "dablink", "rellink", "toc", "navbox", "metadata", "noteTA", "infobox", "sistersitebox", "side-box"),
    *("reflist", "references", "refbegin", "references-small", "mw-references-wrap", "citation", "NavHead"),
    *("floatright", "floatleft", "shortdescription", "mw-heading"),
}
_NOT_PROSE_TAGS = {"table", "figure", "dt", "h1", "h2", "h3", "h4", "h5", "h6"}
_HIDDEN = re.compile(r"display:\s*none")
_OTHER_NAMESPACE = re.compile(r"(File|Category|Template|Help|Special|Wikipedia|Portal|User|Draft|Module|\w*[Tt]alk):")
_STORED_TITLE = re.compile(r'"wgTitle":\s*("(?:[^"\\]|\\.)*")')
_CURSORS = ("pagefrom", "subcatfrom")


@cache
def _converter() -> OpenCC:
    return OpenCC("t2s")


def simplified(text: str) -> str:
    return _converter().convert(text)


def article_path(title: str) -> str:
    return "/wiki/" + quote(title.replace(" ", "_"), safe="/:(),")


def wikipedia_entry(stored_title: str, title: str, infobox: Iterable[tuple[str, str]], text: Iterable[str]) -> Entry:
    """The title as stored is the same in a dump and in every script variant of the page, so it makes the id."""
    pairs = [(simplified(key), simplified(value)) for key, value in infobox]
    url = SITE + article_path(stored_title)  # the licence asks for attribution
    return make_entry("wikipedia", simplified(stored_title), simplified(title), pairs, map(simplified, text), url=url)


def parse_wikipedia(html: str) -> Page:
    root = parse_html(html)
    if select(root, "div.noarticletext"):
        raise Miss(Outcome.NOT_FOUND, "Wikipedia's page for a missing article")
    title = first_text(root, "h1#firstHeading", _is_clutter)
    bodies = select(root, "#mw-content-text .mw-parser-output") or select(root, "#mw-content-text")
    if not bodies or _OTHER_NAMESPACE.match(title):
        raise Miss(Outcome.UNPARSED, "unknown wikipedia layout: found no article")
    body = max(bodies, key=lambda element: len(list(element.iter())))  # notices have wrappers of their own
    etree.strip_tags(body, "section")
    if select(body, "#disambigbox, #disambig, .dmbox") or "mw:PageProp/disambiguation" in html:
        items = [item for block in _prose_blocks(body) for item in block.iter("li")]
        if senses := [
            Sense(simplified(text_of(item, _is_clutter)), paths[0]) for item in items if (paths := _paths(item))
        ]:
            return Page(None, other_senses=senses)
        raise Miss(Outcome.AMBIGUOUS, "a disambiguation page that links to no article")
    rows = [row for box in select(body, "table.infobox") if not _is_clutter(box) for row in _infobox_rows(box)]
    stored = json.loads(found[1]) if (found := _STORED_TITLE.search(html)) else title
    text = [line for block in _prose_blocks(body) for line in lines_of(block, _is_not_prose)]
    entry = wikipedia_entry(stored, title, ((key, _value(cell)) for key, cell in rows), text)
    categories = simplified(" ".join(text_of(link) for link in select(root, "#mw-normal-catlinks li")))
    # Hat notes above the first paragraph point to the name's other senses.
    notes = body.xpath("div[contains(@class, 'hatnote')][not(preceding-sibling::p[normalize-space()])]")
    senses = [Sense(simplified(_title(path)), path) for note in notes for path in _paths(note)]
    links = [(simplified(key), path) for key, cell in rows for path in _paths(cell)]
    return Page(entry, Sense(entry.title, tags=categories), senses, links)


def parse_category(html: str) -> Listing:
    root = parse_html(html)
    if not select(root, "div.mw-category-generated, #mw-pages, #mw-subcategories"):
        raise Miss(Outcome.UNPARSED, "unknown wikipedia layout: found no category")
    names = [Name(_title(path)) for item in select(root, "#mw-pages li") for path in _paths(item)]
    sublists = [urlsplit(link.get("href", "")).path for link in select(root, "#mw-subcategories li a")]
    # "Next page" links to /w/index.php, which robots.txt forbids. The category's own address takes the same cursor.
    queries = [
        parse_qsl(urlsplit(link.get("href", "")).query) for link in select(root, "#mw-pages a, #mw-subcategories a")
    ]
    more = ["?" + urlencode([pair]) for query in queries for pair in query if pair[0] in _CURSORS]
    return Listing(names, more, [path for path in sublists if path.startswith("/wiki/")])


def _is_clutter(element: Element) -> bool:
    names = classes(element)
    # Hidden spans hold sort keys and metadata. Formulas and folded lists are hidden too, but they are content.
    hidden = element.tag == "span" and _HIDDEN.search(element.get("style", "")) and "mwe-math-mathml-a11y" not in names
    return bool(hidden) or element.tag == "figure" or not _CLUTTER.isdisjoint(names)


def _is_not_prose(element: Element) -> bool:
    return element.tag in _NOT_PROSE_TAGS or not _NOT_PROSE.isdisjoint(classes(element)) or _is_clutter(element)


def _prose_blocks(body: Element) -> Iterator[Element]:
    in_appendix = False
    for block in body:
        if block.tag == "h2" or "mw-heading2" in classes(block):
            in_appendix = bool(APPENDIX.match(simplified(text_of(block, _is_clutter))))
        elif not in_appendix and block.tag not in ("style", "script") and not _is_not_prose(block):
            yield block


def _infobox_rows(box: Element) -> Iterator[tuple[str, Element]]:
    """Guns and aircraft put keys in `th`, many ships in `td`, and some lists fill the row below their heading."""
    heading = ""
    for number, row in enumerate(box.iter("tr")):
        cells = list(row.iterchildren("th", "td"))
        if not all(map(_is_first, row.iterancestors("td"))):
            continue  # a table inside a value belongs to that value
        if len(cells) == 2 and cells[1].tag == "td":
            yield "".join(lines_of(cells[0], _is_clutter)).strip("：:• "), cells[1]
        elif (
            heading
            and len(cells) == 1
            and cells[0].tag == "td"
            and not select(cells[0], "table, a.image, a.mw-file-description")
        ):
            yield heading, cells[0]
        heading = text_of(cells[0], _is_clutter) if number and [cell.tag for cell in cells] == ["th"] else ""


def _is_first(cell: Element) -> bool:
    return next(cell.itersiblings("td", "th", preceding=True), None) is None


def _value(cell: Element) -> str:
    for flag in select(cell, "span.flagicon"):  # often the only thing between two countries
        before = flag.getprevious()
        if before is not None and before.tag == "a" and not (before.tail or "").strip():
            flag.addprevious(etree.Element("br"))
    return "\n".join(lines_of(cell, _is_clutter))


def _title(path: str) -> str:
    return unquote(path.removeprefix("/wiki/")).replace("_", " ")


def _paths(element: Element) -> list[str]:
    """The articles that the element links to."""
    links = (link for link in element.iter("a") if not {"new", "extiw", "external"} & set(classes(link)))
    paths = (urlsplit(re.sub(r"^\./", "/wiki/", link.get("href", ""))).path for link in links)
    return [path for path in paths if path.startswith("/wiki/") and not _OTHER_NAMESPACE.match(_title(path))]
