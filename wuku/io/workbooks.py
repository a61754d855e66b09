"""The cells of an Excel workbook, as the text that Excel shows."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from wuku.errors import InputError, warn
from wuku.io.delimited import Cells

_ESCAPE = re.compile("_x(00[01][0-9A-F])_")  # of a control character, such as the CR of a pasted line break
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"')
_NOT_CODES = re.compile(r'"[^"]*"|\[[^]]*]|\\.')
_UNIT = re.compile(r'[0#,.]+(?:_.|\\? )*(?:"([^"]+)"|((?:\\?[^\W\d_eE])+))')
# Chinese Excel saves its date formats by number alone (ECMA-376, 18.8.30), and openpyxl does not know these numbers.
_CHINESE_FORMATS = {
    **dict.fromkeys((27, 36, 50, 52, 57), "ym"),
    **dict.fromkeys((28, 29, 51, 53, 54, 58), "md"),
    **dict.fromkeys((30, 31), "ymd"),
}


def _date_text(moment: date, codes: str) -> str:
    """A cell that shows a month holds its first day, which the sheet does not claim."""
    if "d" not in codes and "y" in codes:
        return f"{moment.year}年{moment.month}月" if "m" in codes else f"{moment.year}年"
    if "y" not in codes and "d" in codes:
        return f"{moment.month}月{moment.day}日"
    return str(moment.date() if isinstance(moment, datetime) and moment.time() == time() else moment)


def _cell_text(cell: Any, epoch: datetime) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value or "")
    codes = _NOT_CODES.sub("", cell.number_format).lower()
    if isinstance(value, date):
        return _date_text(value, codes)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if cell.style_array.numFmtId in _CHINESE_FORMATS:
        from openpyxl.utils.datetime import from_excel

        if isinstance(moment := from_excel(value, epoch), date):
            return _date_text(moment, _CHINESE_FORMATS[cell.style_array.numFmtId])
    if "%" in codes:
        return f"{value * 100:.15g}%"
    unit = _UNIT.fullmatch(cell.number_format.replace("General", "0"))
    number = str(value) if isinstance(value, int) else f"{value:.15g}"  # Excel's own precision
    return number + ((unit[1] or unit[2].replace("\\", "")) if unit else "")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(path, None, f"cannot be read ({error.strerror or error})") from error
    except Exception as error:  # zipfile, zlib and the XML parsers share no narrower class
        raise InputError(path, None, "is not an Excel workbook, or is damaged") from error


def _merged_down(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """For the top row of each merged range, its first column and its last row. A streamed sheet does not list them."""
    from openpyxl.utils import range_boundaries

    ranges: set[bytes] = set()
    with sheet._get_source() as xml:
        tail = b""
        while chunk := xml.read(1 << 20):
            ranges.update(_MERGED.findall(tail + chunk))
            tail = chunk[-100:]
    merged: dict[int, list[tuple[int, int]]] = {}
    for left, top, _, bottom in (range_boundaries(name.decode()) for name in ranges):
        merged.setdefault(top, []).append((left - 1, bottom))
    return merged


def _cells(path: Path, sheet: Any, epoch: datetime) -> Cells:
    """A cell that is merged over several rows stands in each of them."""
    with _reading(path):
        merged = _merged_down(sheet)
        above: list[tuple[int, int, str]] = []
        sheet.reset_dimensions()  # some programs state too few rows
        for number, row in enumerate(sheet.rows, 1):
            cells = [_cell_text(cell, epoch) for cell in row]
            above = [item for item in above if item[1] >= number]
            for column, _, text in above if any(cells) else ():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
            above += ((column, last, cells[column]) for column, last in merged.get(number, ()) if column < len(cells))
            yield number, cells


def visible_sheets(path: Path) -> Iterator[tuple[str | None, Cells]]:
    """Each sheet's name, or None if it is the only one, with its cells. Read them before asking for the next."""
    import openpyxl

    with _reading(path):
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    with closing(book):
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in book.worksheets:
            if sheet in visible:
                yield sheet.title if len(visible) > 1 else None, _cells(path, sheet, book.epoch)
            else:
                warn(path, f"the hidden sheet {sheet.title!r} is not read; unhide it if it should be")
