"""The rules' labels, with owners, operators and links added from the whole corpus of infoboxes."""

from collections.abc import Callable, Iterable, Set
from dataclasses import replace

from annotate.annotation import Annotation
from annotate.distant.countries import CountryLabeller
from annotate.distant.draft import Draft
from annotate.distant.known import KnownThings
from annotate.distant.links import LinkLabeller
from annotate.distant.mentions import MentionFinder
from annotate.distant.owners import OwnerLabeller
from wuku.linking.subjects import SubjectFinder, mask_spans
from wuku.records import Document, Entry
from wuku.table import Table
from wuku.text.normalising import normalise
from wuku.values.reader import ValueReader
from wuku.values.types import COUNTRY, NAME, types_by_label


class DistantLabeller:
    def __init__(self, table: Table, entries: Iterable[Entry], label: Callable[[Entry], Annotation]) -> None:
        """`label` applies the rules."""
        self._values = values = ValueReader(table)
        self._label, self._types, self._finder = label, types_by_label(table), SubjectFinder(table, values)
        known = KnownThings(table, values, self._finder.name_parser, entries)
        self._countries = CountryLabeller(table, values, known, self._finder) if COUNTRY.attributes(table) else None
        self._states_facts = len(NAME.attributes(table)) == 1  # several kinds of name make a table of entities
        self._mentions = MentionFinder(table, values, self._finder.name_parser) if self._states_facts else None
        self._owners = OwnerLabeller(table, values, known, self._finder)
        self._links = LinkLabeller(table, values, self._finder)

    def with_owners(self, annotation: Annotation, add_labels: bool = True) -> Document:
        """A labelled entry as a document. Its title is the name of a thing, since it has an entry.

        Without `add_labels` the spans stay as they are, and gain no links.
        """
        entry = annotation.entry
        draft = self._draft(entry.id, entry.title, annotation, add_labels)
        if add_labels and self._countries:
            self._countries.apply(draft, keep_origins=True)
        self._owners.apply_to_entry(draft)
        if add_labels:
            self._finish(draft, entry)
        return draft.document

    def label_text(self, document: Document) -> Document:
        """Label a document that has no infobox."""
        title = self._name_in_title(document)
        annotation = self._label(Entry(str(document.id), title or "", [], [document.text]))
        draft = self._draft(document.id, title, annotation, add_labels=True)
        if self._countries:
            self._countries.apply(draft, keep_origins=False)
        if self._states_facts:
            self._owners.apply_to_text(draft)
        self._finish(draft, None)
        return draft.document

    def label_taught(self, document: Document, known: Set[str]) -> Document:
        """Label a document that a teacher has read. The rules supply the attributes that are not `known` to it."""
        draft = Draft(replace(document, title=self._name_in_title(document)), normalise(document.text), self._types)
        draft.refresh()
        draft.fullest = {s.thing: s.subject for s in document.spans if s.thing is not None and s.subject}
        self._owners.apply_to_taught(draft)
        if self._countries and all(label in known for label, kind in self._types.items() if kind is COUNTRY):
            self._countries.overrule(draft)
        if any(label not in known and not kind.is_relation for label, kind in self._types.items()):
            self._add_untaught(draft, self.label_text(document), known)
        self._links.apply(draft, None, known)
        return draft.document

    def _add_untaught(self, draft: Draft, ruled: Document, known: Set[str]) -> None:
        things_at = {name.start: name.thing for name in draft.names}
        names = (span for span in ruled.spans if self._types[span.label].is_subject and span.start in things_at)
        numbers = {name.thing: things_at[name.start] for name in names}
        for span in ruled.spans:
            if span.label not in known and draft.is_free(span.start, span.end):
                draft.add(span.start, span.end, span.label, str(span.evidence), numbers.get(span.thing))
        for start, end, labels in ruled.doubts:
            if untaught := [label for label in labels if label not in known and not self._types[label].is_relation]:
                draft.doubt(start, end, *untaught)
        draft.refresh()

    def _name_in_title(self, document: Document) -> str | None:
        return document.title if self._finder.titles.is_name(document.title, normalise(document.text)) else None

    def _finish(self, draft: Draft, entry: Entry | None) -> None:
        if self._countries:
            self._countries.reconcile(draft)
        self._links.apply(draft, entry)

    def has_candidate(self, sentence: Document) -> bool:
        """Whether a country, a date or a quantity stands unlabelled in a sentence, and so teaches what not to take."""
        text, values = mask_spans(normalise(sentence.text), sentence.spans), self._values
        has_country = any(len(country) > 1 for country in values.countries.find(text))
        return has_country or bool(values.quantities.find(text) or list(values.dates.find(text)))

    def _draft(self, identifier: str | int, title: str | None, annotation: Annotation, add_labels: bool) -> Draft:
        document = Document(identifier, title, annotation.source, list(annotation.spans), list(annotation.doubts))
        draft = Draft(document, annotation.text, self._types)
        draft.refresh()
        if add_labels and self._mentions:
            self._mentions.apply(draft)
        draft.fullest = self._finder.group_names(title, draft.masked, document.spans)
        return draft
