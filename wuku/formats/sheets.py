"""Tables that people edit in a spreadsheet: CSV with any common separator, and Excel."""

import csv
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from wuku.errors import InputError
from wuku.formats.files import read_lines, write_file

_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")

Row = dict[str, str]


class NoHeaderError(InputError):
    """No row names the required columns."""


def _excel_cells(path: Path) -> list[tuple[int, list[str]]]:
    from zipfile import BadZipFile

    import openpyxl

    try:
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    except (BadZipFile, KeyError) as error:
        raise InputError(path, None, "is not an Excel workbook") from error
    rows = [["" if cell is None else str(cell) for cell in row] for row in book.worksheets[0].values]
    book.close()
    return list(enumerate(rows, 1))


def _csv_cells(path: Path, lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(path, reader.line_num, f"is not valid CSV ({error})") from error


def _unescape(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_MARKS) else cell


def read_rows(path: Path, required: Collection[str]) -> list[tuple[int, Row]]:
    """Read (line number, row) below the first row that names all `required` columns.

    That row also settles the separator. Column names are lower-cased, cells stripped, and empty rows left out.
    """
    if path.suffix.lower() == ".xlsx":
        readings = [iter(_excel_cells(path))]
    else:
        lines = [line + "\n" for _, line in read_lines(path)]
        readings = [_csv_cells(path, lines, separator) for separator in ",;\t|"]
    for rows in readings:
        for _, cells in rows:
            header = [cell.strip().lower() for cell in cells]
            if set(required) <= set(header):
                return [(line, _row(path, line, header, row)) for line, row in rows if any(map(str.strip, row))]
    raise NoHeaderError(path, None, f"has no header row with the columns {', '.join(required)}")


def _row(path: Path, line: int, header: list[str], cells: list[str]) -> Row:
    if any(map(str.strip, cells[len(header) :])):
        raise InputError(path, line, f"has {len(cells)} cells under {len(header)} columns; quote cells with separators")
    padded = cells + [""] * len(header)
    return {name: _unescape(cell) for name, cell in zip(header, padded, strict=False) if name}


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write CSV that Excel opens as UTF-8, and in which no text is taken for a formula."""
    with write_file(path) as file:
        file.write("\ufeff")
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        for row in rows:
            writer.writerow(
                f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_MARKS) else cell for cell in row
            )
