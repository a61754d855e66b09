"""The baseline: the paper's rule of exact infobox values, in sentences that also hold the title."""

from annotate.marking import Marking, read_facts
from wuku.matching.signatures import without_sense
from wuku.records import Entry
from wuku.table import Table
from wuku.text.folding import fold
from wuku.text.phrases import occurrences
from wuku.text.sentences import split_sentences
from wuku.values.reader import ValueReader


class PaperLabeller:
    keeps_unlabelled_sentences = False

    def __init__(self, table: Table) -> None:
        self._table = table
        self._values = ValueReader(table)
        self._name = next(iter(table.of_type("name")), None)

    def label(self, entry: Entry) -> Marking:
        marking = Marking(entry, list(read_facts(entry, self._table, self._values)))
        title = without_sense(fold(entry.title))
        facts = sorted((fact for fact in marking.facts if fact.value != title), key=lambda fact: -len(fact.value))
        for offset, end in split_sentences(marking.source):
            sentence = marking.text[offset:end]
            apart = sentence.replace(title, "\0" * len(title))
            if title not in sentence or not any(fact.value and fact.value in apart for fact in facts):
                continue
            for attribute, value, evidence in [
                (self._name, title, "title"),
                *((f.attribute, f.value, f) for f in facts),
            ]:
                for start, stop in occurrences(sentence, value):
                    if attribute and marking.is_free(offset + start, offset + stop):
                        marking.label(offset + start, offset + stop, attribute, evidence)
        marking.spans.sort(key=lambda span: span.start)
        return marking
