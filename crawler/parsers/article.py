"""The main text of any news or blog page."""

from crawler.outcomes import Miss, Outcome
from crawler.parsers.page import Page, make_entry
from crawler.whitespace import plain_lines, tidy
from wuku.io.html import main_text

MIN_CHARACTERS = 80  # with less, the page is a menu or a notice


def parse_article(html: str) -> Page:
    found = main_text(html)
    paragraphs = plain_lines("\n".join(found.paragraphs))
    if sum(map(len, paragraphs)) < MIN_CHARACTERS:
        raise Miss(Outcome.UNPARSED, f"unknown layout: found no main text of {MIN_CHARACTERS} characters or more")
    title = tidy(found.title or "") or paragraphs[0][:40]
    return Page(make_entry("article", None, title, [], paragraphs, url=found.url or "", date=found.date or ""))
