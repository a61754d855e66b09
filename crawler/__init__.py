"""The Scrapy project, and the import of saved pages and dumps."""
