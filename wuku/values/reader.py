"""Reading words as the type that their attribute has."""

from typing import Any

from wuku.table import Attribute, Table, Unit
from wuku.text.normalising import normalise_value
from wuku.text.phrases import Phrases
from wuku.values.dates import Dates
from wuku.values.quantities import Quantities, Quantity
from wuku.values.types import Item, Value, type_of

_CONTEXT = 12  # characters on either side of a span that can qualify it


class ValueReader:
    def __init__(self, table: Table) -> None:
        eras = table.words.get("era", {})
        self.dates = Dates({name: (int(years[:4]), int(years[5:])) for years in eras for name in eras[years]})
        self.quantities = Quantities(table.units)
        self.countries = Phrases(table.countries)
        self.no_value = set(table.words_for("no value"))
        self._units = {row: [table.units[unit.lower()] for unit in row.units] for row in table.attributes}
        limits = [word for words in table.words.get("in name", {}).values() for word in words]
        self._name_limits = [limit for word in limits for limit in self.quantities.parse(word)]

    def read(self, attribute: Attribute, text: str, start: int = 0, end: int | None = None) -> Value:
        """The value of `text[start:end]`. The text around the span can supply a qualifier."""
        item = self._stated(attribute, text, start, end)
        return Value() if item is None else type_of(attribute).value(self, attribute, item)

    def item(self, attribute: Attribute, text: str, start: int = 0, end: int | None = None) -> Item | None:
        """What `read` reads, in the form that the attribute's type compares."""
        item = self._stated(attribute, text, start, end)
        return None if item is None else type_of(attribute).comparable(self, attribute, item) or None

    def parse(self, attribute: Attribute, normalised: str) -> list[Any]:
        """The values in an infobox cell, as a text might state them: periods, quantities, countries or strings."""
        return type_of(attribute).parse(self, attribute, normalised)

    def items(self, attribute: Attribute, normalised: str) -> list[Item]:
        """What `parse` finds, in the form that the attribute's type compares."""
        items = (type_of(attribute).comparable(self, attribute, item) for item in self.parse(attribute, normalised))
        return [item for item in items if item]

    def units_of(self, attribute: Attribute) -> list[Unit]:
        return self._units[attribute]

    def measures(self, attribute: Attribute, dimension: str) -> bool:
        return any(unit.dimension == dimension for unit in self._units[attribute])

    def can_state(self, attribute: Attribute, quantity: Quantity) -> bool:
        """Less than one of a stand-in unit is something else: a speed of 2.2M or 300米 is not in kilometres an hour."""
        for place, unit in enumerate(self._units[attribute]):
            if unit.dimension == quantity.dimension:
                return not place or quantity.high >= unit.factor
        return False

    def stands_in_name(self, quantity: Quantity) -> bool:
        """Whether the table lets such a quantity be part of a name, as 7.62毫米 is of 85式7.62毫米步枪."""
        return any(limit.dimension == quantity.dimension and quantity.high <= limit.high for limit in self._name_limits)

    def _stated(self, attribute: Attribute, text: str, start: int, end: int | None) -> Any:
        end = len(text) if end is None else end
        parts = text[start:end], text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        return type_of(attribute).item(self, attribute, *map(normalise_value, parts))

    def normalise(self, attribute: Attribute, normalised: str) -> tuple[Any, str | None]:
        """The former name of `read`."""
        return self.read(attribute, normalised)[:2]
