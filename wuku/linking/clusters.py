"""The things that one text names, with each name's variants joined."""

from collections import deque
from collections.abc import Sequence
from os.path import commonprefix

from wuku.linking.names import NameParser, ParsedName
from wuku.text.normalising import normalise

_REMEMBERED = 50  # bounds the work for each name in a very long text
_MOST_NAMES = 200  # of one thing, likewise


class EntityClusters:
    def __init__(self, name_parser: NameParser, title: str | None) -> None:
        self._name_parser = name_parser
        self._title = [(title, self._parse(title))] if title else []
        self._others: deque[tuple[str, ParsedName]] = deque(maxlen=_REMEMBERED)

    def _parse(self, name: str) -> ParsedName:
        return self._name_parser.parse(normalise(name))

    def identify(self, name: str) -> str:
        """The title, if the name is a variant of it; else the first spelling met."""
        signature = self._parse(name)
        for known, other in (*self._title, *self._others):
            if other.matches(signature):
                return known
        self._others.append((name, signature))
        return name

    def also_call(self, subject: str | None, name: str) -> None:
        for members in (self._title, self._others):
            for index, (known, signature) in enumerate(members):
                if known == subject:
                    if len(signature.keys) < _MOST_NAMES:
                        members[index] = known, signature.joined(self._parse(name))
                    return

    def adopt_opening_name(self, names: Sequence[str]) -> None:
        """A text that opens with a name is about it, unless it is a variant, or the text names the title elsewhere."""
        for title, own in self._title:
            opening = self._parse(names[0])
            is_variant = any(len(commonprefix([ours, theirs])) > 1 for ours in own.codes for theirs in opening.codes)
            is_named_later = any(own.matches(self._parse(name)) for name in names[1:_REMEMBERED])
            if (
                own.matches(opening)
                or own.shares_words(opening)
                and not is_variant
                or not (is_variant or is_named_later)
            ):
                self.also_call(title, names[0])
