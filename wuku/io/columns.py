"""Texts in a column of a CSV or Excel sheet."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wuku.errors import InputError
from wuku.io.sheets import NoHeaderError, open_sheet

_USUAL_NAMES = {
    "text": ("text", "content", "sentence", "文本", "正文", "内容", "句子"),
    "id": ("id",),
    "title": ("title", "标题"),
}


class Columns(NamedTuple):
    """The column for each field of a document. None stands for one of the field's usual names."""

    text: str | None = None
    id: str | None = None
    title: str | None = None


def read_column(path: Path, columns: Columns) -> Iterator[tuple[int, dict[str, str]]]:
    """Stream (line number, record) for each row that has a text."""
    given = {field: name.strip().lower() for field, name in columns._asdict().items() if name}
    names = {field: (given[field],) if field in given else usual for field, usual in _USUAL_NAMES.items()}
    try:
        header, rows = open_sheet(path, lambda cells: any(name in cells for name in names["text"]), "a text column")
    except NoHeaderError as error:
        problem = f"has no column {columns.text or 'text'!r}" if error.columns else "holds no text"
        raise _asking(path, problem, "text", error.columns) from error
    chosen = {}
    for field, wanted in names.items():
        found = [name for name in header if name in wanted]
        if len(found) > 1:
            raise _asking(path, f"has {len(found)} columns that may hold the {field}", field, header)
        if found:
            chosen[field] = found[0]
        elif field in given:
            raise _asking(path, f"has no column {given[field]!r}", field, header)
    for line, row in rows:
        if row[chosen["text"]]:
            yield line, {field: row[name] for field, name in chosen.items() if row[name]}


def _asking(path: Path, problem: str, field: str, header: Sequence[str]) -> InputError:
    option = "--column" if field == "text" else f"--{field}-column"
    listed = ", ".join(repr(name[:30]) for name in header[:50] if name)
    return InputError(path, None, f"{problem}; give {option} one of its columns: {listed}" if header else problem)
