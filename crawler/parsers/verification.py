"""Recognising a challenge to prove that one is human. It can come with status 200."""

import re
from urllib.parse import urlsplit

_TITLE = re.compile(r"<title[^<>]*>([^<]*)", re.IGNORECASE)
_CHALLENGE = re.compile(r"百度安全验证|百度百科\s*-\s*验证|安全验证|Just a moment\.\.\.", re.IGNORECASE)
_PATH = re.compile(r"^/(anticrawl|static/captcha)/")


def is_verification_page(html: str) -> bool:
    title = _TITLE.search(html)
    return bool(title and _CHALLENGE.fullmatch(title[1].strip()))


def is_verification_address(url: str) -> bool:
    return bool(_PATH.match(urlsplit(url).path))
