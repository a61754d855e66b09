"""The spiders that `scrapy crawl` runs."""
