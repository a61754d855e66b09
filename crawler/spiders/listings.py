"""Walking a list that runs over several pages."""

from collections.abc import Callable
from urllib.parse import unquote, urljoin

from crawler.names import Name
from crawler.outcomes import Miss
from crawler.parsers.page import Listing
from crawler.report import say
from crawler.spiders.base import BaseSpider
from crawler.state import Result


async def walk_listing(
    spider: BaseSpider, path: str, parse: Callable[[str], Listing], walked: set[str]
) -> list[Listing]:
    """Read all pages of the list that are not in `walked`. One that cannot be read gets an outcome, like a name."""
    listings = []
    urls = [spider.options.base_url + path]
    while urls and not spider.stopping:
        url = urls.pop(0)
        if url in walked:
            continue
        walked.add(url)
        name = Name(unquote(url.removeprefix(spider.options.base_url)))
        try:
            listing, reached = await spider.read(url, parse, name)
        except Miss as miss:
            spider.record(Result(name.text, miss.outcome, str(miss)))
            continue
        say(f"{spider.name}: {name.text} lists {len(listing.names)} names")
        listings.append(listing)
        urls += [urljoin(reached, link) for link in listing.more_pages]
    return listings
