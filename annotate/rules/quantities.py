"""Quantities. A cue of the right dimension gives the label; a list passes it on; the infobox settles the rest."""

import re
from collections.abc import Sequence

from annotate.annotation import Annotation, InfoboxPair
from annotate.cues import Cue, LearnedCue, cues_for
from wuku.table import Attribute, Table
from wuku.text.phrases import Phrases, phrase_set
from wuku.text.segmentation import word_across
from wuku.values.quantities import FoundQuantity, Quantity
from wuku.values.reader import ValueReader

_PADDING = re.compile(r"[ :]+|\)[^()]{1,12}\(")  # read backwards
_NEXT_IN_LIST = re.compile(r"(?:/[0-9.]+[一-鿿])?(?:\([^()]{1,12}\))?[,;/、和或] ?([一-鿿]{0,4}) ?")
_CUE_REACH = 24
_HEDGE_REACH = 8


def confirming_facts(annotation: Annotation, quantity: Quantity) -> list[InfoboxPair]:
    alike = (fact for fact in annotation.facts if fact.reader.measures(fact.attribute, quantity.dimension))
    return [fact for fact in alike if any(item.agrees(quantity) for item in fact.items)]


class QuantityRule:
    def __init__(self, table: Table, values: ValueReader, learned: Sequence[LearnedCue]) -> None:
        self._fillers = phrase_set(table.words_for("filler"))
        hedged = (row for row in table.of_type("quantity") if row.name in table.words.get("hedge", {}))
        self._hedges: dict[Attribute | None, Phrases[bool]] = {
            row: phrase_set(table.words_for("hedge", row)) for row in hedged
        }
        self._cues: dict[str, tuple[Phrases[Cue], Phrases[Cue]]] = {}
        for dimension in {unit.dimension for unit in table.units.values()}:
            rows = [row for row in table.of_type("quantity") if values.measures(row, dimension)]
            self._cues[dimension] = cues_for(table, rows, "before", learned), cues_for(table, rows, "after", learned)

    def apply(self, annotation: Annotation, quantities: list[FoundQuantity]) -> None:
        text = annotation.text
        listed: tuple[int, str, Cue] | None = None
        for start, end, quantity in quantities:
            if not annotation.is_free(start, end):
                continue
            before, after = self._cues[quantity.dimension]
            if text[start - 1 : start] == "(" and annotation.type_ending_at.get(start - 1) == "quantity":
                annotation.reject("conversion in brackets")
                continue
            following = after.meanings.get(after.starting_at(text, end))
            cue = following if following and not following.attribute else self._cue_before(text, start, before)
            if not cue and following and (len(following.word) > 1 or not word_across(text, end + 1)):
                if quantity.is_calibre and not confirming_facts(annotation, quantity):
                    self._leave_out_calibre(annotation, start, end, following)
                    continue
                cue = following
            if not cue and listed and listed[1] == quantity.dimension and self._continues(text, listed[0], start):
                cue = listed[2]
            self._decide(annotation, start, end, quantity, cue)
            listed = (end, quantity.dimension, cue) if cue else listed

    def _decide(self, annotation: Annotation, start: int, end: int, quantity: Quantity, cue: Cue | None) -> None:
        facts = confirming_facts(annotation, quantity)
        if (
            cue
            and cue.attribute in self._hedges
            and self._hedges[cue.attribute].find(annotation.text[max(0, start - _HEDGE_REACH) : start])
        ):
            cue = cue._replace(attribute=None)  # a number planned, not built
        if cue and cue.attribute and not facts and quantity.high == 1 and not annotation.text[start].isdigit():
            annotation.doubt(start, end, cue.attribute)  # 一架 is an article as often as a number
        elif cue and cue.attribute:
            confirmed = next((fact for fact in facts if fact.attribute is cue.attribute), None)
            annotation.label(start, end, cue.attribute, f"{confirmed}, {cue}" if confirmed else cue)
        elif not cue and facts and annotation.text[start].isdigit() and end - start > 2:
            annotation.label(start, end, facts[0].attribute, facts[0])
        else:
            annotation.reject("quantity of something else")
            annotation.reserve(start, end, "quantity")

    def _leave_out_calibre(self, annotation: Annotation, start: int, end: int, cue: Cue) -> None:
        """76毫米舰炮 is the text's own subject, or one of the things that it carries."""
        is_counted = "quantity" in (annotation.type_ending_at.get(start), annotation.type_starting_at.get(end))
        if cue.attribute and not is_counted and not any(fact.attribute is cue.attribute for fact in annotation.facts):
            annotation.doubt(start, end, cue.attribute)
        annotation.reserve(start, end, "quantity")

    def _cue_before(self, text: str, start: int, cues: Phrases[Cue]) -> Cue | None:
        lead = text[max(0, start - _CUE_REACH) : start].replace(" ", "")  # 航  速 is 航速
        end = len(lead)
        while end:
            word, filler = cues.ending_at(lead, end), self._fillers.ending_at(lead, end)
            if word and len(word) >= len(filler):
                return cues[word]
            padding = _PADDING.match(lead[:end][::-1])
            if not filler and not padding:
                break
            end -= len(filler) or padding.end()  # type: ignore[union-attr]
        return None

    def _continues(self, text: str, end: int, start: int) -> bool:
        """Whether only a separator, and perhaps a qualifier, lies between two values: 1565吨，满载1960吨."""
        gap = _NEXT_IN_LIST.fullmatch(text, end, start)
        return bool(gap and (not gap[1] or gap[1] in self._fillers))
