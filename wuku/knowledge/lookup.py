"""Finding a record by any of its names."""

import sqlite3
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Any

import orjson

from wuku.errors import WukuError
from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.mentions import Spelling, name_key
from wuku.knowledge.merging import LEADING, OTHER, REJECTED
from wuku.knowledge.things import MOST_COMPARED, Name
from wuku.values.types import attributes_where

Hit = dict[str, Any]

LONGEST_NAME = 1000
_MOST_PIECES, _MOST_NEAR, _LEAST_LIKENESS = 8, 500, 0.4
_BY_HANDLE = "SELECT name, traits, thing FROM handles JOIN spellings ON id = spelling WHERE handle = ? LIMIT ?"
_BEST_FIRST = "ORDER BY documents DESC, length(name), name"


class UnknownName(WukuError):
    def __init__(self, name: str | int, suggestions: list[Hit]) -> None:
        advice = f"; did you mean {', '.join(hit['name'] for hit in suggestions)}?" if suggestions else ""
        super().__init__(f"no record is named {name!r:.80}{advice}")
        self.suggestions = suggestions


def json_list(items: Iterable[Any]) -> str:
    """Any number of values, to be bound as one and read by json_each."""
    return orjson.dumps(list(items)).decode()


def hits(database: sqlite3.Connection, things: Iterable[int]) -> list[Hit]:
    """The best documented first."""
    query = f"SELECT id, name, kind, documents FROM things WHERE id IN (SELECT value FROM json_each(?)) {_BEST_FIRST}"
    rows = database.execute(query, [json_list(things)])
    return [dict(zip(("id", "name", "kind", "documents"), row, strict=True)) for row in rows]


def things_named(database: sqlite3.Connection, reader: ClaimReader, name: str, exactly: bool = False) -> list[int]:
    """The things that a name can mean, the likeliest first. With `exactly`, only those that it fits best."""
    found: dict[int, None] = {}
    for way in (_by_record_name, _by_spelling, _by_handle, _by_alias):
        found.update(dict.fromkeys(hit["id"] for hit in hits(database, way(database, reader, name))))
        if found and (exactly or way is _by_handle):
            break
    return list(found)


def _by_record_name(database: sqlite3.Connection, _: ClaimReader, name: str) -> list[int]:
    return [thing for (thing,) in database.execute("SELECT id FROM things WHERE name = ?", [name.strip()])]


def _by_spelling(database: sqlite3.Connection, _: ClaimReader, name: str) -> list[int]:
    return [thing for (thing,) in database.execute("SELECT thing FROM spellings WHERE key = ?", [name_key(name)])]


def _by_handle(database: sqlite3.Connection, reader: ClaimReader, name: str) -> list[int]:
    """鹰击-18 finds 鹰击-18反舰巡航导弹（YJ-18）, and 洛马 finds 洛克希德·马丁公司."""
    own, others = [], []
    for is_maker in (False, True):
        asked = Name.of(Spelling(name, is_maker), reader).profile
        for handle in asked.handles if is_maker else [asked.handle]:
            for written, traits, thing in database.execute(_BY_HANDLE, [handle, 5 * MOST_COMPARED]):
                known = Name.of(Spelling.stored(written, traits), reader)
                if known.spelling.is_maker != is_maker or not asked.fits(known.profile):
                    continue
                if known.profile.handle == asked.handle:
                    own.append(thing)
                elif asked.stands_for(known.profile) if is_maker else asked.handle in known.offers:
                    others.append(thing)
    return own or others


def _by_alias(database: sqlite3.Connection, reader: ClaimReader, name: str) -> list[int]:
    naming = json_list(row.name for row in attributes_where(reader.table, lambda kind: kind.is_naming))
    query = "SELECT thing FROM facts WHERE attribute IN (SELECT value FROM json_each(?)) AND key = ? AND status != ?"
    return [thing for (thing,) in database.execute(query, [naming, name_key(name), REJECTED])]


def search(database: sqlite3.Connection, reader: ClaimReader, text: str, limit: int) -> list[Hit]:
    """The records of that name, then those with a name that contains it, then those with a name like it."""
    key = name_key(text := text[:LONGEST_NAME].strip())
    if not key:
        return []
    found = dict.fromkeys(things_named(database, reader, text))
    containing = (
        f"SELECT id FROM things WHERE id IN (SELECT thing FROM spellings WHERE instr(key, ?)) {_BEST_FIRST} LIMIT ?"
    )
    found.update(dict.fromkeys(thing for (thing,) in database.execute(containing, [key, limit])))
    if not found:
        found = dict.fromkeys(_similar(database, key))
    best = list(found)[:limit]
    return sorted(hits(database, best), key=lambda hit: best.index(hit["id"]))


def _similar(database: sqlite3.Connection, key: str) -> list[int]:
    pieces = list(key) if len(key) < 4 else [key[start : start + 2] for start in range(len(key) - 1)]
    pieces = pieces[:_MOST_PIECES]
    shared = " + ".join(["(instr(key, ?) > 0)"] * len(pieces))
    query = (
        f"SELECT key, thing, {shared} AS shared FROM spellings WHERE shared ORDER BY shared DESC, length(key) LIMIT ?"
    )
    likeness: dict[int, float] = {}
    for other, thing, _ in database.execute(query, [*pieces, _MOST_NEAR]):
        # Its opening counts too, since a full name goes on with a type noun that the question lacks.
        ratio = sum(SequenceMatcher(None, key, part).ratio() for part in (other, other[: len(key)])) / 2
        likeness[thing] = max(likeness.get(thing, 0), ratio)
    return sorted((thing for thing in likeness if likeness[thing] >= _LEAST_LIKENESS), key=lambda t: -likeness[t])


def must_name(database: sqlite3.Connection, reader: ClaimReader, name: str) -> list[int]:
    if things := things_named(database, reader, name[:LONGEST_NAME]):
        return things
    raise UnknownName(name, search(database, reader, name, 5))


def variants_of(database: sqlite3.Connection, reader: ClaimReader, things: Iterable[int]) -> set[int]:
    """Their variants and the ships of their classes, and those of these in turn."""
    query = f"""
    WITH RECURSIVE family (id) AS (
        SELECT value FROM json_each(?1)
        UNION SELECT things.id FROM family JOIN things ON base = family.id
        UNION SELECT thing FROM family CROSS JOIN facts INDEXED BY facts_by_target ON target = family.id
            WHERE attribute IN (SELECT value FROM json_each(?2)) AND status IN {LEADING, OTHER}
    ) SELECT id FROM family
    """
    given, membership = set(things), json_list(reader.distinctions.attributes("membership"))
    return {thing for (thing,) in database.execute(query, [json_list(given), membership])} - given
