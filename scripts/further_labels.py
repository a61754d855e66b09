"""Putting the labels in labels/ back on their texts. labels/README.md describes them."""

import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import orjson

from wuku.records import Document, Entry, Link, Span

LABELS = Path(__file__).with_name("labels")


def _rows(name: str) -> Iterator[dict[str, Any]]:
    return map(orjson.loads, (LABELS / f"{name}.jsonl").read_bytes().splitlines())


def _labelled(name: str, title: str | None, text: str, row: dict[str, Any]) -> Document:
    spans = [
        Span(start, end, text[start:end], label, thing=thing, links=[Link(*link) for link in links])
        for start, end, label, thing, *links in row["spans"]
    ]
    return Document(name, title, text, spans)


def written_articles() -> Iterator[Document]:
    return (_labelled(f"written-{row['title']}", row["title"], row["text"], row) for row in _rows("written"))


def with_labels(name: str, sources: Mapping[Any, Document | Entry]) -> Iterator[Document]:
    """The texts that one file labels. `sources` has them by the key that its rows call `id`."""
    for row in _rows(name):
        source = sources[row["id"]]
        text = "\n".join(source.text.split("\n")[slice(*row.get("paragraphs", [None]))])
        if zlib.crc32(text.encode()) != row["crc"]:
            raise SystemExit(f"{row['id']} is not the text that {name}.jsonl labels")
        yield _labelled(row["id"], None if name == "news" else source.title, text, row)
