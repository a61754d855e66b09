"""Names that only the whole document shows to be names."""

import re

from annotate.cues import words_under
from annotate.distant.draft import Draft
from annotate.readers import Readers
from wuku.linking.names import QUOTED
from wuku.text.characters import HAN, LETTERS
from wuku.text.phrases import phrase_set
from wuku.text.segmentation import cut, word_across, word_class
from wuku.values.types import NAME, RELATION

_IN_CODE = re.compile(f"[{LETTERS}0-9-]")
_QUOTED = re.compile(QUOTED)
_HAN = re.compile(f"[{HAN}]+")
_OPENING, _CLOSING = '“"‘', '”"’'
_LONGEST_WORD = 6


class MentionFinder:
    def __init__(self, readers: Readers) -> None:
        table = readers.table
        self._label = NAME.attributes(table)[0].name
        self._parser, self._countries = readers.names, readers.values.countries
        nouns = table.words_for("noun", *NAME.attributes(table))
        markers = {word for row in RELATION.attributes(table) for word in words_under(table, "marker", row.name)}
        self._markers, self._single_markers = phrase_set(table.words_for("marker")), markers
        self._nouns, self._marking_nouns = phrase_set(nouns), phrase_set(markers.intersection(nouns))

    def apply(self, draft: Draft) -> None:
        self._split_pairs(draft)
        self._add_named_after_places(draft)
        draft.refresh()
        self._add_repeats(draft)
        draft.refresh()

    def _split_pairs(self, draft: Draft) -> None:
        """黄蜂级“拳师”号 names a class and a ship."""
        for name in draft.names:
            quoted = _QUOTED.search(draft.text, name.start + 2, name.end)
            if quoted and (first := self._markers.ending_at(draft.text, quoted.start())):
                second = self._markers.starting_at(draft.text, quoted.end())
                if second and (first in self._single_markers) != (second in self._single_markers):
                    end, name.end = name.end, quoted.start()
                    name.text = draft.document.text[name.start : name.end]
                    draft.add(name.end, end, name.label, str(name.evidence))

    def _add_named_after_places(self, draft: Draft) -> None:
        """南昌舰: a place or a person, and a noun that can mark a name by itself."""
        text = draft.masked
        for start, end in self._marking_nouns.spans(text):
            word = (cut(text[max(0, start - _LONGEST_WORD) : start]) or ("",))[-1]
            is_proper = len(word) > 1 and _HAN.fullmatch(word) and word_class(word).startswith(("ns", "nr"))
            is_whole = not word_across(text, end) and not self._nouns.ending_at(text, end)[1:]
            if is_proper and is_whole and word not in self._countries and draft.is_free(start - len(word), end):
                draft.add(start - len(word), end, self._label, "named after a place or a person")

    def _add_repeats(self, draft: Draft) -> None:
        """A name is one wherever it recurs, and so is its nickname in quotation marks."""
        spellings = {draft.text[name.start : name.end] for name in draft.names}
        nicknames = {core for spelling in spellings for core in self._parser.parse(spelling).cores if len(core) > 1}
        is_bare = dict.fromkeys(nicknames, False) | {name: True for name in spellings if len(name) > 2}
        text = draft.masked
        recurring = [name for name in is_bare if name in text]  # mostly none, and a matcher is slow to build
        for start, end in phrase_set(recurring).spans(text) if recurring else ():
            before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
            if before in _OPENING and after in _CLOSING:
                if noun := self._nouns.starting_at(text, end + 1):
                    start, end = start - 1, end + 1 + len(noun)
            elif not is_bare[text[start:end]] or _IN_CODE.match(before) or _IN_CODE.match(after):
                continue
            if draft.is_free(start, end):
                draft.add(start, end, self._label, "named elsewhere in the text")
