"""An infobox, read for comparing with claims."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from wuku.knowledge.claims import Claim, ClaimReader
from wuku.knowledge.mentions import name_key
from wuku.records import Entry
from wuku.table import Attribute
from wuku.text.normalising import normalise
from wuku.values.quantities import Quantity
from wuku.values.types import type_of

_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")


class Pair(NamedTuple):
    key: str
    text: str
    claims: list[Claim]  # none, if the attribute's type cannot read the text


class Infobox:
    def __init__(self, entry: Entry, reader: ClaimReader) -> None:
        self.entry = entry
        self._reader = reader
        self.pairs: dict[Attribute, list[Pair]] = defaultdict(list)
        for key, text in entry.infobox:
            if (attribute := reader.table.attribute_for(key)) and (claims := reader.cell(key, text)):
                self.pairs[attribute].append(Pair(key, text, [claim for claim in claims if claim.item is not None]))

    @cached_property
    def _words(self) -> str:
        return "\n".join(map(name_key, [self.entry.title, *(text for _, text in self.entry.infobox)]))

    def confirms(self, claim: Claim) -> bool:
        """Whether a value under the claim's own attribute agrees with it."""
        stated = (other for pair in self.pairs.get(claim.attribute, ()) for other in pair.claims)
        return any(self._reader.agree(claim, other) for other in stated)

    def holds(self, claim: Claim) -> bool:
        """Whether it has the value at all, perhaps under a key that the table does not know, or without a unit."""
        attribute, reader = claim.attribute, self._reader
        if self.confirms(claim):
            return True
        if not type_of(attribute).is_parsed:
            return reader.core(attribute, str(claim.item)) in self._words
        unknown = (text for key, text in self.entry.infobox if reader.table.attribute_for(key) is None)
        others = (other for text in unknown for other in reader.cell(attribute.name, text))
        return any(reader.agree(claim, other) for other in others) or self._has_number(claim)

    def _has_number(self, claim: Claim) -> bool:
        """As in 8.5/9.2米, or under a key that gives the unit."""
        numbers = _NUMBER.findall(normalise(claim.text).replace(",", ""))
        if not isinstance(claim.item, Quantity) or not numbers:
            return False
        for pair in self.pairs.get(claim.attribute, ()):
            stated = _NUMBER.findall(normalise(pair.text).replace(",", ""))
            if numbers[0] in stated and len(stated) > len(pair.claims):
                return True
        return False
