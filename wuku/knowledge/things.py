"""A name as it is linked, and the thing that linked names make."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from wuku.knowledge.claims import ClaimReader
from wuku.knowledge.makers import Maker
from wuku.knowledge.mentions import Spelling
from wuku.knowledge.profiles import SINGLE, Profile
from wuku.text.normalising import key_of, normalise_value

MOST_COMPARED = 200  # past so many things of one name, or values of one attribute, only equal ones are joined
_MOST_PROFILES = 20  # of a thing's profiles, the most detailed so many are checked
_NUMBER = re.compile("[0-9]+")


@dataclass(eq=False)
class Name:
    """A spelling, taken apart."""

    id: int
    spelling: Spelling
    profile: Any  # a Profile, or a Maker
    offers: frozenset[str]
    uses: int = 0

    @classmethod
    def of(cls, spelling: Spelling, reader: ClaimReader, uses: int = 0) -> "Name":
        if spelling.is_maker:
            maker = reader.makers.parse(normalise_value(spelling.name))
            return cls(spelling.id, spelling, maker, frozenset(maker.handles), uses)
        profile = reader.profiler.profile(spelling.name)
        hull = _NUMBER.findall(spelling.hull)[-1:] if profile.level == SINGLE else []
        profile = profile._replace(
            noun=profile.noun or spelling.noun,
            countries=profile.countries or frozenset(spelling.countries),
            hull=profile.hull or "".join(hull).lstrip("0"),
            year=spelling.year,
        )
        others = map(reader.profiler.profile, (*spelling.aliases, *spelling.foreign_names))
        offers = {other.handle for other in others if not other.code.isdigit() and other.level in ("", profile.level)}
        offers.update(f"~{key_of(name)}" for name in spelling.foreign_names)
        return cls(spelling.id, spelling, profile, profile.offers.union(offers) - {profile.handle}, uses)

    @cached_property
    def key(self) -> str:
        return self.spelling.key

    @property
    def detail(self) -> tuple[int, ...]:
        """A type noun in the name itself counts for more than one from its document."""
        first, second, *rest = self.profile.detail
        return first, second, not self.spelling.noun, *rest

    @property
    def handles(self) -> dict[str, bool]:
        """What it can be linked by, and whether that is its own. Names bear on each other only through an owned one."""
        if isinstance(self.profile, Maker):
            return self.profile.handles | {f"={self.key}": True}
        others = {handle: handle.startswith("~") for handle in (*self.profile.bases, *self.offers)}
        return others | {f"={self.key}": True, self.profile.handle: True}


@dataclass(eq=False)
class Thing:
    names: list[Name] = field(default_factory=list)  # the founder first
    profiles: dict[Any, None] = field(default_factory=dict)
    keys: set[str] = field(default_factory=set)
    countries: set[str] = field(default_factory=set)
    uses: int = 0
    id: int = 0
    name: str = ""
    base: "Thing | None" = None

    @property
    def founder(self) -> Any:
        return self.names[0].profile

    @property
    def checked(self) -> list[Any]:
        return list(self.profiles)[:_MOST_PROFILES]

    @property
    def kind(self) -> str | None:
        """The type noun that its names most often end in, with its modifiers."""
        uses: Counter[tuple[bool, str]] = Counter()
        for name in self.names:
            if isinstance(name.profile, Profile) and name.profile.kind:
                uses[len(name.profile.noun) > 1, name.profile.kind] += name.uses
        return max(uses, key=lambda item: (item[0], uses[item], len(item[1]), item[1]), default=(False, None))[1]

    def takes(self, profile: Any) -> bool:
        return all(map(profile.fits, self.checked))

    def add(self, *names: Name) -> "Thing":
        for name in names:
            self.names.append(name)
            self.profiles[name.profile] = None
            self.keys.add(name.key)
            self.countries.update(name.spelling.countries, name.spelling.hints)
            self.uses += name.uses
        return self
