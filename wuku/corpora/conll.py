"""CoNLL columns: a token and its tag a line, and a blank line between sentences."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby, islice, pairwise
from pathlib import Path

from wuku.corpora.reading import Reading
from wuku.corpora.tags import CHINESE, Sentence, Token, add_sentences, parse_tag, tagged
from wuku.corpora.tsv import unquoted
from wuku.errors import InputError
from wuku.io.files import read_lines, write_file
from wuku.records import Document

Row = tuple[int, list[str]]  # a line's number and cells

_SPACES = re.compile(" +")
_SAMPLE_ROWS = 500
_WITH_POSITION = re.compile(r"(.+?)([0-9]{1,3})")
_CLAUSE = re.compile(r"\w[，。；！？]")
_LONGEST_WORDS = 4  # on average; Chinese words have under two characters


def read_conll(path: Path, reading: Reading) -> None:
    read_columns(path, ((number, _cells(line)) for number, line in read_lines(path, reading.encoding)), reading)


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
    tag_counts = Counter(i for cells in sample for i, cell in enumerate(cells[:width]) if parse_tag(cell))
    tag_column = max((i for i, count in tag_counts.items() if 2 * count > len(sample)), default=width - 1)
    # The first column may hold the tags, or number the tokens as in CoNLL-U and GermEval.
    token_column = int(tag_column == 0 or tag_column > 1 and all(cells[0].isdecimal() for cells in sample))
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
    _refuse_whole_clauses(path, sentences, from_label_studio=all(cells[1:3] == ["-X-", "_"] for cells in sample))
    add_sentences(path, _without_positions(sentences), reading)


def _refuse_whole_clauses(path: Path, sentences: list[Sentence], from_label_studio: bool) -> None:
    """An exporter that cuts tokens at spaces gives a whole Chinese sentence the tag of a span in it."""
    words = [token for sentence in sentences for token in sentence.tokens if CHINESE.search(token.text)]
    labelled = [token for token in words if (parse_tag(token.tag) or ("O", ""))[1]]
    clauses = [token for token in labelled if _CLAUSE.search(token.text)]
    too_long = from_label_studio and sum(len(token.text) for token in words) > _LONGEST_WORDS * len(words)
    if too_long or 4 * len(clauses) > len(labelled):
        line, text, _ = (clauses or words)[0]
        problem = f"has whole sentences as tokens, such as {text[:30]!r}, so the spans in them are lost"
        raise InputError(path, line, f"{problem}; the exporter cut only at spaces, so export as JSON instead")


def _without_positions(sentences: list[Sentence]) -> list[Sentence]:
    """Weibo NER follows each character with its place in its word: 坦0, 克1."""
    matches = []
    for token in (token for sentence in sentences for token in sentence.tokens):
        if not (match := _WITH_POSITION.fullmatch(token.text)):
            return sentences
        matches.append(match)
    counted = sum(after in (0, before + 1) for before, after in pairwise([-1, *(int(match[2]) for match in matches)]))
    if counted < 0.9 * len(matches) or not any(CHINESE.search(match[1]) for match in matches):
        return sentences
    characters = (match[1] for match in matches)
    return [Sentence([token._replace(text=next(characters)) for token in sentence.tokens]) for sentence in sentences]


def write_conll(path: Path, documents: Iterable[Document], scheme: str) -> None:
    with write_file(path) as file:
        for document in documents:
            if document.text:
                file.write("".join(f"{character}\t{tag}\n" for character, tag in tagged(document, scheme)) + "\n")
