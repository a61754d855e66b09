"""Chinese Wikipedia's articles as wikitext, which is what its dumps hold.

The wikitext is rendered as HTML and then read as a page is, so that dumps and pages give the same text.
"""

import re
from collections.abc import Iterator
from html import escape

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, Heading, HTMLEntity, Node, Tag, Template, Text, Wikilink
from mwparserfromhell.parser import ParserError
from mwparserfromhell.wikicode import Wikicode

from crawler.domain import Domain
from crawler.outcomes import Miss, Outcome
from crawler.parsers.gaps import GAP, LOST_NUMBER
from crawler.parsers.markup import Element, parse_html
from crawler.parsers.regional import Converter, mainland_choice, resolve_rules, simplified
from crawler.parsers.wiki_templates import FLAG_ICON, Call, expand
from crawler.parsers.wikipedia import wikipedia_entry
from wuku.records import Entry

_TEMPLATE_NAME = re.compile(r"\{\{\s*([^{}|<\n]+)")
# In a run of tags that lack their >, the parser cannot even be interrupted.
_OPENS_NO_TAG = re.compile("<(?!!--|[^<>]*>)")
_ANY_INFOBOX = ("infobox", "信息框", "资讯框")
_PICTURE_OR_LAYOUT = re.compile(r"image|caption|logo|^alt$|^state$|^is |^hide |^ship flag$|图[片像]")
_MEDIA_LINK = re.compile(r"\s*(file|image|category|文件|档案|图像|分类|(?-i:[a-z]{2,3}(-[a-z]+)*)):", re.IGNORECASE)
_FLAG_FILE = re.compile(r"[^|]*(flag|ensign)", re.IGNORECASE)
_UNREAD_TAGS = {"ref", "references", "gallery", "timeline", "imagemap", "templatestyles", "s", "del", "strike"}
_KEPT_TAGS = {"sup", "sub", "span", "p", "div", "table", "caption", "tr", "th", "td", "blockquote"}
_KEPT_ATTRIBUTES = ("class", "style", "colspan", "rowspan")
_STYLE_MARKS = re.compile(r"'{2,}|__[A-Z]+__")
_EMPTIED_BRACKETS = re.compile(r"[（(][\s，,；;\ufdd0-\ufdd2]*[）)]")
_TERM = re.compile(r"<dt>((?:(?!<br>|<dt>).)*)")  # ends with its line
_BLANK_EDGES = re.compile(r"^(?:\s|<br>)+|(?<!\s)(?<!<br>)(?:\s|<br>)+$")


def parse_wikitext(title: str, source: str, domain: Domain) -> Entry | None:
    """Return the article's entry, or None if it has no infobox of the domain."""
    marks = [_name(mark) for mark in domain.infobox] or _ANY_INFOBOX

    def is_infobox(name: str) -> bool:
        return any(mark in _name(name) for mark in marks)

    if not any(map(is_infobox, set(_TEMPLATE_NAME.findall(source)))):  # parsing is a hundred times dearer than this
        return None
    source, rules = resolve_rules(source)
    try:
        # Unbalanced bold marks would otherwise leave a whole template unparsed.
        code = mwparserfromhell.parse(_OPENS_NO_TAG.sub("&lt;", source), skip_style_tags=True)
    except ParserError as error:
        raise Miss(Outcome.UNPARSED, f"mwparserfromhell failed ({error})") from error
    renderer = _Renderer(domain)
    infobox: list[tuple[str, Element]] = []
    shown_title = title
    for template in code.filter_templates():
        name = _name(template.name.strip_code())
        if is_infobox(name):
            infobox += renderer.pairs(template)
        elif name in ("noteta", "ta"):  # the page's own rules for regional words, and under T for its title
            given = {item.name.strip(): item.value.strip() for item in template.params}
            rules += [rule for key, rule in given.items() if key.isdecimal()]
            shown_title = mainland_choice(given.get("T") or shown_title)
    if not infobox:  # navigation boxes have like names, but no named arguments
        return None
    return wikipedia_entry(title, shown_title, infobox, renderer.element(code), Converter(domain, rules), domain)


def _name(text: str) -> str:
    return simplified(" ".join(text.replace("_", " ").lower().split()))


class _Renderer:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._keys = {_name(parameter): key for parameter, key in domain.parameter.items()}

    def pairs(self, box: Template) -> Iterator[tuple[str, Element]]:
        for parameter in box.params:
            name = _name(parameter.name.strip_code())
            if parameter.showkey and parameter.value.strip() and not _PICTURE_OR_LAYOUT.search(name):
                yield self._keys.get(name, name), self.element(parameter.value)

    def element(self, code: Wikicode) -> Element:
        html = _TERM.sub(r"<dl><dt>\1</dt></dl>", _EMPTIED_BRACKETS.sub(GAP, self._html(code)))
        return parse_html(f"<body><br>{html}")[0]

    def _html(self, code: Wikicode | None) -> str:
        return "".join(map(self._node, code.nodes)) if code else ""

    def _node(self, node: Node) -> str:
        match node:
            case Text():
                return escape(_STYLE_MARKS.sub("", str(node)), quote=False).replace("\n", "<br>")
            case HTMLEntity():
                return escape(node.normalize())
            case Heading():
                return f"<h{node.level}>{self._html(node.title)}</h{node.level}>"
            case Wikilink() if _MEDIA_LINK.match(simplified(str(node.title))):
                return FLAG_ICON if _FLAG_FILE.match(str(node.title)) else GAP
            case Wikilink():
                return f"<a>{self._html(node.text or node.title).lstrip(':')}</a>"
            case ExternalLink():
                return self._html(node.title) or GAP
            case Tag():
                return self._tag(node)
            case Template():
                return self._template(node)
        return ""

    def _tag(self, node: Tag) -> str:
        tag = str(node.tag).lower()
        if tag in _UNREAD_TAGS or tag == "math":
            return LOST_NUMBER if tag == "math" else GAP
        inner = self._table(node) if tag == "table" else self._html(node.contents)
        if tag in _KEPT_TAGS:
            kept = (f' {name}="{escape(str(node.get(name).value))}"' for name in _KEPT_ATTRIBUTES if node.has(name))
            return f"<{tag}{''.join(kept)}>{inner}</{tag}>"
        if tag == "dt" and node.wiki_markup:
            return "<dt>"
        return f"<br>{inner}" if tag in ("br", "hr", "li", "dd", "dt") else inner or GAP

    def _table(self, table: Tag) -> str:
        """The first row needs no |- before it, and the parser takes the caption, |+, for a cell."""
        caption, first_row, rows = "", "", ""
        for node in table.contents.filter_tags(recursive=False):
            if node.tag == "td" and node.wiki_markup and str(node).startswith("|+"):
                caption = f"<caption>{self._html(node.contents).removeprefix('+')}</caption>"
            elif node.tag in ("td", "th"):
                first_row += self._tag(node)
            else:
                rows += self._tag(node)
        return f"{caption}<tr>{first_row}</tr>{rows}"

    def _template(self, template: Template) -> str:
        written = template.name.strip_code().strip()
        arguments = {
            item.name.strip(): html
            for item in template.params
            if (html := _BLANK_EDGES.sub("", self._html(item.value)))
        }
        if written.lower().startswith("formatnum:"):  # a parser function has its argument after a colon
            written, arguments = "formatnum", {"1": self._html(template.name).partition(":")[2].strip()}
        return expand(_name(written), Call(written, arguments, self._domain))
