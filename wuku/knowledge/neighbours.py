"""Fetching from a store just the names that a few others can bear on, so that adding to it costs little."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable

from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.decisions import Decisions
from wuku.knowledge.mentions import Spelling
from wuku.knowledge.things import Name

_BY_HANDLE = "SELECT spelling, is_own FROM handles WHERE handle = ?"
_SPELLING = """
SELECT name, traits, thing,
    (SELECT count(*) FROM mentions WHERE spelling = spellings.id)
    + (SELECT count(*) FROM evidence WHERE target = spellings.id)
FROM spellings WHERE id = ?
"""


class Neighbours:
    """Each name is given out once."""

    def __init__(self, database: sqlite3.Connection, reader: ClaimReader, decisions: Decisions) -> None:
        self._database, self._reader = database, reader
        self._joined: dict[str, list[str]] = defaultdict(list)
        for one, other in decisions.pairs("same"):
            self._joined[f"={one}"].append(f"={other}")
            self._joined[f"={other}"].append(f"={one}")
        self._given: set[int] = set()

    def of_spelling(self, spelling: int) -> dict[Name, int | None]:
        return self._spread([spelling], [])

    def of_handles(self, handles: Iterable[str]) -> dict[Name, int | None]:
        return self._spread([], list(handles))

    def _spread(self, spellings: list[int], handles: list[str]) -> dict[Name, int | None]:
        """The names that share handles with these, directly or through others, each with the thing that it has now."""
        found: dict[Name, int | None] = {}
        followed: set[str] = set()
        asked = set(handles)  # their owners may be names that are not stored
        while spellings or handles:
            if not spellings:
                if (handle := handles.pop()) not in followed:
                    followed.add(handle)
                    handles += self._joined.get(handle, [])
                    rows = self._database.execute(_BY_HANDLE, [handle]).fetchall()
                    if handle in asked or any(is_own for _, is_own in rows):
                        spellings += (spelling for spelling, _ in rows)
            elif (spelling := spellings.pop()) not in self._given:
                self._given.add(spelling)
                written, traits, thing, uses = self._database.execute(_SPELLING, [spelling]).fetchone()
                name = Name.of(Spelling.stored(written, traits), self._reader, uses)
                found[name] = thing
                handles += name.handles
        return found
