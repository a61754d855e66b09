"""Wikipedia is written in a mix of scripts and regional words. This gives what a reader in mainland China is shown."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from opencc import OpenCC

from crawler.domain import Domain

# -{ FLAGS | TEXT }-, where the text may hold templates. In F-{{nts|5}}, the hyphen and the braces open no rule.
_RULE = re.compile(r"-\{(?!\{(?!\{))(?:([A-Za-z; -]*+)\|)?((?:\{\{[^{}]*+\}\}|[^{}])*+)\}-")
_CHOICE = re.compile(r"(?:^|;)\s*(?:([^;:]+?)\s*=>\s*)?(zh(?:-[a-zA-Z]+)?)\s*:")
_MAINLAND = ("zh-cn", "zh-hans", "zh-sg", "zh-my", "zh")  # in the order in which MediaWiki falls back
_NESTING = 3


@cache
def _opencc() -> OpenCC:
    return OpenCC("t2s")


def simplified(text: str) -> str:
    return text if text.isascii() else _opencc().convert(text)


def _choices(rule: str) -> list[tuple[str | None, str, str]]:
    """(word to replace, if the rule goes one way; region; that region's word)"""
    _, *parts = _CHOICE.split(rule)
    return [(old, region.lower(), new.strip("; \n")) for old, region, new in zip(*[iter(parts)] * 3, strict=True)]


def mainland_choice(rule: str) -> str:
    """导弹, of zh-tw:飛彈; zh-cn:导弹. A text that offers no choice stands as it is."""
    words = {region: word for _, region, word in _choices(rule)}
    return next((words[region] for region in (*_MAINLAND, *words) if region in words), rule)


def resolve_rules(wikitext: str) -> tuple[str, list[str]]:
    """Put its mainland word in the place of each -{…}-, and list the rules that hold for the whole page.

    This comes before parsing, or the bar of -{A|…}- would end a template's parameter.
    """
    rules = []

    def resolve(match: re.Match[str]) -> str:
        flags = {flag.strip() for flag in (match[1] or "").split(";")}
        if flags & {"A", "H"}:
            rules.append(match[2])
        if flags & {"H", "T", "-"}:
            return "<nowiki/>"
        return match[2] if "R" in flags else mainland_choice(match[2])

    for _ in range(_NESTING):
        wikitext = _RULE.sub(resolve, wikitext)
    return wikitext, rules


@lru_cache(maxsize=16)
def _replacer(pairs: tuple[tuple[str, str], ...]) -> Callable[[str], str]:
    """The longest word wins, so a word that maps to itself shields the shorter ones in it."""
    words = dict(pairs)
    pattern = re.compile("|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True))) or "(?!)")
    return lambda text: pattern.sub(lambda match: words[match[0]], text)


class Converter:
    """Applies a page's own rules, then simplifies the characters, then applies the table's `mainland` rows."""

    def __init__(self, domain: Domain, rules: Iterable[str]) -> None:
        words: dict[str, str] = {}
        for rule in rules:
            choices = _choices(rule)
            both_ways = {region: word for old, region, word in choices if not old}
            if chosen := next(filter(None, map(both_ways.get, _MAINLAND)), None):
                words |= dict.fromkeys(both_ways.values(), chosen)
            words |= {old: word for old, region, word in choices if old and region == "zh-cn"}
        self._page_words = _replacer(tuple(words.items()))
        self._table_words = _replacer(tuple(domain.mainland.items()))

    def __call__(self, text: str) -> str:
        return self._table_words(simplified(self._page_words(text)))
