"""Reading a value as the type that its attribute has."""

from typing import Any

from wuku.table import Attribute, Table
from wuku.text.phrases import Phrases
from wuku.values.dates import Dates
from wuku.values.lists import split_items
from wuku.values.quantities import Quantities, Quantity


class ValueReader:
    def __init__(self, table: Table) -> None:
        self._table = table
        eras = table.words.get("era", {})
        self.dates = Dates({name: (int(years[:4]), int(years[5:])) for years in eras for name in eras[years]})
        self.quantities = Quantities(table.units)
        self.countries = Phrases(table.countries)
        self._no_value = set(table.words_for("no value"))
        self._dimensions = {
            row: [table.units[unit.lower()].dimension for unit in row.units] for row in table.attributes
        }

    def measures(self, attribute: Attribute, dimension: str) -> bool:
        return dimension in self._dimensions[attribute]

    def _can_state(self, attribute: Attribute, quantity: Quantity) -> bool:
        """Less than one of a stand-in unit is something else: a speed of 2.2M or 300米 is not in kilometres an hour."""
        if not self.measures(attribute, quantity.dimension):
            return False
        place = self._dimensions[attribute].index(quantity.dimension)
        return not place or quantity.high >= self._table.units[attribute.units[place].lower()].factor

    def parse(self, attribute: Attribute, value: str) -> list[Any]:
        """The items of a folded infobox value: periods, quantities, usual names of countries, or strings."""
        if attribute.type == "date":
            return self.dates.parse(value)
        if attribute.type == "quantity":
            return [quantity for quantity in self.quantities.parse(value) if self._can_state(attribute, quantity)]
        items = [item for item in split_items(value) if item not in self._no_value]
        if attribute.type == "country":
            # One character is a country only as a whole item (苏/俄), not inside a word.
            found = (name for item in items for name in self.countries.find(item) if len(name) > 1 or name == item)
            return [self.countries[name] for name in found]
        return items

    def normalise(self, attribute: Attribute, normalised: str) -> tuple[Any, str | None]:
        """The (value, unit) of a span. The value is None when the span does not state one of its type."""
        if attribute.type == "date":
            periods = self.dates.parse(normalised)
            return (str(periods[0]) if periods else None), None
        if attribute.type == "quantity":
            for quantity in self.parse(attribute, normalised):
                # A later unit stands for the first: with "km/h km", 时速55公里 is 55 km/h.
                unit = attribute.units[self._dimensions[attribute].index(quantity.dimension)]
                return quantity.amount_in(self._table.units[unit.lower()]), attribute.units[0]
            return None, None
        text = " ".join(normalised.split())
        return (self._table.countries.get(text, text) if attribute.type == "country" else text), None
