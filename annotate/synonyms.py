"""Proposing where the infobox keys that a table lacks belong."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pandas as pd

from annotate.cues import words_under
from wuku.records import Entry
from wuku.table import Attribute, Table
from wuku.text.normalising import key_of, normalise
from wuku.text.phrases import phrase_set
from wuku.text.segmentation import word_class
from wuku.values.lists import split_items
from wuku.values.reader import ValueReader
from wuku.values.types import COUNTRY, DATE, FOREIGN, NAME, ORGANISATION, PERSON, QUANTITY, TEXT, ValueType

_SAMPLE = 300
_TYPICAL = 0.6  # the share of a key's values that gives it a type
_LEAST_STATED = 0.25
_LEAST_LIKENESS = 0.6
_MOST_TOGETHER = 0.3


@dataclass
class Profile:
    """How a key, or all the keys of an attribute, is used."""

    key: str
    entries: set[int] = field(default_factory=set)
    items: Counter[str] = field(default_factory=Counter)
    types: Counter[tuple[ValueType, str]] = field(default_factory=Counter)  # (type, unit)
    with_text: int = 0
    stated: int = 0

    @property
    def typed(self) -> tuple[ValueType, str]:
        kind, count = self.types.most_common(1)[0]
        return kind if count >= _TYPICAL * self.types.total() else (TEXT, "")

    @property
    def stated_share(self) -> float:
        """How often an entry's own text holds the value."""
        return self.stated / self.with_text if self.with_text else 0.0


class Proposal(NamedTuple):
    profile: Profile
    action: str  # known, merge, new or skip
    attribute: str = ""
    reason: str = ""


class SynonymMiner:
    def __init__(self, table: Table, entries: Sequence[Entry]) -> None:
        self._table = table
        self._values = ValueReader(table)
        self._organisation_nouns = phrase_set(words_under(table, "noun", ORGANISATION.name))
        self._unit_names: dict[str, str] = {}
        for spelling, unit in table.units.items():
            self._unit_names.setdefault(unit.dimension, spelling)
        self.profiles: dict[str, Profile] = {}
        for index, entry in enumerate(entries):
            self._add(index, entry)
        self._keys_with = Counter(character for key in self.profiles for character in set(key))

    def _spelling_likeness(self, first: str, second: str) -> float:
        """The overlap of two keys' characters, where one that many keys have (日, 期) counts for little."""

        def weight(characters: set[str]) -> float:
            return sum(1 / math.sqrt(1 + self._keys_with[character]) for character in characters)

        ours, theirs = set(first), set(second)
        return 2 * weight(ours & theirs) / (weight(ours) + weight(theirs))

    def _add(self, index: int, entry: Entry) -> None:
        text, title = key_of(normalise(entry.text)), key_of(normalise(entry.title))
        for key, value in entry.infobox:
            key = "".join(normalise(key).split()).strip(":")
            profile = self.profiles.setdefault(key_of(key), Profile(key))
            profile.entries.add(index)
            if profile.types.total() < _SAMPLE:
                value = normalise(value).strip()
                items = [key_of(item) for item in split_items(value)]
                profile.items.update(items)
                profile.types[self._type_of(value, title)] += 1
                profile.with_text += bool(text)
                profile.stated += any(len(item) > 1 and item in text for item in items)

    def _type_of(self, value: str, title: str) -> tuple[ValueType, str]:
        if key_of(value) == title:
            return NAME, ""
        if any(end - start > len(value) / 2 for start, end, _ in self._values.dates.find(value)):
            return DATE, ""
        for start, end, quantity in self._values.quantities.find(value):
            if end - start > len(value) / 3:
                return QUANTITY, self._unit_names[quantity.dimension]
        items = split_items(value)
        if items and all(item in self._values.countries for item in items):
            return COUNTRY, ""
        if any(self._organisation_nouns.ending_at(item, len(item)) for item in items):
            return ORGANISATION, ""
        if items and sum(map(_is_person, items)) >= len(items) / 2:
            return PERSON, ""
        letters = sum(character.isascii() and character.isalpha() for character in value)
        return (FOREIGN if letters > len(value) / 2 else TEXT), ""

    def coverage(self, table: Table) -> float:
        """The share of infobox pairs whose key a table has."""
        pairs = pd.Series({profile.key: len(profile.entries) for profile in self.profiles.values()})
        return float(pairs[[table.attribute_for(key) is not None for key in pairs.index]].sum() / pairs.sum())

    def propose(self, least: int) -> tuple[list[Proposal], Table]:
        """A proposal for each key in `least` entries or more, commonest first, and the table with all accepted."""
        ranked = sorted(self.profiles.values(), key=lambda profile: (-len(profile.entries), profile.key))
        rows = {row.name: replace(row, keys=list(row.keys)) for row in self._table.attributes}
        members: dict[str, list[Profile]] = defaultdict(list)
        for profile in ranked:
            if row := self._table.attribute_for(profile.key):
                members[row.name].append(profile)
        proposals = []
        for profile in (profile for profile in ranked if len(profile.entries) >= least and profile.key):
            if row := self._table.attribute_for(profile.key):
                proposals.append(Proposal(profile, "known", row.name))
                continue
            likeness, name, reason = max(self._candidates(profile, rows, members), default=(0.0, "", ""))
            if likeness >= _LEAST_LIKENESS:
                rows[name].keys.append(profile.key)
                proposals.append(Proposal(profile, "merge", name, reason))
            elif profile.stated_share >= _LEAST_STATED and len(split_items(profile.key)) == 1:
                name = profile.key
                rows[name] = _new_attribute(profile, {row.code for row in rows.values()})
                proposals.append(Proposal(profile, "new", name, "texts state it"))
            else:
                proposals.append(Proposal(profile, "skip", reason="texts seldom state it"))
                continue
            members[name].append(profile)
        return proposals, replace(self._table, attributes=list(rows.values()))

    def _candidates(
        self, profile: Profile, rows: dict[str, Attribute], members: dict[str, list[Profile]]
    ) -> Iterator[tuple[float, str, str]]:
        """Attributes of the same value type, by likeness of spelling and of values."""
        for name, others in members.items():
            if others[0].typed != profile.typed:
                continue
            if profile.typed[0] is NAME:
                yield 1.0, name, "both repeat the title"
            # Synonyms replace one another; keys that share infoboxes mean different things.
            if sum(len(profile.entries & other.entries) for other in others) > _MOST_TOGETHER * len(profile.entries):
                continue
            spelling, nearest = max(
                (self._spelling_likeness(profile.key, key), key) for key in (name, *rows[name].keys)
            )
            shared = sum(count for item, count in profile.items.items() if any(item in other.items for other in others))
            share = shared / max(1, profile.items.total())
            if profile.typed[0].is_measured:  # numbers are shared by chance
                yield spelling * 1.1, name, f"spelt like {nearest}; both {profile.typed[0].name}"
            else:
                yield (
                    0.7 * max(spelling, share) + 0.5 * min(spelling, share),
                    name,
                    f"spelt {spelling:.0%} like {nearest}; {share:.0%} of values shared",
                )


def _is_person(item: str) -> bool:
    """A transliterated name, one that jieba knows, or three characters that make no word and open with a surname."""
    is_unknown = len(item) == 3 and not word_class(item) and word_class(item[0]).startswith("nr")
    return "·" in item or word_class(item).startswith("nr") or is_unknown


def _new_attribute(profile: Profile, codes: set[str]) -> Attribute:
    kind, unit = profile.typed
    code = next(code for number in range(1, len(codes) + 2) if (code := f"A{number}") not in codes)
    return Attribute(
        profile.key,
        code,
        type=kind.name,
        units=[unit] if unit else [],
        after=[profile.key] if kind is PERSON else [],
        before=[profile.key] if kind.is_measured or kind in (FOREIGN, PERSON) else [],
    )


def proposal_frame(proposals: Sequence[Proposal]) -> pd.DataFrame:
    rows = []
    for profile, *decision in proposals:
        examples = " ".join(item[:20] for item, _ in profile.items.most_common(3))
        rows.append(
            (
                profile.key,
                len(profile.entries),
                profile.typed[0].name,
                f"{profile.stated_share:.0%}",
                *decision,
                examples,
            )
        )
    return pd.DataFrame(rows, columns=["key", "entries", "type", "stated", "action", "attribute", "reason", "examples"])


def format_keys(keys: pd.DataFrame) -> str:
    with pd.option_context("display.unicode.east_asian_width", True):
        return str(keys.drop(columns=["reason", "examples"]).to_string(index=False))
