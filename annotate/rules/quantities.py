"""Quantities. A cue of the right dimension gives the label; a list passes it on; the infobox settles the rest."""

import re
from collections.abc import Iterator, Sequence

from annotate.annotation import InfoboxPair
from annotate.cues import SILENT, Meaning, Siblings
from annotate.rules.interface import Domain, Passage, Proposal, Settled
from wuku.text.phrases import Phrases, phrase_set
from wuku.text.segmentation import word_across
from wuku.values.quantities import Quantity

_PADDING = re.compile(r"[ :]+|\)[^()]{1,12}\(")  # read backwards
_NEXT_IN_LIST = re.compile(r"(?:/[0-9.]+[一-鿿])?(?:\([^()]{1,12}\))?[,;/、和或] ?([一-鿿]{0,4}) ?")
_CUE_REACH = 24


def confirming(pairs: Sequence[InfoboxPair], quantity: Quantity) -> list[InfoboxPair]:
    alike = (pair for pair in pairs if pair.reader.measures(pair.attribute, quantity.dimension))
    return [pair for pair in alike if any(item.agrees(quantity) for item in pair.items)]


class QuantityRule:
    def __init__(self, domain: Domain, siblings: Siblings) -> None:
        table, self._values, self._rows = domain.table, domain.values, siblings.rows
        self._by_dimension: dict[str, tuple[Siblings, Phrases[bool]]] = {}
        for dimension in {unit.dimension for unit in table.units.values()}:
            rows = [row for row in siblings.rows if domain.values.measures(row, dimension)]
            fillers = phrase_set(table.words_for("filler", *rows))
            self._by_dimension[dimension] = Siblings(table, rows, domain.learned), fillers

    def propose(self, passage: Passage, settled: Settled) -> Iterator[Proposal]:
        text, measured = passage.text, passage.pairs_of(self._rows)
        last_end = -1
        listed: dict[str, tuple[int, Meaning]] = {}  # the last cued value of each dimension
        for start, end, quantity in passage.quantities:
            if not settled.is_free(start, end):
                continue
            gap, last_end = text[last_end:start] if last_end >= max(0, start - 1) else None, end
            if gap == "(":
                yield Proposal(start, end, (), "conversion in brackets")
                continue
            siblings, fillers = self._by_dimension[quantity.dimension]
            pairs, after = confirming(measured, quantity), siblings.starting_at(text, end)
            meaning, sure = self._before(text, start, siblings, fillers), True
            if meaning is SILENT and after.cues and (len(after.cues[0].word) > 1 or not word_across(text, end + 1)):
                # 76毫米舰炮 is the text's own subject, or one of the things that it carries.
                meaning, sure = after, bool(pairs) or not self._values.stands_in_name(quantity)
            elif meaning is SILENT and quantity.dimension in listed:
                joint = _NEXT_IN_LIST.fullmatch(text, listed[quantity.dimension][0], start)  # 1565吨，满载1960吨
                meaning = listed[quantity.dimension][1] if joint and (not joint[1] or joint[1] in fillers) else SILENT
            if sure and meaning is not SILENT:
                listed[quantity.dimension] = end, meaning
            is_written_out = not text[start].isdigit()
            rows = [cue.attribute for cue in meaning.cues]
            if not rows and not is_written_out and end - start > 2:
                rows = list(dict.fromkeys(pair.attribute for pair in pairs))
            barred = meaning.barred | after.barred
            rows = [row for row in rows if row not in barred and (sure or gap != "")]  # 2门76毫米舰炮 are carried
            is_article = is_written_out and quantity.high == 1 and not pairs  # 一架 is as often that as a number
            note = "" if rows else "quantity of something else"
            yield Proposal(start, end, rows, note, pairs, meaning.cues, sure and not is_article)

    def _before(self, text: str, start: int, siblings: Siblings, fillers: Phrases[bool]) -> Meaning:
        lead = text[max(0, start - _CUE_REACH) : start].replace(" ", "")  # 航  速 is 航速
        end = len(lead)
        while end:
            word, filler = siblings.before.ending_at(lead, end), fillers.ending_at(lead, end)
            if word and len(word) >= len(filler):
                return siblings.before[word]
            padding = _PADDING.match(lead[:end][::-1])
            if not filler and not padding:
                break
            end -= len(filler) or padding.end()  # type: ignore[union-attr]
        return SILENT
