"""The baseline: the paper's rule of exact infobox values, in sentences that also hold the title."""

from collections.abc import Iterator

from annotate.annotation import Annotation
from annotate.resolver import Resolver
from annotate.rules.interface import Passage, Proposal, Settled
from wuku.records import Entry
from wuku.table import Table
from wuku.text.phrases import occurrences
from wuku.text.sentences import split_sentences
from wuku.values.reader import ValueReader
from wuku.values.types import NAME, type_of


class PaperLabeller:
    keeps_unlabelled_sentences = False

    def __init__(self, table: Table) -> None:
        self._table = table
        self._values = ValueReader(table)
        self._resolver = Resolver(table)
        self._name = NAME.attributes(table)[:1]

    def label(self, entry: Entry) -> Annotation:
        return self._resolver.resolve(Passage(entry, self._table, self._values), [self])

    def propose(self, passage: Passage, settled: Settled) -> Iterator[Proposal]:
        title = passage.title
        pairs = [pair for pair in passage.pairs if pair.value != title and not type_of(pair.attribute).is_relation]
        pairs.sort(key=lambda pair: -len(pair.value))
        for offset, stop in split_sentences(passage.source):
            sentence = passage.text[offset:stop]
            apart = sentence.replace(title, "\0" * len(title))
            if title not in sentence or not any(pair.value and pair.value in apart for pair in pairs):
                continue
            for start, end in occurrences(sentence, title) if self._name else ():
                yield Proposal(offset + start, offset + end, self._name, "title")
            for pair in pairs:
                for start, end in occurrences(sentence, pair.value):
                    yield Proposal(offset + start, offset + end, [pair.attribute], pairs=[pair])
