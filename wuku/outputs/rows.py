"""Rows as CSV, Excel or Parquet. They are streamed, and text stays text."""

import errno
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from wuku.io.files import draft_of
from wuku.io.sheets import csv_lines
from wuku.outputs.streams import write_lines

Header = Sequence[str] | Mapping[str, type]
Rows = Iterable[Sequence[Any]]

EXCEL_ROWS = 1_048_576
EXCEL_CELL_UNITS = 32_767  # of UTF-16
# What XML cannot hold, and the underscore of text that looks like Excel's escape for it
_ESCAPED_IN_EXCEL = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_PARQUET_GROUP_ROWS = 10_000


def write_csv(output: Path | None, header: Header, rows: Rows, separator: str = ",") -> None:
    write_lines(output, csv_lines(list(header), rows, separator))


def _excel_text(text: str) -> str:
    text = _ESCAPED_IN_EXCEL.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    units = text.encode("utf-16-le")
    if len(units) <= 2 * EXCEL_CELL_UNITS:
        return text
    return units[: 2 * (EXCEL_CELL_UNITS - 1)].decode("utf-16-le", "ignore") + "…"


def write_excel(path: Path, header: Header, rows: Rows) -> None:
    import openpyxl
    from lxml.etree import SerialisationError
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.writer.excel import ExcelWriter

    def add_sheet() -> Any:
        sheet = book.create_sheet()
        unfinished.callback(abandon, sheet)
        sheet.freeze_panes = "A2"
        append(sheet, header)
        return sheet

    def abandon(sheet: Any) -> None:
        with suppress(Exception):  # left open, it would print tracebacks when it is collected
            sheet.close()

    def append(sheet: Any, row: Iterable[Any]) -> None:
        cells = list(row)
        for index, cell in enumerate(cells):
            if isinstance(cell, str):
                cells[index] = WriteOnlyCell(sheet, _excel_text(cell))
                cells[index].data_type = "s"  # openpyxl takes =1+1 for a formula, and #N/A for an error
        sheet.append(cells)

    book = openpyxl.Workbook(write_only=True)
    with draft_of(path) as draft, ExitStack() as unfinished:
        try:
            sheet = add_sheet()
            for count, row in enumerate(rows):
                if count and count % (EXCEL_ROWS - 1) == 0:
                    sheet = add_sheet()
                append(sheet, row)
            with ZipFile(draft, "w", ZIP_DEFLATED) as archive:  # `book.save` would leave it open after a fault
                ExcelWriter(book, archive).write_data()
        except SerialisationError as error:  # lxml's word for a failed write, such as IO_ENOSPC
            code = getattr(errno, str(error).removeprefix("IO_"), errno.EIO)
            raise OSError(code, os.strerror(code), str(path)) from error


def write_parquet(path: Path, header: Header, rows: Rows) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    types = dict(header) if isinstance(header, Mapping) else dict.fromkeys(header, str)
    arrow_types = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64(), bool: pyarrow.bool_()}
    schema = pyarrow.schema((name, arrow_types[kind]) for name, kind in types.items())
    rows = iter(rows)
    with draft_of(path) as draft, draft.open("wb") as file, ParquetWriter(file, schema) as writer:
        while group := list(islice(rows, _PARQUET_GROUP_ROWS)):
            columns = zip(types.values(), zip(*group, strict=True), strict=True)
            typed = [[None if cell is None else kind(cell) for cell in column] for kind, column in columns]
            writer.write_table(pyarrow.table(typed, schema=schema))
