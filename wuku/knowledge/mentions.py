"""What one document says of one name: its evidence, and the spelling by which it is linked to a thing."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import orjson

from wuku.knowledge.claims import Claim, ClaimReader
from wuku.knowledge.database import id_of
from wuku.knowledge.profiles import SINGLE
from wuku.knowledge.sources import Source
from wuku.records import Fact
from wuku.text.normalising import key_of, normalise_value
from wuku.values.types import DATE, FOREIGN, KIND, type_of

# A sentence's chance is this times the model's confidence, so that it takes two or three to outweigh an infobox: a
# model that misreads one report tends to misread others like it.
_INFOBOX, _SENTENCE = 0.95, 0.8
LEAST_SUPPORT = 0.6  # below it, a third of the values that one sentence gives are wrong
_LATIN = re.compile("[0-9A-Za-z]")


class Evidence(NamedTuple):
    """One value in one infobox pair or sentence. The fields are columns of the table `evidence`."""

    attribute: str
    text: str
    key: str | None = None  # of an infobox
    item: int | None = None  # which of the pair's values it is
    sentence: str | None = None
    start: int | None = None
    end: int | None = None
    sentence_start: int | None = None
    page: int | None = None
    qualifier: str | None = None
    name: str | None = None  # the fullest name of a related thing
    confidence: float | None = None
    origin: int = 0  # equal for copies of an infobox or a sentence

    @property
    def id(self) -> int:
        return id_of(*self[:-2], self.origin)

    @property
    def chance(self) -> float:
        """That it is right."""
        return _INFOBOX if self.key is not None else _SENTENCE * (1 if self.confidence is None else self.confidence)

    @property
    def is_sure(self) -> bool:
        return self.chance >= LEAST_SUPPORT

    def claim(self, reader: ClaimReader) -> Claim:
        if self.key is not None:
            return reader.cell(self.key, self.text)[self.item or 0]
        place = self.sentence, self.start, self.end, self.sentence_start
        return reader.read(Fact(None, self.attribute, self.text, self.name, None, None, None, *place, self.qualifier))


class Spelling(NamedTuple):
    """A name, with what its document says that can tell it from its namesakes."""

    name: str
    is_maker: bool = False
    noun: str = ""
    countries: tuple[str, ...] = ()  # from an infobox
    hints: tuple[str, ...] = ()  # countries from sentences, which often confuse the maker's with the user's
    hull: str = ""
    aliases: tuple[str, ...] = ()
    foreign_names: tuple[str, ...] = ()
    document: int = 0  # set for a name as bare as 59式, which may mean another thing in each document
    year: int = 0  # in which an infobox says that a ship was launched

    @property
    def id(self) -> int:
        return id_of(*self)

    @property
    def key(self) -> str:
        return name_key(self.name)

    def traits(self) -> str:
        return orjson.dumps(
            {name: trait for name, trait in self._asdict().items() if trait and name != "name"}
        ).decode()

    @classmethod
    def stored(cls, name: str, traits: str) -> "Spelling":
        fields: dict[str, Any] = {
            field: tuple(item) if isinstance(item, list) else item for field, item in orjson.loads(traits).items()
        }
        return cls(name, **fields)


def name_key(name: str) -> str:
    return key_of(normalise_value(name)) or name


def evidence_in(source: Source, reader: ClaimReader) -> dict[str, list[Evidence]]:
    """By the name of its subject."""
    found: dict[str, list[Evidence]] = defaultdict(list)
    if infobox := source.record.get("infobox"):
        origin = id_of(sorted(map(list, infobox)))
        for key, text in infobox:
            for item, claim in enumerate(reader.cell(key, text)):
                found[source.record["title"]].append(Evidence(claim.attribute.name, text, key, item, origin=origin))
    for fact in source.facts(reader.table):
        name = fact.value if type_of(reader.table.by_name[fact.attribute]).is_relation else None
        place = fact.sentence, fact.start, fact.end, fact.sentence_start, fact.page
        # A row that repeats its value as its sentence, or has none, is no copy of another.
        origin = id_of(name_key(fact.sentence)) if fact.sentence not in (None, fact.text) else source.document
        evidence = Evidence(
            fact.attribute, fact.text, None, None, *place, fact.qualifier, name, fact.confidence, origin
        )
        found[str(fact.subject).strip()].append(evidence)
    return found


def target_of(claim: Claim) -> Spelling | None:
    return Spelling(claim.target, type_of(claim.attribute).is_institution) if claim.target else None


def spelling_of(name: str, document: int, evidence: Iterable[Evidence], reader: ClaimReader) -> Spelling:
    profile = reader.profiler.profile(name)
    if reader.profiler.has_designations and not profile.noun and reader.makers.ends_in_noun(normalise_value(name), 2):
        return Spelling(name, is_maker=True)
    found: dict[str, set[str]] = defaultdict(set)
    for item in evidence:
        attribute = reader.attribute(item.attribute)
        kind = type_of(attribute)
        is_serial = attribute.name in reader.distinctions.attributes("serial")
        is_class = attribute.name in reader.distinctions.attributes("membership")
        if not (kind.is_naming or kind is KIND or attribute is reader.origin or is_serial or is_class):
            continue
        if (claim := item.claim(reader)).item is None:
            continue
        words = str(claim.value.value)
        if attribute is reader.origin:
            found["hints" if item.key is None else "countries"].add(reader.land_of(words))
        elif kind is KIND or is_class:
            found["nouns"].add(reader.profiler.noun_of(words))
        elif kind is DATE:
            found["years"].update([words[:4]] if item.key is not None and profile.level == SINGLE else ())
        elif is_serial:
            found["hulls"].add(words)
        elif name_key(words) != name_key(name) and (item.is_sure or _LATIN.search(words)):  # 台版“萨德” is no “萨德”
            found["foreign" if kind is FOREIGN else "aliases"].add(words)
    noun = "" if profile.noun else max(sorted(found["nouns"]), key=len, default="")
    is_bare = profile.code and not (profile.is_distinctive or profile.noun or noun or profile.words)
    countries, hints, aliases, foreign = (
        tuple(sorted(found[what])) for what in ("countries", "hints", "aliases", "foreign")
    )
    hull = min(found["hulls"]) if len(found["hulls"]) == 1 else ""
    year = int(min(found["years"], default=0))
    return Spelling(name, False, noun, countries, hints, hull, aliases, foreign, document if is_bare else 0, year)
