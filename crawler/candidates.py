"""Turning a catalogue name into the titles that an encyclopedia may use for it."""

import re
import unicodedata
from collections.abc import Iterator

from crawler.domain import Domain
from wuku.text.normalising import normalise

MAX_CANDIDATES = 12

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_QUOTES = re.compile('[“”"‘’]')
_NICKNAME = re.compile(r'(?<=[A-Za-z0-9])\s*[“"][^“”"]*[”"]')
_SPACE_BESIDE_HAN = re.compile(r"(?<=[一-鿿]) | (?=[一-鿿])")
# Not the slash of a designation (F/A-18, AN/APG-77), nor one between two Chinese words (基础/高级教练机).
_ALTERNATIVE = re.compile(r"(?<!(?<![A-Za-z0-9-])[A-Z])(?<!(?<![A-Za-z])AN)(?!(?<=[一-鿿])/[一-鿿])/")
_DESIGNATION = re.compile(r"^([A-Za-z]{1,4}|[一-鿿]{1,2})(-?)(?=\d)")


def candidate_titles(name: str, domain: Domain) -> list[str]:
    """The name itself, then its rewritings from the closest to the loosest."""
    tidy = _without_brackets(normalise(unicodedata.normalize("NFKC", name)))
    forms = [tidy, *_alternatives(tidy, domain)]
    if len(forms) > 1:
        forms.append(forms.pop(0))  # a list of alternatives is seldom a title
    plain = [_close_up(_QUOTES.sub("", form)) for form in forms]
    # Only a type noun keeps a name specific once its nickname is gone.
    short = [_close_up(_QUOTES.sub("", _NICKNAME.sub("", form))) for form in forms if domain.final_noun(form)]
    titles = [name, *(title for form in (*plain, *short) for title in (form, *_swapped(form, domain)))]
    titles[2:2] = [_close_up(forms[0])]
    titles += [_DESIGNATION.sub(lambda match: match[1] + ("" if match[2] else "-"), title) for title in titles[1:]]
    return [title for title in dict.fromkeys(titles) if title][:MAX_CANDIDATES]


def _without_brackets(name: str) -> str:
    while _BRACKETED.search(name):
        name = _BRACKETED.sub("", name)
    return name.strip()


def _close_up(name: str) -> str:
    return _SPACE_BESIDE_HAN.sub("", " ".join(name.split()))


def _alternatives(name: str, domain: Domain) -> list[str]:
    """Split CVN-72/林肯号/Lincoln 航空母舰 at its slashes; each part gets the type noun."""
    parts = [part.strip() for part in _ALTERNATIVE.split(name)]
    if len(parts) == 1:
        return []
    noun = domain.final_noun(name)
    # The "B" of 米格-21A/B names nothing by itself, and the bare "Somers" of 索墨斯级/Somers names too much.
    titles = [part if domain.final_noun(part) else part + noun for part in parts if len(part.removesuffix(noun)) > 2]
    return [title for title in titles if not re.fullmatch("[A-Za-z ]+", title)]


def _swapped(name: str, domain: Domain) -> Iterator[str]:
    for word, other in domain.swap.items():
        if name.endswith(word):
            yield name.removesuffix(word) + other
