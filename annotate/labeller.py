"""The default labeller: the rules, in the order in which they claim text."""

from collections.abc import Sequence

from annotate.cues import LearnedCue
from annotate.marking import Marking, read_facts
from annotate.rules.countries import CountryRule
from annotate.rules.dates import DateRule
from annotate.rules.kinds import KindRule
from annotate.rules.makers import HeadedRule, PersonRule
from annotate.rules.names import NameRule
from annotate.rules.quantities import QuantityRule
from annotate.rules.texts import label_infobox_texts
from wuku.matching.lexicon import Lexicon
from wuku.matching.signatures import Signer
from wuku.matching.stems import StemFinder
from wuku.records import Entry
from wuku.table import Table
from wuku.text.folding import fold
from wuku.values.reader import ValueReader


class Labeller:
    keeps_unlabelled_sentences = True

    def __init__(self, table: Table, lexicon: Lexicon, cues: Sequence[LearnedCue] = ()) -> None:
        self._table = table
        self._values = values = ValueReader(table)
        self._signer = Signer(table, values)
        stems = StemFinder(table, values.countries)
        headed = table.of_type("organisation", "place", "formation")
        self._headed = [HeadedRule(table, row, lexicon, stems, values.countries) for row in headed]
        self._names = NameRule(table, lexicon, stems)
        self._dates = DateRule(table, cues)
        self._quantities = QuantityRule(table, values, cues)
        self._late_rules: list[PersonRule | CountryRule | KindRule] = [
            *(PersonRule(table, row, stems) for row in table.of_type("person")),
            *(CountryRule(table, row, values) for row in table.of_type("country")),
            *(KindRule(table, row, stems) for row in table.of_type("kind")),
        ]

    def label(self, entry: Entry) -> Marking:
        marking = Marking(entry, list(read_facts(entry, self._table, self._values)))
        dates = list(self._values.dates.find(marking.text))
        quantities = self._values.quantities.find(marking.text)
        for rule in self._headed:
            rule.apply(marking)
        self._names.apply(marking, self._signer.sign(fold(entry.title)), quantities)
        self._dates.apply(marking, dates)
        self._quantities.apply(marking, quantities)
        label_infobox_texts(marking)
        for rule in self._headed:
            rule.apply_to_short_names(marking)
        for late_rule in self._late_rules:
            late_rule.apply(marking)
        marking.spans.sort(key=lambda span: span.start)
        return marking
