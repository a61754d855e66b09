"""The file of entries, which crawls and imports only ever add to."""

import re
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock, Timeout

from wuku.errors import InputError
from wuku.io.jsonl import to_line
from wuku.records import Entry

_LINE_START = b'{"id":"'
_RENUMBERED = re.compile(r"#\d+$")


def _fingerprint(record: dict[str, Any]) -> tuple[str, int]:
    content = orjson.dumps([record.get(field) for field in ("title", "infobox", "paragraphs")])
    return _RENUMBERED.sub("", str(record["id"])), hash(content)


def _as_entry(record: dict[str, Any]) -> dict[str, Any]:
    """Documents, and what was extracted from entries, have ids too."""
    if not record["title"] or "spans" in record:
        raise TypeError("not an entry")
    return record


class EntryFile(ExitStack):
    """Holds each id once. A writer that was killed leaves at most a torn last line, which the next one cuts off."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.ids: set[str] = set()
        self._fingerprints: set[tuple[str, int]] = set()
        self._rivals: Counter[str] = Counter()
        with ExitStack() as opened:
            if path.is_file() or not path.exists():  # a pipe has no past to read or protect
                path.parent.mkdir(parents=True, exist_ok=True)
                try:
                    opened.enter_context(FileLock(path.with_name(f".{path.name}.lock"), timeout=0))
                except Timeout as error:
                    raise InputError(path, None, "is being written by another crawl or import") from error
                self._recover()
            self._file = opened.enter_context(path.open("ab", buffering=0))
            self.push(opened.pop_all())

    def holds(self, entry: Entry) -> bool:
        """Whether an entry with this id and this very content is there."""
        return _fingerprint(entry.to_json()) in self._fingerprints

    def free_id(self, taken: str) -> str:
        """ID#2, then ID#3, and so on."""
        taken = free = _RENUMBERED.sub("", taken)
        while free in self.ids:
            self._rivals[taken] += 1
            free = f"{taken}#{self._rivals[taken] + 1}"
        return free

    def add(self, entry: Entry) -> bool:
        """Append the entry unless its id is there already, and say whether it was new."""
        if entry.id in self.ids:
            return False
        line = to_line(entry).encode()
        written = 0
        try:
            while written < len(line):
                written += self._file.write(line[written:])
        except OSError as error:
            if self._file.seekable():
                self._file.truncate(self._file.tell() - written)
            raise OSError(error.errno, error.strerror, str(self.path)) from error
        self._remember(entry.to_json())
        return True

    def _remember(self, record: dict[str, Any]) -> None:
        self.ids.add(str(record["id"]))
        self._fingerprints.add(_fingerprint(record))

    def _recover(self) -> None:
        with self.path.open("a+b") as file:
            file.seek(0)
            line = b"\n"
            for number, line in enumerate(file, 1):
                try:
                    if content := line.removeprefix(b"\xef\xbb\xbf").strip():
                        self._remember(_as_entry(orjson.loads(content)))
                except (orjson.JSONDecodeError, KeyError, TypeError) as error:
                    if line.endswith(b"\n") or not _LINE_START.startswith(line[: len(_LINE_START)]):
                        problem = "is not an entry in UTF-8, so nothing was added; choose another output file"
                        raise InputError(self.path, number, problem) from error
                    file.truncate(file.tell() - len(line))
                    return
            if not line.endswith(b"\n"):
                file.write(b"\n")
