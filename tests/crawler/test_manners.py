import socket
import time
from email.utils import formatdate

import pytest

from crawler import settings
from crawler.pacing import retry_after_seconds

NAMES = [f"型号{number}" for number in range(20)]


def test_robots_txt_that_forbids_the_crawl_stops_it(crawl, site):
    site.routes["/robots.txt"] = "User-agent: Baiduspider\nAllow: /\n\nUser-agent: *\nDisallow: /\n"
    printed = crawl("baike", NAMES, settings={"CONTACT": "me@example.org"}, exit_code=1)
    assert site.requests == ["/robots.txt"]
    assert "robots.txt forbids" in printed
    assert "scrapy crawl wikipedia" in printed and "crawler import" in printed
    assert len(printed.splitlines()) < 10
    (agent,) = site.agents
    assert agent.startswith("wuku/") and "me@example.org" in agent


def test_unreachable_robots_txt_allows_nothing(crawl, site):
    site.routes["/robots.txt"] = (500, {})
    assert "robots.txt could not be read" in crawl("baike", NAMES, exit_code=1)
    assert set(site.requests) == {"/robots.txt"}


@pytest.mark.parametrize("refusal", ["403", "page", "redirect"])
def test_refusals_stop_the_crawl_and_the_next_run_retries_them(crawl, site, pages, refusal):
    answers = {"403": (403, {}), "page": pages.verification, "redirect": (302, {"Location": "/anticrawl/captchaview"})}
    site.fallback = lambda path: answers[refusal]
    assert "Other routes" in crawl("baike", NAMES, exit_code=1)
    assert list(crawl.outcomes().values()) == ["blocked"] * 5 + ["not tried"] * 15
    assert len(site.requests) == 6
    assert crawl.entries() == []
    site.fallback = lambda path: pages.baike(path.removeprefix("/item/"))
    crawl("baike", NAMES)
    assert sorted(crawl.titles()) == sorted(NAMES)


def test_retry_after_and_crawl_delay_are_waited_out(crawl, site, pages):
    site.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.4\n"
    site.routes["/item/甲"] = [(429, {"Retry-After": "1"}), (503, {}), pages.baike("甲")]
    crawl("baike", ["甲"])
    assert crawl.titles() == ["甲"]
    # Lower bounds only, which a slow machine cannot break: the first answer came before either wait began.
    _, first, second, third = site.times
    assert second - first >= 1
    assert third - first >= 1.4


def test_a_demand_to_wait_for_hours_ends_the_crawl(crawl, site):
    site.fallback = lambda path: (429, {"Retry-After": "86400"})
    assert "86,400 seconds" in crawl("baike", NAMES, exit_code=1)
    assert len(site.requests) == 2


def test_retry_after_may_be_a_date():
    assert retry_after_seconds(formatdate(time.time() + 3600, usegmt=True).encode()) == pytest.approx(3600, abs=60)
    assert retry_after_seconds(b"soon") == retry_after_seconds(None) == 0


def test_a_troubled_site_costs_only_the_pages_that_it_never_serves(crawl, site, make_site, pages):
    def hang_up(handler):
        handler.close_connection = True
        handler.connection.shutdown(socket.SHUT_RDWR)

    def cut(length):
        def answer(handler):
            handler.send(200, {"Content-Length": length}, pages.baike("残页")[:-40])
            hang_up(handler)

        return answer

    elsewhere = make_site()
    site.routes |= {
        "/item/停顿": [lambda handler: handler.rfile.read(), pages.baike("停顿")],
        "/item/挂断": [hang_up, pages.baike("挂断")],
        "/item/截断": [cut(9999), cut(None), pages.baike("截断")],
        "/item/国标": (200, {"Content-Type": "text/html; charset=gb2312"}, pages.baike("国标镕").encode("gbk")),
        "/item/未声明": pages.baike("未声明编码的战斗机").encode("gbk"),
        "/item/过大": pages.baike("过大") + " " * 20_000,
        "/item/外站": (302, {"Location": elsewhere.url + "/item/x"}),
        "/item/loop": (302, {"Location": "/item/loop"}),
        "/item/故障": (500, {}),
    }
    names = [path.removeprefix("/item/") for path in site.routes if path.startswith("/item/")] + [elsewhere.url]
    printed = crawl("baike", names, settings={"DOWNLOAD_TIMEOUT": 1.5, "DOWNLOAD_MAXSIZE": 10_000})
    assert crawl.titles() == ["停顿", "挂断", "截断", "国标镕", "未声明编码的战斗机"]
    assert "5 saved, 0 not found, 0 ambiguous, 0 blocked, 0 unparsed, 5 failed" in printed
    assert site.requests.count("/item/故障") == settings.RETRY_TIMES + 1
    assert elsewhere.requests == []


def test_no_console_or_control_port_is_opened(crawl, site, pages):
    site.routes["/item/甲"] = pages.baike("甲")
    log = crawl("baike", ["甲"], settings={"LOG_LEVEL": "INFO"})
    assert "CoreStats" in log
    assert "TelnetConsole" not in log and "RemoteControl" not in log
