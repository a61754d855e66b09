"""The roles of words.csv, and what the `for` column can say of each."""

from typing import NamedTuple

_NAMES = ("name", "part")
_SUFFIXED = ("organisation", "place", "formation")


class Role(NamedTuple):
    """`for` narrows a role to attributes of the types in `narrows`, or of any type if that is None.

    The types in `serves` are those that the role exists for, so that naming one is the same as naming none.
    """

    narrows: tuple[str, ...] | None = ()
    serves: tuple[str, ...] = ()


_ANY = Role(None)
ROLES = {
    "noun": Role((*_NAMES, *_SUFFIXED, "kind", "country", "relation")),
    "marker": Role(("relation",), _NAMES),
    "naming marker": Role(serves=_NAMES),
    "numbering marker": Role(serves=_NAMES),
    "modifier": Role((*_NAMES, *_SUFFIXED, "kind")),
    "counted": Role(serves=_NAMES),
    "prefix": Role((*_NAMES, *_SUFFIXED)),
    "in name": Role(serves=_NAMES),
    "quote": Role(("name",)),
    "code of": Role(("text",)),
    "stop": Role((*_NAMES, *_SUFFIXED, "alias", "foreign", "kind", "person")),
    "not a name": _ANY,
    "not a cue": _ANY,
    "not before": _ANY,
    "not after": _ANY,
    "context": _ANY,
    "hedge": _ANY,
    "rumour": _ANY,
    "denial": _ANY,
    "filler": Role(("quantity", "person")),
    "copula": Role(("kind",), _NAMES),
    "short country": Role(serves=("country",)),
    "owner": Role(serves=("country",)),
    "source": Role(serves=("country",)),
    "attributive": Role(serves=("country",)),
    "pronoun": Role(serves=_NAMES),
    "object": Role(serves=_NAMES),
    "not a predicate": Role(serves=_NAMES),
    "headline": Role(serves=_NAMES),
    "no value": Role(),
    "era": Role(),
}
