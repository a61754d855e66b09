"""The `crawler` program."""

from crawler.commands.import_ import import_
from wuku.commands.cli import Program

main = Program("crawler", "Make entries of saved pages and dumps. To crawl a site, run `scrapy crawl`.", [import_])
