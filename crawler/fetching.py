"""Getting a page politely, and only once."""

from collections import defaultdict
from urllib.parse import urldefrag, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import Response
from scrapy.utils.misc import load_object
from w3lib.url import safe_url_string

from crawler.outcomes import Miss, Outcome
from crawler.pacing import Host, retry_after_seconds
from crawler.parsers.verification import is_verification_address, is_verification_page
from crawler.state import CrawlState, RawPage
from wuku.errors import WukuError

MISSING = (400, 404, 410, 414)  # 400 and 414 answer a name that cannot be a title
_REFUSING = (401, 403, 429, 451)
_UNTRUSTED = "the site's certificate is not trusted; if a proxy signs it, name the proxy's root in SSL_CERT_FILE"


def host_of(url: str) -> str:
    return urlsplit(url).netloc.lower().removeprefix("www.")


class Fetcher:
    """Gives a page that the site has or lacks, and raises Miss for anything else. Only the former is kept."""

    def __init__(self, crawler: Crawler, state: CrawlState) -> None:
        self.hosts: defaultdict[str, Host] = defaultdict(Host)
        self._crawler = crawler
        self._settings = settings = crawler.settings
        self._state = state
        self._agent = settings["USER_AGENT"] + (f" (+{settings['CONTACT']})" if settings["CONTACT"] else "")
        self._retried_statuses = {int(status) for status in settings.getlist("RETRY_HTTP_CODES")}
        self._network_errors = tuple(load_object(error) for error in settings.getlist("RETRY_EXCEPTIONS"))

    async def fetch(self, url: str, afresh: bool = False) -> RawPage:
        url = safe_url_string(urldefrag(url).url)
        if not afresh and (page := self._state.page(url)):
            return page
        if self._settings.getbool("HTTPPROXY_ENABLED"):
            _check_proxy(url)
        host = self.hosts[host_of(url)]
        if host.given_up:
            raise Miss(host.given_up.outcome, str(host.given_up))
        try:
            page, passed = await self._follow(url, host, afresh)
            if is_verification_page(page.text):
                raise Miss(Outcome.BLOCKED, "the site answered with a verification page")
            if page.status != 200 and page.status not in MISSING:
                raise _status_miss(page.status)
        except Miss as miss:
            host.misses_in_a_row += 1
            limit = "MAX_REFUSALS_IN_A_ROW" if miss.outcome is Outcome.BLOCKED else "MAX_FAILURES_IN_A_ROW"
            if host.misses_in_a_row >= self._settings.getint(limit) and not host.given_up:
                host.given_up = Miss(miss.outcome, f"{miss} ({host.misses_in_a_row} pages in a row were not served)")
            raise
        host.misses_in_a_row = 0
        self._state.keep(page, passed)
        return page

    async def _follow(self, url: str, host: Host, afresh: bool, obey: bool = True) -> tuple[RawPage, list[str]]:
        """Return the page at the end of the redirects, and the addresses on the way."""
        passed: list[str] = []
        while len(passed) <= self._settings.getint("REDIRECT_MAX_TIMES"):
            if obey and self._settings.getbool("ROBOTSTXT_OBEY"):
                await self._check_robots(url, host)
            response = await self._download(url, host)
            location = response.headers.get("Location")
            if not location or response.status // 100 != 3:
                return RawPage(url, response.status, response.body), passed
            passed.append(url)
            url = _redirect_target(url, location)
            if not afresh and (page := self._state.page(url)):
                return page, passed
        raise Miss(Outcome.FAILED, "too many redirects")

    async def _check_robots(self, url: str, host: Host) -> None:
        async with host.robots_lock:
            if host.robots is None:
                try:
                    page, _ = await self._follow(urljoin(url, "/robots.txt"), host, afresh=True, obey=False)
                    if page.status >= 500:  # RFC 9309: an unreachable file forbids all, and a 4xx answer allows all
                        raise _status_miss(page.status)
                except Miss as miss:
                    host.given_up = Miss(miss.outcome, f"robots.txt could not be read: {miss}")
                    raise host.given_up from miss
                host.robots = Protego.parse(page.text if page.status == 200 else "")
                host.crawl_delay = host.robots.crawl_delay(self._settings["USER_AGENT"]) or 0.0
        if not host.robots.can_fetch(url, self._settings["USER_AGENT"]):
            raise Miss(Outcome.BLOCKED, "robots.txt forbids the page")

    async def _download(self, url: str, host: Host) -> Response:
        longest_wait = self._settings.getfloat("BACKOFF_MAX_SECONDS")
        for attempt in range(self._settings.getint("RETRY_TIMES") + 1):
            await host.wait_turn()
            asked_wait = 0.0
            try:
                response = await self._crawler.engine.download_async(Request(url, headers={"User-Agent": self._agent}))
            except (DownloadCancelledError, IgnoreRequest) as error:  # how Scrapy refuses a page over the size limit
                raise Miss(Outcome.FAILED, str(error)) from error
            except self._network_errors as error:
                if "certificate verify failed" in str(error):  # no retry would mend it
                    raise Miss(Outcome.FAILED, _UNTRUSTED) from error
                miss = Miss(Outcome.FAILED, f"{type(error).__name__}: {error}")
            else:
                if _is_cut_short(response):
                    miss = Miss(Outcome.FAILED, "the connection closed in the middle of the page")
                elif response.status in self._retried_statuses:
                    miss = _status_miss(response.status)
                    asked_wait = retry_after_seconds(response.headers.get("Retry-After"))
                else:
                    return response
            if asked_wait > longest_wait:
                host.given_up = Miss(Outcome.BLOCKED, f"the site asks for a wait of {asked_wait:,.0f} seconds")
                raise host.given_up
            host.pause(max(asked_wait, min(self._settings.getfloat("BACKOFF_SECONDS") * 2**attempt, longest_wait)))
        raise miss


def _check_proxy(url: str) -> None:
    """Scrapy would speak HTTP to a SOCKS proxy, and report only a lost connection."""
    scheme, host = urlsplit(url)[:2]
    if getproxies().get(scheme, "").lower().startswith("socks") and not proxy_bypass(host):
        raise WukuError(
            f"a SOCKS proxy cannot be used; set {scheme}_proxy to its HTTP port, as in http://127.0.0.1:7890"
        )


def _status_miss(status: int) -> Miss:
    return Miss(Outcome.BLOCKED if status in _REFUSING else Outcome.FAILED, f"the site answered HTTP {status}")


def _is_cut_short(response: Response) -> bool:
    """Scrapy flags an answer of no stated length as partial; then only the closing tag shows that it is whole."""
    return "partial" in response.flags and b"<html" in response.body and b"</html>" not in response.body


def _redirect_target(url: str, location: bytes) -> str:
    try:
        target = urldefrag(urljoin(url, safe_url_string(location))).url
    except ValueError as error:
        raise Miss(Outcome.FAILED, f"redirected to the invalid address {location!r}") from error
    if is_verification_address(target):
        raise Miss(Outcome.BLOCKED, "the site redirected to a verification page")
    if host_of(target) != host_of(url) or urlsplit(target).scheme not in ("http", "https"):
        raise Miss(Outcome.FAILED, f"redirected off the site, to {target}")
    return target
