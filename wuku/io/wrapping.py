"""Telling the line breaks that a margin put inside a sentence from those that end a heading, a row or a paragraph."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

_WIDEST_MARGIN = 250  # columns, of which a Chinese character takes two
_NEIGHBOURS = 2  # on each side, which show where the margin is
_ENDED = re.compile(r"""[。！？!?…|][”’」』）)"]*(?:\[[\d-]+])*$""")
_UNFINISHED, _CONTINUING = "，,、（(“《「", "，,、。；）)”》」"
_OPENS_ITEM = re.compile(
    r"[#|>•●■◆★①-⑳]|[-*+] |\d{1,2}(?:[、)）]|[.．](?!\d))|[(（][\d一二三四五六七八九十]{1,2}[)）]"
    r"|[一二三四五六七八九十]{1,2}、|第[\d一二三四五六七八九十]+[章节]"
)
_ROW = re.compile(r"[^，。：]{1,12}：(?:[^，。]+|[^。]*[\d）)][^。]{0,4})$")
_LATIN_WORD = re.compile("[A-Za-z]{0,15}")  # which goes to the next line whole
_PROSE = re.compile("[，,。是的于於为為在由了]")
_STOP = re.compile(r"[。！？]|[^\x00-\xff]\.(?!\.)")
_BREAK = re.compile(r"([a-z,](?=\s+[A-Za-z]))?[^\S\n]*\n\s*")


def _width(line: str) -> int:
    return (len(line) + len(line.encode(errors="replace"))) // 2


def soft_breaks(text: str, measured: Sequence[int] = ()) -> list[int]:
    """The offsets of the line breaks that lie inside a sentence. `measured` gives the lines' widths on a page."""
    lines = text.split("\n")
    words = [line.strip() for line in lines]
    widths = measured or [_width(line.rstrip()) for line in lines]

    def room(index: int) -> int:
        """How many columns a line leaves before the margin. Some programs count characters, and not columns."""
        near = slice(max(0, index - _NEIGHBOURS), index + _NEIGHBOURS + 1)
        if max(widths[near]) > _WIDEST_MARGIN:
            return _WIDEST_MARGIN
        columns = max(widths[near]) - widths[index]
        return columns if measured else min(columns, 2 * (max(map(len, lines[near])) - len(lines[index])))

    def is_open(index: int) -> bool:
        return (
            index + 1 < len(lines) and bool(words[index] and words[index + 1]) and not _ENDED.search(words[index][-40:])
        )

    def runs_on(index: int, is_under_way: bool) -> bool:
        line, following = words[index], words[index + 1]
        if line.startswith("#") or widths[index] > _WIDEST_MARGIN:
            return False
        if following[0] in _CONTINUING:
            return True
        if _OPENS_ITEM.match(following) and (room(index) > 2 or following[0] in "#|-*" or line[-1] in "；;："):
            return False
        if line[-1] in _UNFINISHED and room(index) < _WIDEST_MARGIN:
            return True
        is_row = _ROW.match(line) and not is_under_way
        if lines[index + 1].startswith("　") or is_row and (widths[index] < 40 or _ROW.match(following)):
            return False
        unbroken = _LATIN_WORD.match(following).end()  # type: ignore[union-attr]
        if room(index) - unbroken > (2 if is_row or _ROW.match(following) else max(12, widths[index] // 6)):
            return False
        is_prose = widths[index] >= 50 or widths[index] >= 12 and bool(_PROSE.search(line))
        return is_under_way or is_prose or max(room(index), room(index + 1)) <= 2 and is_open(index + 1)

    breaks: list[int] = []
    run: list[int] = []
    start = end = 0
    for index, line in enumerate(lines):
        end += len(line) + 1
        if is_open(index) and runs_on(index, bool(run)):
            run.append(end - 1)
            continue
        # Lines that make no sentence are a list.
        commas = text.count("，", start, end)
        if run and (_STOP.search(text, start, end) or min(commas, len(run)) > 1 or measured and commas):
            breaks += run
        start, run = end, []
    return breaks


def without_soft_breaks(text: str) -> str:
    """The text with a space for each of its soft breaks, so that offsets hold."""
    edges = [-1, *(soft_breaks(text) if "\n" in text else ()), len(text)]
    return " ".join(text[start + 1 : end] for start, end in pairwise(edges))


def unwrap(words: str) -> str:
    """Words from a span, without the line breaks in them. English words keep a space between them."""
    return _BREAK.sub(lambda match: f"{match[1]} " if match[1] else "", words) if "\n" in words else words


def joint(line: str, following: str) -> str:
    """What stands in the place of a soft break between two stripped lines."""
    return unwrap(f"{line[-1]}\n{following[0]}")[1:-1]


def line_ends(lines: Sequence[str], measured: Sequence[int] = ()) -> list[str]:
    """What follows each of some stripped lines: a line break, or else its joint with the next."""
    soft = set(soft_breaks("\n".join(lines), measured))
    ends = accumulate(len(line) + 1 for line in lines)
    return [joint(*lines[index : index + 2]) if end - 1 in soft else "\n" for index, end in enumerate(ends)]


def paragraphs(lines: Sequence[str]) -> list[str]:
    """Some stripped lines, with those that were wrapped joined."""
    return "".join(line + end for line, end in zip(lines, line_ends(lines), strict=True)).split("\n")[:-1]
