"""How large a record may be. The crawler writes no entry that labelling or extraction would refuse."""

from wuku.records import Document, Entry

MAX_TEXT, MAX_INFOBOX = 1_000_000, 100_000  # characters
MAX_PAGE, MAX_WHOLE_JSON = 20_000_000, 100_000_000  # of files that are parsed whole
MAX_TITLE = 1000  # a title, like an id, is repeated in each of its facts


def check_size(record: Entry | Document) -> None:
    sizes = [("title", len(record.title or ""), MAX_TITLE), ("text", len(record.text), MAX_TEXT)]
    if isinstance(record, Entry):
        sizes.append(("infobox", sum(len(key) + len(value) for key, value in record.infobox), MAX_INFOBOX))
    else:
        sizes.append(("id", len(str(record.id)), MAX_TITLE))
    for part, size, limit in sizes:
        if size > limit:
            raise ValueError(f"the {part} is longer than the limit of {limit:,} characters")
