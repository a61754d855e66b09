"""Reading words as the type that their attribute has."""

from functools import cached_property, lru_cache
from typing import Any

from wuku.table import Attribute, Table, Unit
from wuku.text.phrases import Phrases
from wuku.values.context import Context
from wuku.values.dates import Dates, Period
from wuku.values.qualifiers import BOUNDS
from wuku.values.quantities import Quantities, Quantity
from wuku.values.types import Item, Value, type_of
from wuku.values.units import currency_of


class ValueReader:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.countries = Phrases(table.countries)
        self.no_value = set(table.words_for("no value"))
        self._units = {row: [table.units[unit.lower()] for unit in row.units] for row in table.attributes}
        self._parsed = lru_cache(maxsize=32768)(self._parse)  # infoboxes repeat each other

    # Their patterns take tens of milliseconds to compile, and a short command may need neither.
    @cached_property
    def dates(self) -> Dates:
        eras = self._table.words.get("era", {})
        return Dates({name: (int(years[:4]), int(years[5:])) for years in eras for name in eras[years]})

    @cached_property
    def quantities(self) -> Quantities:
        return Quantities(self._table.units)

    @cached_property
    def _name_limits(self) -> list[Quantity]:
        words = (word for words in self._table.words.get("in name", {}).values() for word in words)
        return [limit for word in words for limit in self.quantities.parse(word)]

    def read(self, attribute: Attribute, text: str, start: int = 0, end: int | None = None) -> Value:
        """The value of `text[start:end]`. The text around the span can supply a qualifier."""
        item = self._stated(attribute, text, start, end)
        return Value() if item is None else type_of(attribute).value(self, attribute, item)

    def item(
        self, attribute: Attribute, text: str, start: int = 0, end: int | None = None, qualifier: str | None = None
    ) -> Item | None:
        """What `read` reads, in the form that its type compares. `qualifier` is one that was stored with the text."""
        item = self._stated(attribute, text, start, end)
        if qualifier in BOUNDS and isinstance(item, Period | Quantity):
            item = item._replace(qualifier=qualifier)
        return None if item is None else type_of(attribute).comparable(self, attribute, item) or None

    def parse(self, attribute: Attribute, normalised: str) -> list[Any]:
        """The values in an infobox cell, as a text might state them: periods, quantities, countries or strings."""
        return list(self._parsed(attribute, normalised))

    def _parse(self, attribute: Attribute, normalised: str) -> list[Any]:
        return type_of(attribute).parse(self, attribute, normalised)

    def items(self, attribute: Attribute, normalised: str) -> list[Item]:
        """What `parse` finds, in the form that the attribute's type compares."""
        items = (type_of(attribute).comparable(self, attribute, item) for item in self.parse(attribute, normalised))
        return [item for item in items if item]

    def units_of(self, attribute: Attribute) -> list[Unit]:
        return self._units[attribute]

    def measures(self, attribute: Attribute, dimension: str) -> bool:
        """An attribute whose unit is a currency takes any currency."""
        units = self._units[attribute]
        if currency_of(dimension):
            return any(currency_of(unit.dimension) for unit in units)
        return any(unit.dimension == dimension for unit in units)

    def can_state(self, attribute: Attribute, quantity: Quantity) -> bool:
        """A unit below a stand-in means something else: a speed of 2.2M or 3000米 is not in kilometres an hour."""
        for place, unit in enumerate(self._units[attribute]):
            if unit.dimension == quantity.dimension:
                return not place or quantity.factor >= unit.factor
        return self.measures(attribute, quantity.dimension)

    def stands_in_name(self, quantity: Quantity) -> bool:
        """Whether the table lets such a quantity be part of a name, as 7.62毫米 is of 85式7.62毫米步枪."""
        return any(limit.dimension == quantity.dimension and quantity.high <= limit.high for limit in self._name_limits)

    def _stated(self, attribute: Attribute, text: str, start: int, end: int | None) -> Any:
        span = Context.of(text, start, len(text) if end is None else end).normalised()
        return type_of(attribute).item(self, attribute, span)
