"""A row of a table, or a JSON object of any shape, as an entry."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import orjson

from crawler.domain import Domain
from crawler.names import NAME_COLUMNS
from crawler.outcomes import Miss, Outcome
from crawler.parsers.gaps import superscript, without_marks
from crawler.parsers.page import Heading, Paragraph, make_entry
from crawler.whitespace import plain_lines, tidy
from wuku.io.fields import SUMMARY_WORDS, TEXT_WORDS
from wuku.io.units import UNIT_COLUMNS, with_unit
from wuku.records import Entry

Fields = Sequence[tuple[str, Any]]

SUBJECT_COLUMNS = ("实体", "主体", "主语", "头实体", "装备", "subject", "entity", "head")
_KEY_COLUMNS = ("属性", "属性名", "关系", "谓语", "attribute", "property", "predicate", "relation", "key")
_VALUE_COLUMNS = ("值", "属性值", "客体", "宾语", "尾实体", "value", "object", "tail")
_SUMMARY_COLUMN = re.compile(SUMMARY_WORDS)
_TEXT_COLUMN = re.compile(rf"({TEXT_WORDS})[ _.]?\d*")
_EXTRA_FIELDS = {
    **dict.fromkeys(("大类", "category"), "category"),
    **dict.fromkeys(("url", "网址", "链接"), "url"),
    **dict.fromkeys(("_id", "id", "oid"), "record"),
    **dict.fromkeys(("image", "图片"), "image"),
    "label": "label",
}
# An object under such a key only groups attributes. Under another, such as 发动机, its 数量 is the engines' number.
_GROUP = re.compile(r"[\x00-\x7f]*|.*(信息|属性|参数|数据|规格|性能|诸元|尺寸)[框栏]?")
_MARKUP = re.compile(r"</[a-z]+>|<br\s*/?>|&nbsp;")
_PLAIN_WORD = re.compile(r"[一-鿿]{2,6}|[A-Za-z_ ]{4,}")
_LIST = re.compile(r"[（(]\d[）)]|；[^，]*$")
_SENTENCE, _LONG_TEXT = 10, 100  # characters


def snippet_lines(snippet: str) -> list[str]:
    """Card values, and some cells of scraped tables, are scraps of HTML, with links, citation marks and line breaks."""
    from bs4 import BeautifulSoup

    soup = BeautifulSoup(f"<p>{snippet}</p>", "lxml")
    # The tags stay: to remove one, BeautifulSoup searches all its siblings.
    for tag in soup.find_all(["sup", "br"]):
        tag.string = "\n" if tag.name == "br" else superscript(tag.get_text())
    for tag in soup.find_all(["p", "div", "li", "tr"]):
        tag.append("\n")
    return plain_lines(without_marks(soup.get_text()))


def cell_text(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(filter(None, map(cell_text, value)))
    if isinstance(value, dict):
        return cell_text([f"{key}：{cell_text(item)}" for key, item in value.items()])
    text = "" if value is None else unicodedata.normalize("NFC", str(value))
    return "\n".join(snippet_lines(text) if _MARKUP.search(text) else plain_lines(text))


def _take(fields: list[tuple[str, Any]], columns: Sequence[str]) -> str | None:
    """Remove the filled field that comes first in `columns`, in any letter case, and return its text."""
    for column in columns:
        for place, (key, value) in enumerate(fields):
            if key.lower() == column and (text := cell_text(value)):
                del fields[place]
                return text
    return None


def as_triple(fields: Fields) -> tuple[str, Fields] | None:
    """The subject and its pairs, if the fields are a subject, an attribute and a value, with perhaps some others."""
    rest = list(fields)
    if not (key := _take(rest, _KEY_COLUMNS)) or not (subject := _take(rest, (*SUBJECT_COLUMNS, *NAME_COLUMNS))):
        return None
    if not any(column.lower() in _VALUE_COLUMNS for column, _ in rest):
        return None
    value, unit = _take(rest, _VALUE_COLUMNS), _take(rest, UNIT_COLUMNS) or ""
    return tidy(subject), [(key, value and value + unit), *rest]


def parse_row(fields: Fields, domain: Domain) -> Entry:
    cells = [(tidy(key), value) for key, value in fields]
    title = _take(cells, (*NAME_COLUMNS, *SUBJECT_COLUMNS))
    if not title:
        raise Miss(Outcome.UNPARSED, f"has no name; give it one under {' or '.join(NAME_COLUMNS[:3])}")
    extra = {name: cell for column, name in _EXTRA_FIELDS.items() if (cell := _take(cells, [column]))}
    pairs = [pair for key, value in cells for pair in _flattened(key, value) if pair[1]]
    pairs = [(key, value) for key, value in pairs if value != title or key.lower() not in NAME_COLUMNS]
    pairs = [pair for pair in pairs if domain.ignore.keys().isdisjoint(pair)]
    pairs.sort(key=lambda pair: not _SUMMARY_COLUMN.fullmatch(pair[0].lower()))
    has_text_column = any(_TEXT_COLUMN.fullmatch(key.lower()) for key, _ in pairs)
    infobox: list[tuple[str, str]] = []
    text: list[Paragraph] = []
    for key, value in pairs:
        if _TEXT_COLUMN.fullmatch(key.lower()):
            known = set(text)  # a body often opens with its summary
            text += [line for line in plain_lines(value) if line not in known]
        elif _is_prose(key, value, has_text_column) and not domain.is_attribute(key):
            text += [*([] if key.isascii() else [Heading(key, 2)]), *plain_lines(value)]
        else:
            plain_key, unit = with_unit(key, value, domain.is_unit)
            infobox.append((plain_key, value + unit))
    if not infobox and not text:
        raise Miss(Outcome.NOT_FOUND, "a name with neither attributes nor text")
    return make_entry("table", None, tidy(title), infobox, text, **extra)


def _is_prose(key: str, value: str, has_text_column: bool) -> bool:
    """Whether a field of an unknown name holds text. A list of weapons may end in a full stop too."""
    if has_text_column and (not _PLAIN_WORD.fullmatch(key) or _LIST.search(value)):
        return False
    return len(value) >= _SENTENCE if "。" in value else len(value) >= _LONG_TEXT and "，" in value


def _flattened(key: str, value: Any) -> Iterator[tuple[str, str]]:
    """A nested infobox is an object, a list of pairs or a list of {name, value}, perhaps as JSON in a cell."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(orjson.JSONDecodeError):
            value = orjson.loads(value)
    prefix = "" if _GROUP.fullmatch(key) or _TEXT_COLUMN.fullmatch(key) else key
    if isinstance(value, dict):
        rest = list(value.items())
        name = _take(rest, (*_KEY_COLUMNS, *NAME_COLUMNS, "heading"))
        if name and len(rest) == 1 and (rest[0][0].lower() in _VALUE_COLUMNS or _TEXT_COLUMN.fullmatch(rest[0][0])):
            value = {name: rest[0][1]}
        for inner, item in value.items():
            yield from _flattened(prefix + tidy(inner), item)
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        for item in value:
            is_pair = isinstance(item, list) and len(item) == 2 and isinstance(item[0], str)
            yield from _flattened(prefix + tidy(item[0]), item[1]) if is_pair else _flattened(key, item)
    else:
        yield key, cell_text(value)
