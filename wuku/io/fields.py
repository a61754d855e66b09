"""Which fields of a user's record, or columns of a sheet, hold a document's text, title and id."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple, Self

SUMMARY_WORDS = "[简簡]介|摘要|介[绍紹]|描述|概述|summary|abstract|desc(?:ription)?|intro(?:duction)?"
TEXT_WORDS = f"{SUMMARY_WORDS}|正文|[内內]容|文本|全文|[详詳]情|text|contents?|body|details?|article"
_TEXT_NAME = re.compile(
    rf"(?:{TEXT_WORDS}|paragraphs|sentence|句子)[ _.]?\d*|[一-鿿]{{2,4}}(?:正文|[内內]容|[简簡]介|摘要|全文)"
)
_OWN_NAMES = ("text", "paragraphs")
_SHORTEST_PROSE = 10  # characters
_USUAL_NAMES = {
    "id": ("id",),
    "title": ("title", "标题", "標題", "名称", "词条"),
    "url": ("url", "link", "链接", "网址"),
    "date": ("date", "日期", "发布时间", "发布日期"),
}
_ENDINGS = {"title": ("标题",), "url": ("链接", "网址")}
_OPTIONS = {"text": "--column", "id": "--id-column", "title": "--title-column"}


class Columns(NamedTuple):
    """The column for each field of a document. None stands for the field's usual names."""

    text: str | None = None
    id: str | None = None
    title: str | None = None

    @classmethod
    def named(cls, column: str | None = None, id_column: str | None = None, title_column: str | None = None) -> Self:
        return cls(*(None if name is None else str(name) for name in (column, id_column, title_column)))

    def holding_text(self, names: Iterable[str]) -> list[str]:
        """`text` comes first, so that offsets into it hold."""
        taken = {_plain(self.id), _plain(self.title)}
        is_text = _plain(self.text).__eq__ if self.text else _TEXT_NAME.fullmatch
        found = [name for name in names if is_text(_plain(name)) and _plain(name) not in taken]
        return sorted(found, key=lambda name: name.lower() not in _OWN_NAMES)

    def check(self, names: Collection[str]) -> None:
        """Raise a ValueError unless `names` has a text, and each column that was asked for."""
        present = {name.strip().lower() for name in names}
        for field, given in self._asdict().items():
            if (field == "text" and not self.holding_text(names)) or (given and given.lower() not in present):
                raise ValueError(self.missing(field, names))

    def missing(self, field: str, names: Iterable[str]) -> str:
        listed = ", ".join(repr(name[:30]) for name in list(names)[:50] if name)
        return f"has no column {getattr(self, field) or field!r}; give {_OPTIONS[field]} one of its columns: {listed}"


def _plain(name: str | None) -> str:
    return (name or "").strip().lower()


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
    free.pop(_plain(columns.text), None)
    found = {}
    for field, usual in _USUAL_NAMES.items():
        given = getattr(columns, field, None)
        usual = (*usual, *(name for name in free if name.endswith(_ENDINGS.get(field, ()))))
        if field == "title":  # such as 型号名称, which a list has in front, after at most a serial number
            usual = (*usual, *(name for name in list(free)[:2] if name.endswith("名称")))
        if wanted := [name for name in ((given.strip().lower(),) if given else usual) if name in free]:
            found[field] = free[wanted[0]]
    return found


def _is_prose(item: object) -> bool:
    """Whether a field of an unknown name holds sentences."""
    return isinstance(item, str) and len(item) >= _SHORTEST_PROSE and "。" in item


def with_usual_names(record: Mapping[str, Any], columns: Columns) -> dict[str, Any]:
    """The record with all its text under `text`, and its id, title, address and date under those English names.

    A text that came as a list is also under `paragraphs`, which tells that its lines are not wrapped.
    """
    if not (texts := columns.holding_text(record)):
        raise ValueError(columns.missing("text", record))
    names = field_names(record, columns)
    prose = []
    if record.get("paragraphs") and not columns.text:  # an entry, whose text must be the same for every command
        texts = [name for name in texts if name in _OWN_NAMES]
    elif not columns.text and {"spans", "infobox"}.isdisjoint(record):
        prose = [name for name, item in record.items() if _is_prose(item) and name not in (*texts, *names.values())]
    fields = {field: record[name] for field, name in names.items() if record[name] not in (None, "")}
    for name, item in record.items():
        if name not in texts and name not in names.values():
            fields[f"document_{name}" if name in _OPTIONS else name] = item  # one that an option has displaced
    if isinstance(fields.get("title"), int | float):  # 1917
        fields["title"] = str(fields["title"])
    text = joined_text(record, [*texts, *prose])
    return fields | {"text": text} | ({"paragraphs": [text]} if isinstance(record[texts[0]], list) else {})
