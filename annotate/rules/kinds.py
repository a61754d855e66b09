"""What kind of thing the subject is: the type noun and modifiers that close a clause, as in 是一种[轻型坦克]."""

from annotate.annotation import Annotation
from annotate.cues import clause_end, clause_start
from annotate.matching.cores import CoreFinder
from wuku.table import Attribute, Table
from wuku.text.phrases import phrase_set


class KindRule:
    def __init__(self, table: Table, attribute: Attribute, stems: CoreFinder) -> None:
        named = table.of_type("name")
        self._attribute = attribute
        self._stems = stems
        self._nouns = phrase_set(table.words_for("noun", *named))
        self._generic = phrase_set(self._nouns.meanings, table.words_for("modifier", *named), "/")
        self._copulas = phrase_set(table.words_for("copula", attribute))
        self._openers = phrase_set(attribute.before)
        self._false_copulas = phrase_set(table.words_for("not before", attribute))

    def apply(self, annotation: Annotation) -> None:
        text, reached = annotation.text, 0
        for copula, past in self._copulas.spans(text):
            if copula < reached or self._false_copulas.ending_at(text, past) or self._nouns.starting_at(text, copula):
                continue
            end = reached = clause_end(text, past)
            noun = self._nouns.ending_at(text, end)
            if (
                not 2 <= len(noun) <= end - past
                or not annotation.is_free(end - len(noun), end)
                or text[end : end + 1] not in ",;。!?\n"
            ):
                continue
            floor = max(past, annotation.taken.rfind(1, clause_start(text, copula), end) + 1)
            start = self._start(text, floor, end)
            if start == floor or self._openers.ending_at(text, start):
                fact = next((fact for fact in annotation.facts_of("kind") if fact.value in text[start:end]), None)
                annotation.label(start, end, self._attribute, fact or f"cue {text[copula:past]}")
            else:
                annotation.doubt(max(floor, start - 4), end, self._attribute)

    def _start(self, text: str, floor: int, end: int) -> int:
        start, previous = end, -1
        while start != previous and start > floor and not self._openers.ending_at(text, start):
            previous = start
            generic = self._generic.ending_at(text, start)
            start = (
                max(floor, start - len(generic)) if generic else self._stems.start_of(text, floor, start, self._openers)
            )
            if not generic:
                openings = self._openers.spans(text[max(floor, start - 1) : previous])
                start = max(floor, start - 1) + openings[-1][1] if openings else start
        return start
