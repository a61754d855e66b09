"""The types that an attribute can have. Other packages ask a type for its traits, and never compare its name."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from wuku.table import Attribute, Table, Unit
from wuku.text.normalising import key_of
from wuku.values.context import Context
from wuku.values.dates import Period
from wuku.values.lists import split_items
from wuku.values.quantities import Quantity
from wuku.values.units import currency_of

if TYPE_CHECKING:
    from wuku.values.reader import ValueReader

Item = Period | Quantity | str  # a value in the form in which it is compared


class Value(NamedTuple):
    """A value as it is written to files. All three are None when the words do not state one."""

    value: Any = None
    unit: str | None = None
    qualifier: str | None = None  # the word that bounds or rounds it: 多, 约, 超过


@dataclass(frozen=True, eq=False)
class ValueType:
    """A type whose values are words. Subclasses read and compare theirs in other ways. All text is normalised."""

    name: str
    is_subject: bool = False  # it names a thing that facts are about, and states no fact itself
    is_other_name: bool = False  # it is a further name of its subject
    is_designation: bool = False  # it is built of a code, a nickname and a type noun: AL-31F涡扇发动机
    is_institution: bool = False  # it names a body of people
    has_suffix: bool = False  # it is known by the noun that ends it: 公司, 基地, 舰队
    is_shortened: bool = False  # part of the words can mean the whole: 波音 for 波音公司
    is_entity: bool = False  # it is a node of a graph, and not a literal
    is_relation: bool = False  # it is another thing, linked from a name, and has no span of its own
    is_parsed: bool = False  # it is recognised by its form alone, and its spellings have one value
    is_measured: bool = False  # a thing has one in each sense, so that two can conflict

    @property
    def is_naming(self) -> bool:
        return self.is_subject or self.is_other_name

    def attributes(self, table: Table) -> list[Attribute]:
        return table.of_type(self.name)

    def parse(self, reader: "ValueReader", attribute: Attribute, text: str) -> list[Any]:
        """Every value in an infobox cell."""
        return [item for item in split_items(text) if item not in reader.no_value]

    def item(self, reader: "ValueReader", attribute: Attribute, span: Context) -> Any:
        """The one value that a span states, or None."""
        return " ".join(span.text.split())

    def comparable(self, reader: "ValueReader", attribute: Attribute, item: Any) -> Any:
        return key_of(item)

    def value(self, reader: "ValueReader", attribute: Attribute, item: Any) -> Value:
        return Value(item)

    def covers(self, vague: Any, exact: Any) -> bool:
        """Whether the first item is the second, less exactly put: a year for its day, 3万多吨 for 3.6万吨."""
        return bool(vague == exact)

    def agrees(self, one: Any, other: Any, tolerance: float = 0) -> bool:
        """Whether one true value could lie behind both items."""
        return bool(one == other)

    def conflicts(self, one: Any, other: Any, tolerance: float = 0) -> bool:
        """Whether the items cannot both be true. A second maker or name does not deny the first."""
        return False

    def vagueness(self, item: Any) -> tuple[float, ...]:
        """A key that sorts an item before those that cover it."""
        return (-len(item),)

    def datatype(self, value: Any) -> str | None:
        """The XML Schema type of a written value, if it is not a plain string."""
        return None


class CountryType(ValueType):
    def parse(self, reader: "ValueReader", attribute: Attribute, text: str) -> list[str]:
        # One character is a country only as a whole item (苏/俄), not inside a word.
        items, countries = super().parse(reader, attribute, text), reader.countries
        return [countries[name] for item in items for name in countries.find(item) if len(name) > 1 or name == item]

    def item(self, reader: "ValueReader", attribute: Attribute, span: Context) -> str:
        name = super().item(reader, attribute, span)
        return str(reader.countries.meanings.get(name, name))


class DateType(ValueType):
    def parse(self, reader: "ValueReader", attribute: Attribute, text: str) -> list[Period]:
        return reader.dates.parse(text)

    def item(self, reader: "ValueReader", attribute: Attribute, span: Context) -> Period | None:
        return reader.dates.read(span)

    def comparable(self, reader: "ValueReader", attribute: Attribute, item: Period) -> Period:
        return item

    def value(self, reader: "ValueReader", attribute: Attribute, item: Period) -> Value:
        return Value(str(item), None, item.qualifier)

    def covers(self, vague: Period, exact: Period) -> bool:
        return vague.bounds.contains(exact.bounds)

    def agrees(self, one: Period, other: Period, tolerance: float = 0) -> bool:
        return one.bounds.overlaps(other.bounds)

    def conflicts(self, one: Period, other: Period, tolerance: float = 0) -> bool:
        return not self.agrees(one, other)

    def vagueness(self, item: Period) -> tuple[float, ...]:
        return item.bounds.last[0] - item.bounds.first[0], -item.bounds.precision

    def datatype(self, value: Any) -> str | None:
        is_point = isinstance(value, str) and re.fullmatch(r"[0-9]{4}(?:-[0-9]{2}){0,2}", value)
        return ("gYear", "gYearMonth", "date")[value.count("-")] if is_point else None


class QuantityType(ValueType):
    def parse(self, reader: "ValueReader", attribute: Attribute, text: str) -> list[Quantity]:
        return [quantity for quantity in reader.quantities.parse(text) if reader.can_state(attribute, quantity)]

    def item(self, reader: "ValueReader", attribute: Attribute, span: Context) -> Quantity | None:
        quantity = reader.quantities.read(span)
        return quantity if quantity and reader.can_state(attribute, quantity) else None

    def comparable(self, reader: "ValueReader", attribute: Attribute, item: Quantity) -> Quantity:
        """A later unit stands for the first: with "km/h km", 时速55公里 is 55 km/h."""
        if currency_of(item.dimension):
            return item
        units = reader.units_of(attribute)
        scale = units[0].factor / next(unit.factor for unit in units if unit.dimension == item.dimension)
        return Quantity(item.low * scale, item.high * scale, units[0].dimension, item.rounding * scale, item.qualifier)

    def value(self, reader: "ValueReader", attribute: Attribute, item: Quantity) -> Value:
        if currency := currency_of(item.dimension):
            return Value(item.amount_in(Unit(item.dimension, 1)), currency, item.qualifier)
        amount = self.comparable(reader, attribute, item).amount_in(reader.units_of(attribute)[0])
        return Value(amount, attribute.units[0], item.qualifier)

    def covers(self, vague: Quantity, exact: Quantity) -> bool:
        return vague.covers(exact)

    def agrees(self, one: Quantity, other: Quantity, tolerance: float = 0) -> bool:
        return one.overlaps(other, tolerance)

    def conflicts(self, one: Quantity, other: Quantity, tolerance: float = 0) -> bool:
        return one.dimension == other.dimension and not self.agrees(one, other, tolerance)

    def vagueness(self, item: Quantity) -> tuple[float, ...]:
        low, high = item.bounds
        return (high - item.high) + (item.low - low), item.rounding

    def datatype(self, value: Any) -> str | None:
        return "decimal" if isinstance(value, int | float) else None


NAME = ValueType("name", is_subject=True, is_designation=True, is_entity=True)
ALIAS = ValueType("alias", is_other_name=True)
FOREIGN = ValueType("foreign", is_other_name=True)
KIND = ValueType("kind", is_shortened=True, is_entity=True)
PART = ValueType("part", is_designation=True, is_shortened=True, is_entity=True)
COUNTRY = CountryType("country", is_entity=True, is_parsed=True)
ORGANISATION = ValueType("organisation", is_institution=True, has_suffix=True, is_shortened=True, is_entity=True)
PERSON = ValueType("person", is_shortened=True, is_entity=True)
PLACE = ValueType("place", has_suffix=True, is_shortened=True, is_entity=True)
FORMATION = ValueType("formation", is_institution=True, has_suffix=True, is_shortened=True, is_entity=True)
DATE = DateType("date", is_parsed=True, is_measured=True)
QUANTITY = QuantityType("quantity", is_parsed=True, is_measured=True)
TEXT = ValueType("text")
RELATION = ValueType("relation", is_relation=True, is_entity=True)

VALUE_TYPES = {
    kind.name: kind
    for kind in (
        *(NAME, ALIAS, FOREIGN, KIND, PART, COUNTRY, ORGANISATION, PERSON, PLACE, FORMATION),
        *(DATE, QUANTITY, TEXT, RELATION),
    )
}


def type_of(attribute: Attribute) -> ValueType:
    return VALUE_TYPES[attribute.type]


def types_by_label(table: Table) -> dict[str, ValueType]:
    """The type of each attribute, by the name that spans and facts call it."""
    return {attribute.name: type_of(attribute) for attribute in table.attributes}


def attributes_where(table: Table, test: Callable[[ValueType], bool]) -> list[Attribute]:
    return [attribute for attribute in table.attributes if test(type_of(attribute))]
