"""An infobox, read for comparing with claims."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from wuku.knowledge.claims import Claim, ClaimReader, Sense, Value, overlap
from wuku.records import Entry
from wuku.table import Attribute
from wuku.text.normalising import key_of, normalise, normalise_value
from wuku.values.lists import remarks_in
from wuku.values.quantities import Quantity

TOLERANCE = 0.1  # sources differ by this much over long and short tons, Mach numbers and "about"
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")


class Pair(NamedTuple):
    key: str
    text: str
    items: list[Value]
    sense: Sense


class Infobox:
    def __init__(self, entry: Entry, reader: ClaimReader) -> None:
        self.entry = entry
        self._reader = reader
        self._values = [normalise_value(value).strip() for _, value in entry.infobox]
        self.pairs: dict[Attribute, list[Pair]] = defaultdict(list)
        blanks = ("", *reader.table.words_for("no value"))
        for (key, text), value in zip(entry.infobox, self._values, strict=True):
            if (attribute := reader.table.attribute_for(key)) and value.strip("-/?") not in blanks:
                sense = reader.sense(attribute, " ".join([normalise(key), *remarks_in(value)]))
                self.pairs[attribute].append(Pair(key, text, reader.items(attribute, value), sense))

    @cached_property
    def _words(self) -> str:
        return "\n".join(map(key_of, [normalise(self.entry.title), *self._values]))

    def confirms(self, claim: Claim) -> bool:
        """Whether a value under the claim's own attribute agrees with it."""
        return any(self._agree(claim, item) for pair in self.pairs.get(claim.attribute, ()) for item in pair.items)

    def holds(self, claim: Claim) -> bool:
        """Whether it has the value at all, perhaps under a key that the table does not know, or without a unit."""
        attribute, reader = claim.attribute, self._reader
        if self.confirms(claim):
            return True
        if attribute.type in ("date", "quantity", "country"):
            unknown = (
                value
                for (key, _), value in zip(self.entry.infobox, self._values, strict=True)
                if reader.table.attribute_for(key) is None
            )
            items = (item for value in unknown for item in reader.items(attribute, value))
            return any(self._agree(claim, item) for item in items) or self._has_number(claim)
        return reader.core(attribute, str(claim.value)) in self._words

    def _has_number(self, claim: Claim) -> bool:
        """As in 8.5/9.2米, or under a key that gives the unit."""
        numbers = _NUMBER.findall(normalise(claim.fact.text).replace(",", ""))
        if not isinstance(claim.value, Quantity) or not numbers:
            return False
        for pair in self.pairs.get(claim.attribute, ()):
            stated = _NUMBER.findall(normalise(pair.text).replace(",", ""))
            if numbers[0] in stated and len(stated) > len(pair.items):
                return True
        return False

    def _agree(self, claim: Claim, item: Value) -> bool:
        attribute, value, reader = claim.attribute, claim.value, self._reader
        if not isinstance(value, str) or not isinstance(item, str):
            return overlap(value, item, TOLERANCE)
        if attribute.type == "country":
            return reader.land_of(value) == reader.land_of(item)
        return reader.covers(attribute, value, item) or reader.covers(attribute, item, value)
