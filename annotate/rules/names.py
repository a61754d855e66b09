"""Names, parts, and the glosses that go with them."""

import re
from bisect import bisect_right

from annotate.marking import Marking
from annotate.rules.glosses import GlossRule
from wuku.matching.lexicon import Lexicon
from wuku.matching.names import Name, NameFinder
from wuku.matching.signatures import Signature, without_sense
from wuku.matching.stems import StemFinder
from wuku.table import Attribute, Table
from wuku.text.folding import fold, key_of
from wuku.text.phrases import phrase_set
from wuku.values.quantities import FoundQuantity

_CLOSING_REMARK = re.compile(r"(?<=.) ?\([^()]*\)$")


class NameRule:
    def __init__(self, table: Table, lexicon: Lexicon, stems: StemFinder) -> None:
        self._attribute = next(iter(table.of_type("name")), None)
        self._finder = NameFinder(table, lexicon, stems)
        self._glosses = GlossRule(table)
        self._part_nouns = phrase_set(table.words_for("noun", *table.of_type("part")))
        self._copulas = phrase_set(table.words_for("copula"))

    def apply(self, marking: Marking, own: Signature, quantities: list[FoundQuantity]) -> None:
        title = _CLOSING_REMARK.sub("", without_sense(fold(marking.entry.title)))
        names = self._finder.find(marking.text, title, own, marking.taken, quantities) if self._attribute else []
        certain = [name for name in names if name.certain]
        starts = [name.start for name in certain]
        for gloss in self._glosses.introduced(marking):
            around = certain[bisect_right(starts, gloss.start - 1) - 1] if certain else None
            is_inside_name = around and around.start < gloss.start and gloss.end < around.end
            if (
                marking.type_ending_at.get(marking.text.rfind("(", max(0, gloss.start - 80), gloss.start))
                == "organisation"
            ):
                marking.reserve(gloss.start, gloss.end, "organisation")
            elif not is_inside_name and marking.is_free(gloss.start, gloss.end):
                marking.label(*gloss)
        bracket = None
        for name in names:
            if not marking.is_free(name.start, name.end) or bracket and bracket[0] <= name.start < bracket[1]:
                continue
            attribute, evidence = self._kind(marking, name)
            if name.certain:
                marking.label(name.start, name.end, attribute, evidence)
                bracket = self._glosses.bracketed(marking.text, name.end)
            else:
                marking.doubt(name.start, name.end, attribute)
        self._label_glossed_names(marking)
        self._glosses.apply_to_brackets(marking)
        self._glosses.apply_infobox(marking)

    def _label_glossed_names(self, marking: Marking) -> None:
        for end in self._glosses.glossed_ends(marking.text):
            start = None if marking.taken[end - 1] else self._finder.opening_name(marking.text, end)
            if self._attribute and start is not None and marking.is_free(start, end):
                marking.label(start, end, self._attribute, "opens a sentence, and has a gloss")

    def _kind(self, marking: Marking, name: Name) -> tuple[Attribute, str]:
        """A part's name is that attribute, unless the entry or the sentence is about the part itself."""
        assert self._attribute
        if name.noun and name.noun.type == "part" and not self._part_nouns.find(fold(marking.entry.title)):
            text = marking.text
            opens_sentence = text[name.start - 1 : name.start] in "。!?\n"
            if not opens_sentence and not self._copulas.starting_at(text, name.end):
                head = key_of(text[name.start : name.end])[:4]
                fact = next((fact for fact in marking.facts_of("part") if head in key_of(fact.value)), None)
                return name.noun, str(fact or name.evidence)
        return self._attribute, name.evidence
