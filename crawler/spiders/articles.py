"""`scrapy crawl articles`: the main text of news and blog pages, by address."""

from crawler.names import Name, read_names
from crawler.options import is_web_address
from crawler.parsers.article import parse_article
from crawler.parsers.page import Page
from crawler.spiders.base import BaseSpider
from wuku.errors import InputError, WukuError

_ADDRESS_COLUMNS = ("url", "urls", "link", "网址", "链接")


class ArticlesSpider(BaseSpider):
    name = "articles"
    arguments = ("urls", "encoding")

    async def list_names(self) -> list[Name]:
        if not self.options.urls:
            raise WukuError("name a file of addresses, one a line, with -a urls=FILE")
        names = read_names(self.options.urls, _ADDRESS_COLUMNS, self.options.encoding)
        for name in names:
            if not is_web_address(name.text):
                raise InputError(self.options.urls, name.line, f"{name.text!r} is not an http or https address")
        return names

    async def find(self, name: Name) -> Page:
        return await self.read_entry(name.text, parse_article, name)
