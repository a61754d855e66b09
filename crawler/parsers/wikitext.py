"""Chinese Wikipedia's articles as wikitext, which is what its dumps hold."""

import re
from collections.abc import Iterator

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, Heading, HTMLEntity, Node, Tag, Template, Text, Wikilink
from mwparserfromhell.parser import ParserError
from mwparserfromhell.wikicode import Wikicode

from crawler.domain import Domain
from crawler.outcomes import Miss, Outcome
from crawler.parsers.markup import plain_lines
from crawler.parsers.wikipedia import APPENDIX, simplified, wikipedia_entry
from wuku.records import Entry

_TEMPLATE_NAME = re.compile(r"\{\{\s*([^{}|<\n]+)")
# In a run of tags that lack their >, the parser cannot even be interrupted.
_OPENS_NO_TAG = re.compile("<(?!!--|[^<>]*>)")
_ANY_INFOBOX = ("infobox", "信息框", "资讯框")
_PICTURE_OR_LAYOUT = re.compile(r"image|caption|logo|^alt$|^state$|^is |^hide |^ship flag$|图[片像]")
_MEDIA_LINK = re.compile(r"\s*(file|image|category|文件|档案|图像|分类|[a-z]{2,3}):", re.IGNORECASE)
_UNREAD_TAGS = {"ref", "references", "table", "gallery", "math", "timeline", "imagemap", "templatestyles"}
_LINE_TAGS = {"br", "li", "dd", "dt", "p", "div", "hr"}
_VARIANTS = re.compile(r"-\{(?:([A-Za-z;-]+)\|)?(.{0,500}?)\}-", re.DOTALL)
_VARIANT = re.compile(r"(zh(?:-[a-z]+)?)\s*:([^;]*)")
_LEFTOVERS = re.compile(r"'{2,}|__[A-Z]+__|[（(][\s，,；;]*[）)]")

_LISTS = {"ubl", "unbulleted list", "plainlist", "plain list", "flatlist", "hlist", "bulleted list", "collapsible list"}
_DATES = {"start date", "end date", "start date and age", "dts"}
_RANGE_WORDS = {"-": "-", "–": "-", "to": "至", "and": "和", "x": "×", "by": "×"}
# Templates that show one of their arguments: the first of these positions that is filled.
_SHOWN = {
    **dict.fromkeys(("nowrap", "nobr", "small", "big", "flag", "flagcountry", "flagu", "le", "ill", "abbr"), (1,)),
    **dict.fromkeys(("lang", "color", "transl"), (2,)),
    "tsl": (4, 3, 2),
}


def parse_wikitext(title: str, source: str, domain: Domain) -> Entry | None:
    """Return the article's entry, or None if it has no infobox of the domain."""
    marks = [_name(mark) for mark in domain.infobox] or _ANY_INFOBOX

    def is_infobox(name: str) -> bool:
        return any(mark in _name(name) for mark in marks)

    if not any(map(is_infobox, set(_TEMPLATE_NAME.findall(source)))):  # parsing is a hundred times dearer than this
        return None
    try:
        # Unbalanced bold marks would otherwise leave a whole template unparsed.
        code = mwparserfromhell.parse(_OPENS_NO_TAG.sub("&lt;", source), skip_style_tags=True)
    except ParserError as error:
        raise Miss(Outcome.UNPARSED, f"mwparserfromhell failed ({error})") from error
    renderer = _Renderer(domain)
    boxes = [box for box in code.filter_templates() if is_infobox(str(box.name.strip_code()))]
    pairs = [pair for box in boxes for pair in renderer.pairs(box)]
    # Navigation boxes have like names, but no named arguments.
    return wikipedia_entry(title, title, pairs, renderer.lines(Wikicode(list(_prose(code))))) if pairs else None


def _name(text: str) -> str:
    return simplified(" ".join(text.replace("_", " ").lower().split()))


def _prose(code: Wikicode) -> Iterator[Node]:
    in_appendix = False
    for node in code.nodes:
        if isinstance(node, Heading) and node.level == 2:
            in_appendix = bool(APPENDIX.match(_name(node.title.strip_code())))
        elif not in_appendix:
            yield node


def _mainland_variant(match: re.Match[str]) -> str:
    """Resolve -{zh-cn:导弹;zh-tw:飛彈}-. The flags H, T and - set rules and show nothing."""
    if match[1] in ("H", "T", "-"):
        return ""
    variants = dict(_VARIANT.findall(match[2]))
    return (variants.get("zh-cn") or variants.get("zh-hans") or next(iter(variants.values()), match[2])).strip()


class _Renderer:
    """Stands in for the templates, which a dump does not expand. One that is not known shows nothing."""

    def __init__(self, domain: Domain) -> None:
        self._keys = {_name(parameter): key for parameter, key in domain.parameter.items()}
        self._words = domain.template

    def pairs(self, box: Template) -> Iterator[tuple[str, str]]:
        for parameter in box.params:
            name = _name(parameter.name.strip_code())
            is_fact = parameter.showkey and not _PICTURE_OR_LAYOUT.search(name)
            if is_fact and (value := "\n".join(self.lines(parameter.value))):
                yield self._keys.get(name, name), value

    def lines(self, code: Wikicode) -> list[str]:
        return plain_lines(_LEFTOVERS.sub("", _VARIANTS.sub(_mainland_variant, self._text(code))))

    def _text(self, code: Wikicode | None) -> str:
        return "".join(map(self._node, code.nodes)) if code else ""

    def _node(self, node: Node) -> str:
        match node:
            case Text():
                return str(node)
            case HTMLEntity():
                return node.normalize()
            case Wikilink() if not _MEDIA_LINK.match(simplified(str(node.title))):
                return self._text(node.text or node.title).lstrip(":")
            case ExternalLink():
                return self._text(node.title)
            case Tag() if (tag := str(node.tag).lower()) not in _UNREAD_TAGS:
                return ("\n" if tag in _LINE_TAGS else "") + self._text(node.contents)
            case Template():
                return self._template(node)
        return ""

    def _template(self, template: Template) -> str:
        written = template.name.strip_code().strip()
        name = _name(written)
        numbered = {int(key): item for item in template.params if (key := item.name.strip()).isdecimal()}
        values = {number: self._text(item.value).strip() for number, item in sorted(numbered.items())}
        if name in _LISTS:
            return "\n".join(values.values())
        if name in _DATES:
            return "".join(
                f"{int(part)}{unit}" for part, unit in zip(values.values(), "年月日", strict=False) if part.isdecimal()
            )
        if name in ("convert", "cvt"):
            return self._quantity(list(values.values()))
        if name.startswith("formatnum:"):
            return name.partition(":")[2]
        shown = (1,) if name.startswith(("link-", "lang-")) else _SHOWN.get(name, ())
        return next(filter(None, map(values.get, shown)), self._words.get(written, "") if not values else "")

    def _quantity(self, parts: list[str]) -> str:
        """{{convert|5|to|7|m|ft}} is 5至7米, and {{convert|6|ft|2|in|m}} is 6英尺2英寸."""
        text = ""
        for number, unit in zip(parts[::2], parts[1::2], strict=False):
            if not any(map(str.isdigit, number[:2])):
                break
            text += number + (_RANGE_WORDS.get(unit) or self._words.get(unit, unit))
        return text
