"""Chinese Wikipedia's articles, disambiguation pages and categories, as rendered in HTML."""

import json
import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from lxml import etree

from crawler.domain import Domain
from crawler.names import Name
from crawler.outcomes import Miss, Outcome
from crawler.parsers.html_tables import is_layout, table_paragraphs
from crawler.parsers.markup import Element, blocks_of, classes, first_text, lines_of, parse_html, select, text_of
from crawler.parsers.page import Heading, Listing, Page, Paragraph, Sense, make_entry
from crawler.parsers.regional import Converter, simplified
from crawler.whitespace import plain_lines
from wuku.records import Entry

SITE = "https://zh.wikipedia.org"
_APPENDIX = re.compile(
    "参考(?!数据|性能)|参见|参看|参阅|另见|外部[链连]|[链连][接结]$|相关([条链连项]|$)|关联[条项]|注[释脚解]|脚注|附注|备注"
    "|资料来源|来源$|引用|文献|书目|[延扩补][伸展充]阅读|图[集库片]|相片"
)
_CLUTTER = {
    *("reference", "mw-ref", "mw-editsection", "noprint", "error", "mw-cite-backlink", "sortkey", "Z3988"),
    *("thumb", "thumbcaption", "gallery", "gallery-mod", "infobox-caption", "navbar", "PopUpMediaTransform"),
    "NavToggle",
}
_NOT_PROSE = {
    *("hatnote", "dablink", "rellink", "toc", "navbox", "metadata", "noteTA", "infobox", "sistersitebox", "side-box"),
    *("reflist", "references", "refbegin", "references-small", "mw-references-wrap", "citation", "NavHead"),
    *("floatright", "floatleft", "shortdescription", "vertical-navbox", "sidebar", "ambox", "mbox-small", "dmbox"),
    *("succession-box", "cquote"),
}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_STRUCTURE = {*_HEADINGS, "dt", "table"}
_HIDDEN = re.compile(r"display:\s*none")
_POINTER = re.compile(
    r"[（(]?(下略，)?([详詳参參请請][见見看]|[见見](?=使用|用[户戶]|下|正文|[内內]文))\D{0,12}"
)  # 参见使用国
_FLAG = "\ufdd5"  # holds a flag's place in a value
_FLAG_OPENS_ITEM = re.compile(rf"(?<=[\w）)])(?<![和与與或]) *[/／]? *{_FLAG}[ {_FLAG}]*(?=\w)")
_OTHER_NAMESPACE = re.compile(r"(File|Category|Template|Help|Special|Wikipedia|Portal|User|Draft|Module|\w*[Tt]alk):")
_STORED_TITLE = re.compile(r'"wgTitle":\s*("(?:[^"\\]|\\.)*")')
_CURSORS = ("pagefrom", "subcatfrom")


def article_path(title: str) -> str:
    return "/wiki/" + quote(title.replace(" ", "_"), safe="/:(),")


def wikipedia_entry(
    stored_title: str,
    title: str,
    infobox: list[tuple[str, Element]],
    body: Element,
    mainland: Converter,
    domain: Domain,
) -> Entry:
    """The title as stored is the same in a dump and in every script variant of the page, so it makes the id."""
    pairs = [(mainland(key), mainland(_value(cell))) for key, cell in infobox]
    text = [
        Heading(mainland(line.text), line.level) if isinstance(line, Heading) else mainland(line)
        for line in _paragraphs(body, domain)
    ]
    url = SITE + article_path(stored_title)  # the licence asks for attribution
    return make_entry("wikipedia", simplified(stored_title), mainland(title), pairs, text, url=url)


def parse_wikipedia(html: str, domain: Domain) -> Page:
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
        items = [item for block in _main_sections(body) for item in block.iter("li")]
        if senses := [
            Sense(simplified(text_of(item, _is_clutter)), paths[0]) for item in items if (paths := _paths(item))
        ]:
            return Page(None, other_senses=senses)
        raise Miss(Outcome.AMBIGUOUS, "a disambiguation page that links to no article")
    rows = [row for box in select(body, "table.infobox") if not _is_clutter(box) for row in _infobox_rows(box)]
    stored = json.loads(found[1]) if (found := _STORED_TITLE.search(html)) else title
    mainland = Converter(domain, map(str, root.xpath("//div[@class='noteTA-local']/div/@data-noteta-code")))
    categories = simplified(" ".join(text_of(link) for link in select(root, "#mw-normal-catlinks li")))
    # Hat notes above the first paragraph point to the name's other senses.
    notes = body.xpath("div[contains(@class, 'hatnote')][not(preceding-sibling::p[normalize-space()])]")
    senses = [Sense(simplified(_title(path)), path) for note in notes for path in _paths(note)]
    links = [(simplified(key), path) for key, cell in rows for path in _paths(cell)]
    entry = wikipedia_entry(stored, title, rows, body, mainland, domain)  # last, as it takes the body apart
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
    return not _NOT_PROSE.isdisjoint(classes(element)) or _is_clutter(element)


def _is_appendix(heading: Element) -> bool:
    return bool(_APPENDIX.match(simplified(text_of(heading, _is_clutter))))


def _main_sections(body: Element) -> Iterator[Element]:
    in_appendix = False
    for block in body:
        if block.tag == "h2" or "mw-heading2" in classes(block):
            in_appendix = _is_appendix(block)
        if not in_appendix and not _is_not_prose(block):
            yield block


def _paragraphs(body: Element, domain: Domain) -> Iterator[Paragraph]:
    main = etree.Element("div")
    main.extend(list(_main_sections(body)))
    _mend_inline_markup(main)
    for flag in select(main, "span.flagicon"):  # often the only thing between two countries
        before = flag.getprevious()
        if before is not None and before.tag == "a" and not (before.tail or "").strip():
            before.tail = "、"
        flag.clear(keep_tail=True)
    for table in list(main.iter("table")):
        if is_layout(table):
            for part in (table, *table.xpath("tr | */tr | tr/* | */tr/*")):
                part.tag = "div"
    level = 1
    for block in blocks_of(main, _is_not_prose, _STRUCTURE):
        if isinstance(block, str):
            yield block
        elif block.tag == "table":
            yield from table_paragraphs(block, _is_not_prose, level + 1, domain)
        elif block.tag == "dt":  # a bold line, which editors use as a small heading and also for a plain statement
            text = text_of(block, _is_clutter)
            yield text if re.search("[。，]|[：:].", text) else Heading(text, level + 1)
        else:
            level = _HEADINGS[block.tag]
            yield Heading(text_of(block, _is_clutter), level)


def _mend_inline_markup(element: Element) -> None:
    """Part the numbers that only style sets apart: a link from the next number, a fraction from its whole number."""
    for link in element.iter("a"):
        if (link.text or "")[-1:].isdecimal() and (link.tail or "")[:1].isdecimal():
            link.tail = f" {link.tail}"
    for fraction in select(element, "span.frac, span.sfrac"):
        for part in fraction.iter("span"):
            if part.text == "+" and not {"sr-only", "visualhide"}.isdisjoint(classes(part)):
                part.text = ""
            elif "num" in classes(part):
                part.text = " " + (part.text or "")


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
    """Each item of a list is a line. Often only a flag stands between two countries."""
    _mend_inline_markup(cell)
    for flag in select(cell, "span.flagicon"):
        flag.text = _FLAG
    text = _FLAG_OPENS_ITEM.sub("\n", "\n".join(lines_of(cell, _is_clutter))).replace(_FLAG, " ")
    return "\n".join(line for line in plain_lines(text) if not _POINTER.fullmatch(line))


def _title(path: str) -> str:
    return unquote(path.removeprefix("/wiki/")).replace("_", " ")


def _paths(element: Element) -> list[str]:
    """The articles that the element links to."""
    links = (link for link in element.iter("a") if not {"new", "extiw", "external"} & set(classes(link)))
    paths = (urlsplit(re.sub(r"^\./", "/wiki/", link.get("href", ""))).path for link in links)
    return [path for path in paths if path.startswith("/wiki/") and not _OTHER_NAMESPACE.match(_title(path))]
