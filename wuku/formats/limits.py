"""How large an entry may be. The crawler writes none that labelling would refuse."""

from wuku.records import Entry

MAX_TITLE, MAX_INFOBOX, MAX_TEXT = 1000, 100_000, 1_000_000  # characters


def excess(entry: Entry) -> str | None:
    """Which limit the entry is over, if any."""
    for part, size, limit in (
        ("title", len(entry.title), MAX_TITLE),
        ("infobox", sum(len(key) + len(value) for key, value in entry.infobox), MAX_INFOBOX),
        ("text", sum(map(len, entry.paragraphs)) + len(entry.paragraphs) - 1, MAX_TEXT),
    ):
        if size > limit:
            return f"the entry's {part} is longer than the limit of {limit:,} characters"
    return None
