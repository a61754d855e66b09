"""A table in memory, and its compiled form in datasets and models."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from wuku.text.normalising import key_of, normalise

TYPES = (
    "name",
    "alias",
    "foreign",
    "kind",
    "part",
    "country",
    "organisation",
    "person",
    "place",
    "formation",
    "date",
    "quantity",
    "text",
    "relation",
)
CALIBRE = "1米"  # 0.2.0 had no `in name` row, and let any length up to this stand in a name


class Unit(NamedTuple):
    dimension: str
    factor: float  # to the dimension's base unit


@dataclass(frozen=True, eq=False)
class Attribute:
    """One row of attributes.csv. `before` and `after` are the cues on either side of a value."""

    name: str
    code: str
    english: str = ""
    type: str = "text"
    units: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)


@dataclass
class Table:
    """Attributes, with the words, units and countries that matching needs. All spellings are normalised."""

    attributes: list[Attribute]
    words: dict[str, dict[str, list[str]]]  # role → what the words are for ("" for all) → words
    units: dict[str, Unit]
    countries: dict[str, str]  # spelling → usual name

    def of_type(self, *types: str) -> list[Attribute]:
        return [attribute for attribute in self.attributes if attribute.type in types]

    @cached_property
    def by_name(self) -> dict[str, Attribute]:
        return {attribute.name: attribute for attribute in self.attributes}

    @property
    def names_by_code(self) -> dict[str, str]:
        return {attribute.code: attribute.name for attribute in self.attributes}

    @cached_property
    def _by_key(self) -> dict[str, Attribute | None]:
        return {key_of(normalise(key)): row for row in self.attributes for key in (row.name, *row.keys)}

    def attribute_for(self, infobox_key: str) -> Attribute | None:
        if infobox_key not in self._by_key:
            self._by_key[infobox_key] = self._by_key.get(key_of(normalise(infobox_key)))
        return self._by_key[infobox_key]

    def words_for(self, role: str, *attributes: Attribute) -> list[str]:
        """The words of a role that are for all, for one of these attributes, or for the type of one."""
        return self.words.get(role, {}).get("", []) + self.own_words(role, *attributes)

    def own_words(self, role: str, *attributes: Attribute) -> list[str]:
        """The same, without the words that are for all."""
        scopes = dict.fromkeys(scope for row in attributes for scope in (row.name, row.type))
        return [word for scope in scopes for word in self.words.get(role, {}).get(scope, [])]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Table":
        attributes = [Attribute(**row) for row in stored["attributes"]]
        units = {spelling: Unit(*unit) for spelling, unit in stored["units"].items()}
        words = {"in name": {"": [CALIBRE]}} | stored["words"]
        return cls(attributes, words, units, stored["countries"])
