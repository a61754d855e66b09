"""Try an installed wuku as a user would, on any system: python .ci/smoke.py

It runs the real programs in a folder with a Chinese name. The crawl is tried if Scrapy is installed, against the sample
site on this machine.
"""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from importlib.util import find_spec
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
SENTENCE = "运-20由中国研制，2013年首飞。"
FACT = '["运-20","国家","中国"]'


def native(text: str) -> str:
    """An argument or a file name that reaches the system whole, even where the locale has no Chinese."""
    return os.fsdecode(text.encode())


def command(program: str, *arguments: str) -> list[str]:
    print("$", program, *arguments, flush=True)
    return [str(Path(sysconfig.get_path("scripts"), program)), *map(native, arguments)]


def run(*words: str, piped: bytes = b"") -> str:
    return subprocess.run(command(*words), input=piped, stdout=subprocess.PIPE, check=True).stdout.decode()


def read(name: str) -> str:
    return Path(native(name)).read_text("utf-8-sig")


def extract() -> None:
    shutil.copytree(EXAMPLES / "reports", native("报告"))
    shutil.copy(EXAMPLES / "sample.jsonl", native("条目.jsonl"))
    Path(native("报告/记事本.txt")).write_bytes(f"{SENTENCE}\r\n".encode("gbk"))
    assert FACT in run("wuku", "extract", "equipment", SENTENCE, "--triples")
    assert FACT in run("wuku", "extract", "equipment", "-", "--triples", piped=f"{SENTENCE}\r\n".encode("gbk"))
    for _ in range(2):  # the second run replaces the output of the first
        run("wuku", "extract", "equipment", "报告", "-o", "事实.jsonl")
        run("wuku", "extract", "equipment", SENTENCE, "-o", "图谱", "--format", "neo4j")
    assert "报告/记事本.txt" in read("事实.jsonl")
    run("wuku", "extract", "equipment", "报告", "-o", "事实.xlsx")
    assert zipfile.is_zipfile(native("事实.xlsx"))
    run("wuku", "extract", "equipment", "条目.jsonl", "-o", "事实.csv")
    assert len(list(csv.reader(read("事实.csv").splitlines()))) > 300
    assert not [path for path in Path().rglob(".*") if path.suffix != ".sha256"], "a draft or a lock was left"


def merge() -> None:
    run("wuku", "merge", "条目.jsonl", "-o", "知识 库.sqlite")
    run("wuku", "merge", "事实.jsonl", "-o", "知识 库.sqlite")
    assert "1974-02-02" in run("wuku", "find", "知识 库.sqlite", "类型~战斗机", "首飞时间>1970", "--by", "国家")
    assert "2013" in run("wuku", "show", "知识 库.sqlite", "运20")


def serve() -> None:
    fetch = build_opener(ProxyHandler({})).open
    words = command("wuku", "serve", "--kb", "知识 库.sqlite", "--port", "0")
    with subprocess.Popen(words, stdout=subprocess.PIPE) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline().decode())[0]
            for page in ("/", "/kb"):
                script = re.search(r'src="/?([^"]+\.js)', fetch(address + page).read().decode())[1]
                assert fetch(f"{address}/{script}").headers.get_content_type() == "text/javascript"
            body, headers = json.dumps({"texts": [SENTENCE]}).encode(), {"Content-Type": "application/json"}
            assert "中国" in str(json.load(fetch(Request(f"{address}/extract", body, headers))))
        finally:
            server.terminate()


def crawl() -> None:
    sys.path.append(str(EXAMPLES))
    import sample_site

    from wuku.io.jsonl import read_entries

    entries = list(read_entries(EXAMPLES / "sample.jsonl"))
    run("wuku", "init", ".")
    with sample_site.serve(entries) as address:
        local = ["-a", f"base_url={address}", "-s", "DOWNLOAD_DELAY=0", "-s", "HTTPPROXY_ENABLED=0"]
        for count in (10, 40):  # the second crawl resumes the first
            Path(native("名单.txt")).write_text("".join(f"{entry.title}\n" for entry in entries[:count]), "gb18030")
            run("scrapy", "crawl", "baike", "-a", "names=名单.txt", *local)
    assert sorted(entry.title for entry in read_entries(Path("entries.jsonl"))) == sorted(e.title for e in entries[:40])
    run("annotate", "build-dataset")
    assert "\tB-" in read("dataset/train.tsv")


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="backslashreplace")
    with tempfile.TemporaryDirectory(native("武 库"), ignore_cleanup_errors=True) as folder:
        os.chdir(folder)
        extract()
        merge()
        if find_spec("uvicorn"):
            serve()
        if find_spec("scrapy"):
            crawl()
        os.chdir(EXAMPLES)  # Windows removes no folder that is in use
    print("All is well.")
