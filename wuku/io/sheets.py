"""Tables that people edit in a spreadsheet: CSV with any common separator, and Excel."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from wuku.errors import InputError, warn
from wuku.io.delimited import Cells, split_cells
from wuku.io.files import read_lines, write_file
from wuku.io.units import NUMBER, UNIT
from wuku.io.workbooks import visible_sheets

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")
_FORMULA_MARKS = tuple("=+-@＝＋－＠\t\r\n")
_SEPARATORS = ",;\t|"
_HEADER_REACH = 1000  # lines
_UNITS_REACH = 50  # rows that must show numbers under a row of units
_UNITS_LABEL = re.compile(r"[(（\[]?(?:单位|單位|units?)[)）\]:：]?|", re.IGNORECASE)
_TOTAL = re.compile(r"(?:[合总總小共]\s*[计計]|平均值?|(?:grand |sub)?totals?|sum|average)\s*[:：]?", re.IGNORECASE)
_TALLY = re.compile(r"\D{0,2}\d.{0,20}|[-—/]*")


class Row(dict[str, str]):
    """The cells of a row by lower-cased column name. Those of a repeated column are joined by line breaks.

    `pairs` has every cell that is not empty, under its column's name as written. `source` names the file, and the
    sheet if there are several, for an InputError.
    """

    def __init__(self, source: Path | str, header: Sequence[str], cells: Sequence[str]) -> None:
        super().__init__((name.lower(), "") for name in header if name)
        self.source = source
        self.pairs = list(dict.fromkeys(pair for pair in zip(header, cells, strict=False) if all(pair)))
        for name, cell in self.pairs:
            self[name.lower()] += f"\n{cell}" if self[name.lower()] else cell

    def __missing__(self, name: str) -> str:
        return ""  # another sheet of the workbook has that column


class Sheet(NamedTuple):
    name: str | None  # set if the workbook has several
    header: list[str]  # as written
    rows: Iterator[tuple[int, Row]]


class NoHeaderError(InputError):
    """No row names the required columns. `columns` holds what looks most like a header."""

    columns: Sequence[str] = ()


def unescape(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_MARKS) else cell


def _readings(path: Path, encoding: str | None) -> Iterator[tuple[str | None, list[tuple[Cells, Cells]]]]:
    """Each sheet's name, and for each way to read it, its first rows and all its rows."""
    if path.suffix.lower() == ".xlsx":
        for name, rows in visible_sheets(path):
            first_rows = list(islice(rows, _HEADER_REACH))
            yield name, [(iter(first_rows), chain(first_rows, rows))]
        return
    lines = read_lines(path, encoding)
    head = list(islice(lines, _HEADER_REACH))
    marks = dict.fromkeys(("\t" if path.suffix.lower() == ".tsv" else "") + _SEPARATORS)
    yield None, [(split_cells(path, head, mark), split_cells(path, chain(head, lines), mark)) for mark in marks]


def read_sheets(
    path: Path, is_header: Callable[[list[str]], bool], wanted: str, encoding: str | None = None
) -> Iterator[Sheet]:
    """Each visible sheet that has a row that `is_header`, given its lower-cased cells. A CSV file is one sheet.

    That row also settles the separator. Read a sheet's rows before asking for the next sheet.
    """
    missing = NoHeaderError(path, None, f"has no header row with {wanted}")
    found, passed_over = False, []
    for name, readings in _readings(path, encoding):
        seen: list[list[str]] = []
        if located := next(filter(None, (_locate(*reading, is_header, seen) for reading in readings)), None):
            header, units, below = _read_head(*located)
            source = f"{path}, sheet {name}" if name else path
            found = True
            yield Sheet(name, header, _rows(source, header, units, below, is_ragged=path.suffix.lower() == ".xlsx"))
        elif any(seen):
            missing.columns = max(missing.columns, *seen, key=len)
            passed_over.append(name)
    if not found:
        raise missing
    for name in passed_over:
        warn(path, f"the sheet {name!r} is not read, since it has no header row with {wanted}")


def _locate(
    first_rows: Cells, rows: Cells, is_header: Callable[[list[str]], bool], seen: list[list[str]]
) -> tuple[list[str], Cells] | None:
    """The header and the rows below it. `seen` gains the first few rows, since a title may stand above a header."""
    with suppress(InputError):  # the wrong separator can leave a quotation mark open
        filled = 0
        for index, (_, cells) in enumerate(first_rows):
            header = [cell.strip() for cell in cells]
            if is_header([name.lower() for name in header]):
                return header, islice(rows, index + 1, None)
            if any(header) and (filled := filled + 1) <= 5:
                seen.append(list(filter(None, header)))
    return None


def _read_head(header: list[str], below: Cells) -> tuple[list[str], dict[int, str], Cells]:
    """The header with its second level, each column's unit, and the other rows that are not empty or a header again."""
    stripped = ((line, list(map(unescape, cells))) for line, cells in below)
    rows = (item for item in stripped if any(item[1]) and (item[1] != header or len(header) == 1))
    first_rows = list(islice(rows, _UNITS_REACH))
    names = header
    while words := _words_over_numbers(names, [cells for _, cells in first_rows]):
        if all(units := [UNIT.fullmatch(word) for word in words.values()]):
            by_column = {column: unit[1] for column, unit in zip(words, units, strict=True) if unit}
            return names, by_column, chain(first_rows[1:], rows)
        if names is not header or all(column < len(header) and header[column] for column in words):
            break
        padded = header + [""] * (len(first_rows.pop(0)[1]) - len(header))
        names = [words.get(column, name) for column, name in enumerate(padded)]
    return names, {}, chain(first_rows, rows)


def _words_over_numbers(header: list[str], rows: list[list[str]]) -> dict[int, str]:
    """The first row's cells by column, if it names no thing, holds no number, and stands over numbers."""
    cells = ["" if cell == name else cell for cell, name in zip_longest(rows[0] if rows else (), header, fillvalue="")]
    words = {column: cell for column, cell in enumerate(cells) if not _UNITS_LABEL.fullmatch(cell.strip("-—/"))}
    if 0 in words or any(word[0].isdigit() for word in words.values()):
        return {}
    numbers = (any(NUMBER.fullmatch(row[column]) for row in rows[1:] if column < len(row)) for column in words)
    return words if all(numbers) else {}


def _rows(
    source: Path | str, header: list[str], units: dict[int, str], below: Cells, is_ragged: bool
) -> Iterator[tuple[int, Row]]:
    for line, cells in below:
        if not is_ragged and any(cells[len(header) :]):
            problem = f"has {len(cells)} cells under {len(header)} columns; quote cells with separators"
            raise InputError(source, line, problem)
        label, *others = filter(None, cells)
        if len(header) > 1 and _TOTAL.fullmatch(label) and all(map(_TALLY.fullmatch, others)):
            warn(source, f"the row of totals on line {line} is not read")
            continue
        for column, (name, cell) in enumerate(zip_longest(header, cells)):
            if cell and not name and (column or not cell.isdigit()):  # pandas numbers its rows so
                warn(source, f"column {column + 1} is not read, since it has no name in the header row")
            elif cell and column in units and NUMBER.fullmatch(cell):
                cells[column] += units[column]
        yield line, Row(source, header, cells)


def open_sheet(
    path: Path, is_header: Callable[[list[str]], bool], wanted: str, encoding: str | None = None
) -> tuple[list[str], Iterator[tuple[int, Row]]]:
    """The lower-cased header of the first of `read_sheets`, and a stream of (line number, row) from them all."""
    sheets = read_sheets(path, is_header, wanted, encoding)
    first = next(sheets)
    return [name.lower() for name in first.header], (row for sheet in chain([first], sheets) for row in sheet.rows)


def read_rows(path: Path, required: Collection[str], encoding: str | None = None) -> list[tuple[int, Row]]:
    """Read (line number, row) below the first row that names all `required` columns, in each sheet."""
    return list(open_sheet(path, set(required).issubset, f"the columns {', '.join(required)}", encoding)[1])


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]], separator: str = ",") -> Iterator[str]:
    """CSV or TSV that Excel opens as UTF-8, and in which no text is taken for a formula."""

    def safe(cell: str) -> str:
        cell = f"'{cell}" if cell.startswith(_FORMULA_MARKS) else cell
        return re.sub("[\t\r\n]", " ", cell) if separator == "\t" else cell  # `cut` and awk know no quoting

    # With CRLF, or it would leave a cell that holds a CR unquoted.
    writer = csv.writer(SimpleNamespace(write=str), delimiter=separator)
    yield "\ufeff"
    for row in chain([header], rows):
        yield writer.writerow(safe(cell) if isinstance(cell, str) else cell for cell in row).removesuffix("\r\n") + "\n"


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with write_file(path) as file:
        file.writelines(csv_lines(header, rows))
