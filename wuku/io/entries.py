"""Reading the entries that a crawl or an import wrote."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from wuku.errors import InputError
from wuku.io.ids import DistinctIds
from wuku.io.jsonl import read_entries
from wuku.records import Entry


def stream_entries(paths: Iterable[Path], encoding: str | None = None) -> Iterator[Entry]:
    """The entries of all the files. Different entries never share an id."""
    with DistinctIds() as ids:
        for path in paths:
            for entry in read_entries(path, encoding):
                entry.id = str(ids.claim(path, entry.id, (entry.title, entry.infobox, entry.paragraphs)))
                yield entry


def read_all_entries(*paths: Path, encoding: str | None = None) -> list[Entry]:
    if entries := list(stream_entries(paths, encoding)):
        return entries
    raise InputError(paths[0], None, "has no entries")
