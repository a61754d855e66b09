"""The things that meet some conditions, with their values."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.conditions import IS_STANDING, Column, Condition, Matches, column_of
from wuku.knowledge.lookup import hits, json_list
from wuku.knowledge.merging import UNCONFIRMED
from wuku.knowledge.records import Record, value_of
from wuku.outputs.facts import amounts, value_text
from wuku.values.types import DATE, KIND, type_of

if TYPE_CHECKING:
    from pandas import DataFrame

_FIELDS = ("text", "value", "unit", "qualifier", "sense", "status")
_VALUES = f"""
SELECT thing, rank, {", ".join(_FIELDS)} FROM facts
WHERE attribute = ? AND thing IN (SELECT value FROM json_each(?)) AND {IS_STANDING} ORDER BY thing, rank
"""


@dataclass
class Answer:
    total: int
    columns: list[Column]
    things: list[Record]  # the best documented first
    by: str | None
    groups: list[Record]  # the largest first

    def to_json(self) -> Record:
        columns = [column.label for column in self.columns]
        return {"total": self.total, "columns": columns, "things": self.things, "by": self.by, "groups": self.groups}

    def listed_columns(self) -> list[Column]:
        """Not the one under `by`, unless it says more than a group's label: the day, or that a value is in doubt."""
        return [
            column
            for column in self.columns
            if column.label != self.by
            or type_of(column.attribute) is DATE
            or any(value["status"] == UNCONFIRMED for thing in self.things for value in thing["values"][column.label])
        ]

    def table(self) -> tuple[dict[str, type], list[list[Any]]]:
        """A header, and a row for each thing: under `by`, one in each of its groups.

        A quantity has three columns: the best value that meets the conditions, its unit, and all values as worded.
        The last column lists the row's values that rest on too little.
        """
        shown = [column for column in self.columns if column.label != self.by or type_of(column.attribute).is_measured]
        header: dict[str, type] = {"name": str, "kind": str, "documents": int}
        for column in shown:
            label = column.label
            header |= (
                {label: float, f"{label} unit": str, f"{label} text": str} if column.attribute.units else {label: str}
            )
        header["unconfirmed"] = str
        rows = {
            thing["id"]: [thing["name"], thing["kind"], thing["documents"]]
            + [cell for column in shown for cell in _cells(column, thing["values"][column.label])]
            + [_unconfirmed(thing["values"])]
            for thing in self.things
        }
        if self.by is None:
            return header, list(rows.values())
        grouped = [
            [group["value"], *rows[thing]] for group in self.groups for thing in group["things"] if thing in rows
        ]
        return {"group" if self.by in header else self.by: str} | header, grouped

    def to_frame(self) -> "DataFrame":
        from pandas import DataFrame

        header, rows = self.table()
        return DataFrame(rows, columns=list(header)).astype(
            {name: kind for name, kind in header.items() if kind is not str}
        )


def shown_value(value: Record) -> str:
    """9200 t, 约 30 km/h, 1989-11, or the words themselves if they state no value."""
    if value["value"] is None:
        return " ".join(value["text"].split())
    words = f"{value_text(value['value'])} {value.get('unit') or ''}".strip()
    remarks = " ".join(filter(None, (value.get("qualifier"), value.get("sense"))))
    return f"{words} ({remarks})" if remarks else words


def _unconfirmed(values: dict[str, list[Record]]) -> str | None:
    found = ((label, value) for label in values for value in values[label] if value["status"] == UNCONFIRMED)
    return "; ".join(f"{label} {shown_value(value)}" for label, value in found) or None


def _cells(column: Column, values: list[Record]) -> list[Any]:
    if not column.attribute.units:
        return ["; ".join(value_text(value["value"]) or value["text"] for value in values) or None]
    best = values[0] if values else {}
    return [amounts(best.get("value"))[0], best.get("unit"), "; ".join(map(shown_value, values)) or None]


def find(
    database: sqlite3.Connection,
    reader: ClaimReader,
    conditions: Sequence[str],
    by: str | None,
    columns: Iterable[str],
    variants: bool,
    page: slice,
) -> Answer:
    parsed = [Condition(database, reader, condition, variants) for condition in conditions]
    grouping = column_of(database, reader, by) if by else None
    asked = [
        *(item.column for item in parsed),
        *filter(None, [grouping]),
        *(column_of(database, reader, c) for c in columns),
    ]
    shown = list({column.label: column for column in asked if not type_of(column.attribute).is_subject}.values())
    matches: dict[str, Matches] = {}
    found: set[int] | None = None
    for condition in parsed:
        ours = _narrowed(condition, matches.get(condition.column.label))
        matches[condition.column.label] = ours
        found = set(ours) if found is None else found.intersection(ours)
    everything = (thing for (thing,) in database.execute("SELECT id FROM things WHERE documents"))
    things = hits(database, everything if found is None else found)
    listed: list[Record] = [thing | {"values": {}} for thing in things[page]]
    for column in shown:
        values = _values(database, column, listed, matches.get(column.label, {}))
        for thing in listed:
            thing["values"][column.label] = values[thing["id"]]
    groups = (
        _groups(grouping, things, _values(database, grouping, things, matches.get(grouping.label, {})))
        if grouping
        else []
    )
    return Answer(len(things), shown, listed, grouping and grouping.label, groups)


def _narrowed(condition: Condition, earlier: Matches | None) -> Matches:
    """Two limits on one measure hold of one value. Two countries or weapons are of course two values."""
    matches = condition.matches()
    if earlier is None:
        return matches
    if not type_of(condition.column.attribute).is_measured:
        return {thing: ranks + earlier[thing] for thing, ranks in matches.items() if thing in earlier}
    shared = {thing: [rank for rank in ranks if rank in earlier.get(thing, ())] for thing, ranks in matches.items()}
    return {thing: ranks for thing, ranks in shared.items() if ranks}


def _values(
    database: sqlite3.Connection, column: Column, things: list[Record], matches: Matches
) -> dict[int, list[Record]]:
    """Each thing's undisputed values, with those that met a condition first."""
    ranked = defaultdict(list)
    for thing, rank, *cells in database.execute(_VALUES, [column.attribute.name, json_list(t["id"] for t in things)]):
        value = dict(zip(_FIELDS, cells, strict=True))
        if column.has_sense(value["sense"]):
            ranked[thing].append((rank not in matches.get(thing, ()), rank, value | {"value": value_of(*cells[1:3])}))
    values = {thing["id"]: [value for _, _, value in sorted(ranked[thing["id"]])] for thing in things}
    for thing in things if type_of(column.attribute) is KIND else ():
        if thing["kind"] and (not values[thing["id"]] or matches.get(thing["id"]) == []):
            values[thing["id"]].insert(0, dict.fromkeys(_FIELDS) | {"text": thing["kind"], "value": thing["kind"]})
    return values


def _groups(column: Column, things: list[Record], values: dict[int, list[Record]]) -> list[Record]:
    """A thing with two countries is in two groups, but it has only one date or size. Dates go by their year."""
    members: dict[str | None, list[int]] = defaultdict(list)
    for thing in things:
        stated = [value for value in values[thing["id"]] if value["value"] is not None]
        stated = stated[:1] if type_of(column.attribute).is_measured else stated
        labels = [shown_value(value | {"sense": None, "qualifier": None}) for value in stated]
        if type_of(column.attribute) is DATE:
            labels = ["/".join(dict.fromkeys(end[:4] for end in label.split("/"))) for label in labels]
        for label in dict.fromkeys(labels) or [None]:
            members[label].append(thing["id"])
    order = sorted(members, key=lambda label: (label is None, -len(members[label]), label or ""))
    return [{"value": label, "count": len(members[label]), "things": members[label]} for label in order]
