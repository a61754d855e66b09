"""Names, parts, and the glosses that go with them."""

import re
from bisect import bisect_right

from annotate.annotation import Annotation
from annotate.matching.cores import CoreFinder
from annotate.matching.gazetteer import Gazetteer
from annotate.matching.names import Name, NameFinder
from annotate.rules.aliases import AliasRule
from wuku.linking.names import ParsedName, without_sense
from wuku.table import Attribute, Table
from wuku.text.normalising import key_of, normalise
from wuku.text.phrases import phrase_set
from wuku.values.quantities import FoundQuantity

_CLOSING_REMARK = re.compile(r"(?<=.) ?\([^()]*\)$")


class NameRule:
    def __init__(self, table: Table, gazetteer: Gazetteer, stems: CoreFinder) -> None:
        self._attribute = next(iter(table.of_type("name")), None)
        self._finder = NameFinder(table, gazetteer, stems)
        self._glosses = AliasRule(table)
        self._part_nouns = phrase_set(table.words_for("noun", *table.of_type("part")))
        self._copulas = phrase_set(table.words_for("copula"))

    def apply(self, annotation: Annotation, own: ParsedName, quantities: list[FoundQuantity]) -> None:
        title = _CLOSING_REMARK.sub("", without_sense(normalise(annotation.entry.title)))
        names = self._finder.find(annotation.text, title, own, annotation.taken, quantities) if self._attribute else []
        certain = [name for name in names if name.certain]
        starts = [name.start for name in certain]
        for gloss in self._glosses.introduced(annotation):
            around = certain[bisect_right(starts, gloss.start - 1) - 1] if certain else None
            is_inside_name = around and around.start < gloss.start and gloss.end < around.end
            if (
                annotation.type_ending_at.get(annotation.text.rfind("(", max(0, gloss.start - 80), gloss.start))
                == "organisation"
            ):
                annotation.reserve(gloss.start, gloss.end, "organisation")
            elif not is_inside_name and annotation.is_free(gloss.start, gloss.end):
                annotation.label(*gloss)
        bracket = None
        for name in names:
            if not annotation.is_free(name.start, name.end) or bracket and bracket[0] <= name.start < bracket[1]:
                continue
            attribute, evidence = self._kind(annotation, name)
            if name.certain:
                annotation.label(name.start, name.end, attribute, evidence)
                bracket = self._glosses.bracketed(annotation.text, name.end)
            else:
                annotation.doubt(name.start, name.end, attribute)
        self._label_glossed_names(annotation)
        self._glosses.apply_to_brackets(annotation)
        self._glosses.apply_infobox(annotation)

    def _label_glossed_names(self, annotation: Annotation) -> None:
        for end in self._glosses.glossed_ends(annotation.text):
            start = None if annotation.taken[end - 1] else self._finder.opening_name(annotation.text, end)
            if self._attribute and start is not None and annotation.is_free(start, end):
                annotation.label(start, end, self._attribute, "opens a sentence, and has a gloss")

    def _kind(self, annotation: Annotation, name: Name) -> tuple[Attribute, str]:
        """A part's name is that attribute, unless the entry or the sentence is about the part itself."""
        assert self._attribute
        if name.noun and name.noun.type == "part" and not self._part_nouns.find(normalise(annotation.entry.title)):
            text = annotation.text
            opens_sentence = text[name.start - 1 : name.start] in "。!?\n"
            if not opens_sentence and not self._copulas.starting_at(text, name.end):
                head = key_of(text[name.start : name.end])[:4]
                fact = next((fact for fact in annotation.facts_of("part") if head in key_of(fact.value)), None)
                return name.noun, str(fact or name.evidence)
        return self._attribute, name.evidence
