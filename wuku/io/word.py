"""The text of a Word document, as it reads with its tracked changes accepted."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from wuku.errors import InputError, warn
from wuku.io.tables import Cell, Row, spread, table_lines
from wuku.io.wrapping import paragraphs
from wuku.text.superscripts import raised

MAX_XML_BYTES = 200_000_000
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SIGNS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
# A text box is stored twice, the second time as a fallback for old programs.
_UNREAD = (f"{_W}del", f"{_W}moveFrom", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
_MOST_SPANNED = 63  # Word's own limit on columns


def _outermost(element: Any, *names: str) -> Iterator[Any]:
    """The descendants with these names that lie inside no other, however controls and revisions wrap them."""
    for child in element:
        if child.tag in (_W + name for name in names):
            yield child
        elif child.tag not in _UNREAD:
            yield from _outermost(child, *names)


def _setting(element: Any, group: str, name: str) -> str | None:
    found = element.find(f"{_W}{group}/{_W}{name}")
    return None if found is None else found.get(f"{_W}val", "on")


def _run_text(run: Any) -> str:
    if _setting(run, "rPr", "vanish") in ("on", "1", "true"):
        return ""
    text = "".join(part.text or "" if part.tag == f"{_W}t" else _SIGNS.get(part.tag, "") for part in run)
    return raised(text) if _setting(run, "rPr", "vertAlign") == "superscript" else text


def _style(block: Any) -> object:
    """What the lines of one wrapped paragraph share. A table or an item of a list shares it with nothing."""
    is_alone = block.tag == f"{_W}tbl" or block.find(f"{_W}pPr/{_W}numPr") is not None
    return object() if is_alone else _setting(block, "pPr", "pStyle")


def _lines(container: Any) -> Iterator[str]:
    """Text that was pasted from a PDF has a paragraph for each line. A text box follows the text that it is tied to."""
    for _, group in groupby(_outermost(container, "p", "tbl"), _style):
        blocks = list(group)
        if blocks[0].tag == f"{_W}tbl":
            yield from map("".join, table_lines(_grid(blocks[0])))
            continue
        lines: list[str] = []
        for block in blocks:
            lines += map(str.strip, "".join(map(_run_text, _outermost(block, "r"))).split("\n"))
            if boxed := [line for box in _outermost(block, "txbxContent") for line in _lines(box)]:
                lines += ["", *boxed, ""]
        yield from filter(None, paragraphs(lines))


def _grid(table: Any) -> list[Row]:
    """A cell that is merged downwards is stored again in each row, empty."""
    rows: list[list[Cell]] = []
    for line in _outermost(table, "tr"):
        row = [Cell() for _ in range(_count(line, "trPr", "gridBefore", 0))]
        for cell in _outermost(line, "tc"):
            continues = _setting(cell, "tcPr", "vMerge") in ("on", "continue") and rows and len(row) < len(rows[-1])
            row += [rows[-1][len(row)] if continues else Cell(list(_lines(cell)))] * _count(cell, "tcPr", "gridSpan", 1)
        rows.append(row)
    return spread(((cell, 1, 1) for cell in row) for row in rows)


def _count(element: Any, group: str, name: str, least: int) -> int:
    return min(max(int(_setting(element, group, name) or 0), least), _MOST_SPANNED)


def read_word(path: Path) -> str:
    """python-docx's own `paragraphs` would leave out insertions, content controls and text boxes."""
    import docx

    with path.open("rb") as file:
        try:
            size = sum(part.file_size for part in ZipFile(file).infolist() if "/media/" not in part.filename)
            body = docx.Document(file).element.body if size <= MAX_XML_BYTES else None
            text = "\n".join(_lines([] if body is None else body))
        except Exception as error:  # zipfile, zlib and the XML parser share no narrower class
            raise InputError(path, None, "is not a Word document, or is damaged or has a password") from error
    if body is None:
        raise InputError(path, None, f"unpacks to more than the limit of {MAX_XML_BYTES:,} bytes")
    if next(body.iter(f"{_W}footnoteReference", f"{_W}endnoteReference"), None) is not None:
        warn(path, "its footnotes and endnotes are not read")
    return text
