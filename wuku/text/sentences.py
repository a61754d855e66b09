"""Sentence boundaries."""

import re

_SENTENCE = re.compile(r"\S[^。！？!?\n]*(?:[。！？!?]+[”’」』）)]*)?")


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Give the (start, end) of each sentence. Only white space lies between them, and none holds a line break."""
    return [(match.start(), match.start() + len(match[0].rstrip())) for match in _SENTENCE.finditer(text)]
