"""Numbers in digits and in Chinese numerals."""

import re
from functools import lru_cache


@lru_cache(maxsize=4096)
def parse_number(text: str) -> float | None:
    """Read 1,250.5, 1万2千, 两千五百 or 一九八九."""
    if text.isascii():
        return float(text.replace(",", "").replace(" ", ""))
    if mixed := re.fullmatch("([0-9]+)万([0-9]+)(千?)", text):
        return int(mixed[1]) * 1e4 + int(mixed[2]) * (1e3 if mixed[3] else 1)
    import cn2an  # slow to import, and most numbers are digits

    try:
        return float(cn2an.cn2an(text.replace("〇", "零"), "smart"))
    except (ValueError, KeyError, IndexError):
        return None
