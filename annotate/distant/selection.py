"""Choosing which sentences of the labelled texts are worth the time that training takes."""

import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

from annotate.sentences import Sentence, pack_sentences
from wuku.linking.subjects import mask_spans
from wuku.records import Document
from wuku.text.normalising import key_of, normalise
from wuku.values.reader import ValueReader

# Chances to keep a sentence that gives no new fact. These teach what not to label, so precision depends on them.
_WITH_A_NAME, _WITH_A_CANDIDATE, _PLAIN = 0.12, 0.15, 0.02
_MOST_REPEATS = 2  # sentences of one text that give the same fact
_DOUBT_COST = 0.01
_SHORTNESS_COST = 300  # characters; a text cut down to a sentence teaches nothing about owners


class LabelledText(NamedTuple):
    sentences: list[Sentence]
    has_candidate: list[bool]  # for each sentence: whether it holds a country, date or quantity that is no label

    @classmethod
    def of(cls, document: Document, values: ValueReader) -> "LabelledText":
        sentences, masked = pack_sentences(document), mask_spans(normalise(document.text), document.spans)
        texts = (masked[sentence.start : sentence.start + len(sentence.text)] for sentence in sentences)
        return cls(sentences, [_has_candidate(text, values) for text in texts])

    def only(self, is_kept: Sequence[bool]) -> "LabelledText":
        return LabelledText(list(compress(self.sentences, is_kept)), list(compress(self.has_candidate, is_kept)))


def _has_candidate(masked: str, values: ValueReader) -> bool:
    has_country = any(len(country) > 1 for country in values.countries.find(masked))
    return has_country or bool(values.quantities.find(masked) or next(values.dates.find(masked), None))


class Selector:
    def __init__(self, name_labels: set[str], seed: int) -> None:
        self._name_labels, self._generator = name_labels, random.Random(seed)

    def select(self, texts: Sequence[LabelledText], characters: int) -> list[list[Sentence]]:
        """The sentences to keep of each text: all if they fit, and else those of the richest texts."""
        if sum(len(sentence.text) for text in texts for sentence in text.sentences) <= characters:
            return [text.sentences for text in texts]
        useful = [self._useful(text) for text in texts]
        facts = [{fact for sentence in kept for fact in self._facts(sentence)} for kept in useful]
        counts = Counter(label for found in facts for label, _, _ in found)
        chosen: list[list[Sentence]] = [[] for _ in texts]
        for index in sorted(range(len(texts)), key=lambda index: -_richness(useful[index], facts[index], counts)):
            if (size := sum(len(sentence.text) for sentence in useful[index])) <= characters:
                chosen[index] = useful[index]
                characters -= size
        return chosen

    def _facts(self, sentence: Sentence) -> Iterator[tuple[str, int, object]]:
        for span in sentence.spans:
            if span.thing is not None and span.label not in self._name_labels:
                yield span.label, span.thing, key_of(sentence.text[span.start : span.end])
            yield from ((relation, thing, span.thing) for relation, thing in span.links)

    def _useful(self, text: LabelledText) -> list[Sentence]:
        """The sentences with facts, those that last named their owners, and a sample of the rest."""
        kept, stated = set(), Counter[object]()
        naming: dict[int | None, list[int]] = {}
        for index, sentence in enumerate(text.sentences):
            for span in sentence.spans:
                if span.label in self._name_labels:
                    naming.setdefault(span.thing, []).append(index)
        for index, (sentence, has_candidate) in enumerate(zip(*text, strict=True)):
            facts = set(self._facts(sentence))
            stated.update(facts)
            chance = _WITH_A_NAME if sentence.spans else _WITH_A_CANDIDATE if has_candidate else _PLAIN
            chance += _WITH_A_CANDIDATE * bool(sentence.spans and has_candidate)
            if any(stated[fact] <= _MOST_REPEATS for fact in facts) or self._generator.random() < chance:
                kept.add(index)
                for places in (naming[thing] for _, thing, _ in facts if thing in naming):
                    kept.add(places[max(0, bisect_right(places, index) - 1)])
        return [text.sentences[index] for index in sorted(kept)]


def _richness(sentences: list[Sentence], facts: set[tuple[str, int, object]], counts: Mapping[str, int]) -> float:
    """Facts for each character. One of a rare attribute is worth more, and each stretch in doubt counts against."""
    commonest = max(counts.values(), default=1)
    worth = sum((commonest / counts[label]) ** 0.25 for label in sorted(label for label, _, _ in facts))
    doubts = sum(len(sentence.doubts) for sentence in sentences)
    return worth * max(0.2, 1 - _DOUBT_COST * doubts) / (_SHORTNESS_COST + sum(len(item.text) for item in sentences))
