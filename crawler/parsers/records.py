"""The records of published dumps and APIs: Baike's card API, OwnThink, and flat rows of attributes."""

import re
from typing import Any

from crawler.domain import Domain
from crawler.names import NAME_COLUMNS
from crawler.outcomes import Miss, Outcome
from crawler.parsers.markup import plain_lines, tidy
from crawler.parsers.page import checked, make_entry
from wuku.io.jsonl import to_entry
from wuku.records import Entry

_TEXT_COLUMNS = ("简介", "摘要", "正文", "summary", "abstract", "description", "text")
_CATEGORY_COLUMNS = ("大类", "category")
_MARKUP = re.compile(r"</[a-z]+>|<br\s*/?>|&nbsp;")
_BOOKKEEPING = ("_id", "id", "oid", "url", "label", "image", "图片")


def parse_record(record: dict[str, Any], domain: Domain, number: int = 1) -> Entry:
    """`number` is the record's place in its file."""
    match record:
        case {"paragraphs": _}:  # an entry already, such as one of another shard
            return _identified(record, number)
        case {"title": str(), "card": list()} | {"title": str(), "newLemmaId": _}:
            return _card(record)
        case {"message": _, "data": {"entity": str()} as answer}:
            return _ownthink(answer)
        case {"message": _} | {"errno": _} if not any(column in record for column in NAME_COLUMNS):
            raise Miss(Outcome.NOT_FOUND, "an empty answer")
    if not record:
        raise Miss(Outcome.NOT_FOUND, "an empty answer")
    return _flat(record, domain)


def _identified(record: dict[str, Any], number: int) -> Entry:
    """Row numbers, which stand in for missing ids, repeat from file to file and would pass for duplicates."""
    try:
        entry = to_entry(record, number)
    except ValueError as error:
        raise Miss(Outcome.UNPARSED, str(error)) from error
    if entry.id.isdecimal():
        entry.id = f"{entry.id}:{entry.title}"
    return checked(entry)


def _snippet_lines(snippet: str) -> list[str]:
    """Card values, and some cells of scraped tables, are scraps of HTML, with links, citation marks and line breaks."""
    from bs4 import BeautifulSoup

    soup = BeautifulSoup(f"<p>{snippet}</p>", "lxml")
    # The tags stay: to remove one, BeautifulSoup searches all its siblings.
    for tag in soup.find_all(["sup", "br"]):
        tag.string = "\n" if tag.name == "br" else ""
    return plain_lines(soup.get_text())


def _card(card: dict[str, Any]) -> Entry:
    pairs = [
        (tidy(field["name"]), "\n".join(line for value in field["value"] for line in _snippet_lines(value)))
        for field in card.get("card") or []
    ]
    # Not the id of the lemma's page: a card holds only the summary, and must not keep the whole page out.
    identity = f"{card['title']}/{card.get('newLemmaId', '')}"
    text = _snippet_lines(card.get("abstract") or "")
    return make_entry(
        "baike-card", identity, card["title"], pairs, text, url=card.get("url", ""), sense=card.get("desc", "")
    )


def _ownthink(answer: dict[str, Any]) -> Entry:
    title, _, sense = answer["entity"].partition("[")
    pairs = [(tidy(key), _cell(value)) for key, value in answer.get("avp") or []]
    text = plain_lines(answer.get("desc") or "")
    return make_entry("ownthink", answer["entity"], tidy(title), pairs, text, sense=sense.removesuffix("]"))


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(filter(None, map(_cell, value)))
    if isinstance(value, dict):
        return _cell([f"{key}：{_cell(item)}" for key, item in value.items()])
    text = "" if value is None else str(value)
    return "\n".join(_snippet_lines(text) if _MARKUP.search(text) else plain_lines(text))


def _flat(record: dict[str, Any], domain: Domain) -> Entry:
    cells = {tidy(key): _cell(value) for key, value in record.items()}
    title, text, category, _ = (
        _take(cells, columns) for columns in (NAME_COLUMNS, _TEXT_COLUMNS, _CATEGORY_COLUMNS, _BOOKKEEPING)
    )
    if not title:
        raise Miss(Outcome.UNPARSED, f"has no name; give it one under {' or '.join(NAME_COLUMNS[:3])}")
    pairs = [pair for pair in cells.items() if pair[1] and domain.ignore.keys().isdisjoint(pair)]
    if not pairs and not text:
        raise Miss(Outcome.NOT_FOUND, "a name with neither attributes nor text")
    return make_entry("table", None, tidy(title), pairs, plain_lines(text), category=category)


def _take(cells: dict[str, str], columns: tuple[str, ...]) -> str:
    """Remove these columns, in any letter case, and return the first value that they held."""
    values = [cells.pop(key) for column in columns for key in list(cells) if key.lower() == column]
    return next(filter(None, values), "")
