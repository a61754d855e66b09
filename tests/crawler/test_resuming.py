import random
import resource
import signal
import sqlite3
import threading
from collections import Counter
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.entry_file import EntryFile
from crawler.state import CrawlState
from wuku.errors import InputError
from wuku.io.jsonl import read_entries
from wuku.records import Entry


def test_ten_thousand_names_survive_three_kills(crawl, site, pages):
    names = [f"第{number}号条目" for number in range(10_000)]
    missing = set(names[::50])
    workers = 4
    kill_at = sorted(random.Random(5).sample(range(500, 9_500), 3))
    due = threading.Event()

    def answer(path):
        if kill_at and len(site.requests) >= kill_at[0]:
            due.set()
        name = path.removeprefix("/item/")
        return pages.baike(name) if name.endswith("条目") and "-" not in name and name not in missing else (404, {})

    site.fallback = answer
    quick = {"CONCURRENT_REQUESTS_PER_DOMAIN": workers, "PROGRESS_SECONDS": 1}
    while kill_at:
        with crawl.start("baike", names, settings=quick) as process:
            reached = due.wait(300)
            process.kill()
        assert reached
        kill_at.pop(0)
        due.clear()
    printed = crawl("baike", names, settings=quick)

    assert "10,000 of 10,000 names: 9,800 saved, 200 not found" in printed
    assert sorted(crawl.titles()) == sorted(set(names) - missing)
    repeats = sum(count - 1 for path, count in Counter(site.requests).items() if path != "/robots.txt")
    assert repeats <= 3 * workers  # only the pages that were on their way at a kill


def test_ctrl_c_ends_with_counts_and_a_failing_exit(crawl, site, pages):
    started = threading.Event()
    site.fallback = lambda path: started.set() or pages.baike(path.removeprefix("/item/"))
    with crawl.start("baike", settings={"DOWNLOAD_DELAY": 0.2, "PROGRESS_SECONDS": 0}) as process:
        assert started.wait(60)
        progress = process.stderr.readline()
        process.send_signal(signal.SIGINT)
        printed = process.stderr.read()
    assert progress.startswith("baike: 1 of ")
    assert process.returncode == 1
    assert "The same command carries on" in printed and "Traceback" not in printed
    assert set(crawl.outcomes().values()) == {"saved", "not tried"}


def test_kept_pages_fill_a_new_output_without_a_request(crawl, site, pages):
    strange = "<html><title>乙_百度百科</title><main>新版页面</main></html>"
    site.routes |= {"/item/甲": pages.baike("甲"), "/item/乙": [strange, pages.baike("乙")]}
    assert "crawl/unparsed/" in crawl("baike", ["甲", "乙", "丙"])
    assert [path.read_text("utf-8") for path in crawl.folder.glob("crawl/unparsed/*")] == [strange]
    site.requests.clear()
    crawl("baike", ["甲", "乙", "丙"], output="again.jsonl")
    assert crawl.entries("again.jsonl") == crawl.entries()
    assert crawl.outcomes() == {"甲": "saved", "乙": "unparsed", "丙": "not found"}
    assert site.requests == []
    crawl("baike", ["甲", "乙", "丙"], refetch="unparsed")
    assert crawl.titles() == ["甲", "乙"]
    assert site.requests == ["/robots.txt", "/item/乙"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(titles=st.lists(st.text(min_size=1).map("歼{}".format), min_size=1, max_size=4, unique=True), data=st.data())
def test_a_file_cut_at_any_byte_is_made_whole(tmp_path_factory, titles, data):
    path = tmp_path_factory.mktemp("cut") / "entries.jsonl"

    def write():
        with EntryFile(path) as file:
            for title in titles:
                file.add(Entry(title, title, [], ["文"]))
        return path.read_bytes()

    whole = write()
    path.write_bytes(whole[: data.draw(st.integers(0, len(whole)))])
    assert write() == whole
    assert [entry.title for entry in read_entries(path)] == titles


@pytest.mark.parametrize("content", [b"my notes", '{"id":"歼"}\n'.encode("gbk"), b'{"id":"1\n{"id":"2"}\n'])
def test_a_file_of_something_else_is_left_alone(tmp_path, content):
    path = tmp_path / "entries.jsonl"
    path.write_bytes(content)
    with pytest.raises(InputError, match="line 1"):
        EntryFile(path)
    assert path.read_bytes() == content


def test_one_writer_at_a_time(tmp_path):
    with EntryFile(tmp_path / "entries.jsonl"), pytest.raises(InputError, match="another crawl or import"):
        EntryFile(tmp_path / "entries.jsonl")


def test_state_of_another_format_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "baike.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="format version 99"):
        CrawlState(tmp_path / "baike.sqlite")


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_stops_the_crawl_and_the_next_carries_on(crawl, site, pages):
    def fill_the_disk(handler):
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1000, 1000))
        handler.send(200, {}, pages.baike("乙"))

    site.routes |= {"/item/甲": pages.baike("甲"), "/item/乙": [fill_the_disk, pages.baike("乙")]}
    with crawl.start("baike", ["甲", "乙"]) as process:
        printed = process.communicate(timeout=300)[1]
    assert process.returncode == 1 and "baike.sqlite" in printed and "Traceback" not in printed, printed
    crawl("baike", ["甲", "乙"])
    assert crawl.titles() == ["甲", "乙"]
