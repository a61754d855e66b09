"""The default labeller: the rules, in the order in which they claim text."""

from collections.abc import Sequence

from annotate.annotation import Annotation, read_pairs
from annotate.cues import LearnedCue
from annotate.matching.cores import CoreFinder
from annotate.matching.gazetteer import Gazetteer
from annotate.rules.countries import CountryRule
from annotate.rules.dates import DateRule
from annotate.rules.kinds import KindRule
from annotate.rules.makers import PersonRule, SuffixRule
from annotate.rules.names import NameRule
from annotate.rules.quantities import QuantityRule
from annotate.rules.texts import label_infobox_texts
from wuku.linking.names import NameParser
from wuku.records import Entry
from wuku.table import Table
from wuku.text.normalising import normalise
from wuku.values.reader import ValueReader


class Labeller:
    keeps_unlabelled_sentences = True

    def __init__(self, table: Table, gazetteer: Gazetteer, cues: Sequence[LearnedCue] = ()) -> None:
        self._table = table
        self._values = values = ValueReader(table)
        self._name_parser = NameParser(table, values)
        stems = CoreFinder(table, values.countries)
        headed = table.of_type("organisation", "place", "formation")
        self._headed = [SuffixRule(table, row, gazetteer, stems, values.countries) for row in headed]
        self._names = NameRule(table, gazetteer, stems)
        self._dates = DateRule(table, cues)
        self._quantities = QuantityRule(table, values, cues)
        self._late_rules: list[PersonRule | CountryRule | KindRule] = [
            *(PersonRule(table, row, stems) for row in table.of_type("person")),
            *(CountryRule(table, row, values) for row in table.of_type("country")),
            *(KindRule(table, row, stems) for row in table.of_type("kind")),
        ]

    def label(self, entry: Entry) -> Annotation:
        annotation = Annotation(entry, list(read_pairs(entry, self._table, self._values)))
        dates = list(self._values.dates.find(annotation.text))
        quantities = self._values.quantities.find(annotation.text)
        for rule in self._headed:
            rule.apply(annotation)
        self._names.apply(annotation, self._name_parser.parse(normalise(entry.title)), quantities)
        self._dates.apply(annotation, dates)
        self._quantities.apply(annotation, quantities)
        label_infobox_texts(annotation)
        for rule in self._headed:
            rule.apply_to_short_names(annotation)
        for late_rule in self._late_rules:
            late_rule.apply(annotation)
        annotation.spans.sort(key=lambda span: span.start)
        return annotation
