"""Countries, where the text ties one to equipment as its origin or owner: not as a buyer, an opponent or a place."""

import re

from annotate.annotation import Annotation
from annotate.cues import clause_end, cues_for
from wuku.table import Attribute, Table
from wuku.text.phrases import phrase_set
from wuku.text.segmentation import word_across
from wuku.values.reader import ValueReader

_OF = re.compile('(?:[一-鿿]{0,6}的|[军制式])?[“"]?')
_AND = re.compile("[/、和与及]")


class CountryRule:
    def __init__(self, table: Table, attribute: Attribute, values: ValueReader) -> None:
        self._attribute = attribute
        self._countries = values.countries
        self._suffixes = phrase_set(table.words_for("short country"))
        self._markers = phrase_set(table.words_for("naming marker"))
        self._owners = phrase_set(table.words_for("owner"))
        self._before = cues_for(table, [attribute], "before")
        self._after = cues_for(table, [attribute], "after")

    def apply(self, annotation: Annotation) -> None:
        text = annotation.text
        own = {country: fact for fact in annotation.facts_of("country") for country in fact.items}
        found = [span for span in self._countries.spans(text) if self._is_country(annotation, *span)]
        list_ends: dict[int, int] = {}  # what follows a list speaks of all in it
        for start, end in reversed(found):
            list_ends[start] = list_ends.get(end + 1, end) if _AND.match(text, end) else end
        for start, end in found:
            fact = own.get(self._countries[text[start:end]])
            verdict, reason = self._judge(annotation, start, list_ends[start], bool(fact), bool(own))
            if verdict:
                annotation.label(start, end, self._attribute, f"{fact}, {reason}" if fact else reason)
            elif verdict is None:
                annotation.doubt(start, end, self._attribute)
            else:
                annotation.reject(reason)

    def _is_country(self, annotation: Annotation, start: int, end: int) -> bool:
        text = annotation.text
        if not annotation.is_free(start, end):
            return False
        if self._markers.starting_at(text, end):  # 美国号 is a ship
            return False
        if end - start > 1:
            return end - start > 2 or not word_across(text, start)
        return bool(self._suffixes.starting_at(text, end)) and not word_across(text, start)

    def _judge(
        self, annotation: Annotation, start: int, end: int, is_own: bool, has_own: bool
    ) -> tuple[bool | None, str]:
        """True to label, False to leave out, None if in doubt; and why."""
        text = annotation.text
        before = self._before.meanings.get(self._before.ending_at(text, start))
        after = self._after.meanings.get(self._after.starting_at(text, end))
        owner = self._owners.starting_at(text, end)
        if after and not after.attribute and not owner or before and not before.attribute:
            return False, "country as buyer, opponent or place"
        next_kind = annotation.type_starting_at.get(end) or annotation.type_starting_at.get(_OF.match(text, end).end())  # type: ignore[union-attr]
        if next_kind in ("name", "part") or next_kind == "organisation":
            return True, f"before a {next_kind}"
        if after and after.attribute:
            return True, str(after)
        if is_own:
            if owner or text[start - 1 : start] != "在":
                return True, "not a buyer or a place"
            return None, ""
        clause = text[end : clause_end(text, end)]
        later = next((self._after[word] for word in self._after.find(clause) if len(word) > 1), None)
        is_copula = before is not None
        if is_copula and (owner or later and later.attribute or not has_own or text[end : end + 1] == "的"):
            return True, str(before)
        if owner and not has_own:
            return True, f"cue {owner}"
        if owner or later and later.attribute or text[end : end + 1] == "的":
            return None, ""
        return False, "country not tied to equipment"
