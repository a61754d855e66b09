"""Superscripts in plain text."""

import re

CITATION = re.compile(r"\s*[\[［].*[\]］]\s*", re.DOTALL)
_RAISED = str.maketrans("0123456789-−+./", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺˙ᐟ")


def raised(text: str) -> str:
    """Superscript as plain text, so that 10⁵ does not become 105. A citation mark is left out."""
    return "" if CITATION.fullmatch(text) else text.translate(_RAISED)
