"""`scrapy crawl huanqiu`: names, attribute tables and summaries of the Huanqiu weapon catalogue."""

from crawler.domain import load_domain
from crawler.names import Name
from crawler.parsers.huanqiu import parse_huanqiu, parse_huanqiu_list
from crawler.parsers.page import Page
from crawler.report import say
from crawler.spiders.base import BaseSpider
from crawler.spiders.listings import walk_listing
from wuku.io.sheets import write_rows

# The site's own sections, as its addresses spell them.
CATEGORIES = ("aircraft", "warship", "guns", "tank", "artillery", "missile", "spaceship", "explosive")


class HuanqiuSpider(BaseSpider):
    name = "huanqiu"
    site = "http://weapon.huanqiu.com"
    arguments = ("base_url", "table", "categories")

    async def list_names(self) -> list[Name]:
        self.domain = load_domain(self.options.table)
        self._categories: dict[Name, str] = {}
        for category in self.options.categories or CATEGORIES:
            for listing in await walk_listing(self, f"/weaponlist/{category}", parse_huanqiu_list, set()):
                self._categories.update(dict.fromkeys(listing.names, category))
        # A list page gives each address its name as the only hint.
        if rows := [(title, category) for name, category in self._categories.items() for title in name.hints]:
            path = self.folder / "huanqiu-names.csv"
            write_rows(path, ("name", "category"), rows)
            say(f"Wrote {len(rows):,} names to {path}, for -a names= of another spider.")
        return list(self._categories)

    async def find(self, name: Name) -> Page:
        category = self._categories[name]
        return await self.read_entry(name.text, lambda html: parse_huanqiu(html, self.domain, category), name)
