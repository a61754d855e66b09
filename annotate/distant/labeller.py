"""The rules' labels, with owners, operators and links added from the whole corpus of infoboxes."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import replace
from functools import partial

from annotate.annotation import Annotation
from annotate.distant.countries import CountryLabeller
from annotate.distant.draft import Draft
from annotate.distant.known import KnownThings
from annotate.distant.links import LinkLabeller
from annotate.distant.mentions import MentionFinder
from annotate.distant.owners import OwnerLabeller
from annotate.readers import Readers
from annotate.resolver import Resolver
from wuku.records import Document, Entry
from wuku.text.normalising import normalise
from wuku.values.types import COUNTRY, NAME, types_by_label

_Step = Callable[[Draft], None]


class DistantLabeller:
    """Like the rules, each step reads all the documents that it is given before the next step begins."""

    def __init__(self, readers: Readers, entries: Iterable[Entry], rules: Resolver) -> None:
        table, known = readers.table, KnownThings(readers, entries)
        self._readers, self._rules, self._types = readers, rules, types_by_label(table)
        self._countries = CountryLabeller(readers, known) if COUNTRY.attributes(table) else None
        self._states_facts = len(NAME.attributes(table)) == 1  # several kinds of name make a table of entities
        self._mentions = MentionFinder(readers) if self._states_facts else None
        self._owners = OwnerLabeller(readers, known)
        self._links = LinkLabeller(readers)

    def with_owners(self, annotations: Iterable[Annotation], add_labels: bool = True) -> list[Document]:
        """Labelled entries as documents. An entry's title is the name of a thing.

        Without `add_labels` the spans stay as they are, and gain no links.
        """
        drafts = [self._draft(item.entry.id, item.entry.title, item, item.entry) for item in annotations]
        owning = self._owners.apply_to_entry
        return _apply(self._steps(owning, keep_origins=True) if add_labels else [self._group_names, owning], drafts)

    def label_texts(self, documents: Sequence[Document]) -> list[Document]:
        """Label documents that have no infobox."""
        titles = [(document, self._name_in_title(document)) for document in documents]
        annotations = self._rules.label_all(Entry(str(item.id), title or "", [], [item.text]) for item, title in titles)
        drafts = [self._draft(item.id, title, ruled) for (item, title), ruled in zip(titles, annotations, strict=True)]
        owning = self._owners.apply_to_text if self._states_facts else None
        return _apply(self._steps(owning, keep_origins=False), drafts)

    def _steps(self, owning: _Step | None, keep_origins: bool) -> list[_Step | None]:
        mentions, countries = self._mentions, self._countries
        return [
            mentions.apply if mentions else None,
            self._group_names,
            partial(countries.apply, keep_origins=keep_origins) if countries else None,
            owning,
            countries.reconcile if countries else None,
            self._links.apply,
        ]

    def label_taught(self, documents: Sequence[Document], known: Set[str]) -> list[Document]:
        """Label documents that a teacher has read. The rules supply the attributes that are not `known` to it."""
        drafts = [self._taught(document, known) for document in documents]
        if any(label not in known and not kind.is_relation for label, kind in self._types.items()):
            for draft, ruled in zip(drafts, self.label_texts(documents), strict=True):
                self._add_untaught(draft, ruled, known)
        return _apply([partial(self._links.apply, known=known)], drafts)

    def _taught(self, document: Document, known: Set[str]) -> Draft:
        draft = Draft(replace(document, title=self._name_in_title(document)), normalise(document.text), self._types)
        draft.refresh()
        draft.fullest = {s.thing: s.subject for s in document.spans if s.thing is not None and s.subject}
        self._owners.apply_to_taught(draft)
        if self._countries and all(label in known for label, kind in self._types.items() if kind is COUNTRY):
            self._countries.overrule(draft)
        return draft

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
        is_name = self._readers.subjects.titles.is_name(document.title, normalise(document.text))
        return document.title if is_name else None

    def _draft(self, identifier: str | int, title: str | None, ruled: Annotation, entry: Entry | None = None) -> Draft:
        document = Document(identifier, title, ruled.source, list(ruled.spans), list(ruled.doubts))
        draft = Draft(document, ruled.text, self._types, entry)
        draft.refresh()
        return draft

    def _group_names(self, draft: Draft) -> None:
        draft.fullest = self._readers.subjects.group_names(draft.document.title, draft.masked, draft.document.spans)


def _apply(steps: Iterable[_Step | None], drafts: list[Draft]) -> list[Document]:
    for step in filter(None, steps):
        for draft in drafts:
            step(draft)
    return [draft.document for draft in drafts]
