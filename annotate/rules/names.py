"""Names and parts."""

import re
from collections.abc import Iterator, Sequence

from annotate.cues import Siblings
from annotate.matching.names import Name, NameFinder
from annotate.rules.aliases import BRACKET
from annotate.rules.interface import Domain, Passage, Proposal, Settled
from wuku.table import Attribute
from wuku.text.normalising import key_of
from wuku.text.phrases import occurrences, phrase_set
from wuku.text.sentences import SENTENCE_ENDS
from wuku.values.types import ALIAS, FOREIGN, NAME, PART

_CLOSING_REMARK = re.compile(r"(?<=.) ?\([^()]*\)$")
_CLOSES = re.compile("[),;或]")


class NameRule:
    def __init__(self, domain: Domain, siblings: Siblings) -> None:
        table, self._parser, self._siblings = domain.table, domain.name_parser, siblings
        self._names, self._aliases = NAME.attributes(table), ALIAS.attributes(table)[:1]
        self._finder = NameFinder(table, domain.gazetteer, domain.cores(*siblings.rows), domain.values)
        self._introducers = domain.siblings(ALIAS, FOREIGN).before
        self._prefixes = {row: tuple(table.own_words("prefix", row)) for row in self._names}
        self._part_nouns = phrase_set(table.own_words("noun", *PART.attributes(table)))
        self._copulas = phrase_set(table.words_for("copula"))

    def propose(self, passage: Passage, settled: Settled) -> Iterator[Proposal]:
        text, title, own = passage.text, _CLOSING_REMARK.sub("", passage.title), self._parser.parse(passage.title)
        last_end, alias_end = -2, 0
        for name in self._finder.find(text, title, own, settled.taken, passage.quantities):
            start, end = name[:2]
            opens_bracket = text[start - 1 : start] == "("
            follows_alias = settled.ending.get(start - 1 - (text[start - 2 : start - 1] == "”")) is ALIAS
            if start < alias_end or opens_bracket and follows_alias:  # the bracket's own rule reads it whole
                continue
            if name.certain and self._aliases and opens_bracket and start == last_end + 1 and _CLOSES.match(text, end):
                yield Proposal(start, end, self._aliases, "bracket after a name")
                continue
            cues, barred = self._siblings.beside(text, start, end)
            rows = [row for row in self._attributes(passage, name) if row not in barred]
            head = key_of(text[start:end])[:4] if rows != self._names[:1] else None
            pairs = [pair for pair in passage.pairs_of(rows) if head in key_of(pair.value)] if head else []
            note = name.note if rows else "name of something else"
            yield Proposal(start, end, rows, note, pairs, cues, name.certain, holds=False)
            if name.certain:
                last_end, alias_end = end, bracket.end() if (bracket := BRACKET.match(text, end)) else 0
        for end, inside in occurrences(text, "("):
            has_alias = end and (BRACKET.match(text, end) or self._introducers.starting_at(text, inside))
            if has_alias and self._names and (opening := self._finder.opening_name(text, end)) is not None:
                yield Proposal(opening, end, self._names[:1], "opens a sentence, and has an alias", holds=False)

    def _attributes(self, passage: Passage, name: Name) -> Sequence[Attribute]:
        """Those of its type noun, or else of its prefix. A part is a name where the text is about the part itself."""
        text = passage.text
        is_subject = name.noun in self._part_nouns and (
            self._part_nouns.find(passage.title)
            or text[name.start - 1 : name.start] in SENTENCE_ENDS
            or self._copulas.starting_at(text, name.end)
        )
        if name.noun and not is_subject:
            return self._finder.nouns[name.noun]
        return [row for row in self._names if text.startswith(self._prefixes[row], name.start)] or self._names
