"""Rows as CSV, Excel or Parquet. They are streamed, and text stays text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any

from wuku.errors import WukuError
from wuku.io.files import draft_of
from wuku.io.sheets import write_rows
from wuku.outputs.facts import amounts, value_text
from wuku.records import Fact

Header = Sequence[str] | Mapping[str, type]
Rows = Iterable[Sequence[Any]]

FACT_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("subject", "attribute", "text", "value", "unit"), str),
    **dict.fromkeys(("low", "high", "confidence"), float),
    **dict.fromkeys(("document", "sentence"), str),
    **dict.fromkeys(("start", "end", "sentence_start"), int),
}

EXCEL_ROWS = 1_048_576
EXCEL_CELL_UNITS = 32_767  # of UTF-16
# What XML cannot hold, and the underscore of text that looks like Excel's escape for it
_ESCAPED_IN_EXCEL = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_PARQUET_GROUP_ROWS = 10_000


def fact_row(fact: Fact) -> tuple[Any, ...]:
    """The cells under FACT_COLUMNS."""
    value = value_text(fact.value) if isinstance(fact.value, list | tuple) else fact.value
    source = value_text(fact.document), fact.sentence, fact.start, fact.end, fact.sentence_start
    return fact.subject, fact.attribute, fact.text, value, fact.unit, *amounts(fact.value), fact.confidence, *source


def _excel_text(text: str) -> str:
    text = _ESCAPED_IN_EXCEL.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    units = text.encode("utf-16-le")
    if len(units) <= 2 * EXCEL_CELL_UNITS:
        return text
    return units[: 2 * (EXCEL_CELL_UNITS - 1)].decode("utf-16-le", "ignore") + "…"


def _write_excel(path: Path, header: Header, rows: Rows) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    def add_sheet() -> Any:
        sheet = book.create_sheet()
        unfinished.callback(sheet.close)  # or a fault in the rows ends with openpyxl's tracebacks
        sheet.freeze_panes = "A2"
        append(sheet, header)
        return sheet

    def append(sheet: Any, row: Iterable[Any]) -> None:
        cells = list(row)
        for index, cell in enumerate(cells):
            if isinstance(cell, str):
                cells[index] = WriteOnlyCell(sheet, _excel_text(cell))
                cells[index].data_type = "s"  # openpyxl takes =1+1 for a formula, and #N/A for an error
        sheet.append(cells)

    book = openpyxl.Workbook(write_only=True)
    with draft_of(path) as draft, ExitStack() as unfinished:
        sheet = add_sheet()
        for count, row in enumerate(rows):
            if count and count % (EXCEL_ROWS - 1) == 0:
                sheet = add_sheet()
            append(sheet, row)
        unfinished.pop_all()
        book.save(draft)


def _write_parquet(path: Path, header: Header, rows: Rows) -> None:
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


def _write_csv(path: Path, header: Header, rows: Rows) -> None:
    write_rows(path, list(header), rows)


TABLE_WRITERS = {"csv": _write_csv, "xlsx": _write_excel, "parquet": _write_parquet}


def write_table(path: Path, header: Header, rows: Rows, form: str | None = None) -> None:
    """Write rows in the form that the suffix names, unless `form` does.

    Parquet's columns are text, unless the header maps each name to str, int, float or bool. Past Excel's limits, rows
    go on in a further sheet, and a cell is cut with an ellipsis.
    """
    form = form or path.suffix.lower().removeprefix(".")
    if form not in TABLE_WRITERS:
        raise WukuError(f"{path} must end in one of {', '.join(f'.{name}' for name in TABLE_WRITERS)}")
    TABLE_WRITERS[form](path, header, rows)
