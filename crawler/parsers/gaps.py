"""Keeping numbers whole and apart where markup is taken out of a line."""

import re

from wuku.text.superscripts import CITATION, raised

_EXPONENT = re.compile(r"[-+.]?[0-9].*")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

# Unicode sets these code points aside for a program's own use. They hold a place until a line is whole.
GAP = "\ufdd0"  # something that is no part of the sentence, such as a citation mark
LOST = "\ufdd1"  # something that may be part of it, and could not be read
LOST_NUMBER = "\ufdd2"  # the same, with digits in it
_POWER = "\ufdd3"  # before a superscript number
_INDEX = "\ufdd4"  # before a subscript number
_MARKS = re.compile("[\ufdd0-\ufdd4][\ufdd0-\ufdd4]*")  # with + it would search several times slower
_DIGIT = re.compile(r"[\d〇零一二两三四五六七八九十百千万亿]")


def superscript(text: str) -> str:
    """What stands for the text of a `sup`, until `without_marks` has seen its neighbours."""
    number = text.strip().replace("−", "-").replace("–", "-")
    if CITATION.fullmatch(text):
        return GAP
    return _POWER + number + GAP if _EXPONENT.fullmatch(number) else text


def subscript(text: str) -> str:
    return _INDEX + text + GAP if text[:1].isdecimal() else text


def without_marks(line: str) -> str:
    """Settle each mark by its neighbours, so that no two numbers run together."""
    if not _MARKS.search(line):
        return line.replace("⁄", "/")
    if _POWER in line:
        line = re.sub(f"(?<=[0-9]){GAP}*{_POWER}", "^", line)  # not 10⁵, which Unicode normalisation would make 105
        line = re.sub(f"{_POWER}([^{GAP}]*){GAP}", lambda power: raised(power[1]), line)
    if _INDEX in line:
        line = re.sub(f"(?<=[0-9]){_INDEX}([0-9]+)", lambda index: index[1].translate(_LOWERED), line)
    return _MARKS.sub(_filler, line.replace(_INDEX, "")).replace("⁄", "/")


def _filler(marks: re.Match[str]) -> str:
    line, (start, end) = marks.string, marks.span()
    before, after = line[max(start - 2, 0) : start], line[end : end + 2]
    # A space or a comma keeps no numbers apart, as 3 500 and 3,500 are numbers too.
    parts_numbers = before.rstrip(" \xa0,.")[-1:].isdecimal() and after.lstrip(" \xa0,.")[:1].isdecimal()
    parts_words = (LOST in marks[0] or LOST_NUMBER in marks[0]) and before[-1:].isalnum() and after[:1].isalnum()
    cuts_number = LOST_NUMBER in marks[0] and _DIGIT.search(before.strip()[-1:] + after.strip()[:1])
    return "…" if parts_numbers or parts_words or cuts_number else ""
