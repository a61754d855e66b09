"""Lists of names: text, CSV or Excel."""

import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from crawler.parsers.markup import tidy
from wuku.errors import InputError, WukuError
from wuku.io.files import read_lines
from wuku.io.sheets import NoHeaderError, Row, read_rows

STARTER_NAMES = Path(__file__).with_name("starter_names.txt")
NAME_COLUMNS = ("名称", "name", "title", "标题", "词条", "装备名称", "武器名称", "names")
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")
MAX_NAME_CHARACTERS = 2000


@dataclass(frozen=True, slots=True)
class Name:
    """A title to look for, or the address of a page. `hints` are the row's other cells, which tell senses apart."""

    text: str
    hints: tuple[str, ...] = ()
    line: int | None = None

    @property
    def is_address(self) -> bool:
        return self.text.startswith(("/", "http://", "https://"))


def read_named_rows(path: Path, columns: Sequence[str] = NAME_COLUMNS) -> list[tuple[int, str, Row]]:
    """Read (line, name, other cells) from a sheet that has any one of `columns`."""
    for column in columns:
        with suppress(NoHeaderError):
            return [(line, row.pop(column), row) for line, row in read_rows(path, [column])]
    raise InputError(path, None, f"needs a header row with one of the columns {', '.join(columns)}")


def read_names(path: Path, columns: Sequence[str] = NAME_COLUMNS) -> list[Name]:
    """Read each distinct name once, in order."""
    if path.suffix.lower() in SHEET_SUFFIXES:
        rows = read_named_rows(path, columns)
    else:
        rows = [(line, text, {}) for line, text in read_lines(path) if not text.lstrip().startswith("#")]
    names: dict[str, Name] = {}
    for line, text, cells in rows:
        if len(text) > MAX_NAME_CHARACTERS:
            raise InputError(path, line, f"is longer than the limit of {MAX_NAME_CHARACTERS:,} characters for a name")
        if "\t" in text.strip() and not cells:
            raise InputError(path, line, "has several columns; name the file .tsv and give it a header row")
        text = tidy(text)
        if any(map(str.isalnum, text)):  # not an empty row, nor a rule such as -----
            names.setdefault(text, Name(text, tuple(filter(None, cells.values())), line))
    if not names:
        raise InputError(path, None, "holds no names")
    return list(names.values())


@dataclass(frozen=True)
class Shard:
    """One of several parts of a list. A name's part depends on nothing but the name, so machines need not talk."""

    number: int
    count: int

    @classmethod
    def parse(cls, text: str) -> "Shard":
        match = re.fullmatch(r"(\d+)/(\d+)", text.strip())
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise WukuError(f"shard={text} is not a part of a whole; write 1/4, 2/4, 3/4 or 4/4 for four machines")
        return cls(int(match[1]), int(match[2]))

    def __contains__(self, name: Name) -> bool:
        return zlib.crc32(name.text.encode()) % self.count == self.number - 1
