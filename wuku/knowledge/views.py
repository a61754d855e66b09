"""Records and answers as lines of text."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from wuku.knowledge.answers import Answer, shown_value
from wuku.knowledge.merging import LEADING, OTHER, UNCONFIRMED
from wuku.knowledge.records import Record

_WIDEST_COLUMN, _MOST_LISTED, _MOST_IN_A_CELL = 44, 40, 3


def _one_line(text: object) -> str:
    return " ".join(str(text).split())


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _listed(names: list[str]) -> str:
    rest = f"; and {len(names) - _MOST_LISTED:,} more, which --json lists" if len(names) > _MOST_LISTED else ""
    return _one_line("; ".join(names[:_MOST_LISTED])) + rest


def record_lines(record: Record) -> Iterator[str]:
    about = ", ".join(filter(None, (record["kind"], _counted(record["documents"], "document"))))
    yield f"{_one_line(record['name'])}  ({about})\n"
    related = {
        "also called": [name for name in record["names"] if name != record["name"]],
        "base or class": [record["base"]["name"]] if record["base"] else [],
        "variants and ships": [hit["name"] for hit in record["variants"]],
        "other records of this name": [hit["name"] for hit in record["namesakes"]],
    }
    yield from (f"  {label}: {_listed(names)}\n" for label, names in related.items() if names)
    for attribute, values in record["attributes"].items():
        yield f"\n{attribute}\n"
        for value in values:
            notes = [_counted(value["sources"], "source"), f"support {value['support']:.2f}"]
            notes += [value["status"]] if value["status"] not in (LEADING, OTHER) else []
            notes += [f"decision: {value['decision']}"] if value.get("decision") in ("set", "accept") else []
            yield f"  {_one_line(shown_value(value))}  [{', '.join(notes)}]\n"
            yield from (f"      {_one_line(_source(evidence))}\n" for evidence in value["evidence"])
    incoming = defaultdict(list)
    for relation in record["incoming"]:
        is_firm = relation["status"] in (LEADING, OTHER)
        incoming[relation["attribute"]].append(
            relation["thing"]["name"] + ("" if is_firm else f" ({relation['status']})")
        )
    for attribute, names in incoming.items():
        yield f"\nIt is the {attribute} of\n  {_listed(names)}\n"
    yield "\n"


def _source(evidence: Record) -> str:
    words = (
        f"infobox {evidence['key']}: {evidence['text']}"
        if evidence["key"]
        else evidence["sentence"] or evidence["text"]
    )
    title = evidence["title"] or f"document {evidence['document']} of {evidence['file']}"
    page = evidence["page"] and f"page {evidence['page']}"
    return f"{words} — {', '.join(filter(None, (title, page, evidence['date'], evidence['url'])))}"


def _cell(values: list[Record]) -> str:
    shown = [shown_value(value) + (" [unconfirmed]" if value["status"] == UNCONFIRMED else "") for value in values]
    rest = [f"and {len(shown) - _MOST_IN_A_CELL} more"] if len(shown) > _MOST_IN_A_CELL else []
    return _one_line("; ".join(shown[:_MOST_IN_A_CELL] + rest)) or "-"


def answer_lines(answer: Answer) -> Iterator[str]:
    """A thing a line, in columns. Under `by`, each group has a line of its own above its things."""
    labels = [column.label for column in answer.listed_columns()]
    rows = {
        thing["id"]: [_one_line(thing["name"])] + [_cell(thing["values"][label]) for label in labels]
        for thing in answer.things
    }
    widths = [min(_WIDEST_COLUMN, max(map(_width, cells))) for cells in zip(*rows.values(), strict=True)]

    def line(cells: list[str]) -> str:
        return (
            "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(cells, widths, strict=True)).rstrip()
            + "\n"
        )

    if answer.by is None:
        yield from map(line, rows.values())
    for group in answer.groups:
        yield f"{_one_line(group['value'] or f'no {answer.by}')}: {group['count']:,}\n"
        yield from (f"  {line(rows[thing])}" for thing in group["things"] if thing in rows)
