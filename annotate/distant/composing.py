"""Documents made of several entries, in which a value's owner must be told from other things.

A summary is nearly all about its title, so summaries alone teach a model to give the title everything.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from annotate.readers import Readers
from annotate.sentences import Sentence, append_text
from annotate.templates import TemplateWriter
from wuku.linking.clusters import TITLE, EntityClusters
from wuku.linking.names import without_sense
from wuku.records import Document, Entry, Span
from wuku.text.normalising import normalise
from wuku.values.types import NAME

_PARTS = (2, 2, 3)
_LEAST_VALUES = 2
_NEIGHBOURS = 30  # in the order of type nouns, so that the things of a document are alike
_WITH_TITLE, _AS_ROWS, _UNDER_HEADING, _RUN_ON = 0.5, 0.25, 0.3, 0.3


class Composer:
    def __init__(self, readers: Readers, writer: TemplateWriter, generator: random.Random) -> None:
        table = readers.table
        self._name_labels = [row.name for row in NAME.attributes(table)]
        self._parser = readers.names
        self._pronoun = next(iter(table.words_for("pronoun")), "")
        self._writer, self._generator = writer, generator

    def compose(self, openings: Sequence[tuple[Entry, list[Sentence]]], characters: int) -> Iterator[Document]:
        """`openings` holds entries with their first sentences. Each is used once at most."""
        usable = sorted((pair for pair in openings if self._is_usable(pair[1])), key=lambda pair: self._noun(pair[0]))
        blocks = [usable[start : start + _NEIGHBOURS] for start in range(0, len(usable), _NEIGHBOURS)]
        groups = []
        for block in blocks:
            self._generator.shuffle(block)
            while len(block) >= (size := self._generator.choice(_PARTS)):
                groups.append([block.pop() for _ in range(size)])
        self._generator.shuffle(groups)
        for group in groups:
            document = self._joined([self._part(*pair) for pair in group])
            if (characters := characters - len(document.text)) < 0:
                return
            yield document

    def _is_usable(self, opening: list[Sentence]) -> bool:
        spans = [span for sentence in opening for span in sentence.spans]
        names = [span for span in spans if span.label in self._name_labels]
        values = sum(span.thing == TITLE for span in spans if span.label not in self._name_labels)
        return bool(names) and names[0].thing == TITLE and values >= _LEAST_VALUES

    def _noun(self, entry: Entry) -> str:
        return self._parser.parse(normalise(entry.title)).noun[::-1]

    def _happens(self, chance: float) -> bool:
        return self._generator.random() < chance

    def _part(self, entry: Entry, sentences: list[Sentence]) -> list[Document]:
        """The lines about one entry: its summary, or a heading over rows or over a summary with a pronoun."""
        name = without_sense(entry.title)
        heading = Document(entry.id, entry.title, name, [Span(0, len(name), name, self._name_labels[0], thing=TITLE)])
        if self._happens(_AS_ROWS) and (rows := self._writer.rows(entry)).spans:
            return [heading, rows]
        opening = Document(entry.id, entry.title, "")
        for sentence in sentences:
            append_text(opening, sentence.document(entry.id, entry.title))
        first, noun = opening.spans[0], self._noun(entry)[::-1]
        is_bare = first.start == 0 and normalise(opening.text[first.end : first.end + 1]).isalpha()
        if self._pronoun and noun and is_bare and self._happens(_UNDER_HEADING):
            rest = Document(entry.id, entry.title, self._pronoun + self._generator.choice((noun, noun[-1])))
            append_text(rest, opening, first.end)
            return [heading, rest]
        return [opening]

    def _joined(self, parts: list[list[Document]]) -> Document:
        title = parts[0][0].title if self._happens(_WITH_TITLE) else None
        document = Document("+".join(str(lines[0].id) for lines in parts), title, "")
        clusters = EntityClusters(self._parser, title)
        follows_prose = False
        for lines in parts:
            names = {TITLE: lines[0].title or ""}
            for span in (span for line in lines for span in line.spans if span.label in self._name_labels):
                names.setdefault(span.thing or TITLE, span.text)
            numbers: dict[int | None, int] = {thing: clusters.identify(name) for thing, name in names.items()}
            for line in lines:
                if document.text and not (follows_prose and len(lines) == 1 and self._happens(_RUN_ON)):
                    document.text += "\n"
                append_text(document, replace(line, spans=[_renumbered(span, numbers) for span in line.spans]))
            follows_prose = len(lines) == 1 and document.text.endswith("。")
        return document


def _renumbered(span: Span, numbers: dict[int | None, int]) -> Span:
    links = [link._replace(thing=numbers[link.thing]) for link in span.links if link.thing in numbers]
    thing = numbers.get(span.thing)
    return replace(span, thing=thing, links=[link for link in links if link.thing != thing])
