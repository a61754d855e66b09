"""A site on loopback, the pages that it serves, and real `scrapy crawl` processes aimed at it."""

import csv
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pytest

from crawler.domain import load_domain


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site, path = self.server, unquote(self.path)
        site.requests.append(path)
        site.times.append(time.monotonic())
        site.agents.add(self.headers["User-Agent"])
        answer = site.routes.get(path) or site.fallback(path)
        if isinstance(answer, list):  # one answer a request; the last one stays
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        if callable(answer):
            answer(self)
        else:
            self.send(*(answer if isinstance(answer, tuple) else (200, {}, answer)))

    def do_CONNECT(self):
        """Be a proxy, whose every tunnel ends at this same site."""
        self.server.requests.append(f"CONNECT {self.path}")
        self.send(200, {"Content-Type": None, "Content-Length": None})
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        self.setup()
        self.close_connection = False

    def send(self, status, headers, body=b""):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html", "Content-Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def handle(self):
        with suppress(ConnectionError):  # crawlers get killed
            super().handle()

    def log_message(self, *args):
        pass


class Site(ThreadingHTTPServer):
    """An answer is a body, (status, headers, body), a function of the handler, or a list of these."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes = {"/robots.txt": "User-agent: *\nDisallow: /w/\n"}
        self.fallback = lambda path: (404, {})
        self.requests, self.times, self.agents = [], [], set()


@pytest.fixture
def make_site():
    sites = []

    def make():
        sites.append(Site())
        threading.Thread(target=sites[-1].serve_forever, args=(0.02,), daemon=True).start()
        return sites[-1]

    yield make
    for site in sites:
        site.shutdown()
        site.server_close()


@pytest.fixture
def site(make_site):
    return make_site()


class Crawl:
    """Runs spiders in a scratch folder, always against the loopback site."""

    def __init__(self, folder, site):
        self.folder, self.site = folder, site

    def start(self, spider, names=None, *flags, settings=None, **arguments):
        if names is not None:
            (self.folder / "names.txt").write_text("\n".join(names), encoding="utf-8")
            arguments["urls" if spider == "articles" else "names"] = "names.txt"
        if spider != "articles":
            arguments["base_url"] = self.site.url
        command = [sys.executable, "-m", "scrapy", "crawl", spider, *flags]
        command += [f"-a{name}={value}" for name, value in arguments.items()]
        quick = {"DOWNLOAD_DELAY": 0, "BACKOFF_SECONDS": 0.01, "HTTPPROXY_ENABLED": False}
        command += [f"-s{name}={value}" for name, value in (quick | (settings or {})).items()]
        environment = os.environ | {"SCRAPY_SETTINGS_MODULE": "crawler.settings", "PYTHONUTF8": "1"}
        return subprocess.Popen(command, cwd=self.folder, env=environment, stderr=subprocess.PIPE, encoding="utf-8")

    def __call__(self, *args, exit_code=0, **kwargs):
        """Run to the end, and return what was printed."""
        with self.start(*args, **kwargs) as process:
            try:
                printed = process.communicate(timeout=300)[1]
            finally:
                process.kill()
        assert process.returncode == exit_code, printed
        assert "Traceback" not in printed, printed
        return printed

    def entries(self, name="entries.jsonl"):
        return [json.loads(line) for line in (self.folder / name).read_bytes().splitlines()]

    def titles(self, name="entries.jsonl"):
        return [entry["title"] for entry in self.entries(name)]

    def outcomes(self, spider="baike", column="outcome"):
        with (self.folder / f"crawl/{spider}-outcomes.csv").open(encoding="utf-8-sig") as file:
            return {row["name"]: row[column] for row in csv.DictReader(file)}


@pytest.fixture
def crawl(tmp_path, site):
    return Crawl(tmp_path, site)


@pytest.fixture(scope="session")
def domain():
    return load_domain("equipment")


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).resolve().parents[3] / "shared/data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


class Pages:
    """Small pages in each site's layout."""

    verification = "<html><head><title>百度安全验证</title></head><body>请完成下方验证</body></html>"

    @staticmethod
    def baike(title, infobox=(("国家", "中国"),), sense="", others=()):
        rows = "".join(
            f'<dt class="basicInfo-item name">{key}</dt><dd class="basicInfo-item value">{value}</dd>'
            for key, value in infobox
        )
        senses = "".join(f'<li><a href="{path}#viewPageContent">{label}</a></li>' for label, path in others)
        return (
            f'<html><head><title>{title}_百度百科</title></head><body><ul class="polysemantList-wrapper">{senses}</ul>'
            f'<dd class="lemmaWgt-lemmaTitle-title"><h1>{title}</h1><h2>（{sense}）</h2></dd>'
            f'<div class="lemma-summary"><div class="para">{title}是本条目的主题。</div></div>'
            f"<dl>{rows}</dl></body></html>"
        )

    @staticmethod
    def baike_senses(*senses):
        items = "".join(
            f'<li><div class="para"><a href="{path}">某词：{label}</a></div></li>' for label, path in senses
        )
        return f'<html><div class="lemmaWgt-subLemmaListTitle">这是一个多义词</div><ul>{items}</ul></html>'

    @staticmethod
    def wikipedia(title, body="<p>正文。</p>"):
        return (
            f'<html><head><title>{title} - 维基百科，自由的百科全书</title></head><h1 id="firstHeading">{title}</h1>'
            f'<div id="mw-content-text"><div class="mw-parser-output">{body}</div></div></html>'
        )

    article_text = (
        "本周，一批新型运输机完成了高原机场的起降测试，试飞团队在三天内飞行了十二个架次，各项数据均达到设计要求。",
        "项目负责人介绍，下一阶段将在寒冷地区继续试验，重点检验发动机的低温起动能力，预计明年春季结束全部科目。",
        "按照计划，首批飞机交付后将先用于物资运输，随后逐步承担空投和医疗后送任务，维护人员的培训已经同步展开。",
    )
    article = (
        '<html><head><title>运输机完成高原测试</title></head><body><nav><a href="/">首页</a><a href="/a">军事</a></nav>'
        f"<article><h1>运输机完成高原测试</h1><p>{'</p><p>'.join(article_text)}</p></article>"
        "<footer>版权所有，未经许可不得转载</footer></body></html>"
    )


@pytest.fixture(scope="session")
def pages():
    return Pages
