"""Adding to a store. Only the things that new evidence or a changed decision can touch are worked out again."""

import sqlite3
from collections.abc import Iterable
from importlib.metadata import version

from wuku.errors import WukuError, warn
from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.database import DERIVED, id_of, set_setting, setting
from wuku.knowledge.decisions import ON_NAMES, ON_VALUES, Decisions
from wuku.knowledge.facts import EVIDENCE_COLUMNS, refill
from wuku.knowledge.identities import identify
from wuku.knowledge.lookup import things_named
from wuku.knowledge.mentions import Evidence, Spelling, evidence_in, name_key, spelling_of, target_of
from wuku.knowledge.neighbours import Neighbours
from wuku.knowledge.sources import Source, stored_sources
from wuku.knowledge.things import Name

_RULES = 2  # raise it when a change to the code links or weighs differently, so that stores are worked out again
_ADD_SOURCE = "INSERT INTO sources VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET file = min(file, excluded.file)"
# Where two copies of a document differ in these, neither is taken for being the later.
_ADD_DOCUMENT = """
INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
    name = min(name, excluded.name),
    url = coalesce(min(url, excluded.url), url, excluded.url),
    date = coalesce(min(date, excluded.date), date, excluded.date),
    file = min(file, excluded.file)
"""
_ADD_EVIDENCE = f"""
INSERT INTO evidence VALUES (?, ?, {", ".join("?" * len(Evidence._fields))}, ?) ON CONFLICT (mention, id) DO UPDATE SET
    confidence = max(confidence, excluded.confidence)
"""
_REFERRERS = "SELECT DISTINCT spelling FROM evidence JOIN mentions ON mentions.id = mention WHERE target = ?"


class Builder:
    """Call `add` for each source and then `finish`, inside one transaction."""

    def __init__(self, database: sqlite3.Connection, reader: ClaimReader) -> None:
        self._database, self._reader = database, reader
        self._unlinked: set[int] = set()  # spellings that are new, or whose uses have changed
        self._restated: set[int] = set()  # spellings whose evidence has changed
        self._stale: set[int] = set()  # things whose facts are out of date
        self.new_sources = 0
        self.was_rebuilt = self._adopt_table()

    def _adopt_table(self) -> bool:
        """A changed table, or another version of wuku, may read everything differently."""
        database = self._database
        table, knowledge = self._reader.table.to_json(), self._reader.distinctions.rows
        fingerprint, earlier = id_of(table, knowledge, version("wuku"), _RULES), setting(database, "fingerprint")
        if fingerprint == earlier:
            return False
        for name, value in {"table": table, "knowledge": knowledge, "fingerprint": fingerprint}.items():
            set_setting(database, name, value)
        for derived in DERIVED:
            database.execute(f"DELETE FROM {derived}")
        for source in stored_sources(database):
            self._enter(source)
        return earlier is not None

    def add(self, source: Source) -> None:
        row = source.packed()
        is_new = not self._database.execute("SELECT 1 FROM sources WHERE id = ?", row[:1]).fetchone()
        self._database.execute(_ADD_SOURCE, row)
        self.new_sources += is_new
        self._enter(source, is_new)

    def _enter(self, source: Source, is_new: bool = True) -> None:
        heading = (source.record[field] for field in ("id", "title", "url", "date"))
        self._database.execute(_ADD_DOCUMENT, [source.document, *heading, source.file])
        try:
            found = evidence_in(source, self._reader) if is_new else {}
        except ValueError as error:
            raise WukuError(f"in the facts that came from {source.file}, {error}") from error
        for name, evidence in found.items():
            self._add_mention(source.document, name, evidence)

    def _add_mention(self, document: int, name: str, evidence: list[Evidence]) -> None:
        database, reader, mention = self._database, self._reader, id_of(document, name)
        targets = (target_of(item.claim(reader)) if reader.has_targets(item.attribute) else None for item in evidence)
        rows = [
            (mention, item.id, *item, target and self._add_spelling(target))
            for item, target in zip(evidence, targets, strict=True)
        ]
        database.executemany(_ADD_EVIDENCE, rows)
        if earlier := database.execute("SELECT spelling FROM mentions WHERE id = ?", [mention]).fetchone():
            self._unlinked.update(earlier)
            self._restated.update(earlier)
            stored = database.execute(f"SELECT {EVIDENCE_COLUMNS} FROM evidence WHERE mention = ?", [mention])
            evidence = list(map(Evidence._make, stored))
        spelling = self._add_spelling(spelling_of(name, document, evidence, reader))
        self._restated.add(spelling)
        database.execute("INSERT OR REPLACE INTO mentions VALUES (?, ?, ?)", [mention, document, spelling])

    def _add_spelling(self, spelling: Spelling) -> int:
        if (number := spelling.id) not in self._unlinked:
            self._unlinked.add(number)
            row = number, spelling.name, spelling.key, spelling.traits()
            if self._database.execute("INSERT OR IGNORE INTO spellings VALUES (?, ?, ?, ?, NULL)", row).rowcount:
                handles = Name.of(spelling, self._reader).handles
                rows = [(handle, number, is_own) for handle, is_own in handles.items()]
                self._database.executemany("INSERT INTO handles VALUES (?, ?, ?)", rows)
        return number

    def finish(self, decisions: Decisions) -> None:
        earlier = Decisions.stored(self._database)
        changed = [pair for kind in ON_NAMES for pair in decisions.pairs(kind) ^ earlier.pairs(kind)]
        neighbours = Neighbours(self._database, self._reader, decisions)
        same, different = map(decisions.pairs, ON_NAMES)
        self._link(neighbours.of_handles(f"={key}" for pair in changed for key in pair), same, different)
        for spelling in self._unlinked:
            self._link(neighbours.of_spelling(spelling), same, different)
        for spelling in self._restated:
            self._stale.update(
                self._database.execute("SELECT thing FROM spellings WHERE id = ?", [spelling]).fetchone() or ()
            )
        self._store_decisions(decisions)
        for thing in sorted(self._stale):
            if self._database.execute("SELECT 1 FROM things WHERE id = ?", [thing]).fetchone():
                for row in refill(self._database, self._reader, thing):
                    warn(decisions.place_of(row), f"{row.name} has no {row.attribute} of {row.value}")

    def _link(self, names: dict[Name, int | None], same: set[tuple[str, str]], different: set[tuple[str, str]]) -> None:
        """Work out anew the things of some names, which bear on no others."""
        if not names:
            return
        database, keys = self._database, {name.key for name in names}
        pairs = ([pair for pair in decided if pair[0] in keys] for decided in (same, different))
        things = identify((name for name in names if name.uses), *pairs)
        for name in (name for name in names if not name.uses):
            database.execute("DELETE FROM spellings WHERE id = ?", [name.id])
            database.executemany(
                "DELETE FROM handles WHERE handle = ? AND spelling = ?", [(h, name.id) for h in name.handles]
            )
            self._stale.add(names[name] or 0)
        for gone in set(names.values()) - {thing.id for thing in things} - {None}:
            for table, column in (("things", "id"), ("facts", "thing"), ("support", "thing")):
                database.execute(f"DELETE FROM {table} WHERE {column} = ?", [gone])
        for thing in things:
            self._store_thing(thing.id, thing.name, thing.kind, thing.base.id if thing.base else None)
            for name in (name for name in thing.names if names[name] != thing.id):
                database.execute("UPDATE spellings SET thing = ? WHERE id = ?", [thing.id, name.id])
                self._stale.update([thing.id, names[name] or 0])
                if names[name]:
                    self._restated.update(spelling for (spelling,) in database.execute(_REFERRERS, [name.id]))

    def _store_thing(self, thing: int, name: str, kind: str | None, base: int | None) -> None:
        database = self._database
        earlier = database.execute("SELECT name, kind, base FROM things WHERE id = ?", [thing]).fetchone()
        if not earlier:
            database.execute("INSERT INTO things VALUES (?, ?, ?, ?, 0)", [thing, name, kind, base])
        elif earlier != (name, kind, base):
            database.execute("UPDATE things SET name = ?, kind = ?, base = ? WHERE id = ?", [name, kind, base, thing])
            if earlier[0] != name:
                database.execute("UPDATE facts SET value = ?, key = ? WHERE target = ?", [name, name_key(name), thing])

    def _store_decisions(self, decisions: Decisions) -> None:
        """Find the thing that each decision is about. One that applies to nothing yet is kept, and reported."""
        database = self._database
        self._stale.update(thing for (thing,) in database.execute("SELECT thing FROM decisions WHERE thing"))
        database.execute("DELETE FROM decisions")
        for row in decisions:
            place, things = decisions.place_of(row), []
            if row.decision in ON_VALUES:
                things = things_named(database, self._reader, row.name, exactly=True)
                if len(things) != 1:
                    warn(
                        place,
                        f"{len(things) or 'no'} records are named {row.name}; use the name that `wuku show` gives",
                    )
            else:
                for name in self._unspelt([row.name, row.value]):
                    warn(place, f"no source spells a name as {name}; use one of the names that `wuku show` gives")
            if row.decision == "set" and not self._reader.table.attribute_for(row.attribute):
                warn(place, f"the table has no attribute {row.attribute}, so its value is kept as text")
            thing = things[0] if len(things) == 1 else None
            database.execute("INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?)", [*row, thing])
            self._stale.add(thing or 0)

    def _unspelt(self, names: Iterable[str]) -> list[str]:
        query = "SELECT 1 FROM spellings WHERE key = ?"
        return [name for name in names if not self._database.execute(query, [name_key(name)]).fetchone()]
