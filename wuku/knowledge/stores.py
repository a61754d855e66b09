"""Merging files into a store, from start to finish."""

import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from wuku.errors import InputError, WukuError, warn
from wuku.io.files import draft_of
from wuku.io.guard import OutputGuard
from wuku.knowledge import decisions
from wuku.knowledge.building import Builder
from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.database import creating, is_store, reading, set_setting, setting, stored_reader, updating
from wuku.knowledge.decisions import Decisions, read_decisions
from wuku.knowledge.sources import read_sources
from wuku.table import find_table
from wuku.table.loading import BUNDLED

_COUNTS = """
SELECT (SELECT count(*) FROM support), (SELECT count(*) FROM things WHERE documents),
    (SELECT count(DISTINCT thing) FROM facts INDEXED BY facts_in_conflict WHERE conflicts_with IS NOT NULL)
"""


class Totals(NamedTuple):
    new_sources: int
    facts: int
    records: int
    conflicting: int


@dataclass
class Merge:
    """The options of `wuku merge`. `decisions` is by default the decisions.csv beside the store, if there is one."""

    files: Sequence[Path]
    table: str | Path | None = None
    decisions: Path | None = None
    min_confidence: float = 0
    encoding: str | None = None

    def into(self, store: Path, overwrite: bool = False) -> Totals:
        """Add to a store, or make it. With `overwrite`, it is made anew from the files, and keeps its decisions."""
        adds = is_store(store) and not overwrite
        if not (adds or self.files):
            raise WukuError("name the files to merge: entries, or what `wuku extract` wrote")
        # A store as its own input is how it is rebuilt. It is never replaced as a command's earlier output is.
        inputs = [path for path in self.files if not is_store(path)]
        OutputGuard("wuku merge", store, overwrite or adds, inputs)
        if adds:
            with updating(store) as database:
                files = [path for path in self.files if not (path.exists() and path.samefile(store))]
                return self._fill(database, files, store, Decisions.stored(database), self._reader(database))
        with draft_of(store) as draft:
            with creating(draft, store) as database:
                totals = self._create(database, store, store)
            for log in ("-wal", "-shm"):  # left by a merge that was killed, they belong to the old store
                Path(f"{store.resolve()}{log}").unlink(missing_ok=True)
        return totals

    @contextmanager
    def opened(self, beside: Path) -> Iterator[tuple[sqlite3.Connection, Totals]]:
        """All the files as one store, for writing out. A single store that is up to date is read where it is."""
        if not self.files:
            raise WukuError("name the files to merge: entries, what `wuku extract` wrote, or a store")
        if len(self.files) == 1 and is_store(store := self.files[0]):
            beside = store
            with reading(store) as database:
                stored = Decisions.stored(database)
                is_current = self._decisions(store, stored, stored_reader(database)) == stored
                if is_current and not (self.table or self.min_confidence):
                    yield database, Totals(0, *database.execute(_COUNTS).fetchone())
                    return
        with tempfile.TemporaryDirectory() as folder, creating(Path(folder, "kb.sqlite"), Path(folder)) as database:
            yield database, self._create(database, beside, None)

    def _create(self, database: sqlite3.Connection, beside: Path, replaced: Path | None) -> Totals:
        """A new store takes its table and decisions from the one it replaces, or else from one among the files."""
        earlier, reader = Decisions(), None
        with suppress(InputError):  # a damaged store can be replaced, and a damaged input is reported when it is read
            for store in filter(is_store, [*filter(None, [replaced]), *self.files]):
                with reading(store) as old:
                    earlier, reader = Decisions.stored(old), self._reader(old)
                    set_setting(database, "bundled table", setting(old, "bundled table"))
                break
        return self._fill(database, self.files, beside, earlier, reader)

    def _reader(self, database: sqlite3.Connection) -> ClaimReader | None:
        """The store's own table, unless another is named or is in the work folder."""
        if self.table or Path("table").is_dir():
            return None
        bundled = setting(database, "bundled table")
        return ClaimReader.of_table(BUNDLED / bundled) if bundled else stored_reader(database)

    def decisions_file(self, beside: Path) -> Path:
        return self.decisions or beside.parent / decisions.FILE

    def _decisions(self, beside: Path, earlier: Decisions, reader: ClaimReader) -> Decisions:
        path = self.decisions_file(beside)
        return read_decisions(path, reader) if self.decisions or path.exists() else earlier

    def _fill(
        self,
        database: sqlite3.Connection,
        files: Sequence[Path],
        beside: Path,
        earlier: Decisions,
        reader: ClaimReader | None,
    ) -> Totals:
        if reader is None:
            folder, reader = find_table(self.table), ClaimReader.of_table(self.table)
            set_setting(database, "bundled table", folder.name if folder.parent == BUNDLED else None)
        decided = self._decisions(beside, earlier, reader)
        builder = Builder(database, reader)
        if builder.was_rebuilt:
            warn(beside, "the table or wuku has changed since the last merge, so every record is worked out again")
        for path in files:
            for source in read_sources(path, reader.table, self.min_confidence, self.encoding):
                builder.add(source)
        builder.finish(decided)
        return Totals(builder.new_sources, *database.execute(_COUNTS).fetchone())
