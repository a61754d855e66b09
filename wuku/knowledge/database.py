"""The SQLite file: its schema, and opening it. docs/knowledge-store.md describes the tables."""

import hashlib
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import orjson

from wuku.errors import InputError
from wuku.knowledge.claims import ClaimReader
from wuku.table import Table
from wuku.table.distinctions import Distinctions

FORMAT = 1
SUFFIXES = (".sqlite", ".sqlite3", ".db")
_SQLITE_HEADER = b"SQLite format 3\0"
_APPLICATION_ID = int.from_bytes(b"wuku")
_CACHE_KILOBYTES = 150_000
_WAIT_SECONDS = 10

# These are worked out from the other three tables, and can be worked out again.
DERIVED = ("documents", "spellings", "handles", "mentions", "evidence", "things", "facts", "support")
SCHEMA = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
CREATE TABLE sources (id INTEGER PRIMARY KEY, document INTEGER NOT NULL, file TEXT NOT NULL, record BLOB NOT NULL);
CREATE INDEX sources_by_document ON sources (document);
CREATE TABLE decisions (
    line INTEGER PRIMARY KEY, decision TEXT NOT NULL, name TEXT NOT NULL, attribute TEXT NOT NULL, value TEXT NOT NULL,
    thing INTEGER
);
CREATE INDEX decisions_by_thing ON decisions (thing);

CREATE TABLE documents (id INTEGER PRIMARY KEY, name, title TEXT, url TEXT, date TEXT, file TEXT NOT NULL);
CREATE TABLE spellings (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, key TEXT NOT NULL, traits TEXT NOT NULL, thing INTEGER
);
CREATE INDEX spellings_by_thing ON spellings (thing);
CREATE INDEX spellings_by_key ON spellings (key, thing);
CREATE TABLE handles (
    handle TEXT, spelling INTEGER, is_own INTEGER NOT NULL, PRIMARY KEY (handle, spelling)
) WITHOUT ROWID;
CREATE TABLE mentions (id INTEGER PRIMARY KEY, document INTEGER NOT NULL, spelling INTEGER NOT NULL);
CREATE INDEX mentions_by_spelling ON mentions (spelling);
CREATE TABLE evidence (
    mention INTEGER, id INTEGER, attribute TEXT NOT NULL, text TEXT NOT NULL, key TEXT, item INTEGER, sentence TEXT,
    start INTEGER, end INTEGER, sentence_start INTEGER, page INTEGER, qualifier TEXT, name TEXT, confidence REAL,
    origin INTEGER NOT NULL, target INTEGER,
    PRIMARY KEY (mention, id)
) WITHOUT ROWID;
CREATE INDEX evidence_by_target ON evidence (target) WHERE target IS NOT NULL;
CREATE TABLE things (id INTEGER PRIMARY KEY, name TEXT NOT NULL, kind TEXT, base INTEGER, documents INTEGER NOT NULL);
CREATE INDEX things_by_name ON things (name);
CREATE INDEX things_by_base ON things (base) WHERE base IS NOT NULL;
CREATE TABLE facts (
    attribute TEXT, thing INTEGER, rank INTEGER, status TEXT NOT NULL, text TEXT NOT NULL, value, unit TEXT,
    qualifier TEXT, sense TEXT, low REAL, high REAL, key TEXT NOT NULL, target INTEGER, support REAL NOT NULL,
    sources INTEGER NOT NULL, documents INTEGER NOT NULL, confidence REAL, conflicts_with TEXT, decision TEXT,
    PRIMARY KEY (attribute, thing, rank)
) WITHOUT ROWID;
CREATE INDEX facts_by_thing ON facts (thing, rank);
CREATE INDEX facts_by_target ON facts (target) WHERE target IS NOT NULL;
CREATE INDEX facts_in_conflict ON facts (thing) WHERE conflicts_with IS NOT NULL;
CREATE TABLE support (
    thing INTEGER, rank INTEGER, place INTEGER, mention INTEGER NOT NULL, evidence INTEGER NOT NULL,
    PRIMARY KEY (thing, rank, place)
) WITHOUT ROWID;
"""


def id_of(*content: Any) -> int:
    """Ids come from content, so that the order of merging leaves no trace. JavaScript can hold 53 bits."""
    digest = hashlib.blake2b(orjson.dumps(content, default=list, option=orjson.OPT_SORT_KEYS), digest_size=8).digest()
    return int.from_bytes(digest) >> 11


def is_store(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(_SQLITE_HEADER) and int.from_bytes(header[68:]) == _APPLICATION_ID


@contextmanager
def _connection(path: Path, mode: str, shown: Path) -> Iterator[sqlite3.Connection]:
    try:
        # SQLite takes no host, so that of a Windows share (\\host\share) goes into the path.
        address = re.sub("^file://(?!/)", "file:////", path.absolute().as_uri()) + f"?mode={mode}"
        with closing(sqlite3.connect(address, _WAIT_SECONDS, uri=True, isolation_level=None)) as database:
            database.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            if (found := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise InputError(shown, None, f"has format {found}, from a newer wuku; upgrade wuku")
            yield database
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):  # the others are faults of ours
            raise
        is_busy = error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
        raise InputError(
            shown, None, "is in use by another program" if is_busy else f"cannot be used: {error}"
        ) from error


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A view that stays the same until the block ends, even while a merge runs."""
    if not is_store(path):
        problem = "is not a knowledge base" if path.exists() else "does not exist"
        raise InputError(path, None, f"{problem}; `wuku merge FILES -o kb.sqlite` makes one")
    with _connection(path, "ro", path) as database:
        database.execute("BEGIN")
        yield database


@contextmanager
def creating(draft: Path, shown: Path) -> Iterator[sqlite3.Connection]:
    """A draft needs no journal, since it is thrown away unless it is finished."""
    with _connection(draft, "rwc", shown) as database:
        marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
        database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; {marks} {SCHEMA} BEGIN")
        yield database
        database.execute("COMMIT")


@contextmanager
def updating(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction. It goes to a write-ahead log, so readers carry on, and one that is cut short needs no repair."""
    with _connection(path, "rw", path) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("BEGIN IMMEDIATE")
        try:
            yield database
            database.execute("COMMIT")
        finally:
            database.rollback()
            with suppress(sqlite3.OperationalError):  # back to one plain file, unless someone is reading the log
                database.execute("PRAGMA busy_timeout = 500")
                database.execute("PRAGMA journal_mode = DELETE")


def setting(database: sqlite3.Connection, name: str) -> Any:
    row = database.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
    return orjson.loads(row[0]) if row else None


def set_setting(database: sqlite3.Connection, name: str, value: Any) -> None:
    database.execute(
        "INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, orjson.dumps(value, default=list).decode()]
    )


def stored_reader(database: sqlite3.Connection) -> ClaimReader:
    """A store holds its own compiled table, so that it can be asked from any folder."""
    return ClaimReader(Table.from_json(setting(database, "table")), Distinctions(setting(database, "knowledge")))
