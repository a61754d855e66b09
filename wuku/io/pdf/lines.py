"""From the characters on a PDF's page to its lines. Distances are in ems, and heights grow upwards."""

import cmath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Any

from pypdfium2 import raw

from wuku.text.characters import HAN
from wuku.text.superscripts import raised

_WORD_GAP, _NARROW_GAP, _WIDE_GAP = 0.2, 0.4, 0.9
_MOST_TRACKING = 0.6  # the space that a spread line has after every character
_MOST_SLANT = 0.1  # of a right angle
_RADICALS = re.compile("[\u2f00-\u2fd5]")  # fonts share a glyph between ⽶ and 米, and PDF makers record the first
_CITATION = re.compile(r"\[[⁰¹²³⁴-⁹⁻,]+]")
_PROSE = re.compile("[，。]")
_ITEM_MARK = re.compile(r"[•·●■◆★➢\ue000-\uf8ff-]|\d+(?:\.\d+)+|[(（]?[\d一二三四五六七八九十]+[.．、)）]")
_ONE_HAN = re.compile(f"[{HAN}]")


@dataclass(slots=True)
class Piece:
    """Characters on one baseline with no gap between them."""

    text: str
    left: float
    right: float
    base: float
    size: float
    page: int

    def extend(self, other: "Piece", separator: str = "") -> None:
        self.text += separator + other.text
        self.right = other.right
        if other.size > self.size:
            self.base, self.size = other.base, other.size


Line = list[Piece]


def _characters(layer: Any, page: int) -> Iterator[tuple[float, Piece]]:
    """Each character, after the number of right angles by which it is turned. Its place is that on a page so turned.

    Heights come from the baseline, since a font may give only the box of the ink, which for 一 is a thin bar.
    """
    x, y, box, matrix = c_double(), c_double(), raw.FS_RECTF(), raw.FS_MATRIX()
    space = ""
    for index in range(raw.FPDFText_CountChars(layer)):
        text = chr(raw.FPDFText_GetUnicode(layer, index)).replace("\x02", "-")  # its mark for a hyphen
        if text.isspace() or text < " ":
            space = text if text.isspace() and not raw.FPDFText_IsGenerated(layer, index) else space
            continue
        raw.FPDFText_GetCharOrigin(layer, index, x, y)
        raw.FPDFText_GetLooseCharBox(layer, index, box)
        raw.FPDFText_GetMatrix(layer, index, matrix)
        scale, angle = cmath.polar(complex(matrix.a, matrix.b) * raw.FPDFText_GetFontSize(layer, index))
        turns = angle / (cmath.pi / 2)
        upright = (-1j) ** round(turns)
        origin = complex(x.value, y.value) * upright
        right = max((complex(box.left, box.top) * upright).real, (complex(box.right, box.bottom) * upright).real)
        size = max(scale, (right - origin.real) / 1.3, 0.1)  # a font of bitmaps states no true size
        right = max(right, origin.real + size * (1 if text >= "\u2e80" else 0.5 if text.isdigit() else 0))
        left = origin.real - size * (space == "\u3000")  # a typed space is no gap between cells
        yield turns, Piece(" " * bool(space) + text, left, right, origin.imag, size, page)
        space = ""


def _baselines(characters: list[Piece]) -> Iterator[list[Piece]]:
    """The characters of each line, with raised ones written as superscripts."""
    line, main = characters[:1], characters[0]
    for character in characters[1:]:
        rise, size = character.base - main.base, max(character.size, main.size)
        if character.size < 0.9 * main.size and 0.2 * size < rise < 0.7 * size:
            character.text = raised(character.text)
        elif abs(rise) > 0.4 * size:
            yield line
            line, main = [], character
        elif character.size > main.size:
            main = character
        line.append(character)
    yield line


def _words(characters: list[Piece]) -> Line:
    """Join characters as far as each gap that may part two cells.

    Those of a second font can be drawn after the rest of the line, and bold ones twice.
    """
    ordered = sorted(characters, key=lambda character: character.left)
    characters = ordered[:1] + [
        other for one, other in pairwise(ordered) if other.text != one.text or other.left - one.left > one.size / 10
    ]
    size = max(character.size for character in characters)
    gaps = [(other.left - one.right) / size for one, other in pairwise(characters)]
    tracking = max(0, median(gaps)) if len(gaps) > 4 and median(gaps) <= _MOST_TRACKING else 0
    pieces = characters[:1]
    for character, gap in zip(characters[1:], gaps, strict=True):
        if gap - tracking > _NARROW_GAP:
            pieces.append(character)
        else:
            parts_words = gap - tracking > _WORD_GAP and pieces[-1].text[-1:].isascii() and character.text.isalpha()
            pieces[-1].extend(character, " " * (parts_words and character.text.isascii()))
    for piece in pieces:
        text = _CITATION.sub("", piece.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
        piece.text = _RADICALS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text).strip()
    return [piece for piece in pieces if piece.text]


def _wide_gaps(line: Line) -> list[tuple[float, float]]:
    return [(one.right, other.left) for one, other in pairwise(line) if other.left - one.right > _WIDE_GAP * one.size]


def _cells(line: Line, gaps: list[tuple[float, float]]) -> Line:
    """Join the pieces that none of these gaps lies between, and a list's mark or a spread key: 全　　长."""
    cells = line[:1]
    for count, piece in enumerate(line[1:], 1):
        last = cells[-1]
        is_spread = (
            len(cells) == 1 and len(last.text) == count and _ONE_HAN.fullmatch(piece.text) and not last.text.isascii()
        )
        is_item = len(line) == 2 and _ITEM_MARK.fullmatch(last.text) or last.text[-1] in "：:"
        if not (is_spread or is_item) and any(last.right < right and left < piece.left for left, right in gaps):
            cells.append(piece)
        else:
            last.extend(piece, " " * (last.text[-1].isascii() or piece.text[0].isascii()))
    return cells


def _lines(characters: list[Piece]) -> list[Line]:
    """A wide gap parts two cells. So does a narrow one that is in line with a wide one above or below."""
    lines = list(filter(None, map(_words, _baselines(characters))))
    gaps = list(map(_wide_gaps, lines))
    parted = []
    for index, line in enumerate(lines):
        is_prose = any(_PROSE.search(piece.text) for piece in line)
        near = gaps[index : index + 1] if is_prose else gaps[max(0, index - 1) : index + 2]
        parted.append(_cells(line, [gap for found in near for gap in found]))
    return parted


def _outline_unseen_text(page: Any) -> None:
    """PDFium drops text whose ink has no width, as in a font that neither the file nor this machine has."""
    for item in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        if not raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(item)):
            raw.FPDFTextObj_SetTextRenderMode(item, raw.FPDF_TEXTRENDERMODE_STROKE)
            raw.FPDFPageObj_SetStrokeWidth(item, 1)
            raw.FPDFPageObj_Transform(item, 1, 0, 0, 1, 0, 0)  # makes it measure the ink again


def read_page(page: Any, number: int) -> tuple[list[Line], str]:
    """A page's lines in the order in which they were drawn, and its slanted text, which is a watermark.

    A page has none if its fonts do not say which characters they show.
    """
    by_turn: dict[int, list[Piece]] = defaultdict(list)
    slanted = ""
    _outline_unseen_text(page)
    with closing(page.get_textpage()) as layer:
        unmapped = [raw.FPDFText_HasUnicodeMapError(layer, index) == 1 for index in range(0, layer.count_chars(), 7)]
        if 2 * sum(unmapped) > len(unmapped):
            return [], ""
        for turns, character in _characters(layer.raw, number):
            if abs(turns - round(turns)) > _MOST_SLANT:
                slanted += character.text
            else:
                by_turn[round(turns) % 4].append(character)
    runs = sorted(by_turn.values(), key=len, reverse=True)
    return [line for characters in runs for line in _lines(characters)], slanted.strip()
