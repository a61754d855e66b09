"""The records of published dumps and APIs: Baike's card API, OwnThink, and entries of other files."""

from typing import Any

from crawler.domain import Domain
from crawler.names import NAME_COLUMNS
from crawler.outcomes import Miss, Outcome
from crawler.parsers.page import checked, make_entry
from crawler.parsers.rows import cell_text, parse_row, snippet_lines
from crawler.whitespace import plain_lines, tidy
from wuku.io.jsonl import to_entry
from wuku.records import Entry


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
    return parse_row(list(record.items()), domain)


def _identified(record: dict[str, Any], number: int) -> Entry:
    """Row numbers, which stand in for missing ids, repeat from file to file and would pass for duplicates."""
    try:
        entry = to_entry(record, number)
    except ValueError as error:
        raise Miss(Outcome.UNPARSED, str(error)) from error
    if entry.id.isdecimal():
        entry.id = f"{entry.id}:{entry.title}"
    return checked(entry)


def _card(card: dict[str, Any]) -> Entry:
    pairs = [
        (tidy(field["name"]), "\n".join(line for value in field["value"] for line in snippet_lines(value)))
        for field in card.get("card") or []
    ]
    # Not the id of the lemma's page: a card holds only the summary, and must not keep the whole page out.
    identity = f"{card['title']}/{card.get('newLemmaId', '')}"
    text = snippet_lines(card.get("abstract") or "")
    return make_entry(
        "baike-card", identity, card["title"], pairs, text, url=card.get("url", ""), sense=card.get("desc", "")
    )


def _ownthink(answer: dict[str, Any]) -> Entry:
    title, _, sense = answer["entity"].partition("[")
    pairs = [(tidy(key), cell_text(value)) for key, value in answer.get("avp") or []]
    text = plain_lines(answer.get("desc") or "")
    return make_entry("ownthink", answer["entity"], tidy(title), pairs, text, sense=sense.removesuffix("]"))
