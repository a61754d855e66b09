"""CoNLL columns: a token and its tag a line, and a blank line between sentences."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby, islice
from pathlib import Path

from wuku.corpora.reading import Reading
from wuku.corpora.tags import Sentence, Token, add_sentences, parse_tag, tagged
from wuku.corpora.tsv import unquoted
from wuku.errors import InputError
from wuku.io.files import read_lines, write_file
from wuku.records import Document

Row = tuple[int, list[str]]  # a line's number and cells

_SPACES = re.compile(" +")
_SAMPLE_ROWS = 500


def read_conll(path: Path, reading: Reading) -> None:
    read_columns(path, ((number, _cells(line)) for number, line in read_lines(path)), reading)


def _cells(line: str) -> list[str]:
    line = unquoted(line.rstrip(" \t"))
    return [cell.strip(" ") for cell in line.split("\t")] if "\t" in line else _SPACES.split(line)


def is_blank(row: Row) -> bool:
    return not "".join(row[1]).strip() or row[1][0] == "-DOCSTART-"


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not any(map(parse_tag, cells[1:]))


def read_columns(path: Path, rows: Iterable[Row], reading: Reading) -> None:
    """Read rows that have no header. The tag is in the last column that holds tags."""
    blocks = []
    for blank, group in groupby(rows, is_blank):
        block = [] if blank else list(group)
        if block := block[next((i for i, (_, cells) in enumerate(block) if not _is_comment(cells)), len(block)) :]:
            blocks.append(block)
    if not blocks:
        return
    sample = list(islice((cells for block in blocks for _, cells in block), _SAMPLE_ROWS))
    width = max(2, Counter(map(len, sample)).most_common(1)[0][0])
    tag_counts = Counter(i for cells in sample for i, cell in enumerate(cells[1:width], 1) if parse_tag(cell))
    tag_column = max((i for i, count in tag_counts.items() if 2 * count > len(sample)), default=width - 1)
    # As in CoNLL-U and GermEval, where the first column numbers the tokens.
    token_column = int(tag_column > 1 and all(cells[0].isdecimal() for cells in sample))
    sentences = []
    for block in blocks:
        tokens = []
        for line, cells in block:
            if len(cells) == width + 1 and not cells[0]:  # indented
                cells = cells[1:]
            if len(cells) != width:
                problem = f"needs {width} columns, with a token and its tag: {' '.join(cells)[:40]!r}"
                raise InputError(path, line, problem)
            tokens.append(Token(line, cells[token_column], cells[tag_column]))
        sentences.append(Sentence(tokens))
    add_sentences(path, sentences, reading)


def write_conll(path: Path, documents: Iterable[Document], scheme: str) -> None:
    with write_file(path) as file:
        for document in documents:
            if document.text:
                file.write("".join(f"{character}\t{tag}\n" for character, tag in tagged(document, scheme)) + "\n")
