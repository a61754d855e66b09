"""Lists of names: text, CSV or Excel."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from crawler.whitespace import tidy
from wuku.errors import InputError, WukuError, warn
from wuku.io.files import read_lines
from wuku.io.sheets import SHEET_SUFFIXES, Row, open_sheet

STARTER_NAMES = Path(__file__).with_name("starter_names.txt")
NAME_COLUMNS = (
    "名称",
    "name",
    "title",
    "标题",
    "词条",
    "装备名称",
    "武器名称",
    "names",
    "名稱",
    "名字",
    "中文名",
    "中文名称",
)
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


def read_named_rows(path: Path, columns: Sequence[str], encoding: str | None) -> Iterator[tuple[int, Row]]:
    """The rows of each sheet that has any one of `columns`."""
    wanted = f"one of the columns {', '.join(columns[:8])}"
    return open_sheet(path, lambda cells: not set(columns).isdisjoint(cells), wanted, encoding)[1]


def _listed(path: Path, columns: Sequence[str], encoding: str | None) -> Iterator[tuple[Path | str, Name]]:
    if path.suffix.lower() not in SHEET_SUFFIXES:
        for line, text in read_lines(path, encoding):
            if text.lstrip().startswith("#"):
                continue
            if "\t" in text.strip():
                raise InputError(path, line, "has several columns; name the file .tsv and give it a header row")
            yield path, Name(text, (), line)
        return
    for line, row in read_named_rows(path, columns, encoding):
        column = next(filter(row.get, columns), None)
        if column is None:
            warn(row.source, f"line {line} has no name, and is not read")
        hints = tuple(cell for key, cell in row.pairs if key.lower() != column)
        yield from ((row.source, Name(cell, hints, line)) for key, cell in row.pairs if key.lower() == column)


def read_names(path: Path, columns: Sequence[str] = NAME_COLUMNS, encoding: str | None = None) -> list[Name]:
    """Read each distinct name once, in order."""
    names: dict[str, Name] = {}
    for source, name in _listed(path, columns, encoding):
        if len(name.text) > MAX_NAME_CHARACTERS:
            problem = f"is longer than the limit of {MAX_NAME_CHARACTERS:,} characters for a name"
            raise InputError(source, name.line, problem)
        text = tidy(name.text)
        if any(map(str.isalnum, text)):  # not an empty row, nor a rule such as -----
            names.setdefault(text, replace(name, text=text))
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
