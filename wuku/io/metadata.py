"""What a web page states of itself: its title, its address, and the day on which it was published."""

import re
from contextlib import suppress
from datetime import date
from typing import Any

_SITE_NAME = re.compile(r"\s*(?:[_|｜]|--|\s[-–—]\s).*", re.DOTALL)
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(https?://\S+) -->")  # as browsers note it
_DAY = re.compile(r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})")
_DATE_KEYS = re.compile(r"published|pub(?:lish)?[-_]?(?:date|time)", re.IGNORECASE)
_LINKED_DATA = re.compile(r'"(?:datePublished|pubDate)"\s*:\s*"([^"]*)"')
_BYLINE = re.compile(rf"(?:发[布表]|發[佈表]|日期)\D{{0,4}}{_DAY.pattern}|{_DAY.pattern}日?\s*\d\d?:\d\d")
_LONGEST_BYLINE = 80


def page_title(root: Any, headings: list[tuple[str, str]]) -> str | None:
    """`headings` has the tag and the words of each. An h1 is often the name of the site, which <title> has last."""
    stated = " ".join(root.xpath("string(head/title)").split())
    first_part = _SITE_NAME.sub("", stated)
    tops = [words for tag, words in headings if tag == "h1" and (words == first_part or not stated.endswith(words))]
    if any(words == first_part for _, words in headings):
        return first_part
    return tops[0] if len(tops) == 1 else None if tops else first_part or None


def page_url(root: Any, html: str) -> str | None:
    stated = root.xpath("//link[@rel='canonical']/@href | //meta[@property='og:url']/@content")
    urls = (url.strip() for url in (*stated, *_SAVED_FROM.findall(html, 0, 1000)))
    return next((url for url in urls if url.startswith("http")), None)


def page_date(root: Any, opening: list[str]) -> str | None:
    """From the page's markup, or a byline among its `opening` lines. Any other date may be another story's."""
    stated = [
        element.get("content") or element.get("datetime") or ""
        for element in root.iter("meta", "time")
        if any(_DATE_KEYS.search(element.get(key, "")) for key in ("name", "property", "itemprop", "class"))
    ]
    stated += _LINKED_DATA.findall(" ".join(root.xpath("//script[@type='application/ld+json']/text()")))
    stated += (
        found[0]
        for line in opening
        if len(line) <= _LONGEST_BYLINE and (found := _BYLINE.search(line)) and "。" not in line
    )
    for day in filter(None, map(_DAY.search, stated)):
        with suppress(ValueError):
            return date(*map(int, day.groups())).isoformat()
    return None
