"""The tables in an article's text, written out as lines of `key：value`."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from statistics import median

from crawler.domain import Domain
from crawler.parsers.markup import Element, Test, lines_of
from crawler.parsers.page import Heading, Paragraph

MAX_COLUMNS = 100  # a cell may claim to span any number
_NOTE = re.compile(r"\s*[（(]([^（()）]*)[）)]|，([^，]{1,6})$")  # often a unit
_KEY = re.compile(r"[^\dA-Za-z，。；]{1,12}(?<![^型舷代编編序称稱][号號])(?<![^类類机機舰艦车車改原前次][型])")
_NUMBER = re.compile(r"[约約]?[\d.,]+(?:\s*[-–—~～至]\s*[\d.,]+)?")
_NAME_COLUMNS = (re.compile("名[称稱]|[舰艦船艇车車机機]名"), re.compile(".{0,4}型[号號]|[机機舰艦车車改]型|版本"))
_COUNTERS = ("序号", "序號", "排名", "No.", "#")
_REFERENCES = re.compile("[参參]考(资料|資料|文[献獻])?|(资料|資料)?[来來]源")


class Cell:
    """One cell, which stands in each place of the grid that it spans."""

    __slots__ = ("is_header", "label", "lines", "value")

    def __init__(self, lines: Sequence[str] = (), is_header: bool = False) -> None:
        self.lines, self.is_header = lines, is_header
        self.label = " ".join(lines).rstrip("：: ")
        text = ""
        for line in lines:
            text += line if not text or text[-1] in "。；，、：" or line[0] in "（(" else f"；{line}"
        self.value = text if text.strip("-–—－/／?？； ") else ""

    @property
    def is_key(self) -> bool:
        """Whether it reads as an attribute, such as 枪管长度（毫米）, and not as a name or a value."""
        return bool(_KEY.fullmatch(_NOTE.sub("", self.label).replace(" ", "")))


Row = list[Cell]


def _rows(table: Element) -> list[Element]:
    return table.xpath("tr | thead/tr | tbody/tr | tfoot/tr")


def is_layout(table: Element) -> bool:
    """Whether the table only sets lists, sections or other tables side by side."""
    rows = _rows(table)
    holds_blocks = len(rows) == 1 and rows[0].xpath("*//ul | *//ol | *//dl | *//table")
    return bool(holds_blocks or table.xpath(".//h2 | .//h3 | .//h4"))


def table_paragraphs(table: Element, skip: Test, level: int, domain: Domain) -> Iterator[Paragraph]:
    """A variant that has a row or a column to itself becomes a heading of this level, above its own lines."""
    for caption in table.iterchildren("caption"):
        yield from lines_of(caption, skip)
    rows = [row for row in _grid(table, skip) if any(cell.lines for cell in row)]
    titles = list(takewhile(_is_one_cell, rows))
    yield from (line for row in titles for line in _distinct(row)[0].lines)
    rows = rows[len(titles) :]
    full_rows = [row for row in rows if not _is_one_cell(row)]
    if not full_rows:
        return
    if len(full_rows) > 2 and _only_groups_columns(*full_rows[:2]):
        yield _distinct(full_rows[0])[1].label
        rows = [row for row in rows if row is not full_rows[0]]
        del full_rows[0]
    if _holds_pairs(full_rows):
        yield from _pairs(rows, domain)
    elif _names_run_across(full_rows):
        yield from _variants([list(column) for column in zip(*full_rows, strict=True)], level, domain)
    elif len(full_rows) > 1 and _is_header(full_rows[0]):
        yield from _variants(rows, level, domain)
    else:
        yield from filter(None, ("；".join(filter(None, (cell.value for cell in _distinct(row)))) for row in rows))


def _grid(table: Element, skip: Test) -> list[Row]:
    rows = _rows(table)
    places: list[dict[int, Cell]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for element in row.iterchildren("th", "td"):
            while left in places[top]:
                left += 1
            cell = Cell(lines_of(element, skip), element.tag == "th")
            if element.get("colspan", "1") == element.get("rowspan", "1") == "1":
                places[top][left] = cell
                continue
            columns = range(left, min(left + _span(element, "colspan"), max(MAX_COLUMNS, left + 1)))
            for spanned in places[top : top + _span(element, "rowspan")]:
                spanned.update(dict.fromkeys(columns, cell))
    filled = sorted({column for row in places for column, cell in row.items() if cell.lines})
    return [[row.get(column) or Cell() for column in filled] for row in places]


def _span(cell: Element, name: str) -> int:
    given = cell.get(name, "1").strip()
    return max(int(given[:4]), 1) if given.isdecimal() else 1


def _distinct(row: Row) -> Row:
    return [cell for cell, _ in groupby(row)]


def _is_one_cell(row: Row) -> bool:
    return len(_distinct(row)) == 1


def _key_share(cells: Row) -> float:
    filled = [cell for cell in cells if cell.lines]
    return sum(cell.is_key for cell in filled) / max(len(filled), 1)


def _is_header(row: Row) -> bool:
    """Many tables mark no header. Short words tell one from the first row of a grid of names."""
    is_short = median(len(_NOTE.sub("", cell.label)) for cell in row) <= 5
    return all(cell.is_header or not cell.lines for cell in row) or (is_short and _key_share(row) > 0.8)


def _is_name_column(label: str) -> bool:
    return any(pattern.fullmatch(label) for pattern in _NAME_COLUMNS)


def _only_groups_columns(row: Row, below: Row) -> bool:
    """Whether one cell spans all the variants that the row below names."""
    spans_all = len(_distinct(row)) == 2 < len(_distinct(below)) and row[1] is row[-1]
    return spans_all and (below[0] is row[0] or not below[0].lines) and _key_share(below[1:]) < 0.5


def _holds_pairs(rows: list[Row]) -> bool:
    """Whether each row is a key and its value, or several of them side by side."""
    rows = [_distinct(row) for row in rows]
    if all(len(row) == 2 or not any(cell.lines for cell in row[2:]) for row in rows):
        # Under the header 型号 | 射程, the rows are variants.
        return not (len(rows) > 1 and _is_name_column(rows[0][0].label) and rows[0][1].is_key and _is_header(rows[0]))
    if any(len(row) % 2 for row in rows) or all(cell.is_header for cell in rows[0]):
        return False
    keys, values = ([cell for row in rows for cell in row[start::2]] for start in (0, 1))
    later_keys = [cell for row in rows for cell in row[2::2]]
    return min(_key_share(keys), _key_share(later_keys)) > 0.8 > _key_share(values)


def _names_run_across(rows: list[Row]) -> bool:
    """Whether the first column holds the attributes, and the first row the variants."""
    down = _key_share([row[0] for row in rows[1:]])
    across = _key_share([cell for cell in rows[0] if cell is not rows[0][0]])
    return (down > 0.5 > across) or (down >= across and not rows[0][0].lines)


def _pairs(rows: list[Row], domain: Domain) -> Iterator[str]:
    for number, row in enumerate(map(_distinct, rows)):
        if len(row) == 1:
            yield from row[0].lines
        elif number or len(rows) == 1 or not all(cell.is_header and cell.is_key for cell in row):  # not 项目 | 数据
            for key, value in zip(row[::2], row[1::2], strict=False):
                if value.value:
                    yield _line(key.label, value.value, domain)
                elif key.lines and not key.is_key:
                    yield key.value or key.label


def _variants(rows: list[Row], level: int, domain: Domain) -> Iterator[Paragraph]:
    """The first row holds the keys, with the next if a cell of the first spans both."""
    depth = 2 if len(rows) > 2 and any(upper is lower for upper, lower in zip(*rows[:2], strict=True)) else 1
    keys = [
        " ".join(cell.label for cell in _distinct(list(cells))).strip() for cells in zip(*rows[:depth], strict=True)
    ]
    named = [place for pattern in _NAME_COLUMNS for place, key in enumerate(keys) if pattern.fullmatch(key)]
    named += [place for place, key in enumerate(keys) if key not in _COUNTERS]
    for row in rows[depth:]:
        if [cell.label for cell in row] == [cell.label for cell in rows[0]]:
            continue  # long tables repeat their header
        name = next((row[place] for place in (*named, *range(len(row))) if row[place].value), None)
        lines = [
            _line(key, cell.value, domain)
            for key, cell in zip(keys, row, strict=True)
            if cell is not name and cell.value and not _REFERENCES.fullmatch(key)
        ]
        if name and not _REFERENCES.fullmatch(name.label):
            yield Heading(name.label, level) if lines else name.value
            yield from dict.fromkeys(lines)


def _line(key: str, value: str, domain: Domain) -> str:
    """重量（千克） and 5.7 give 重量：5.7千克, so that the value can be read by itself."""
    for note in _NOTE.finditer(key) if _NUMBER.fullmatch(value) else ():
        if domain.is_unit(unit := (note[1] or note[2] or "").replace("／", "/")):
            return f"{key[: note.start()]}{key[note.end() :]}：{value}{unit}"
    return f"{key}：{value}" if key else value
