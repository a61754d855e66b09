"""`scrapy crawl baike`: entries of Baidu Baike, by name."""

from urllib.parse import urlsplit

from crawler.parsers.baike import item_path, parse_baike
from crawler.parsers.page import Page
from crawler.spiders.encyclopedia import EncyclopediaSpider


class BaikeSpider(EncyclopediaSpider):
    name = "baike"
    site = "https://baike.baidu.com"

    def path_of(self, title: str) -> str:
        return item_path(title)

    def parse_page(self, html: str) -> Page:
        return parse_baike(html, self.domain)

    def is_error_page(self, url: str) -> bool:
        return urlsplit(url).path.endswith("/error.html")
