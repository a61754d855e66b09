"""Facts read as typed values, and what it means for two of them to agree or to be rivals."""

import re
from typing import NamedTuple

from wuku.records import Fact
from wuku.table import Attribute, Table, load_table
from wuku.table.distinctions import Distinctions, load_distinctions
from wuku.text.normalising import key_of, normalise, normalise_value
from wuku.text.phrases import Phrases, phrase_set
from wuku.values.dates import Period
from wuku.values.lists import without_remarks
from wuku.values.quantities import Quantity
from wuku.values.reader import ValueReader

Value = Period | Quantity | str
Sense = frozenset[str]

MEASURED = ("date", "quantity")  # the types of which a thing has one value in each sense
_SHORTENED = ("organisation", "person", "part", "kind", "place", "formation")
_CLAUSE_BREAK = re.compile("[,;。、\n0-9]")
_REMARK_AFTER = re.compile(r" ?\([^()]{1,8}\)")
_SENSE_REACH = 12
_DATE_LEAD = 3  # 始建于


class Claim(NamedTuple):
    fact: Fact
    source: str  # the file, since ids repeat between files
    attribute: Attribute
    value: Value | None  # None if a date or quantity is not stated whole
    sense: Sense  # which weight or speed it is: {"空"} for 空重

    @property
    def document(self) -> tuple[str, str]:
        return self.source, str(self.fact.document)


def overlap(one: object, other: object, tolerance: float = 0) -> bool:
    """Whether two dates or quantities can both be true: one lies in the other's range, or within rounding of it."""
    if isinstance(one, Period) and isinstance(other, Period):
        return one.first <= (*other.last, 99) and other.first <= (*one.last, 99)
    if isinstance(one, Quantity) and isinstance(other, Quantity) and one.dimension == other.dimension:
        gap = max(one.low, other.low) - min(one.high, other.high)
        return gap <= tolerance * min(one.high, other.high) or one.agrees(other) or other.agrees(one)
    return False


class ClaimReader:
    def __init__(self, table: Table, distinctions: Distinctions) -> None:
        self.table = table
        self.distinctions = distinctions
        self.values = ValueReader(table)
        self._senses = {name: Phrases(words) for name, words in distinctions.senses.items()}
        self._nouns = {row: phrase_set(table.words_for("noun", row)) for row in table.attributes}
        self._generic = {
            row: {*table.words_for("prefix", row), *table.words_for("modifier", row)} for row in table.attributes
        }
        self._things = phrase_set(noun for noun in table.words_for("noun", *table.of_type("name")) if len(noun) > 1)

    @classmethod
    def of_table(cls, name_or_path: str | None = None) -> "ClaimReader":
        table = load_table(name_or_path)
        return cls(table, load_distinctions(table, name_or_path))

    def read(self, fact: Fact, source: str = "") -> Claim:
        attribute = self.table.by_name[fact.attribute]
        normalised = normalise_value(fact.text)
        if attribute.type in MEASURED:
            value = next(iter(self.items(attribute, normalised)), None)
        else:
            value = key_of(self.values.normalise(attribute, normalised)[0])
        return Claim(fact, source, attribute, value, self.sense(attribute, self._surroundings(attribute, fact)))

    def items(self, attribute: Attribute, normalised: str) -> list[Value]:
        items = self.values.parse(attribute, normalised)
        if attribute.type != "quantity":
            return items if attribute.type == "date" else [key for key in map(key_of, items) if key]
        # A later unit stands for the first: with "km/h km", 时速55公里 is 55 km/h.
        units = [self.table.units[unit.lower()] for unit in attribute.units]
        scales = {unit.dimension: units[0].factor / unit.factor for unit in reversed(units)}
        return [
            Quantity(low * scales[dimension], high * scales[dimension], units[0].dimension, half * scales[dimension])
            for low, high, dimension, half in items
        ]

    def sense(self, attribute: Attribute, words: str) -> Sense:
        senses = self._senses.get(attribute.name)
        return frozenset(senses[word] for word in senses.find(words)) if senses else frozenset()

    def _surroundings(self, attribute: Attribute, fact: Fact) -> str:
        if attribute.name not in self._senses or fact.sentence is None:
            return ""
        if fact.start is None or fact.sentence_start is None:
            start = max(0, fact.sentence.find(fact.text))
        else:
            start = fact.start - fact.sentence_start
        end = start + len(fact.text)
        lead = _CLAUSE_BREAK.split(normalise(fact.sentence[max(0, start - _SENSE_REACH) : start]))[-1]
        rest = normalise(fact.sentence[end : end + _SENSE_REACH])
        if attribute.type == "date":
            return f"{lead[-_DATE_LEAD:]} {_CLAUSE_BREAK.split(rest)[0]}"
        remark = _REMARK_AFTER.match(rest)
        for _, past in self._things.spans(lead)[-1:]:  # the 空 of 空空导弹重 tells nothing
            lead = lead[past:]
        return lead + (remark[0] if remark else "")

    def is_single(self, attribute: Attribute, sense: Sense) -> bool:
        """Whether a thing has only one value in this sense. A process has many dates, but one start."""
        return attribute.type in MEASURED and (bool(sense) or attribute.name not in self.distinctions.processes)

    def covers(self, attribute: Attribute, vague: Value, exact: Value) -> bool:
        """Whether the first value is the second, less exactly put: a year for its day, 波音 for 波音公司."""
        if isinstance(vague, Period) and isinstance(exact, Period):
            return vague.contains(exact)
        if isinstance(vague, Quantity) and isinstance(exact, Quantity):
            return vague.agrees(exact)
        if isinstance(vague, str) and isinstance(exact, str) and attribute.type in _SHORTENED:
            return self._is_short_for(attribute, vague, exact)
        return vague == exact

    def land_of(self, country: Value) -> Value:
        """One name for a state and its heirs."""
        return self.distinctions.countries.get(str(country), country)

    def core(self, attribute: Attribute, name: str) -> str:
        """A name without its remarks, country and type noun: 波音 of 美国波音公司."""
        name = without_remarks(name)
        country = self.values.countries.starting_at(name, 0)
        name = name[len(country) :] if len(country) > 1 else name
        return name[: self._nouns[attribute].run_ending_at(name, len(name))] or name

    def _is_short_for(self, attribute: Attribute, short: str, long: str) -> bool:
        short, long = self.core(attribute, short), self.core(attribute, long)
        if re.findall("[0-9a-z]+", short) not in ([], re.findall("[0-9a-z]+", long)):  # AL-31 is not AL-31F
            return False
        if attribute.type == "kind":
            return long.endswith(short)
        if short in self._generic[attribute]:  # 航空 of 中国航空研究院
            return short == long
        rest = iter(long)
        is_abbreviation = short[:1] == long[:1] and all(character in rest for character in short)  # 沈飞
        return len(short) > 1 and (short in long or is_abbreviation)
