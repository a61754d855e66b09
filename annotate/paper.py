"""The baseline: the paper's rule of exact infobox values, in sentences that also hold the title."""

from collections.abc import Iterator

from annotate.readers import Readers
from annotate.resolver import Resolver
from annotate.rules.interface import Passage, Proposal, Settled
from wuku.text.phrases import occurrences
from wuku.text.sentences import split_sentences
from wuku.values.types import NAME, type_of


class PaperLabeller(Resolver):
    def __init__(self, readers: Readers) -> None:
        super().__init__(readers, [self])
        self._name = NAME.attributes(readers.table)[:1]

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
