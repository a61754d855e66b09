"""Telling a part that is fitted from one that is only talked about."""

from wuku.records import Span
from wuku.table import Table
from wuku.text.phrases import Phrases, phrase_set


class PartFinder:
    """Names outnumber parts a hundred to one in training, so a model takes most parts for names."""

    def __init__(self, table: Table) -> None:
        self._names = {row.name for row in table.of_type("name")}
        self._nouns = Phrases({noun: row.name for row in table.of_type("part") for noun in table.words_for("noun", row)})
        self._copulas = phrase_set(table.words_for("copula"))

    def relabel(self, folded_title: str, folded: str, spans: list[Span]) -> None:
        """A name that ends in a part's noun is that part, unless the text or its sentence is about it."""
        if self._nouns.find(folded_title):
            return
        for span in spans:
            if span.label in self._names and (noun := self._nouns.ending_at(folded, span.end)):
                opens_sentence = folded[span.start - 1 : span.start] in "。!?\n"
                if not opens_sentence and not self._copulas.starting_at(folded, span.end):
                    span.label = self._nouns[noun]
