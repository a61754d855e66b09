"""The conditions of `wuku find`: 类型~驱逐舰, 排水量>8000吨, 使用国=印度."""

import re
import sqlite3
from collections import defaultdict
from difflib import get_close_matches
from typing import Any, NamedTuple

from wuku.errors import WukuError
from wuku.knowledge.claims import Claim, ClaimReader, Sense
from wuku.knowledge.facts import limits
from wuku.knowledge.lookup import LONGEST_NAME, UnknownName, json_list, must_name, variants_of
from wuku.knowledge.mentions import name_key
from wuku.knowledge.merging import STANDING
from wuku.table import Attribute
from wuku.text.normalising import normalise, normalise_value
from wuku.values.types import COUNTRY, KIND, type_of

Matches = dict[int, list[int]]  # for each thing, the ranks of the facts that match

IS_STANDING = f"status IN {STANDING}"
_CONDITION = re.compile(r"([^=~<>!≥≤≠]+)(!=|<=|>=|==|[=~<>≥≤≠])([^=~<>].*)", re.DOTALL)
_SAME_OPERATORS = {"==": "=", "≥": ">=", "≤": "<=", "≠": "!="}
_SLACK = 1e-6  # of a number that has been converted


class Column(NamedTuple):
    """An attribute as it was asked for. 满载排水量 is 排水量 in one sense."""

    label: str
    attribute: Attribute
    sense: Sense

    def has_sense(self, sense: str | None) -> bool:
        return self.sense.issubset((sense or "").split())


def column_of(database: sqlite3.Connection, reader: ClaimReader, written: str) -> Column:
    label, table = written.strip(), reader.table
    english = {row.english.lower(): row for row in table.attributes if row.english}
    if attribute := table.attribute_for(label) or english.get(label.lower()):
        sense = frozenset() if label == attribute.name else reader.sense(attribute, normalise(label))
        return Column(label if sense else attribute.name, attribute, sense)
    name = "".join(normalise_value(label).split())
    if database.execute("SELECT 1 FROM facts WHERE attribute = ? LIMIT 1", [name]).fetchone():
        return Column(name, Attribute(name, ""), frozenset())
    known = [*table.by_name, *english, *(key for row in table.attributes for key in row.keys)]
    near = get_close_matches(name, known, 3, 0.5)
    advice = f"did you mean {', '.join(near)}?" if near else f"the table has {', '.join(table.by_name)}"
    raise WukuError(f"no record has the attribute {label!r:.40}; {advice}")


class Condition:
    def __init__(self, database: sqlite3.Connection, reader: ClaimReader, written: str, variants: bool) -> None:
        self._database, self._reader, self._with_variants = database, reader, variants
        if not (match := _CONDITION.fullmatch(normalise(written.strip()[:LONGEST_NAME]))) or not match[3].strip():
            raise WukuError(
                f"{written!r:.60} is not a condition. Give an attribute, one of = != ~ < <= > >=, and a value; "
                'in a shell, put quotation marks around it, as in "ATTRIBUTE>VALUE"'
            )
        self.column = column_of(database, reader, match[1])
        self._operator = _SAME_OPERATORS.get(match[2], match[2])
        self._value = written.strip()[match.start(3) : LONGEST_NAME].strip()

    def matches(self) -> Matches:
        kind = type_of(self.column.attribute)
        if self._operator[0] in "<>" and not kind.is_measured:
            raise WukuError(f"{self.column.label} is neither a date nor a quantity; compare it with = or ~")
        if self._operator == "~":
            return self._containing(name_key(self._value))
        found = self._named() if kind.is_subject else self._measured() if kind.is_measured else self._equal()
        if self._operator != "!=":
            return found
        having = self._things("1") if kind.is_subject else self._facts("value IS NOT NULL")
        return {thing: ranks for thing, ranks in having.items() if thing not in found}

    def _facts(self, test: str, *values: Any) -> Matches:
        found: Matches = defaultdict(list)
        query = f"SELECT thing, rank, sense FROM facts WHERE attribute = ? AND {IS_STANDING} AND ({test})"
        for thing, rank, sense in self._database.execute(query, [self.column.attribute.name, *values]):
            if self.column.has_sense(sense):
                found[thing].append(rank)
        return found

    def _things(self, test: str, *values: Any) -> Matches:
        return {thing: [] for (thing,) in self._database.execute(f"SELECT id FROM things WHERE {test}", values)}

    def _containing(self, key: str) -> Matches:
        kind = type_of(self.column.attribute)
        spelt = "IN (SELECT thing FROM spellings WHERE instr(key, ?))"
        if kind.is_subject:
            return self._things(f"id {spelt}", key)
        if kind.is_institution or kind.is_relation:
            return self._facts(f"instr(key, ?) OR target {spelt}", key, key)
        if kind is not KIND:
            return self._facts("instr(key, ?)", key)
        usual = self._usual_kind(key)  # the type noun of a name says what a thing is, too
        return self._things("instr(kind, ?)", usual) | self._facts("instr(key, ?) OR instr(key, ?)", key, usual)

    def _usual_kind(self, key: str) -> str:
        return max(key, self._reader.distinctions.words("same noun").get(key, key), key=len)

    def _family(self) -> list[int]:
        things = must_name(self._database, self._reader, self._value)
        return [*things, *(variants_of(self._database, self._reader, things) if self._with_variants else ())]

    def _named(self) -> Matches:
        return {thing: [] for thing in self._family()}

    def _equal(self) -> Matches:
        attribute, key = self.column.attribute, name_key(self._value)
        kind = type_of(attribute)
        if kind.is_institution or kind.is_relation:
            try:
                return self._facts(
                    "key = ? OR target IN (SELECT value FROM json_each(?))", key, json_list(self._family())
                )
            except UnknownName:
                if found := self._facts("key = ?", key):  # 鱼雷 is no record, but an infobox may list it
                    return found
                raise
        if kind is KIND:  # a 导弹驱逐舰 is a 驱逐舰
            usual, test = self._usual_kind(key), "substr({0}, -length(?)) = ?"
            by_name = self._things(test.format("kind"), usual, usual)
            return by_name | self._facts(f"{test} OR {test}".format("key"), key, key, usual, usual)
        if kind is COUNTRY:
            return self._of_country()
        keys = [key, *(self._longer_forms(key) if kind.is_shortened else ())]
        return self._facts("key IN (SELECT value FROM json_each(?))", json_list(keys))

    def _of_country(self) -> Matches:
        values = self._reader.values
        country = str(values.read(self.column.attribute, self._value).value)
        if (found := self._facts("key = ?", name_key(country))) or country in values.countries:
            return found
        near = get_close_matches(country, sorted(set(values.countries.meanings.values())), 3, 0.5)
        raise WukuError(
            f"no country is named {self._value!r:.40}" + (f"; did you mean {', '.join(near)}?" if near else "")
        )

    def _longer_forms(self, key: str) -> list[str]:
        """AL-31F is AL-31F涡扇发动机, and not AL-31FN."""
        name, reader = self.column.attribute.name, self._reader
        query = "SELECT DISTINCT key, value FROM facts WHERE attribute = ? AND instr(key, ?) AND value IS NOT NULL"
        rows = self._database.execute(query, [name, reader.core(self.column.attribute, key)])
        asked = reader.written(name, self._value)
        return [
            other
            for other, value in rows
            if any(reader.covers(claim, known) for claim in asked for known in reader.written(name, value))
        ]

    def _claim(self) -> Claim:
        attribute = self.column.attribute
        claims = self._reader.written(attribute.name, self._value)
        if len(claims) != 1 or claims[0].item is None:
            example = (
                f"a number, alone or with a unit that converts to {attribute.units[0]}" if attribute.units else "a date"
            )
            raise WukuError(f"{self._value!r:.40} is not one value of {self.column.label}; give {example}")
        return claims[0]

    def _measured(self) -> Matches:
        """A value matches if all that it can mean does: 8000多吨 is over 8000吨, and 不到9000吨 may not be."""
        claim = self._claim()
        low, high = limits(claim)
        low, high = float("-inf") if low is None else low, float("inf") if high is None else high
        slack = _SLACK * abs(min(high, max(low, 0))) if claim.value.unit else 0
        is_open = "qualifier IS NOT NULL AND low IS NOT high"
        test, *values = {
            ">": (f"low > ? OR low >= ? AND {is_open}", high + slack, high - slack),
            ">=": ("low >= ?", low - slack),
            "<": (f"high < ? OR high <= ? AND {is_open}", low - slack, low + slack),
            "<=": ("high <= ?", high + slack),
        }.get(self._operator, ("low >= ? AND high <= ?", low - slack, high + slack))
        return self._facts(f"unit IS ? AND ({test})", claim.value.unit, *values)
