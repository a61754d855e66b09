"""The main text of any news or blog page."""

from crawler.outcomes import Miss, Outcome
from crawler.parsers.page import Page, make_entry
from crawler.whitespace import plain_lines, tidy

MIN_CHARACTERS = 80  # with less, trafilatura has fallen back on a menu or a notice


def parse_article(html: str) -> Page:
    import trafilatura  # slow to load, and most imports hold no article

    document = trafilatura.bare_extraction(
        html, include_comments=False, include_tables=False, with_metadata=True, favor_precision=True
    )
    fields = document.as_dict() if isinstance(document, trafilatura.settings.Document) else {}
    title = tidy(fields.get("title") or "")
    paragraphs = [line for line in plain_lines(fields.get("text") or "") if line != title]
    if sum(map(len, paragraphs)) < MIN_CHARACTERS:
        raise Miss(Outcome.UNPARSED, f"unknown layout: found no main text of {MIN_CHARACTERS} characters or more")
    return Page(make_entry("article", None, title or paragraphs[0][:40], [], paragraphs))
