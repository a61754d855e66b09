"""The default labeller: the rules, in order of precedence."""

from collections.abc import Callable, Sequence

from annotate.annotation import Annotation
from annotate.cues import LearnedCue
from annotate.matching.gazetteer import Gazetteer
from annotate.resolver import Resolver
from annotate.rules.aliases import AliasRule, BracketRule
from annotate.rules.countries import CountryRule
from annotate.rules.dates import DateRule
from annotate.rules.institutions import ShortNameRule, SuffixRule
from annotate.rules.interface import Domain, Passage, Rule
from annotate.rules.kinds import KindRule
from annotate.rules.names import NameRule
from annotate.rules.people import PersonRule
from annotate.rules.quantities import QuantityRule
from annotate.rules.texts import CodeRule, TextRule
from annotate.rules.titles import QuotedNameRule
from wuku.records import Entry
from wuku.table import Table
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


class Labeller:
    keeps_unlabelled_sentences = True

    def __init__(self, table: Table, gazetteer: Gazetteer, cues: Sequence[LearnedCue] = ()) -> None:
        self._domain = domain = Domain(table, gazetteer, cues)
        self._resolver = Resolver(table)
        self._rules = [rule(domain, group) for rule, *kinds in PRECEDENCE if (group := domain.siblings(*kinds)).rows]

    def label(self, entry: Entry) -> Annotation:
        """Label an entry. One with no title or infobox is labelled by cues and the corpus's names alone."""
        return self._resolver.resolve(Passage(entry, self._domain.table, self._domain.values), self._rules)
