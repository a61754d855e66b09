"""Asking a store from Python. `wuku show`, `wuku find` and the server are thin wrappers of this."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from wuku.errors import WukuError
from wuku.knowledge import answers, lookup
from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.database import reading, setting, stored_reader
from wuku.knowledge.records import Record, record_of, relations_to


class KnowledgeBase:
    """A store, opened read-only. Threads can share it, and it sees later merges: each call connects anew."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self._readers: dict[int, ClaimReader] = {}
        with self.opened():
            pass

    @contextmanager
    def opened(self) -> Iterator[tuple[sqlite3.Connection, ClaimReader]]:
        with reading(self.path) as database:
            fingerprint = setting(database, "fingerprint")
            reader = self._readers.get(fingerprint) or stored_reader(database)
            self._readers = {fingerprint: reader}
            try:
                yield database, reader
            except UnicodeEncodeError as error:
                raise WukuError(f"{error.object!r:.60} is not valid text") from error

    def summary(self) -> Record:
        """How much it holds, and the table's attributes that are in use."""
        with self.opened() as (database, reader):
            counted = {"things": "things WHERE documents", "documents": "documents", "values": "facts"}
            summary = {
                name: database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0] for name, rows in counted.items()
            }
            query = "SELECT count(DISTINCT thing) FROM facts WHERE attribute = ?"
            attributes = [
                {
                    "name": row.name,
                    "english": row.english,
                    "type": row.type,
                    "unit": next(iter(row.units), None),
                    "things": count,
                }
                for row in reader.table.attributes
                if (count := database.execute(query, [row.name]).fetchone()[0])
            ]
            return summary | {"attributes": attributes}

    def search(self, text: str, limit: int = 20) -> list[Record]:
        """The records of that name, then those with a name that contains it; failing both, those with one like it."""
        with self.opened() as (database, reader):
            return lookup.search(database, reader, text, limit)

    def show(self, name: str | int, evidence: int | None = None) -> Record:
        """The record of a name or an id, with at most `evidence` sources for each value."""
        with self.opened() as (database, reader):
            if isinstance(name, str):
                thing, *namesakes = lookup.must_name(database, reader, name)
            elif abs(name) < 2**53 and lookup.hits(database, [name]):
                thing, namesakes = name, []
            else:
                raise lookup.UnknownName(name, [])
            record = record_of(database, thing, evidence) | relations_to(database, reader, thing)
            return record | {"namesakes": lookup.hits(database, namesakes)}

    def find(
        self,
        *conditions: str,
        by: str | None = None,
        columns: Iterable[str] = (),
        variants: bool = False,
        limit: int | None = None,
        offset: int = 0,
    ) -> answers.Answer:
        """The things that meet all the conditions. With `variants`, a name stands for its variants and ships too."""
        page = slice(offset, None if limit is None else offset + limit)
        with self.opened() as (database, reader):
            return answers.find(database, reader, conditions, by, columns, variants, page)
