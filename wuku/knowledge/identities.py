"""Deciding which spellings are one thing. The result depends on the spellings and their uses, never on their order.

The most detailed names found the things. A vaguer name with the same handle joins a thing only if it fits every name of
it, so it can never bridge two. Then a thing joins another that gives its handle as a nickname, alias or short name.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import islice

from wuku.knowledge.database import id_of
from wuku.knowledge.makers import Maker
from wuku.knowledge.mentions import name_key
from wuku.knowledge.profiles import SINGLE, Profile
from wuku.knowledge.things import MOST_COMPARED, Name, Thing

_DOMINANCE = 4  # a vague name means the thing that is used this many times as often as all its namesakes
_MAKER_DOMINANCE = 2  # the rivals for 达索 are mostly arms of one firm
_USES_FOR_A_VOTE = 4  # one alias does not join two things that are each named more often than this

Pairs = Iterable[tuple[str, str]]  # of the keys of two names
MayJoin = Callable[[Thing, Thing], bool]


def identify(names: Iterable[Name], same: Pairs = (), different: Pairs = ()) -> list[Thing]:
    """The things, with their ids, names and bases. `same` and `different` are the keeper's decisions."""
    apart = [*different]

    def may_join(one: Thing, other: Thing) -> bool:
        return not any(a in one.keys and b in other.keys or b in one.keys and a in other.keys for a, b in apart)

    names = _with_settled_countries(list(names))
    names.sort(key=lambda name: (name.detail, name.uses, name.id), reverse=True)
    things = _join_spellings(names, may_join)
    makers = _join_makers([thing for thing in things if isinstance(thing.founder, Maker)], may_join)
    things = _join_aliases([thing for thing in things if isinstance(thing.founder, Profile)], may_join)
    things = _join_decided([*_without_entries_of_makers(things, makers), *makers], same, may_join)
    _name(things)
    _find_bases(things)
    return things


def _with_settled_countries(names: list[Name]) -> list[Name]:
    """Sentences tell one army's 90式坦克 from another's only if several agree, and are no small minority."""
    numbered = [name for name in names if name.spelling.hints and name.profile.is_numbered]
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for name in numbered:
        votes[name.profile.handle, name.profile.noun].update(dict.fromkeys(name.spelling.hints, name.uses))
    for name in numbered:
        counts = votes[name.profile.handle, name.profile.noun]
        least = max(2, max(counts.values()) / _DOMINANCE)
        if not name.profile.countries:
            settled = frozenset(country for country in name.spelling.hints if counts[country] >= least)
            name.profile = name.profile._replace(countries=settled)
    return names


def _choose(weights: Mapping[Thing, int], *preferred: Collection[Thing], dominance: int = _DOMINANCE) -> Thing | None:
    """The one thing that is meant, if the preferences or the weights single it out."""
    for things in preferred:
        weights = {thing: weight for thing, weight in weights.items() if thing in things} or weights
    if not weights:
        return None
    best = max(weights, key=weights.__getitem__)
    rest = sum(weights.values()) - weights[best]
    return best if len(weights) == 1 or weights[best] >= max(1, dominance * rest) else None


def _join_spellings(names: list[Name], may_join: MayJoin) -> list[Thing]:
    things: list[Thing] = []
    by_handle: dict[str, list[Thing]] = defaultdict(list)
    doubts: dict[Thing, object] = {}  # the things that a name may mean, for one that was left on its own
    for name in names:
        new, near = Thing().add(name), by_handle[name.profile.handle]
        if len(near) > MOST_COMPARED:
            near = by_handle[f"={name.key}"]
        fitting = [thing for thing in near if thing.takes(name.profile) and may_join(thing, new)]
        if not fitting and name.spelling.noun and name.profile.is_distinctive:
            # One report that calls the F-35 a bomber does not make it another aircraft.
            vaguer = name.profile._replace(noun=name.profile.noun[-1])
            fitting = [thing for thing in near if thing.takes(vaguer) and may_join(thing, new)]
            name.profile = vaguer if fitting else name.profile
            new = Thing().add(name)
        of_its_country = [thing for thing in fitting if not new.countries.isdisjoint(thing.countries)]
        spelt_alike = [thing for thing in fitting if name.key in thing.keys and not name.spelling.document]
        uses = {thing: thing.uses for thing in fitting}
        chosen = _choose(uses, of_its_country) or _choose(uses, of_its_country, spelt_alike)
        doubt = name.spelling.document, *(thing for thing in fitting if thing not in doubts)
        if fitting and not chosen:  # names that are left in the same doubt go together
            chosen = next((thing for thing in fitting if doubts.get(thing) == doubt), None)
        if chosen:
            chosen.add(name)
            continue
        near.append(new)
        things.append(new)
        if fitting:
            doubts[new] = doubt
    return things


def _join_aliases(things: list[Thing], may_join: MayJoin) -> list[Thing]:
    offered: dict[str, list[tuple[Thing, int]]] = defaultdict(list)
    for thing in things:
        for name in thing.names:
            for handle in name.offers:
                offered[handle].append((thing, name.uses))
    taken_by: dict[Thing, Thing] = {}
    has_taken: set[Thing] = set()
    for thing in things:
        founder, votes = thing.founder, Counter[Thing]()
        is_designated = bool(founder.code)
        translations = [] if is_designated else [h for name in thing.names for h in name.offers if h.startswith("~")]
        for handle in dict.fromkeys([founder.handle, *translations]):
            for bearer, uses in offered.get(handle, [])[:MOST_COMPARED]:
                while bearer in taken_by and not is_designated:
                    bearer = taken_by[bearer]
                is_one_kind = founder.noun and founder.noun == bearer.founder.noun  # asked of a translation
                if bearer is not thing and (handle == founder.handle or is_one_kind):
                    votes[bearer] += uses
        bearers = {bearer: votes[bearer] for bearer in votes if _may_be_one(bearer, thing) and may_join(bearer, thing)}
        # “阿帕奇” is the AH-64 rather than the AH-64E, and no one variant if the names of several have it.
        handles = {bearer.founder.handle for bearer in bearers}
        chosen = _choose(bearers, [bearer for bearer in bearers if handles.isdisjoint(bearer.founder.bases)])
        if chosen and not is_designated and any(chosen.founder.is_variant_beside(other.founder) for other in votes):
            continue
        if not chosen or votes[chosen] * _USES_FOR_A_VOTE < min(chosen.uses, thing.uses):
            continue
        # Designations join one step and no further, or a chain of loose aliases would swallow a family.
        if chosen not in taken_by and not (is_designated and thing in has_taken):
            taken_by[thing] = chosen.add(*thing.names)
            has_taken.add(chosen)
    return [thing for thing in things if thing not in taken_by]


def _may_be_one(bearer: Thing, thing: Thing) -> bool:
    own = thing.founder
    is_in_name = any(own.handle in profile.offers for profile in bearer.checked)
    if own.code and not own.is_distinctive and not (own.noun and bearer.founder.noun and (is_in_name or own.is_marked)):
        return False  # 歼-5 is exported as the F-5, and is not the F-5
    if not own.code and (own.noun or own.level) and not (bearer.founder.noun or bearer.founder.level):
        return False  # V-22“鱼鹰” does not say that it is no minehunter
    if own.level == SINGLE != bearer.founder.level:
        return False
    nouns = {ours.noun for ours in bearer.checked if len(ours.noun) > 1}  # one drone is both a 无人机 and a 侦察机
    return all(
        (ours._replace(noun=theirs.noun) if theirs.noun in nouns else ours).fits(theirs) and not ours.is_kin_of(theirs)
        for ours in bearer.checked
        for theirs in thing.checked
    )


def _join_makers(makers: list[Thing], may_join: MayJoin) -> list[Thing]:
    """Each joins at most one other that it stands for, so a short name never bridges two long ones."""
    near: dict[str, dict[Thing, None]] = defaultdict(dict)
    own_names = {maker: maker.checked for maker in makers}
    for maker, profiles in own_names.items():
        for handle in (handle for profile in profiles for handle in profile.handles):
            near[handle][maker] = None
    taken_by: dict[Thing, Thing] = {}
    for maker in sorted(makers, key=lambda maker: (-len(maker.founder.handle), maker.uses, maker.names[0].id)):
        ours, meant = own_names[maker], {}
        handles = sorted({handle for profile in ours for handle in profile.handles})
        for other in (other for handle in handles for other in islice(near[handle], MOST_COMPARED)):
            branches = [profile for profile in own_names[other] if profile.is_branch]  # one such name tells what it is
            if any(profile.stands_for(theirs) for profile in ours for theirs in branches or own_names[other]):
                while other in taken_by:
                    other = taken_by[other]
                if other is not maker and all(map(other.takes, maker.checked)) and may_join(other, maker):
                    meant[other] = other.uses
        respelt = [other for other in meant if maker.founder.is_respelling_of(other.founder)]
        if chosen := _choose(meant, respelt, dominance=_MAKER_DOMINANCE):
            taken_by[maker] = chosen.add(*maker.names)
    return [maker for maker in makers if maker not in taken_by]


def _without_entries_of_makers(things: list[Thing], makers: list[Thing]) -> list[Thing]:
    """The entry 三菱重工 ends in no noun that shows it to be a maker, but other things are made by one of that name."""
    by_key = {key: maker for maker in makers for key in maker.keys}
    kept = []
    for thing in things:
        is_plain = not any(p.noun or p.code or p.level for p in thing.profiles)
        if is_plain and (maker := by_key.get(thing.names[0].key)):
            maker.add(*thing.names)
        else:
            kept.append(thing)
    return kept


def _join_decided(things: list[Thing], same: Pairs, may_join: MayJoin) -> list[Thing]:
    for pair in sorted(same):
        named = [thing for thing in things if not thing.keys.isdisjoint(pair)]
        for thing in named[1:] if all(any(key in thing.keys for thing in named) for key in pair) else ():
            if may_join(named[0], thing):
                named[0].add(*thing.names)
                things.remove(thing)
    return things


def _name(things: list[Thing]) -> None:
    """A thing takes its most used spelling, though a maker never an abbreviation.

    It is numbered if a better known thing is spelt so too, so that the plain name always finds that one.
    """
    for thing in things:
        uses: Counter[str] = Counter()
        makers = [name for name in thing.names if name.spelling.is_maker]
        abbreviations = {short for name in makers for short in name.profile.abbreviations}
        for name in thing.names:
            uses[name.spelling.name] += 0 if name.profile.core in abbreviations else name.uses
        thing.name = min(uses, key=lambda name: (-uses[name], -len(name), name))
    handles: Counter[str] = Counter()
    spelt: Counter[str] = Counter()
    for thing in sorted(things, key=lambda thing: (-thing.uses, thing.names[0].id)):
        handles[thing.founder.handle] += 1
        thing.id = id_of(thing.founder.handle, handles[thing.founder.handle])
        spelt.update(thing.keys)
        thing.name += f" #{count}" if (count := spelt[name_key(thing.name)]) > 1 else ""


def _find_bases(things: list[Thing]) -> None:
    designated = [thing for thing in things if isinstance(thing.founder, Profile)]
    by_handle: dict[str, dict[Thing, None]] = defaultdict(dict)
    for thing in designated:
        for profile in thing.checked:
            by_handle[profile.handle][thing] = None
    for thing in designated:
        own = next((profile for profile in thing.checked if getattr(profile, "class_code", "")), thing.founder)
        for handle in own.bases:
            near = [other for other in list(by_handle.get(handle, ()))[:MOST_COMPARED] if other is not thing]
            fitting = [
                other for other in near if all(own.may_derive_from(p) for p in other.checked if p.handle == handle)
            ]
            if fitting:
                thing.base = _choose({other: other.uses for other in fitting})
                break
