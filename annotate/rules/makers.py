"""Organisations, people, places and formations."""

import re
from collections.abc import Iterator

from annotate.annotation import Annotation
from annotate.cues import Cue, clause_end, cues_for, sentence_end
from annotate.matching.cores import CoreFinder, looks_proper
from annotate.matching.gazetteer import Gazetteer
from annotate.matching.suffixes import SuffixMatcher
from wuku.linking.names import HAN, LETTERS
from wuku.table import Attribute, Table
from wuku.text.phrases import Phrases, occurrences, phrase_set
from wuku.text.segmentation import cut, cuts_word, word_class

_DOTTED_NAME = re.compile(rf"(?:[{HAN}]{{1,8}}|[{LETTERS}])(?:[·.](?:[{HAN}]{{1,12}}|[{LETTERS}])){{1,8}}")
_HAN_RUN = re.compile(f"[{HAN}]{{1,10}}")
_LATIN_GLOSS = re.compile(rf"\([{LETTERS}][{LETTERS} .&,-]{{0,80}}\)")
_NAME_FOLLOWS = re.compile(rf"的? ?[“\"{LETTERS}]")


def _without_country(name: str, countries: Phrases[str]) -> str:
    country = countries.starting_at(name, 0)
    return name[len(country) :] if len(country) > 1 else name


def _first_words(gazetteer: Gazetteer, countries: Phrases[str]) -> set[str]:
    names = (_without_country(name, countries)[:4] for name, count in gazetteer.organisations.items() if count > 1)
    return {word for name in set(names) for word in cut(name)[:1]}


class SuffixRule:
    """Labels names that end in one of an attribute's nouns, and the corpus's organisations without their noun."""

    def __init__(
        self, table: Table, attribute: Attribute, gazetteer: Gazetteer, stems: CoreFinder, countries: Phrases[str]
    ) -> None:
        self._attribute = attribute
        self._stems, self._countries = stems, countries
        self._finder = SuffixMatcher(table, attribute, stems, countries, _first_words(gazetteer, countries))
        self._before = cues_for(table, [attribute], "before")
        self._after = cues_for(table, [attribute], "after")
        self._known = phrase_set(
            self._short_names(gazetteer, stems, countries) if attribute.type == "organisation" else ()
        )

    def _short_names(self, gazetteer: Gazetteer, stems: CoreFinder, countries: Phrases[str]) -> Iterator[str]:
        for name in gazetteer.organisations:
            name = _without_country(name, countries)
            name = name[: self._finder.nouns.run_ending_at(name, len(name))]
            if len(name) > 1 and not stems.is_stop(name) and looks_proper(name) and word_class(name) != "ns":
                yield name

    def apply(self, annotation: Annotation) -> None:
        for start, end in self._finder.find(annotation.text):
            if annotation.is_free(start, end):
                self._judge(annotation, start, end)

    def apply_to_short_names(self, annotation: Annotation) -> None:
        """Run after names are found, since a maker without its noun is often part of one: 波音747."""
        text = annotation.text
        for start, end in self._known.spans(text):
            if not annotation.is_free(start, end) or cuts_word(text, start, end):
                continue
            cue = self._after.meanings.get(self._after.starting_at(text, end + (text[end : end + 1] == "所")))
            if not cue and self._after.find(text[end : clause_end(text, end)]) and self._ends_here(text, end):
                cue = self._lead(text, start)
            if cue and cue.attribute:
                annotation.label(start, end, self._attribute, f"known organisation, {cue}")
            elif annotation.type_starting_at.get(end + (text[end : end + 1] == " ")) in ("name", "part"):
                annotation.label(start, end, self._attribute, "known organisation, before a name")
            elif not text[start:end].isascii():
                annotation.doubt(start, end, self._attribute)

    def _ends_here(self, text: str, end: int) -> bool:
        return self._stems.is_stop(text[end : end + 1]) or not _HAN_RUN.match(text, end)

    def _lead(self, text: str, start: int) -> Cue | None:
        """The cue before a name, which a country may stand in the way of: 由美国波音公司."""
        word = self._before.ending_at(text, start - len(self._countries.ending_at(text, start)))
        return self._before.meanings.get(word)

    def _judge(self, annotation: Annotation, start: int, end: int) -> None:
        text, name = annotation.text, annotation.text[start:end]
        if gloss := _LATIN_GLOSS.match(text, end):
            annotation.reserve(*gloss.span(), self._attribute.type)
        facts = annotation.facts_of(self._attribute.type)
        fact = next(
            (fact for fact in facts if name[:3] in fact.value or any(item in name for item in fact.items)), None
        )
        after = gloss.end() if gloss else end
        clause = text[after : clause_end(text, after + 1)]
        cue = next((self._after[word] for word in self._after.find(clause)), None)
        lead = self._lead(text, start)
        if fact or not (self._attribute.before or self._attribute.after):
            annotation.label(start, end, self._attribute, fact or "type noun")
        elif cue and cue.attribute or lead and lead.attribute:
            annotation.label(start, end, self._attribute, cue if cue and cue.attribute else lead)
        elif _NAME_FOLLOWS.match(text, after):
            annotation.label(start, end, self._attribute, "before a name")
        elif self._known.starting_at(name, 0) and self._after.find(text[after : sentence_end(text, after)]):
            annotation.label(start, end, self._attribute, "known organisation, with a cue in its sentence")
        else:
            annotation.doubt(start, end, self._attribute)
            annotation.reserve(start, end, self._attribute.type)


class PersonRule:
    def __init__(self, table: Table, attribute: Attribute, stems: CoreFinder) -> None:
        self._attribute = attribute
        self._stems = stems
        self._before = phrase_set(attribute.before)
        self._after = phrase_set(attribute.after)
        self._breaks = phrase_set(attribute.before, table.words_for("not before", attribute))

    def apply(self, annotation: Annotation) -> None:
        text = annotation.text
        for fact in annotation.facts_of("person"):
            for item in fact.items:
                for start, end in () if self._after.find(item) else occurrences(text, item):  # 由某人发明 is no name
                    self._add(annotation, start, end, str(fact))
        for first, start in self._before.spans(text):
            start += text[start : start + 1] in ("是", "为", ":")
            self._add(annotation, start, self._end_of_name(text, start), f"cue {text[first:start]}")
        for end, last in self._after.spans(text):
            if annotation.taken[end - 1]:
                continue
            start = self._stems.start_of(text, 0, end, self._breaks)
            start += text[start] == "人"  # 美国人…
            name = text[start:end]
            if (
                "·" in name
                and looks_proper(name)
                or text[start - 1 : start] == "由"
                and word_class(name).startswith("nr")
            ):
                self._add(annotation, start, end, f"cue {text[end:last]}")

    def _add(self, annotation: Annotation, start: int, end: int, evidence: str) -> None:
        if end - start > 1 and annotation.is_free(start, end):
            annotation.label(start, end, self._attribute, evidence)

    def _end_of_name(self, text: str, start: int) -> int:
        run = _DOTTED_NAME.match(text, start) or _HAN_RUN.match(text, start)
        end = start
        for word in cut(run[0]) if run else ():
            if self._stems.is_stop(word) or len(word) > 1 and not looks_proper(word):
                break
            end += len(word)
        return end
