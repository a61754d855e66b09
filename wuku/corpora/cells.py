"""The header and cells of a corpus in CSV or TSV. Unlike in a table, blank rows and spaces in cells have meaning."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wuku.corpora.conll import Row
from wuku.corpora.tags import parse_tag
from wuku.errors import InputError
from wuku.io.files import MAX_LINE_CHARACTERS, read_lines

_COLUMNS = {  # names in order of preference, with only their letters
    "token": "token word char character 字 词 字符",
    "text": "text tokens words texta content sentence 文本 句子",
    "tag": "nertag nertags ner tag tags label labels bio bioanno spans entities 标签",
    "sentence": "sentenceid sentenceidx sentid sentence 句号 句子",
    "id": "documentid id docid",
    "title": "title 标题",
    "start": "start startoffset",
    "end": "end endoffset",
}
_FIRST_LINES = 20


class Header(NamedTuple):
    line: int
    separator: str
    width: int
    columns: dict[str, int]


def find_header(path: Path, encoding: str | None) -> Header | None:
    for number, line in islice(read_lines(path, encoding), _FIRST_LINES):
        for separator in ",\t;|":
            names = [re.sub(r"[\W_]", "", cell.lower()) for cell in line[:2000].split(separator)]
            found = {column: [name for name in known.split() if name in names] for column, known in _COLUMNS.items()}
            if found["tag"] and (found["token"] or found["text"]):
                columns = {column: names.index(got[0]) for column, got in found.items() if got}
                return Header(number, separator, len(names), columns)
    return None


def headless_separator(path: Path, encoding: str | None) -> str | None:
    """The separator that comes before a tag in most of the first lines."""
    lines = [line for _, line in islice(read_lines(path, encoding), _FIRST_LINES) if line.strip(" ,;|")]
    for separator in ",;|":
        tagged = sum(any(parse_tag(cell.strip('"')) for cell in line.split(separator)[1:]) for line in lines)
        if 2 * tagged > len(lines):
            return separator
    return None


def read_cells(path: Path, encoding: str | None, separator: str, after_line: int = 0) -> Iterator[Row]:
    parting = re.escape(separator)
    bare_quote = re.compile(rf'(?<![^{parting}])"(?={parting})')

    def mended(line: str) -> str:
        """Scripts leave a quote that is a token unquoted."""
        is_token_row = line.count('"') == 1 and parse_tag(line.rpartition(separator)[2])
        return (bare_quote.sub('""""', line) if is_token_row else line) + "\n"

    lines = (mended(line) for number, line in read_lines(path, encoding) if number > after_line)
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    reader = csv.reader(lines, delimiter=separator, strict=separator != "\t")
    try:
        for cells in reader:
            yield after_line + reader.line_num, cells
    except csv.Error as error:
        raise InputError(path, after_line + reader.line_num, f"is not valid CSV ({error})") from error
