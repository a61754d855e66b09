"""What a crawl remembers: every page it fetched, and how each name ended."""

import sqlite3
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import orjson

from crawler.outcomes import Outcome
from wuku.errors import InputError
from wuku.io.files import decode

FORMAT_VERSION = 1

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS pages (url TEXT PRIMARY KEY, status INTEGER, body BLOB);
CREATE TABLE IF NOT EXISTS redirects (url TEXT PRIMARY KEY, target TEXT);
CREATE TABLE IF NOT EXISTS results (name TEXT PRIMARY KEY, outcome TEXT, detail TEXT, entry TEXT, links TEXT);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class RawPage(NamedTuple):
    url: str
    status: int
    body: bytes

    @property
    def text(self) -> str:
        try:
            return decode(self.url, self.body)
        except InputError:  # a picture, say, which no parser will take for a page
            return ""


class Result(NamedTuple):
    """How a name ended. `links` holds the addresses that its infobox leads to."""

    name: str
    outcome: Outcome
    detail: str = ""
    entry: str = ""
    links: tuple[str, ...] = ()


class CrawlState:
    """One SQLite file. Each change is a transaction, so that a kill at any moment leaves it whole."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._database = sqlite3.connect(path, timeout=30)
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version not in (0, FORMAT_VERSION):
                raise InputError(path, None, f"has format version {version}, and this wuku reads {FORMAT_VERSION}")
            self._database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;" + _SCHEMA)
        except sqlite3.DatabaseError as error:
            raise InputError(path, None, f"cannot be used as crawl state ({error})") from error

    def close(self) -> None:
        self._database.close()

    def page(self, url: str) -> RawPage | None:
        """The kept page at `url`, or at the end of its redirects."""
        query = "SELECT * FROM pages WHERE url = coalesce((SELECT target FROM redirects WHERE url = ?1), ?1)"
        row = self._database.execute(query, (url,)).fetchone()
        return RawPage(row[0], row[1], zlib.decompress(row[2])) if row else None

    def keep(self, page: RawPage, reached_from: Iterable[str]) -> None:
        with self._database as database:
            database.execute("DELETE FROM redirects WHERE url = ?", (page.url,))
            database.execute("REPLACE INTO pages VALUES (?, ?, ?)", (page.url, page.status, zlib.compress(page.body)))
            database.executemany("REPLACE INTO redirects VALUES (?, ?)", ((url, page.url) for url in reached_from))

    def record(self, result: Result) -> None:
        with self._database as database:
            database.execute("REPLACE INTO results VALUES (?, ?, ?, ?, ?)", (*result[:4], orjson.dumps(result.links)))

    def results(self) -> dict[str, Result]:
        """Each name's latest result, the oldest first."""
        return {
            name: Result(name, Outcome(outcome), detail, entry, tuple(orjson.loads(links)))
            for name, outcome, detail, entry, links in self._database.execute("SELECT * FROM results ORDER BY rowid")
        }
