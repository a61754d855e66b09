"""Tables that people edit in a spreadsheet: CSV with any common separator, and Excel."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path
from types import SimpleNamespace

from wuku.errors import InputError
from wuku.io.files import MAX_LINE_CHARACTERS, read_lines, write_file

_FORMULA_MARKS = tuple("=+-@＝＋－＠\t\r\n")
_SEPARATORS = ",;\t|"
_HEADER_REACH = 1000  # lines
_EXCEL_ESCAPE = re.compile("_x(00[01][0-9A-F])_")  # of a control character, such as the CR of a pasted line break

Row = dict[str, str]
Cells = Iterator[tuple[int, list[str]]]


class NoHeaderError(InputError):
    """No row names the required columns. `columns` holds what looks most like a header."""

    columns: Sequence[str] = ()


def _excel_text(cell: object) -> str:
    return "" if cell is None else _EXCEL_ESCAPE.sub(lambda match: chr(int(match[1], 16)), str(cell))


def _excel_cells(path: Path) -> Cells:
    import openpyxl

    try:
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
            sheet = book.worksheets[0]
            sheet.reset_dimensions()  # some programs state too few rows
            for number, row in enumerate(sheet.values, 1):
                yield number, list(map(_excel_text, row))
    except OSError as error:
        raise InputError(path, None, f"cannot be read ({error.strerror or error})") from error
    except Exception as error:  # zipfile, zlib and the XML parsers share no narrower class
        raise InputError(path, None, "is not an Excel workbook, or is damaged") from error


def _csv_cells(path: Path, lines: Iterable[str], separator: str) -> Cells:
    has_ended, first_line = False, 1

    def watched() -> Iterator[str]:
        nonlocal has_ended
        yield from lines
        has_ended = True

    csv.field_size_limit(MAX_LINE_CHARACTERS)
    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if has_ended:
                raise InputError(path, first_line, "opens a quotation mark that nothing closes")
            yield first_line, cells
            first_line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(path, first_line, f"is not valid CSV ({error})") from error


def _readings(path: Path) -> Iterator[tuple[Cells, Cells]]:
    """For each way to read the file: its first rows, and all its rows."""
    if path.suffix.lower() == ".xlsx":
        rows = _excel_cells(path)
        first_rows = list(islice(rows, _HEADER_REACH))
        yield iter(first_rows), chain(first_rows, rows)
        return
    lines = (line + "\n" for _, line in read_lines(path))
    head = list(islice(lines, _HEADER_REACH))
    for separator in _SEPARATORS:
        yield _csv_cells(path, head, separator), _csv_cells(path, chain(head, lines), separator)


def unescape(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_MARKS) else cell


def open_sheet(
    path: Path, is_header: Callable[[list[str]], bool], wanted: str
) -> tuple[list[str], Iterator[tuple[int, Row]]]:
    """The first row that `is_header`, and a stream of (line number, row) below it.

    That row also settles the separator. Column names are lower-cased, cells stripped, and empty rows left out.
    """
    missing = NoHeaderError(path, None, f"has no header row with {wanted}")
    for first_rows, rows in _readings(path):
        with suppress(InputError):  # the wrong separator can leave a quotation mark open
            for index, (_, cells) in enumerate(first_rows):
                header = [cell.strip().lower() for cell in cells]
                if is_header(header):
                    below = (item for item in islice(rows, index + 1, None) if any(map(str.strip, item[1])))
                    return header, ((line, _row(path, line, header, row)) for line, row in below)
                if index < 5:  # a title may stand above it
                    missing.columns = max(missing.columns, list(filter(str.strip, cells)), key=len)
    raise missing


def read_rows(path: Path, required: Collection[str]) -> list[tuple[int, Row]]:
    """Read (line number, row) below the first row that names all `required` columns."""
    return list(open_sheet(path, set(required).issubset, f"the columns {', '.join(required)}")[1])


def _row(path: Path, line: int, header: list[str], cells: list[str]) -> Row:
    if path.suffix.lower() != ".xlsx" and any(map(str.strip, cells[len(header) :])):
        raise InputError(path, line, f"has {len(cells)} cells under {len(header)} columns; quote cells with separators")
    padded = cells + [""] * len(header)
    return {name: unescape(cell) for name, cell in zip(header, padded, strict=False) if name}


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """CSV that Excel opens as UTF-8, and in which no text is taken for a formula."""
    writer = csv.writer(SimpleNamespace(write=str))  # with CRLF, or it would leave a cell that holds a CR unquoted
    yield "\ufeff"
    for row in chain([header], rows):
        cells = (f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_MARKS) else cell for cell in row)
        yield writer.writerow(cells).removesuffix("\r\n") + "\n"


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with write_file(path) as file:
        file.writelines(csv_lines(header, rows))
