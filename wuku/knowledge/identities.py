"""Deciding which subjects of which documents are one thing.

The most detailed names found the things. A vaguer name joins a thing only if it fits every name of it, and fits no
other thing, so it can never bridge two. An alias then joins one further thing to its bearer, and goes no further.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from os.path import commonprefix

from wuku.knowledge.claims import Claim, ClaimReader
from wuku.knowledge.profiles import Profile, Profiler
from wuku.text.normalising import normalise

MOST_COMPARED = 200  # past so many things of one name, or values of one attribute, only equal ones are joined
_MOST_SPELLINGS = 20  # of a thing's names, the most detailed so many are checked


@dataclass(eq=False)
class Thing:
    profiles: list[Profile] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)

    def take(self, other: "Thing") -> None:
        self.profiles += other.profiles
        self.claims += other.claims


Index = dict[Hashable, dict[Thing, None]]


def identify(claims: Iterable[Claim], reader: ClaimReader) -> list[list[Claim]]:
    """Group claims by the thing that they are about. Their order does not matter."""
    profiler = Profiler(reader)
    mentions: dict[Hashable, list[Claim]] = defaultdict(list)
    for claim in claims:
        mentions[claim.document, claim.fact.subject].append(claim)
    by_profile: dict[Profile, list[list[Claim]]] = defaultdict(list)
    for mention in mentions.values():
        kinds = [normalise(claim.fact.text) for claim in mention if claim.attribute.type == "kind"]
        countries = [str(claim.value) for claim in mention if claim.attribute.type == "country"]
        by_profile[profiler.profile(mention[0].fact.subject or "", kinds, countries)].append(mention)
    things, index = _join_spellings(by_profile)
    return [thing.claims for thing in _join_aliases(things, index, profiler)]


def _precedence(profile: Profile) -> tuple[object, ...]:
    return profile.detail, profile.key, *(sorted(trait) if isinstance(trait, frozenset) else trait for trait in profile)


def _fitting(profile: Profile, index: Index) -> list[Thing]:
    near = index.get(profile.handles[0], {})
    if len(near) > MOST_COMPARED:
        return []
    return [thing for thing in near if all(map(profile.fits, thing.profiles[:_MOST_SPELLINGS]))]


def _join_spellings(by_profile: dict[Profile, list[list[Claim]]]) -> tuple[list[Thing], Index]:
    things: list[Thing] = []
    index: Index = defaultdict(dict)
    undecided: dict[tuple[str, str], Thing] = {}
    for profile in sorted(by_profile, key=_precedence, reverse=True):
        mentions = by_profile[profile]
        fitting = _fitting(profile, index)
        is_bare = not profile.noun and not profile.is_distinctive  # each 59式 may be another one
        if len(fitting) > 1 and not is_bare:  # a thing that is spelt just so is the one meant
            fitting = [thing for thing in fitting if any(p.key == profile.key for p in thing.profiles)] or fitting
        new = Thing([profile], [claim for mention in mentions for claim in mention])
        if len(fitting) > 1:
            if is_bare:
                things += [Thing([profile], mention) for mention in mentions]
            elif (twin := undecided.setdefault((profile.key, profile.noun), new)) is new:
                things.append(new)
            else:
                twin.take(new)
            continue
        if fitting:
            fitting[0].take(new)
        else:
            things.append(new)
        for handle in profile.handles:
            index[handle][fitting[0] if fitting else new] = None
    return things, index


def _join_aliases(things: list[Thing], index: Index, profiler: Profiler) -> list[Thing]:
    bearers: dict[Thing, dict[Thing, None]] = defaultdict(dict)
    by_foreign_name: dict[object, dict[Thing, None]] = defaultdict(dict)
    for thing in things:
        glosses = {claim.fact.text: claim for claim in thing.claims if claim.attribute.type in ("alias", "foreign")}
        for text, claim in glosses.items():
            alias = profiler.profile(text)
            named = [other for other in _fitting(alias, index) if _is_called(other, alias, thing)]
            if len(named) == 1 and named[0] is not thing:
                bearers[named[0]][thing] = None
            if claim.attribute.type == "foreign":
                by_foreign_name[claim.value][thing] = None
    for sharers in by_foreign_name.values():
        first, *others = sharers
        if len(others) == 1 and _are_translations(first, others[0]):
            bearers[others[0]][first] = None
    absorbed: set[Thing] = set()
    grown: set[Thing] = set()
    for thing in reversed(things):
        if len(bearers.get(thing, ())) == 1 and thing not in grown:
            [bearer] = bearers[thing]
            if bearer not in absorbed and _may_be_one(bearer, thing):
                bearer.take(thing)
                absorbed.add(thing)
                grown.add(bearer)
    return [thing for thing in things if thing not in absorbed]


def _is_called(thing: Thing, alias: Profile, bearer: Thing) -> bool:
    """Whether a thing's own name is another's alias, and not just a nickname or number that they share."""
    own = thing.profiles[0]
    if own.codes != alias.codes or any(map(str.isdigit, alias.codes)):
        return thing is bearer
    if alias.codes:
        is_telling = alias.is_distinctive or bool(own.noun and bearer.profiles[0].noun)
    else:
        is_telling = bool(alias.stems and (own.noun or not own.sense))  # a bare word with a [sense] has namesakes
    return is_telling and _may_be_one(bearer, thing)


def _may_be_one(thing: Thing, other: Thing) -> bool:
    pairs = ((ours, theirs) for ours in thing.profiles[:_MOST_SPELLINGS] for theirs in other.profiles[:_MOST_SPELLINGS])
    return thing is other or all(ours.fits_kind_of(theirs) and not _are_kin(ours, theirs) for ours, theirs in pairs)


def _are_kin(one: Profile, other: Profile) -> bool:
    """Whether two names are of one family, and so differ on purpose: a variant, a sister, a ship and its class."""
    if one.is_instance_beside(other):
        return True
    if one.stems & other.stems and (one.variant != other.variant or one.codes and other.codes):
        return True
    return any(len(commonprefix([ours, theirs])) > 1 for ours in one.codes for theirs in other.codes)


def _are_translations(thing: Thing, other: Thing) -> bool:
    """Whether a shared foreign name is all that there is to go by: two designations would be two things."""
    ours, theirs = thing.profiles[0], other.profiles[0]
    return bool(ours.noun) and ours.noun == theirs.noun and not (ours.codes and theirs.codes)
