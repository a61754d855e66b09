"""The things that one text names, with each name's variants joined."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from wuku.linking.names import NameParser, ParsedName
from wuku.text.normalising import normalise

TITLE = 0
_MOST_COMPARED = 8  # things that share a word with a name; bounds the work for each name
_MOST_NAMES = 200  # of one thing, likewise


class EntityClusters:
    """Numbers things in the order in which they are first named. The title is 0, and the others count from 1."""

    def __init__(self, name_parser: NameParser, title: str | None) -> None:
        self._name_parser, self._title = name_parser, title
        self._parsed: list[ParsedName] = [ParsedName()]
        self._spellings: list[Counter[str]] = [Counter()]
        self._things_with: defaultdict[str, dict[int, None]] = defaultdict(dict)  # the latest named comes last
        if title:
            self.also_call(TITLE, title)

    def _parse(self, name: str) -> ParsedName:
        return self._name_parser.parse(normalise(name))

    def identify(self, name: str) -> int:
        """The thing that a name is a variant of, or else a new one."""
        parsed = self._parse(name)
        thing = next((thing for thing in self._candidates(parsed) if self._parsed[thing].matches(parsed)), None)
        if thing is None:
            thing = len(self._parsed)
            self._parsed.append(parsed)
            self._spellings.append(Counter())
        self._spellings[thing][name] += 1
        self.also_call(thing, name)
        return thing

    def _candidates(self, parsed: ParsedName) -> Iterator[int]:
        for word in _index_words(parsed):
            things = self._things_with.get(word, {})
            if TITLE in things:
                yield TITLE
            yield from reversed(things)

    def also_call(self, thing: int, name: str) -> None:
        parsed = self._parse(name)
        if len(self._parsed[thing].keys) < _MOST_NAMES:
            self._parsed[thing] = self._parsed[thing].joined(parsed)
        for word in _index_words(parsed):
            things = self._things_with[word]
            things.pop(thing, None)
            things[thing] = None
            if len(things) > _MOST_COMPARED:
                del things[next(other for other in things if other != TITLE)]

    def fullest_name(self, thing: int) -> str:
        """The title, or the spelling that has most of a designation, a nickname and a type noun; then the commonest."""
        if thing == TITLE and self._title:
            return self._title
        spellings = self._spellings[thing]

        def fullness(name: str) -> tuple[int, int, int]:
            parsed = self._parse(name)
            return bool(parsed.codes) + bool(parsed.cores) + bool(parsed.noun), spellings[name], len(name)

        return max(spellings, key=fullness)

    def adopt_opening_name(self, names: Sequence[str]) -> None:
        """Take the name that opens a text for the title's, unless it is plainly of another thing."""
        own, opening = self._parsed[TITLE], self._parse(names[0])
        is_variant = opening.is_variant_of(own)
        is_named_later = any(own.matches(self._parse(name)) for name in names[1:_MOST_NAMES])
        is_own = own.matches(opening) or own.shares_words(opening) and not is_variant
        if is_own or not (is_variant or is_named_later) and _may_be_spelling(own, opening):
            self.also_call(TITLE, names[0])


def _may_be_spelling(title: ParsedName, name: ParsedName) -> bool:
    """Whether two names that do not match still share a number or, but for their type nouns, a character."""
    ours, theirs = (
        {*"".join(side.cores), *"".join(side.brands), *filter(None, map(_number, side.codes))} for side in (title, name)
    )
    return bool(ours & theirs)


def _number(code: str) -> str:
    return "".join(filter(str.isdigit, code))


def _index_words(parsed: ParsedName) -> list[str]:
    """What a matching name must share with this one, the most telling first."""
    codes = sorted(parsed.codes)
    return [*sorted(parsed.keys), *codes, *filter(None, map(_number, codes)), *parsed.cores]
