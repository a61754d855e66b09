"""Growing a name to its full extent.

A name takes in the number, abbreviation, nickname, calibre, modifiers and type noun that are joined to it.
"""

import re
from typing import NamedTuple

from annotate.matching.cores import CoreFinder, nouns_of
from wuku.linking.names import CODE, QUOTED
from wuku.table import Table
from wuku.text.characters import HAN
from wuku.text.phrases import Phrases, phrase_set
from wuku.text.segmentation import cut, is_proper, word_across, word_class
from wuku.text.sentences import CLAUSE_ENDS
from wuku.values.types import attributes_where

_PIECES = rf"(?P<code>-?{CODE})|(?P<quoted>{QUOTED})|(?P<alias>\([^()。\n]{{1,60}}\))|(?P<joint>[/-]| (?! ))"
_HAN_RUN = re.compile(rf"[{HAN}]{{1,6}}")
_LOWER_CASE_WORD = re.compile("[a-z]{3,}")
_LONGEST = 60


class Extent(NamedTuple):
    end: int
    noun: str  # the type noun that ends the name, if one does
    marked: bool  # whether a marker, code or nickname follows the candidate


class NameGrower:
    def __init__(self, table: Table, cores: CoreFinder) -> None:
        named = attributes_where(table, lambda kind: kind.is_designation)
        self._cores = cores
        counted = "|".join(["[×xX][0-9]", *map(re.escape, sorted(table.words_for("counted"), key=len, reverse=True))])
        self._piece = re.compile(f"(?P<count>(?:[0-9]{{1,2}}|[双三四六八])(?:{counted}))|{_PIECES}")
        self.nouns = nouns_of(table, named)
        last_characters = re.escape("".join({noun[-1] for noun in self.nouns.meanings}))
        self._noun_ahead = re.compile(f"[^的是{CLAUSE_ENDS}]{{1,16}}?[{last_characters}\\0]")  # spares most segmenting
        self.markers = phrase_set(table.words_for("marker"))
        self._objects = set(table.words_for("object"))
        self._verbs = {*self._objects, *(cue for row in table.attributes for cue in row.after)}
        self._aliasing = {cue for row in attributes_where(table, lambda kind: kind.is_other_name) for cue in row.before}
        self.modifiers = phrase_set(table.words_for("modifier", *named))
        self.generic = phrase_set(self.nouns.meanings, self.modifiers.meanings, self.markers.meanings)
        self.false_markers = phrase_set(table.words_for("not a name", *named))

    def grow(
        self, text: str, end: int, ceiling: int, calibres: dict[int, int], own: Phrases[bool], noun: str
    ) -> Extent:
        """Extend a candidate that ends at `end`, in a `noun` or not.

        `calibres` maps starts to ends; `own` holds the title's words.
        """
        best = Extent(end, noun, False)
        position, guessed = end, False
        while position < min(ceiling, end + _LONGEST):
            joined = position == best.end or text[position - 1] in " -/)" and not guessed
            word = self.generic.starting_at(text, position)
            nickname = own.starting_at(text, position) if not best.noun else ""
            if position in calibres and not best.noun:
                position = calibres[position]
            elif len(nickname) > len(word):
                position += len(nickname)
                best = Extent(position, "", True)
            elif best.noun and word in self._objects:  # 驱逐舰 + 发射 + 导弹
                break
            elif word and not self._is_part_of_other_word(text, position, word):
                position += len(word)
                if word in self.nouns:
                    best = Extent(position, word, best.marked)
                elif word in self.markers and not best.noun and joined:
                    best = Extent(position, "", True)
            elif best.noun and position == best.end and text[position] != "/":
                break
            elif piece := self._piece.match(text, position, ceiling):
                if piece.lastgroup in ("code", "quoted"):
                    if best.noun or _LOWER_CASE_WORD.fullmatch(piece[0]):
                        break
                    is_count = piece[0].isdigit() and word_class(text[piece.end() : piece.end() + 1]) in ("m", "q")
                    if is_count and not self.markers.starting_at(text, piece.end()):
                        break
                    if joined and text[position - 1] != ")":
                        best = Extent(piece.end(), "", True)
                position = piece.end()
            elif not best.noun and (unknown := self._unknown_word(text, position)):
                position, guessed = position + len(unknown), True
            else:
                break
        return best

    def _is_part_of_other_word(self, text: str, start: int, word: str) -> bool:
        """车 of 车体, 级 of 级别 and 型 of 型号 belong to no name."""
        if len(self.false_markers.starting_at(text, start)) > len(word):
            return True
        if len(word) > 1 or word not in self.nouns:
            return False
        return bool(word_across(text, start + 1)) and not self.generic.starting_at(text, start + 1)

    def _unknown_word(self, text: str, start: int) -> str:
        """A nickname or modifier that the table lacks. It counts only if a type noun follows."""
        run = _HAN_RUN.match(text, start)
        if not run or self._cores.opens_with_stop(text, start) or not self._noun_ahead.match(text, start):
            return ""
        word = cut(run[0])[0]
        if self._cores.is_stop(word) or word in self._aliasing:
            return ""
        if len(word) == 1 or is_proper(word):
            return word
        is_last_modifier = (
            bool(self.nouns.starting_at(text, start + len(word)))
            and word_class(word) == "v"
            and word not in self._verbs
        )
        return word if is_last_modifier or word_class(word)[0] in "nabsjl" or word_class(word) == "vn" else ""
