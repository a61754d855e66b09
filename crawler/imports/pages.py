"""Saved pages of any site."""

import re
from pathlib import Path

from crawler.domain import Domain
from crawler.outcomes import MAX_PAGE_BYTES, Miss, Outcome
from crawler.parsers.article import parse_article
from crawler.parsers.baike import parse_baike
from crawler.parsers.huanqiu import parse_huanqiu
from crawler.parsers.page import Page
from crawler.parsers.verification import is_verification_page
from crawler.parsers.wikipedia import parse_wikipedia
from wuku.errors import InputError
from wuku.io.files import decode
from wuku.records import Entry

# The site's name in the title also counts, so that a new layout is reported and not taken for a news article.
_BAIKE = ("百度百科</title>", "lemmaWgt-", "J-lemma-title", "中文百科全书</title>")
_WIKIPEDIA = re.compile(r"[维維]基百科，[^<>]{0,20}</title>|mw-content-text")
_HUANQIU = re.compile(r"""class=["'](dataInfo|intron)["']""")


def read_page(path: Path, domain: Domain, encoding: str | None = None) -> Entry:
    try:
        if path.stat().st_size > MAX_PAGE_BYTES:
            raise InputError(path, None, f"is larger than the limit of {MAX_PAGE_BYTES:,} bytes for a page")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(path, None, f"cannot be read ({error.strerror})") from error
    page = _parse(decode(path, content, encoding), domain)
    if not page.entry:
        raise Miss(Outcome.AMBIGUOUS, "a list of senses; save the page of one of them")
    return page.entry


def _parse(html: str, domain: Domain) -> Page:
    if is_verification_page(html):
        raise Miss(Outcome.BLOCKED, "a verification page")
    if any(mark in html for mark in _BAIKE):
        return parse_baike(html, domain)
    if _WIKIPEDIA.search(html):
        return parse_wikipedia(html, domain)
    if _HUANQIU.search(html):
        return parse_huanqiu(html, domain)
    return parse_article(html)
