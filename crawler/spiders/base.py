"""What all spiders do: take each name to a recorded outcome, and carry on where the last run ended."""

import asyncio
import hashlib
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import unquote

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider

from crawler.certificates import root_certificates
from crawler.entry_file import EntryFile
from crawler.fetching import MISSING, Fetcher, host_of
from crawler.names import Name
from crawler.options import is_web_address, read_options
from crawler.outcomes import Miss, Outcome, unparsed_on_error
from crawler.parsers.page import Page
from crawler.report import Report, say, showing_notes
from crawler.state import CrawlState, RawPage, Result
from wuku.errors import WukuError
from wuku.io.files import draft_of

Parsed = TypeVar("Parsed")


class BaseSpider(Spider):
    """A name can take several requests, each hanging on the last, so spiders await pages and have no callbacks."""

    site = ""  # the default base_url; empty for a spider that goes to many sites
    arguments: tuple[str, ...] = ()
    _given: dict[str, str]
    _feeds: dict[str, dict]
    _completed = False

    async def list_names(self) -> list[Name]:
        raise NotImplementedError

    async def find(self, name: Name) -> Page:
        """Return a page that has an entry, or raise Miss."""
        raise NotImplementedError

    def links(self, page: Page) -> tuple[str, ...]:
        """The addresses to visit at the next link depth."""
        return ()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **given: Any) -> Self:
        spider = super().from_crawler(crawler, *args)
        spider._given, spider._feeds = given, crawler.settings.getdict("FEEDS")
        # Scrapy's exporter would truncate the file or double its entries, so -o only names our own output.
        crawler.settings["FEEDS"].clear()
        crawler.signals.connect(spider._set_exit, signals.engine_stopped)
        return spider

    def _set_exit(self) -> None:
        """After Ctrl-C, Scrapy would exit as if all were done."""
        if not self._completed:
            self.crawler.stats.set_value("finish_reason_error", True)

    async def start(self) -> AsyncIterator[Any]:
        try:
            with ExitStack() as resources:
                resources.enter_context(showing_notes())
                self._open(resources)
                try:
                    await self._crawl([name for name in await self.list_names() if name in self.options.shard])
                finally:
                    if self.report.expected:
                        self.report.finish(self.options.output, self.folder / f"{self.name}-outcomes.csv")
        except (WukuError, OSError, sqlite3.DatabaseError) as error:
            place = f"{self.folder / self.name}.sqlite: " if isinstance(error, sqlite3.DatabaseError) else ""
            say(
                f"Error: {place}{error}".replace("--encoding ", "-a encoding=").replace(
                    "--encoding", "-a encoding=NAME"
                )
            )
            raise CloseSpider("bad_input", error=True) from error
        reasons = [f"Stopped at {name}: {host.given_up}." for name, host in self.fetcher.hosts.items() if host.given_up]
        if reasons or (self.report.results and not self.report.counts[Outcome.SAVED]):
            self.report.explain_failure(reasons or ["No name gave an entry."])
            raise CloseSpider("stopped", error=True)
        self._completed = not self.stopping
        return
        yield  # Scrapy wants a generator

    def _open(self, resources: ExitStack) -> None:
        self.options = read_options(self._given, self.arguments, self.site, self._feeds)
        self.folder = Path(self.settings["CRAWL_DIR"])
        self.entries = resources.enter_context(EntryFile(self.options.output))
        self._state = resources.enter_context(closing(CrawlState(self.folder / f"{self.name}.sqlite")))
        self.earlier = self._state.results()
        resources.enter_context(root_certificates())
        self.fetcher = Fetcher(self.crawler, self._state)
        self.report = Report(self.name, self.settings.getfloat("PROGRESS_SECONDS"))

    @property
    def stopping(self) -> bool:
        given_up = self.site and any(host.given_up for host in self.fetcher.hosts.values())
        return bool(given_up) or not self.crawler.engine.running

    async def read(self, address: str, parse: Callable[[str], Parsed], name: Name) -> tuple[Parsed, str]:
        """Fetch and parse a path on the site or a whole address. Also return the address that it led to."""
        url = self.options.base_url + address if address.startswith("/") else address
        if not is_web_address(url) or (self.site and host_of(url) != host_of(self.options.base_url)):
            raise Miss(Outcome.FAILED, f"{address} is not an address on {self.options.base_url or 'the web'}")
        earlier = self.earlier.get(name.text)
        raw = await self.fetcher.fetch(url, afresh=bool(earlier and earlier.outcome in self.options.refetch))
        if raw.status in MISSING or self.is_error_page(raw.url):
            raise Miss(Outcome.NOT_FOUND, f"no page at {unquote(url)}")
        try:
            with unparsed_on_error():
                return parse(raw.text), raw.url
        except Miss as miss:
            if miss.outcome is not Outcome.UNPARSED:
                raise
            raise Miss(miss.outcome, f"{miss}; kept as {self._set_aside(raw)}") from miss

    async def read_entry(self, address: str, parse: Callable[[str], Page], name: Name) -> Page:
        page, url = await self.read(address, parse, name)
        if page.entry:
            page.entry.extra["url"] = url
        return page

    def is_error_page(self, url: str) -> bool:
        """Whether the site sends missing pages to this address."""
        return False

    def record(self, result: Result) -> None:
        self._state.record(result)
        self.report.add(result)

    def _set_aside(self, raw: RawPage) -> Path:
        path = self.folder / "unparsed" / f"{self.name}-{hashlib.sha256(raw.url.encode()).hexdigest()[:16]}.html"
        with draft_of(path) as draft:
            draft.write_bytes(raw.body)
        return path

    async def _crawl(self, names: list[Name]) -> None:
        # Untried names go first, then the longest untried, so that a few hopeless ones cannot stop every run.
        turn = {name: number for number, name in enumerate(self.earlier)}
        for _ in range(self.options.link_depth + 1):
            self.report.expected.update(name.text for name in names)
            queue = iter(sorted(filter(self._is_open, names), key=lambda name: turn.get(name.text, -1)))
            workers = self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
            await asyncio.gather(*(self._work(queue) for _ in range(workers)))
            links = dict.fromkeys(link for result in self.report.results.values() for link in result.links)
            names = [Name(link) for link in links if link not in self.report.expected]
            if not names:
                return

    def _is_open(self, name: Name) -> bool:
        """Count a name whose entry is in the output already. Any other is tried, from kept pages where it has some."""
        earlier = self.earlier.get(name.text)
        if earlier and earlier.outcome is Outcome.SAVED and earlier.entry in self.entries.ids:
            self.report.add(earlier)
            return False
        return True

    async def _work(self, queue: Iterator[Name]) -> None:
        while not self.stopping and (name := next(queue, None)):
            try:
                page = await self.find(name)
            except Miss as miss:
                self.record(Result(name.text, miss.outcome, str(miss)))
            else:
                assert page.entry
                # The entry goes first: after a kill between the two steps, its id keeps it from being doubled.
                self.report.new_entries += self.entries.add(page.entry)
                self.record(Result(name.text, Outcome.SAVED, page.remark, page.entry.id, self.links(page)))
            await asyncio.sleep(0)  # kept pages need no network, and Ctrl-C has to get through
