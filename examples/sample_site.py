"""The bundled sample as a Baike-like site on this machine, so that the crawler can be tried offline.

Usage: python examples/sample_site.py [PORT]
"""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread
from urllib.parse import unquote, urlsplit

from jinja2 import Template

from wuku.io.jsonl import read_entries
from wuku.records import Entry

HEAD = '<!DOCTYPE html><html><head><meta charset="utf-8"><title>{{ e.title }}_百度百科</title></head>'
# Baike pads two-character keys with no-break spaces, which a parser has to remove.
KEY = "{% if key|length == 2 %}{{ key[0] }}&nbsp;&nbsp;&nbsp;&nbsp;{{ key[1] }}{% else %}{{ key }}{% endif %}"
CLASSIC = """{% macro para(text) %}<div class="para">{{ text }}<sup class="sup--normal">[1]</sup></div>{% endmacro %}
<body class="wiki-lemma"><div class="main-content">
<dl class="lemmaWgt-lemmaTitle"><dd class="lemmaWgt-lemmaTitle-title"><h1>{{ e.title }}</h1></dd></dl>
<div class="lemma-summary">{% for text in e.paragraphs[:1] %}{{ para(text) }}{% endfor %}</div>
<div class="basic-info"><dl class="basicInfo-block basicInfo-left">{% for key, value in e.infobox %}
<dt class="basicInfo-item name">KEY</dt><dd class="basicInfo-item value">{{ value }}</dd>{% endfor %}</dl></div>
{% for text in e.paragraphs[1:] %}{{ para(text) }}{% endfor %}</div></body></html>"""
# The class-name hashes are made up: the real ones change with every build.
CURRENT = """{% macro para(text) %}<div class="para_a1B2c" data-tag="paragraph"><span data-text="true">{{ text }}</span>
{#- no space may enter the text #}<span class="J-supWrap"><sup data-tag="ref"> [1]</sup></span></div>{% endmacro %}
<body><h1 class="lemmaTitle_a1B2c J-lemma-title">{{ e.title }}</h1>
<div class="lemmaSummary_a1B2c J-summary">{% for text in e.paragraphs[:1] %}{{ para(text) }}{% endfor %}</div>
<div class="basicInfo_a1B2c J-basic-info"><dl class="basicInfoBlock_a1B2c left">{% for key, value in e.infobox %}
<div class="itemWrapper_a1B2c"><dt class="basicInfoItem_a1B2c itemName_a1B2c">KEY</dt>
<dd class="basicInfoItem_a1B2c itemValue_a1B2c"><span data-text="true">{{ value }}</span></dd></div>{% endfor %}
</dl></div>
<div class="J-lemma-content">{% for text in e.paragraphs[1:] %}{{ para(text) }}{% endfor %}</div></body></html>"""
LAYOUTS = [Template(HEAD + body.replace("KEY", KEY), autoescape=True) for body in (CLASSIC, CURRENT)]


@contextmanager
def serve(entries: Sequence[Entry], port: int = 0) -> Iterator[str]:
    """Serve the entries, in the two layouts by turns, and yield the base URL. Port 0 takes any free port."""
    pages = {f"/item/{entry.title}": LAYOUTS[index % 2].render(e=entry) for index, entry in enumerate(entries)}
    pages["/robots.txt"] = "User-agent: *\nAllow: /\n"
    pages["/error.html"] = "<!DOCTYPE html><title>百度百科</title><p>没有这个词条。</p>"

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            path = unquote(urlsplit(self.path).path)
            body = pages.get(path, "").encode()
            self.send_response(200 if body else 302)
            if not body:  # Baike redirects a missing entry instead of answering 404.
                self.send_header("Location", "/error.html")
            self.send_header("Content-Type", f"text/{'plain' if path == '/robots.txt' else 'html'}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """Keep quiet: the crawler reports its own progress."""

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve the bundled sample as a Baike-like site.")
    parser.add_argument("port", nargs="?", type=int, default=0, help="default: any free port")
    port = parser.parse_args().port
    entries = list(read_entries(Path(__file__).with_name("sample.jsonl")))
    try:
        with suppress(KeyboardInterrupt), serve(entries, port) as url:
            print(f"Serving {len(entries)} entries at {url} (Ctrl-C stops)", flush=True)
            Event().wait()
    except (OSError, OverflowError) as error:
        parser.error(f"cannot listen on port {port} ({error}); choose another, or leave it out")


if __name__ == "__main__":
    main()
