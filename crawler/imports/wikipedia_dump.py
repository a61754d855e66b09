"""Wikipedia's XML dumps and exports, plain or compressed, a page at a time."""

import bz2
import gzip
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from wuku.errors import InputError

_OPENERS: dict[str, Callable[..., Any]] = {".bz2": bz2.open, ".gz": gzip.open}


def read_articles(path: Path) -> Iterator[tuple[int | None, str, str]]:
    """Stream (line, title, latest wikitext) of the articles, without redirects and other namespaces."""
    with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
        try:
            _, root = next(etree.iterparse(file, ["start"], resolve_entities=False))
            if etree.QName(root).localname != "mediawiki":
                raise InputError(path, None, "is XML, but not a MediaWiki dump")
            file.seek(0)
            for _, item in etree.iterparse(file, tag=("{*}page", "{*}revision", "{*}logitem"), resolve_entities=False):
                if item.tag.endswith("page") and _is_article(item):
                    yield item.sourceline, item.findtext("{*}title", ""), item.findtext("{*}revision/{*}text", "")
                earlier = item.getprevious()
                if earlier is not None and earlier.tag == item.tag:  # or pages, or a page's history, would pile up
                    item.getparent().remove(earlier)
        except etree.XMLSyntaxError as error:
            raise InputError(path, error.lineno, f"is not well-formed XML ({error.msg})") from error
        except (EOFError, OSError, zlib.error) as error:
            raise InputError(path, None, f"is damaged or incomplete ({error})") from error


def _is_article(page: etree._Element) -> bool:
    has_text = page.find("{*}revision/{*}text") is not None
    return has_text and page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None
