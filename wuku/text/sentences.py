"""Sentence boundaries."""

import re

_SENTENCE = re.compile(r"\S[^。！？!?\n]*(?:[。！？!?]+[”’」』）)]*)?")
_CLAUSE = re.compile(r"\S(?:[^。！？!?\n，,；;]+|(?<=\d)[,，](?=\d{3}(?!\d|年)))*(?:[。！？!?，,；;]+[”’」』）)]*)?")


def split_sentences(text: str, commas: bool = False) -> list[tuple[int, int]]:
    """Give the (start, end) of each sentence. Only white space lies between them, and none holds a line break.

    With `commas`, a comma or semicolon ends one too, but not the comma of 1,000.
    """
    pattern = _CLAUSE if commas else _SENTENCE
    return [(match.start(), match.start() + len(match[0].rstrip())) for match in pattern.finditer(text)]
