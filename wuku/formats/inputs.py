"""What extraction reads: a sentence, standard input, a text file or JSON lines."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from wuku.errors import InputError
from wuku.formats.files import read_lines
from wuku.formats.jsonl import read_documents
from wuku.records import Document

_FILE_NAME = re.compile(r"[^。，]*\.[a-z]{2,5}|[\w./\\~-]*[/\\][\w./\\~-]*|\w+", re.ASCII | re.IGNORECASE)


def input_path(source: str) -> Path | None:
    """The file that an argument names, or None if it is text. A mistyped file name is not taken for text."""
    if source == "-":
        return Path("/dev/stdin")
    if os.path.exists(source):  # unlike Path.exists, it accepts any length
        return Path(source)
    if _FILE_NAME.fullmatch(source):
        raise InputError(source, None, "does not exist")
    return None


def read_input(source: str) -> Iterator[Document]:
    """A .jsonl or .json file holds documents or entries. In any other, each line that is not empty is a document."""
    path = input_path(source)
    if path is None:
        yield Document("1", None, source)
    elif path.suffix.lower() in (".jsonl", ".json"):
        yield from read_documents(path)
    else:
        yield from (Document(str(number), None, line) for number, line in read_lines(path) if line.strip())
