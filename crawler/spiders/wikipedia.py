"""`scrapy crawl wikipedia`: articles of Chinese Wikipedia, by name or by category."""

import re

from crawler.names import Name
from crawler.parsers.page import Page
from crawler.parsers.wikipedia import SITE, article_path, parse_category, parse_wikipedia
from crawler.report import say
from crawler.spiders.encyclopedia import EncyclopediaSpider
from crawler.spiders.listings import walk_listing

_CATEGORY_PREFIX = re.compile("^(category|分类|分類)[:：]", re.IGNORECASE)


class WikipediaSpider(EncyclopediaSpider):
    name = "wikipedia"
    site = SITE
    arguments = (*EncyclopediaSpider.arguments, "categories", "category_depth")

    def path_of(self, title: str) -> str:
        return article_path(title)

    def parse_page(self, html: str) -> Page:
        return parse_wikipedia(html, self.domain)

    async def list_names(self) -> list[Name]:
        names = {name.text: name for name in await super().list_names()}
        if not self.settings["CONTACT"]:
            say("Wikipedia asks crawlers for a contact: add -s CONTACT=<your e-mail address or URL>.")
        level = [self.path_of("Category:" + _CATEGORY_PREFIX.sub("", title)) for title in self.options.categories]
        walked: set[str] = set()  # categories form cycles
        for _ in range(self.options.category_depth + 1):
            listings = [page for path in level for page in await walk_listing(self, path, parse_category, walked)]
            names |= {name.text: name for listing in listings for name in listing.names if name.text not in names}
            if not (level := [path for listing in listings for path in listing.sublists]):
                break
        return list(names.values())
