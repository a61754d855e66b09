"""Text without its stray spaces, line breaks and control characters."""

import re

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u200e\u200f\ufeff\xad]")
_WIDE = re.compile("[\u3001-\u9fff\uff00-\uffef]")


def tidy(text: str) -> str:
    """Collapse white space. A line break of the source is no space between Chinese characters."""
    if text.isprintable():  # most text, with no line break or control in it
        return " ".join(text.split())
    whole = ""
    for line in _INVISIBLE.sub("", text).split("\n"):
        if line := " ".join(line.split()):
            whole += f" {line}" if whole and not _WIDE.search(whole[-1] + line[0]) else line
    return whole


def plain_lines(text: str) -> list[str]:
    return [line for line in map(tidy, text.splitlines()) if line]
