"""Keeping different records apart when they come with one id."""

import sqlite3
from pathlib import Path
from typing import Self

from wuku.errors import warn

_CLAIM = "INSERT OR IGNORE INTO ids VALUES (?, ?, 1)"


class DistinctIds:
    """The first record keeps an id. A different one that comes with it gets ID#2, the next ID#3, and so on."""

    def __init__(self) -> None:
        # A temporary database spills to disk, so memory does not grow with the number of records.
        self._seen = sqlite3.connect("", check_same_thread=False)
        self._seen.execute("CREATE TABLE ids (id TEXT PRIMARY KEY, content INT, rivals INT) WITHOUT ROWID")
        self._has_warned = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._seen.close()

    def claim(self, source: Path | str, given: str | int, content: object) -> str | int:
        claimed, fingerprint = given, hash(repr(content))
        while not self._seen.execute(_CLAIM, (str(claimed), fingerprint)).rowcount:
            holder, rivals = self._seen.execute("SELECT content, rivals FROM ids WHERE id = ?", [str(given)]).fetchone()
            if holder == fingerprint:
                break
            self._seen.execute("UPDATE ids SET rivals = rivals + 1 WHERE id = ?", [str(given)])
            claimed = f"{given}#{rivals + 1}"
        if claimed != given and not self._has_warned:
            warn(source, f"the id {given!r} is taken, so it becomes {claimed!r}; other repeated ids change likewise")
            self._has_warned = True
        return claimed
