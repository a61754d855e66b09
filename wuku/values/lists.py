"""Infobox values that hold several items, or remarks."""

import re

_REMARK = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_SEPARATOR = re.compile(r"[、,;|/\n。]")


def without_remarks(value: str) -> str:
    return _REMARK.sub("", value).strip()


def remarks_in(value: str) -> list[str]:
    return _REMARK.findall(value)


def split_items(value: str) -> list[str]:
    """The items of a list, without bracketed remarks, quotation marks or a closing 等."""
    items = (item.strip().removesuffix("等").strip(' “”":') for item in _SEPARATOR.split(without_remarks(value)))
    return [item for item in items if item]
