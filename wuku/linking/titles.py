"""Telling a title that names a thing from a headline."""

import re

from wuku.linking.names import QUOTED, without_sense
from wuku.table import Table
from wuku.text.characters import HAN
from wuku.text.normalising import normalise
from wuku.text.phrases import Phrases, occurrences, phrase_set

_ASIDE = re.compile(rf"\([^()]*\)|\[[^\[\]]*\]|《[^《》]*》|{QUOTED}")
_TRANSLITERATED = re.compile(f"[{HAN}]{{1,6}}(?:·[{HAN}]{{1,6}})+")
_BREAK = re.compile(f"[,:;!?]|[{HAN}] +[{HAN}]")
_HAN = re.compile(f"[{HAN}]")
_LONGEST = 200
# Chinese characters that the table's nouns and modifiers do not account for
_MOST_UNEXPLAINED, _MOST_WITH_A_BREAK = 9, 8
_MOST_BEFORE_A_NOUN = 8


class TitleReader:
    def __init__(self, table: Table) -> None:
        named = table.of_type("name", "part")
        nouns = table.words_for("noun", *named)
        generic = [*nouns, *table.words_for("modifier", *named), *table.words_for("marker")]
        dates = table.of_type("date")
        verbs = [*(cue for row in dates for cue in row.after), *table.words_for("not after", *dates)]
        verbs += table.words_for("hedge") + table.words_for("headline")
        # Where names end in a type noun, they are no phrases; a film may be called anything.
        self._has_designations = bool(table.words_for("marker"))
        is_verb = {verb: True for verb in verbs if len(verb) > 1 and self._has_designations}
        self._words = Phrases(is_verb | dict.fromkeys(generic, False))
        self._nouns = phrase_set(nouns)
        self._copulas = phrase_set(table.words_for("copula"), "(》")

    def is_name(self, title: str | None, text: str = "") -> bool:
        """Whether a title is the name of a thing. The normalised `text` can show it, by saying what the thing is."""
        name = without_sense(normalise(title or "")).strip()
        if not name or len(name) > _LONGEST:
            return False
        return self._is_shaped_like_name(name) or any(
            self._copulas.starting_at(text, end) and text[start - 1 : start] in "《\n"
            for start, end in occurrences(text, name)
        )

    def _is_shaped_like_name(self, name: str) -> bool:
        words = _ASIDE.sub("/", name)
        known = self._words.find(words)
        ends_in_noun = bool(self._nouns.ending_at(words, len(words)))
        has_verb = any(self._words[word] for word in known)
        unexplained = len(_HAN.findall(words)) - sum(len(_HAN.findall(word)) for word in known if not self._words[word])
        unexplained -= sum(max(0, len(match) - 4) for match in _TRANSLITERATED.findall(words))
        if has_verb:  # 装甲回收车 and 试验机 hold verbs, and little else
            return ends_in_noun and unexplained <= 4 and not _BREAK.search(words)
        if _BREAK.search(words):
            return unexplained <= _MOST_WITH_A_BREAK
        return unexplained <= (_MOST_BEFORE_A_NOUN if self._has_designations else _MOST_UNEXPLAINED)
