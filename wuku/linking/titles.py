"""Telling a title that names a thing from a headline."""

import re
from collections.abc import Iterable

from wuku.linking.names import QUOTED, without_sense
from wuku.table import Table
from wuku.text.characters import HAN
from wuku.text.normalising import key_of, normalise
from wuku.text.phrases import Phrases, occurrences, phrase_set
from wuku.text.sentences import CLAUSE_ENDS
from wuku.values.types import DATE, ORGANISATION, attributes_where

_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_QUOTED = re.compile(QUOTED)
_TRANSLITERATED = re.compile(f"[{HAN}]{{1,5}}(?:[·-][{HAN}]{{1,5}})+")
_PUNCTUATED = re.compile(f"[{HAN}”] ?(?:[{CLAUSE_ENDS}:|]|--)|[:!?] ?[{HAN}“]")
_SPACED = re.compile(f"[{HAN}”] +[{HAN}“]")
_COMPARES = re.compile("[0-9](?:与|对比|对阵|大战| ?(?i:vs)(?![A-Za-z-])|[来去]?了$)")
_ENGLISH_SENTENCE = re.compile("(?:(?<![A-Za-z])[a-z]{2,} [^a-z]*){3}[a-z]")
_AROUND_A_NAME = re.compile(f"([{HAN}]{{2}})_.*|_([{HAN}]{{2,}})")
_HAN = re.compile(f"[{HAN}]")
_CODE = re.compile("[0-9A-Za-z]")
_LONGEST = 200
# Chinese characters that the table's words do not account for
_MOST_IN_A_FREE_NAME, _LONGEST_NICKNAME = 10, 6
_MOST_BEFORE_A_NOUN, _MOST_WITHOUT_A_NOUN, _MOST_WITH_A_VERB = 9, 6, 4


class TitleReader:
    """Where a table has markers (型, 级), names are built of codes and type nouns. Elsewhere, as with films, a name may
    be any phrase, and only its length tells it from a headline.
    """

    def __init__(self, table: Table) -> None:
        named, dates = attributes_where(table, lambda kind: kind.is_designation), DATE.attributes(table)
        nouns, markers = table.words_for("noun", *named), table.words_for("marker")
        verbs = [*(cue for row in dates for cue in row.after), *table.words_for("not after", *dates)]
        verbs += [word for role in ("hedge", "headline", "object") for word in table.words_for(role)]
        generic = [*nouns, *markers, *table.words_for("modifier", *named)]
        generic += [verb + marker for verb in verbs for marker in markers]  # 改进型
        self._is_verb = Phrases({verb: True for verb in verbs if len(verb) > 1} | dict.fromkeys(generic, False))
        self._headline_words = set(table.words_for("headline"))
        self._nouns, self._markers = phrase_set(nouns), phrase_set(markers)
        makers = (noun for row in ORGANISATION.attributes(table) for noun in table.words_for("noun", row))
        self._makers = phrase_set(noun for noun in makers if len(noun) > 1)
        forces = table.words_for("owner")
        self._actors = phrase_set(country + force for country in table.countries for force in forces)
        self._countries = phrase_set(table.countries)
        self._short_countries = {country for country in table.countries if len(country) == 1}
        self._after_initials = set(table.words_for("short country"))
        self._copulas = phrase_set(table.words_for("copula"), "(》,")

    def is_name(self, title: str | None, text: str = "", names: Iterable[str] = ()) -> bool:
        """Whether a title is the name of a thing.

        The normalised `text` can show that it is, by saying what the thing is, and so can the `names` found in it.
        """
        name = without_sense(normalise(title or "")).strip()
        if not name or len(name) > _LONGEST:
            return False
        words = _ASIDE.sub("", name).strip() or name
        keys = {key_of(_ASIDE.sub("", normalise(other))) for other in names}
        if key_of(words) in keys:
            return True
        if not self._markers.meanings:
            if self._is_short(words):
                return True
        elif self._is_designation(words) and not self._adds_words(words, text, keys):
            return True
        places = occurrences(text, name)
        return any(self._copulas.starting_at(text, end) and text[start - 1 : start] in "《\n" for start, end in places)

    def _adds_words(self, words: str, text: str, keys: set[str]) -> bool:
        """Whether the text has names of its own, and never uses the title's other words: 走近辽宁舰, 今日军情."""
        title = key_of(words)
        if inner := max((key for key in keys if key in title), key=len, default=""):
            around = _AROUND_A_NAME.fullmatch(title.replace(inner, "_", 1))
            added = "" if not around else around[1] or ("" if self._ends_in_noun(title) else around[2])
        else:
            opens_with_a_name = key_of(text[:_LONGEST]).startswith(tuple(keys))
            added = title if opens_with_a_name and not _CODE.search(title) else ""
        for known in (*self._is_verb.find(added), *self._countries.find(added)):
            added = added.replace(known, " ")
        pairs = [word[start : start + 2] for word in added.split() for start in range(len(word) - 1)]
        return bool(pairs) and not any(pair in text for pair in pairs)

    def _ends_in_noun(self, words: str) -> bool:
        return bool(self._nouns.ending_at(words, len(words)) or self._markers.ending_at(words, len(words)))

    def _without_nickname(self, quoted: re.Match[str]) -> str:
        """A nickname is short, and stands by a code or a noun. What else a title quotes is among its words."""
        before, after = quoted.string[: quoted.start()].rstrip(), quoted.string[quoted.end() :]
        if self._ends_in_noun(quoted.string) or _CODE.match(before[-1:]):
            return "_"
        return "_" if (after or len(before) < 2) and _length(quoted[0]) <= _LONGEST_NICKNAME else quoted[0]

    def _opens_as_news(self, words: str) -> bool:
        """Only a headline puts a country's initial before a kind of thing, or a quotation: 俄轰炸机…, 美推“…”."""
        if words[:1] not in self._short_countries or self._countries.starting_at(words, 0) != words[0]:
            return False
        if words[1:2] in self._after_initials or self._markers.starting_at(words, 1):  # 美制, 德式
            return False
        return len(self._nouns.starting_at(words, 1)) > 1 or "“" in words[1:3]

    def _is_short(self, words: str) -> bool:
        return all(_length(spelling) <= _MOST_IN_A_FREE_NAME for spelling in words.split("/"))

    def _is_designation(self, words: str) -> bool:
        if _PUNCTUATED.search(words) or _COMPARES.search(words) or _ENGLISH_SENTENCE.search(words):
            return False
        if self._opens_as_news(words) or not self._headline_words.isdisjoint(
            self._is_verb.find(_QUOTED.sub("_", words))
        ):
            return False
        ends_in_noun = self._ends_in_noun(words)
        if ends_in_noun and (makers := self._makers.spans(words)):  # 米里设计局 米-2直升机
            words = words[makers[0][1] :].strip()
        words = _QUOTED.sub(self._without_nickname, words)
        known = self._is_verb.find(words)
        explained = sum(_length(word) for word in known if not self._is_verb[word])
        unexplained = max(0, _length(words) - explained) // (words.count("/") // 2 + 1)
        is_sentence = any(self._is_verb[word] for word in known) or self._actors.starting_at(words, 0)
        if is_sentence or _SPACED.search(words) and not ends_in_noun:
            return ends_in_noun and unexplained <= _MOST_WITH_A_VERB
        if words[:1] in self._short_countries or _SPACED.search(words):
            return unexplained <= _MOST_WITHOUT_A_NOUN
        return unexplained <= (_MOST_BEFORE_A_NOUN if ends_in_noun else _MOST_WITHOUT_A_NOUN)


def _length(words: str) -> int:
    """The Chinese characters in some words, where a foreign name such as 史密斯-韦森 counts as three."""
    return len(_HAN.findall(_TRANSLITERATED.sub("名名名", words)))
