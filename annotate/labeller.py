"""The default labeller: the rules, in order of precedence."""

from collections.abc import Callable, Sequence

from annotate.cues import LearnedCue
from annotate.matching.gazetteer import Gazetteer
from annotate.readers import Readers
from annotate.resolver import Resolver
from annotate.rules.aliases import AliasRule, BracketRule
from annotate.rules.countries import CountryRule
from annotate.rules.dates import DateRule
from annotate.rules.institutions import ShortNameRule, SuffixRule
from annotate.rules.interface import Domain, Rule
from annotate.rules.kinds import KindRule
from annotate.rules.names import NameRule
from annotate.rules.people import PersonRule
from annotate.rules.quantities import QuantityRule
from annotate.rules.texts import CodeRule, TextRule
from annotate.rules.titles import QuotedNameRule
from wuku.values import types

# Where spans overlap, the rule that stands higher wins. A rule runs only if the table has an attribute of its types.
PRECEDENCE: list[tuple[Callable[..., Rule], *tuple[types.ValueType, ...]]] = [
    (QuotedNameRule, types.NAME, types.ALIAS, types.FOREIGN),
    (SuffixRule, types.ORGANISATION),
    (SuffixRule, types.PLACE),
    (SuffixRule, types.FORMATION),
    (CodeRule, types.TEXT),
    (AliasRule, types.ALIAS, types.FOREIGN),
    (NameRule, types.NAME, types.PART),
    (BracketRule, types.ALIAS, types.FOREIGN),
    (DateRule, types.DATE),
    (QuantityRule, types.QUANTITY),
    (TextRule, types.TEXT),
    (ShortNameRule, types.ORGANISATION),  # below names, since a maker without its noun is often part of one: 波音747
    (PersonRule, types.PERSON),
    (CountryRule, types.COUNTRY),
    (KindRule, types.KIND),
]


class Labeller(Resolver):
    """An entry with no title or infobox is labelled by cues and the corpus's names alone."""

    def __init__(self, readers: Readers, gazetteer: Gazetteer, cues: Sequence[LearnedCue] = ()) -> None:
        domain = Domain(readers, gazetteer, cues)
        groups = ((rule, domain.siblings(*kinds)) for rule, *kinds in PRECEDENCE)
        super().__init__(readers, [rule(domain, group) for rule, group in groups if group.rows])
