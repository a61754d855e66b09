"""Wikipedia's XML dumps and exports, plain or compressed, a page at a time."""

import bz2
import gzip
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from wuku.errors import InputError

_OPENERS: dict[str, Callable[..., Any]] = {".bz2": bz2.open, ".gz": gzip.open}


def read_articles(path: Path) -> Iterator[tuple[int | None, str, str]]:
    """Stream (line, title, latest wikitext) of the articles, without redirects and other namespaces."""
    with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
        pages = etree.iterparse(file, tag="{*}page", resolve_entities=False)
        try:
            for _, page in pages:
                texts = page.findall("{*}revision/{*}text")
                if texts and page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None:
                    yield page.sourceline, page.findtext("{*}title", ""), texts[-1].text or ""
                page.clear()
                while page.getprevious() is not None:  # or the emptied pages would pile up under the root
                    del page.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise InputError(path, error.lineno, f"is not well-formed XML ({error.msg})") from error
        except (EOFError, OSError) as error:
            raise InputError(path, None, f"is damaged or incomplete ({error})") from error
    if etree.QName(pages.root).localname != "mediawiki":
        raise InputError(path, None, "is XML, but not a MediaWiki dump")
