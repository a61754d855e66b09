"""Looking a name up in an encyclopedia: candidate titles, senses and infobox links."""

from urllib.parse import unquote

from crawler.candidates import candidate_titles
from crawler.domain import load_domain
from crawler.names import STARTER_NAMES, Name, read_names
from crawler.outcomes import Miss, Outcome
from crawler.parsers.page import Page
from crawler.senses import ambiguous, choose_sense
from crawler.spiders.base import BaseSpider


class EncyclopediaSpider(BaseSpider):
    arguments: tuple[str, ...] = ("names", "encoding", "base_url", "table", "link_depth")

    def path_of(self, title: str) -> str:
        raise NotImplementedError

    def parse_page(self, html: str) -> Page:
        raise NotImplementedError

    async def list_names(self) -> list[Name]:
        self.domain = load_domain(self.options.table)
        if self.options.names:
            return read_names(self.options.names, encoding=self.options.encoding)
        return [] if self.options.categories else read_names(STARTER_NAMES)

    def links(self, page: Page) -> tuple[str, ...]:
        # Decoded for the reader of the outcomes, except where that would change the address.
        paths = (path for key, path in page.links if key in self.domain.link)
        return tuple(path if set(unquote(path)) & set("?#%") else unquote(path) for path in paths)

    async def find(self, name: Name) -> Page:
        """The first candidate that is an entry wins. A block or failure ends the search, as it may hide that one."""
        if name.is_address:
            return await self._single_sense(name.text, name)
        titles = candidate_titles(name.text, self.domain)
        default: Page | None = None
        doubt: Miss | None = None
        for title in titles:
            try:
                page = await self.read_entry(self.path_of(title), self.parse_page, name)
                sense = choose_sense(page, name, self.domain) if page.other_senses else page.sense
                if sense is page.sense:
                    return page
                if sense:
                    return await self._single_sense(sense.path, name)
                if not page.entry or title != name.text:
                    raise ambiguous(page.other_senses)
                default = page
            except Miss as miss:
                if miss.outcome is Outcome.AMBIGUOUS:
                    doubt = doubt or miss
                elif miss.outcome is not Outcome.NOT_FOUND:
                    raise
        if default:
            default.remark = "no sense is known to be in the domain; this is the site's default one"
            return default
        raise doubt or Miss(Outcome.NOT_FOUND, f"tried {' | '.join(titles)}")

    async def _single_sense(self, address: str, name: Name) -> Page:
        page = await self.read_entry(address, self.parse_page, name)
        if not page.entry:
            raise ambiguous(page.other_senses)
        return page
