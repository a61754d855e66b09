"""The marks of Markdown, and the scraps of HTML that Markdown and scraped texts hold."""

import re
from html import unescape

from wuku.text.superscripts import raised

# The keys are in ASCII, since two rules can also enclose lines such as 全长: 47米.
FRONT_MATTER = re.compile(r"\A--- *\n((?:[A-Za-z_][\w-]*:.*\n(?:[ -].*\n)*?)+)--- *(?:\n|\Z)", re.ASCII)
ENTITY = re.compile(r"&(?:[a-z]{2,8}|#[0-9]{1,7}|#x[0-9A-Fa-f]{1,6});")
_ADDRESS = r"""\((?:https?:|[./#]|[A-Za-z0-9_-]+[./])(?:[^\s()]|\([^\s()]{0,50}\)){0,500}(?: "[^"\n]{0,200}")?\)"""
_BLOCKS = "p|br|hr|div|li|ul|ol|h[1-6]|section|blockquote|center|figure|figcaption"
MARKS = re.compile(
    rf"^#{{1,6}} +|(?<![0-9])\*\*|\*\*(?![0-9])|`|\[\^\w{{1,20}}]|~~[^~\s0-9][^~\n]{{0,200}}~~"
    rf"|(?:!\[[^][\n]{{0,200}}]|]){_ADDRESS}|\[(?=[^][\n]{{1,200}}]{_ADDRESS})"
    rf"|(?i:</?(?:a|b|i|u|em|strong|span|font|img|small|sub|(?P<block>{_BLOCKS}))(?:\s[^<>]{{0,2000}})?/?>)"
    r"|<sup(?: [^<>]{0,200})?>(?P<raised>.{0,200}?)</sup>"
    r"|<(?P<unread>script|style)\b[^<>]{0,500}>[^<]*</(?P=unread)>|<!--[^<>]*-->"
    rf"|(?P<entity>{ENTITY.pattern})",
    re.MULTILINE,
)


def shown(mark: re.Match[str]) -> str:
    """What a reader sees in the place of one of the MARKS."""
    if mark["raised"]:
        return raised(MARKS.sub(shown, mark["raised"]))
    return "\n" if mark["block"] else unescape(mark["entity"] or "")


def front_matter(text: str) -> dict[str, str]:
    """The title, address and date at the top of a Markdown file."""
    block = FRONT_MATTER.match(text)
    fields = re.findall(r"^(title|url|date): *(\S.*)", block[1] if block else "", re.MULTILINE)
    return {name: value.strip().strip("\"'") for name, value in fields}
