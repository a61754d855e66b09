"""Which fields of a user's record, or columns of a sheet, hold a document's text, title and id."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple, Self

TEXT_NAMES = (
    *("text", "paragraphs", "content", "body", "sentence", "summary", "abstract", "description"),
    *("文本", "正文", "内容", "句子", "简介", "摘要", "介绍", "描述"),
)
_USUAL_NAMES = {
    "id": ("id",),
    "title": ("title", "标题", "名称", "词条"),
    "url": ("url", "link", "链接", "网址"),
    "date": ("date", "日期", "发布时间", "发布日期"),
}
_OPTIONS = {"text": "--column", "id": "--id-column", "title": "--title-column"}


class Columns(NamedTuple):
    """The column for each field of a document. None stands for the field's usual names."""

    text: str | None = None
    id: str | None = None
    title: str | None = None

    @classmethod
    def named(cls, column: str | None = None, id_column: str | None = None, title_column: str | None = None) -> Self:
        return cls(column, id_column, title_column)

    @property
    def text_names(self) -> tuple[str, ...]:
        return (self.text.strip().lower(),) if self.text else TEXT_NAMES

    def holding_text(self, names: Iterable[str]) -> list[str]:
        """`text` comes first, so that offsets into it hold."""
        wanted = set(self.text_names) - {(given or "").strip().lower() for given in (self.id, self.title)}
        found = [name for name in names if name.strip().lower() in wanted]
        return sorted(found, key=lambda name: name.lower() not in TEXT_NAMES[:2])

    def check(self, names: Collection[str]) -> None:
        """Raise a ValueError unless `names` has a text, and each column that was asked for."""
        present = {name.strip().lower() for name in names}
        for field, given in self._asdict().items():
            if (field == "text" and present.isdisjoint(self.text_names)) or (given and given.lower() not in present):
                raise ValueError(self.missing(field, names))

    def missing(self, field: str, names: Iterable[str]) -> str:
        listed = ", ".join(repr(name[:30]) for name in list(names)[:50] if name)
        return f"has no column {getattr(self, field) or field!r}; give {_OPTIONS[field]} one of its columns: {listed}"


def as_keywords(error: ValueError) -> str:
    """A message for a caller in Python, to whom --id-column is id_column=."""
    message = str(error)
    for option in _OPTIONS.values():
        message = message.replace(f"give {option} ", f"give {option[2:].replace('-', '_')}= ")
    return message


def joined_text(record: Mapping[str, Any], names: Iterable[str]) -> str:
    """The texts under these names, less any that another of them holds."""
    texts: list[str] = []
    for name in names:
        parts = record[name] if isinstance(record[name], list) else [] if record[name] is None else [record[name]]
        if all(isinstance(part, str) for part in parts):
            texts.append("\n".join(parts))
        elif not texts:
            raise ValueError(f'"{name}" must be a string, or a list of strings, not {record[name]!r:.40}')
    texts = list(dict.fromkeys(filter(None, texts)))
    kept = [text for text in texts if sum(text in other for other in texts) == 1 or text is record.get("text")]
    return "\n".join(kept)


def field_names(names: Iterable[str], columns: Columns) -> dict[str, str]:
    """Which of these names holds the id, the title, the address and the date."""
    free = {name.strip().lower(): name for name in names}
    for name in columns.text_names if columns.text else ():
        free.pop(name, None)
    found = {}
    for field, usual in _USUAL_NAMES.items():
        given = getattr(columns, field, None)
        if field == "title":  # such as 型号名称, which a list has in front, after at most a serial number
            usual = (*usual, *(name for name in list(free)[:2] if name.endswith("名称")))
        if wanted := [name for name in ((given.strip().lower(),) if given else usual) if name in free]:
            found[field] = free[wanted[0]]
    return found


def with_usual_names(record: Mapping[str, Any], columns: Columns) -> dict[str, Any]:
    """The record with all its text under `text`, and its id, title, address and date under those English names."""
    if not (texts := columns.holding_text(record)):
        raise ValueError(columns.missing("text", record))
    if record.get("paragraphs") and not columns.text:  # an entry, whose text must be the same for every command
        texts = [name for name in texts if name in TEXT_NAMES[:2]]
    names = field_names(record, columns)
    fields = {field: record[name] for field, name in names.items() if record[name] not in (None, "")}
    for name, item in record.items():
        if name not in texts and name not in names.values():
            fields[f"document_{name}" if name in _OPTIONS else name] = item  # one that an option has displaced
    return fields | {"text": joined_text(record, texts)}
