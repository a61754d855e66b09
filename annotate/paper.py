"""The baseline: the paper's rule of exact infobox values, in sentences that also hold the title."""

from annotate.annotation import Annotation, read_pairs
from wuku.linking.names import without_sense
from wuku.records import Entry
from wuku.table import Table
from wuku.text.normalising import normalise
from wuku.text.phrases import occurrences
from wuku.text.sentences import split_sentences
from wuku.values.reader import ValueReader


class PaperLabeller:
    keeps_unlabelled_sentences = False

    def __init__(self, table: Table) -> None:
        self._table = table
        self._values = ValueReader(table)
        self._name = next(iter(table.of_type("name")), None)

    def label(self, entry: Entry) -> Annotation:
        annotation = Annotation(entry, list(read_pairs(entry, self._table, self._values)))
        title = without_sense(normalise(entry.title))
        facts = sorted((fact for fact in annotation.facts if fact.value != title), key=lambda fact: -len(fact.value))
        for offset, end in split_sentences(annotation.source):
            sentence = annotation.text[offset:end]
            apart = sentence.replace(title, "\0" * len(title))
            if title not in sentence or not any(fact.value and fact.value in apart for fact in facts):
                continue
            for attribute, value, evidence in [
                (self._name, title, "title"),
                *((f.attribute, f.value, f) for f in facts),
            ]:
                for start, stop in occurrences(sentence, value):
                    if attribute and annotation.is_free(offset + start, offset + stop):
                        annotation.label(offset + start, offset + stop, attribute, evidence)
        annotation.spans.sort(key=lambda span: span.start)
        return annotation
