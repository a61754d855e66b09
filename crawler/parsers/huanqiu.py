"""The list pages and detail pages of the Huanqiu weapon catalogue."""

import re
from collections.abc import Callable
from functools import cache, partial
from urllib.parse import urlsplit

from crawler.domain import Domain
from crawler.names import Name
from crawler.outcomes import Miss, Outcome
from crawler.parsers.markup import Element, first_text, lines_of, parse_html, select, text_of
from crawler.parsers.page import Listing, Page, make_entry

_PAIR = re.compile(r"([^：:]+)[：:](.*)", re.DOTALL)
_COUNTRY_KEY = "产国"  # the page shows the country without a key; dumps of the site call it this


def parse_huanqiu_list(html: str) -> Listing:
    root = parse_html(html)
    name_in = cache(partial(first_text, css="span.name"))  # links can share one large item
    names = [
        Name("/" + urlsplit(link.get("href")).path.lstrip("/"), _titles(link, name_in))
        for link in select(root, "span.pic a[href]")
    ]
    if not names:
        raise Miss(Outcome.UNPARSED, "unknown huanqiu layout: found no list")
    more = [urlsplit(link.get("href")).path for link in select(root, "div.pages a[href*=list_]")]
    return Listing(names, [path for path in more if not path.endswith("_1")])  # page 1 is the category's own address


def _titles(link: Element, name_in: Callable[[Element], str]) -> tuple[str, ...]:
    item = next(link.iterancestors("li"), link)
    titles = [name_in(item), link.get("title"), *link.xpath("img/@alt"), text_of(link)]
    return tuple(str(title).strip() for title in titles if title)[:1]


def parse_huanqiu(html: str, domain: Domain, category: str = "") -> Page:
    root = parse_html(html)
    rows = [_PAIR.match("\n".join(lines_of(item))) for item in select(root, "div.dataInfo li")]
    pairs = [(row[1].strip(), row[2].strip()) for row in rows if row and row[1].strip() not in domain.ignore]
    text = [line for summary in select(root, "div.intron") for line in lines_of(summary)]
    if pairs or text:  # list pages show a name and a country too
        pairs.insert(0, (_COUNTRY_KEY, first_text(root, "span.country")))
    title = first_text(root, "div.maxPic span.name, div.maxNoPic span.name") or first_text(root, "span.name")
    return Page(make_entry("huanqiu", None, title, pairs, text, category=category))
