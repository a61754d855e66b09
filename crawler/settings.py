"""Defaults of every crawl. Change one with `scrapy crawl SPIDER -s NAME=VALUE`."""

from importlib.metadata import version

from crawler.outcomes import MAX_PAGE_BYTES

BOT_NAME = "wuku"
SPIDER_MODULES = ["crawler.spiders"]

USER_AGENT = f"wuku/{version('wuku')} (encyclopedia corpus crawler)"
CONTACT = ""  # an e-mail address or URL to add to the User-Agent; Wikipedia asks for one
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,*/*;q=0.8", "Accept-Language": "zh-CN,zh;q=0.9"}
ROBOTSTXT_OBEY = True
COOKIES_ENABLED = False

DOWNLOAD_DELAY = 1.0
CONCURRENT_REQUESTS_PER_DOMAIN = 1
DOWNLOAD_TIMEOUT = 30
DOWNLOAD_MAXSIZE = MAX_PAGE_BYTES
DOWNLOAD_VERIFY_CERTIFICATES = True

RETRY_TIMES = 3
BACKOFF_SECONDS = 5.0  # the wait before the first retry; it doubles with each further one
BACKOFF_MAX_SECONDS = 600.0  # a site that asks for a longer wait ends the crawl
MAX_REFUSALS_IN_A_ROW = 5
MAX_FAILURES_IN_A_ROW = 10
REDIRECT_MAX_TIMES = 8

CRAWL_DIR = "crawl"
PROGRESS_SECONDS = 10.0

# crawler.fetching does these jobs. Scrapy's own retry ignores Retry-After, its redirects can leave the host unseen,
# and its robots.txt check allows everything when the file cannot be fetched.
RETRY_ENABLED = False
REDIRECT_ENABLED = False
METAREFRESH_ENABLED = False
DOWNLOADER_MIDDLEWARES = {"scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None}

# Both listen on a port and run whatever code they are sent.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

LOG_LEVEL = "WARNING"
