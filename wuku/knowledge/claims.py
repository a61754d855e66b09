"""Values read by their types, and what it means for two of them to agree."""

import re
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from wuku.io.layout import plain_words
from wuku.knowledge.maker_parsing import MakerParser
from wuku.knowledge.profiling import Profiler
from wuku.records import Fact
from wuku.table import Attribute, Table, load_table
from wuku.table.distinctions import Distinctions, load_distinctions
from wuku.text.normalising import key_of, normalise, normalise_value
from wuku.text.phrases import Phrases, phrase_set
from wuku.text.sentences import clause_end, clause_start
from wuku.values.lists import remarks_in, without_remarks
from wuku.values.reader import ValueReader
from wuku.values.types import COUNTRY, DATE, KIND, NAME, PART, PERSON, Item, Value, type_of

Sense = frozenset[str]

TOLERANCE = 0.1  # sources differ by this much over long and short tons, Mach numbers and "about"
_OTHER_VALUE = re.compile("[、0-9]")
_REMARK_AFTER = re.compile(r" ?\([^()]{1,8}\)")
_CODE = re.compile("[0-9a-z]+")
_OR = re.compile("(?<=.{3})[或和及](?=.{3})")
_COUNT = re.compile("^[0-9]+ ?[×xX*] ?| ?[×*] ?[0-9]+$")
_BARE_NUMBER = re.compile("[0-9][0-9,.~万亿]*")
_COUNT_REACH = 5
_LONGEST_TARGET = 30
_SENSE_REACH = 12
_DATE_LEAD = 3  # 始建于


class Claim(NamedTuple):
    """One value as one source states it."""

    attribute: Attribute
    text: str
    item: Item | None  # None if a date or quantity is not stated whole
    value: Value
    sense: Sense  # which weight or speed it is: {"空"} for 空重
    target: str | None = None  # the name of the maker or the related thing, which has a record of its own


class ClaimReader:
    def __init__(self, table: Table, distinctions: Distinctions) -> None:
        self.table = table
        self.distinctions = distinctions
        self.values = ValueReader(table)
        self.makers = MakerParser(self.values, distinctions)
        self.origin = next(iter(COUNTRY.attributes(table)), None)  # a later one is of users or buyers
        self._senses = {name: Phrases(distinctions.words("sense", name)) for name in distinctions.attributes("sense")}
        self._nouns = {row: phrase_set(table.words_for("noun", row)) for row in table.attributes}
        nouns = table.words_for("noun", *NAME.attributes(table), *PART.attributes(table))
        self._type_nouns = phrase_set(noun for noun in nouns if len(noun) > 1)
        self._attributes = dict(table.by_name)
        self._words = lru_cache(maxsize=50_000)(self._read_words)
        self.cell = lru_cache(maxsize=50_000)(self._cell)

    @classmethod
    def of_table(cls, name_or_path: str | Path | None = None) -> "ClaimReader":
        table = load_table(name_or_path)
        return cls(table, load_distinctions(table, name_or_path))

    @cached_property
    def profiler(self) -> Profiler:
        return Profiler(self.table, self.values, self.distinctions)

    def attribute(self, key: str) -> Attribute:
        """The attribute that a name or an infobox key stands for. A key that the table lacks holds text."""
        if key not in self._attributes:
            name = "".join(normalise_value(key).split()).rstrip(":") or key
            known = self.table.attribute_for(key) or self._attributes.setdefault(name, Attribute(name, ""))
            self._attributes[key] = known
        return self._attributes[key]

    def has_targets(self, key: str) -> bool:
        kind = type_of(self.attribute(key))
        return kind.is_institution or kind.is_relation

    def written(self, key: str, text: str) -> list[Claim]:
        """The values in a question or a decision. A bare number is in the attribute's unit."""
        attribute = self.attribute(key)
        text += attribute.units[0] if attribute.units and _BARE_NUMBER.fullmatch(normalise(text)) else ""
        claims = self.cell(key, text)
        is_year = text.isdigit() and len(text) == 4
        if type_of(attribute).is_measured and not is_year and self.values.item(attribute, text) is None:
            # A cell would be read in part, as the 2011 of 11 Jan 2011.
            return [Claim(attribute, text, None, Value(), frozenset())]
        if self.has_targets(key):
            return [claim._replace(target=claim.target or claim.text) for claim in claims]
        return claims

    def read(self, fact: Fact) -> Claim:
        attribute = self.table.by_name[fact.attribute]
        if (kind := type_of(attribute)).is_relation:
            is_named = isinstance(fact.value, str) and fact.value.strip() and self._may_mean(fact.text, fact.value)
            name = fact.value if is_named else fact.text
            return Claim(attribute, fact.text, key_of(normalise_value(name)) or None, Value(name), frozenset(), name)
        if not kind.is_measured and attribute.name not in self._senses:
            return self._words(attribute, fact.text)
        sentence, start, end = place = place_of(fact)
        sense = self.sense(attribute, self._surroundings(attribute, sentence, start, end))
        if not kind.is_measured:
            return self._words(attribute, fact.text)._replace(sense=sense)
        item = self.values.item(attribute, *place, qualifier=fact.qualifier)
        return Claim(
            attribute, fact.text, item, Value() if item is None else kind.value(self.values, attribute, item), sense
        )

    def _read_words(self, attribute: Attribute, text: str) -> Claim:
        """Unlike a date or a quantity, these mean the same in any sentence."""
        value = self.values.read(attribute, text)
        target = value.value if type_of(attribute).is_institution else None
        return Claim(attribute, text, self.values.item(attribute, text), value, frozenset(), target)

    def _cell(self, key: str, text: str) -> list[Claim]:
        """The values of one infobox pair. Words that the attribute's type cannot read are one claim without an item."""
        attribute, normalised = self.attribute(key), normalise_value(text.replace("\r", "\n")).strip()
        kind = type_of(attribute)
        if normalised.strip("-/?。 ") in ("", *self.values.no_value):
            return []
        if attribute.name not in self.table.by_name:
            return [Claim(attribute, text, key_of(normalised) or normalised, Value(normalised), frozenset())]
        items = self.values.parse(attribute, normalised)
        if kind.is_institution:
            items = [name for item in items for name in self.makers.split(item)]
        elif kind.is_relation:
            items = [name.strip() for item in items for name in _OR.split(item)]
        elif kind is PART:
            items = list(map(self._without_count, items))
        claims = []
        for item, sense in zip(items, self._cell_senses(attribute, key, normalised, len(items)), strict=True):
            if comparable := kind.comparable(self.values, attribute, item):
                words, value = item if isinstance(item, str) else text, kind.value(self.values, attribute, item)
                target = item if kind.is_institution else self._name_in(item) if kind.is_relation else None
                claims.append(Claim(attribute, words, comparable, value, sense, target))
        return claims or [Claim(attribute, text, None, Value(), self.sense(attribute, normalise(key)))]

    def _cell_senses(self, attribute: Attribute, key: str, cell: str, count: int) -> list[Sense]:
        """A sense for each value: from the words beside it, as in 标准7000吨,满载9000吨, or else from the key."""
        of_key = self.sense(attribute, normalise(key))
        if attribute.name not in self._senses:
            return [of_key] * count
        finder = self.values.dates if type_of(attribute) is DATE else self.values.quantities
        places = [(found[0], found[1]) for found in finder.find(cell)]
        if len(places) != count:
            return [of_key | self.sense(attribute, " ".join(remarks_in(cell)) if count == 1 else "")] * count
        senses = (self.sense(attribute, self._surroundings(attribute, cell, *place)) for place in places)
        return [(sense or of_key) if count > 1 else sense | of_key for sense in senses]

    def _without_count(self, item: str) -> str:
        """The name in 2×卡-28, 两台AL-31F or 可搭载12架AV-8B."""
        name = _COUNT.sub("", item)
        for start, end, quantity in self.values.quantities.find(name):
            is_in_name = self.values.stands_in_name(quantity) or _CODE.search(name[:start].lower())
            is_in_noun = any(first < end < past for first, past in self._type_nouns.spans(name))  # 涡扇15发动机
            if start < _COUNT_REACH and not (is_in_name or is_in_noun):
                return name[end:] or name
        return name

    def _name_in(self, item: str) -> str | None:
        """The thing that an item of a relation names. There is none in 鱼雷, or in 8具533毫米鱼雷发射管."""
        name = self._without_count(item)
        if not 1 < len(name) <= _LONGEST_TARGET:
            return None
        return name if self._is_name(name) or not self.profiler.has_designations else None

    def _is_name(self, words: str) -> bool:
        profile = self.profiler.profile(words)
        return bool(profile.level or "“" in words or profile.code and (not profile.is_numbered or profile.is_marked))

    def _may_mean(self, words: str, fullest: str) -> bool:
        """Whether a thing's fullest name in a document can stand for the words. S-300PMU2 cannot for S-300."""
        handle, other = self.profiler.profile(words).handle, self.profiler.profile(fullest)
        return handle == other.handle or handle in other.offers or not self._is_name(words)

    def sense(self, attribute: Attribute, words: str) -> Sense:
        senses = self._senses.get(attribute.name)
        return frozenset(senses[word] for word in senses.find(words)) if senses else frozenset()

    def _surroundings(self, attribute: Attribute, text: str, start: int, end: int) -> str:
        if attribute.name not in self._senses:
            return ""
        text = normalise(text)
        lead = _OTHER_VALUE.split(text[clause_start(text, start, _SENSE_REACH) : start])[-1]
        rest = text[end : clause_end(text, end, _SENSE_REACH)]
        if type_of(attribute) is DATE:
            return f"{lead[-_DATE_LEAD:]} {_OTHER_VALUE.split(rest)[0]}"
        remark = _REMARK_AFTER.match(rest)
        for _, past in self._type_nouns.spans(lead)[-1:]:  # the 空 of 空空导弹重 tells nothing
            lead = lead[past:]
        return lead + (remark[0] if remark else "")

    def is_single(self, attribute: Attribute, sense: Sense) -> bool:
        """Whether a thing has only one value in this sense. A process has many dates, but one start."""
        is_process = attribute.name in self.distinctions.attributes("process")
        return type_of(attribute).is_measured and (bool(sense) or not is_process)

    def is_exclusive(self, attribute: Attribute) -> bool:
        """Whether a thing seldom has a second value, although it can: a country of origin, or a class."""
        return attribute is self.origin or attribute.name in self.distinctions.attributes("single")

    def covers(self, vague: Claim, exact: Claim) -> bool:
        """Whether the first value is the second, less exactly put: a year for its day, 波音 for 波音公司."""
        kind = type_of(vague.attribute)
        if vague.item is None or exact.item is None:
            return False
        return kind.covers(vague.item, exact.item) or (kind.is_shortened and self._is_short_for(vague, exact))

    def agree(self, one: Claim, other: Claim) -> bool:
        """Whether two sources say the same, give or take what sources differ by."""
        kind = type_of(one.attribute)
        if one.item is None or other.item is None:
            return False
        if kind is COUNTRY:
            return self.land_of(one.item) == self.land_of(other.item)
        return kind.agrees(one.item, other.item, TOLERANCE) or self.covers(one, other) or self.covers(other, one)

    def land_of(self, country: Item) -> str:
        """One name for a state and its heirs."""
        return self.distinctions.words("same country").get(str(country), str(country))

    def core(self, attribute: Attribute, name: str) -> str:
        """A name without its remarks, country and type noun: 波音 of 美国波音公司."""
        name = without_remarks(name)
        country = self.values.countries.starting_at(name, 0)
        name = name[len(country) :] if len(country) > 1 else name
        return name[: self._nouns[attribute].run_ending_at(name, len(name))] or name

    def _is_short_for(self, vague: Claim, exact: Claim) -> bool:
        attribute, kind = vague.attribute, type_of(vague.attribute)
        if kind.is_institution:
            return self.makers.parse(str(vague.value.value)).may_be(self.makers.parse(str(exact.value.value)))
        if kind is PERSON:  # a surname
            return vague.item == key_of(without_remarks(str(exact.value.value)).rpartition("·")[2])
        if kind is KIND:
            return str(exact.item).endswith(str(vague.item))
        short, long = self.core(attribute, str(vague.item)), self.core(attribute, str(exact.item))
        if _CODE.findall(short) not in ([], _CODE.findall(long)):  # AL-31 is not AL-31F
            return False
        return len(short) > 1 and short in long


def place_of(fact: Fact) -> tuple[str, int, int]:
    """The sentence of a fact, and where the value stands in it. A row that lacks the sentence gives the value alone."""
    sentence = fact.sentence or ""
    if fact.start is not None and fact.end is not None and fact.sentence_start is not None:
        start, end = fact.start - fact.sentence_start, fact.end - fact.sentence_start
        if start >= 0 and plain_words(sentence[start:end]) == fact.text:  # the source may break a line inside it
            return sentence[:start] + fact.text + sentence[end:], start, start + len(fact.text)
    start = sentence.find(fact.text)
    return (sentence, start, start + len(fact.text)) if start >= 0 else (fact.text, 0, len(fact.text))
