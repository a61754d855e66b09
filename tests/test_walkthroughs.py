"""The walk-throughs of the manual, followed as a user would follow them: in an empty folder, at a terminal.

A `sh` block holds commands, and a `python` block a program. A `text` block shows what the block before it prints: its
lines must come in that order, whatever the spacing, and … stands for anything. A block with a `title` is a new file.
"""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

FOLDER = Path(__file__).parents[1] / "docs" / "walkthroughs"
PAGES = sorted(path.stem for path in FOLDER.glob("*.md") if not path.stem.endswith(".zh"))
SITE_PORT = "8765"


def blocks_of(page):
    text = (FOLDER / f"{page}.md").read_text("utf-8")
    return re.findall(r'^```(\w*)(?: title="(.+)")?\n((?:.*\n)*?)```$', text, re.MULTILINE)


class Terminal(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.site_port = folder, SITE_PORT
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.environment = os.environ | {"PATH": path, "TERM": "dumb", "COLUMNS": "200", "PYTHONUTF8": "1"}

    def type(self, line):
        match words := shlex.split(line.replace(f":{SITE_PORT}", f":{self.site_port}"), comments=True):
            case ["pip", "install", *_]:  # .ci/install tries these
                pass
            case ["cd", folder]:
                self.folder /= folder
            case ["python", "examples/sample_site.py", port] if port == SITE_PORT:
                self.site_port = self.serve([*words[:-1], "0"], "/robots.txt")
            case ["wuku", "serve", *_]:
                self.serve([*words, "--port", "0"], "/kb/summary")
            case _:
                return self.run(words)
        return ""

    def run(self, words):
        screen, terminal = os.openpty()
        process = self._start(words, terminal)
        os.close(terminal)
        printed = b""
        with open(screen, "rb", buffering=0) as stream, suppress(OSError):  # as Linux signals the end
            while chunk := stream.read(4096):
                printed += chunk
        assert process.wait() == 0, f"{shlex.join(words)}\n{printed.decode()}"
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", printed.decode())

    def serve(self, words, path):
        """Start a server on a free port, as in a second terminal, and give that port."""
        process = self._start(words, subprocess.PIPE)
        address = next(filter(None, (re.search(rb"http://127.0.0.1:(\d+)", line) for line in process.stdout)))
        build_opener(ProxyHandler({})).open(address[0].decode() + path, timeout=60).close()
        return address[1].decode()

    def _start(self, words, output):
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": subprocess.STDOUT}
        process = self.enter_context(subprocess.Popen(words, cwd=self.folder, env=self.environment, **streams))
        self.callback(process.kill)
        return process


def first_missing(shown, printed):
    lines = iter("".join(line.split()) for line in printed.splitlines())
    for line in filter(str.strip, shown.splitlines()):
        pattern = ".*".join(map(re.escape, "".join(line.split()).split("…")))
        if line.strip() != "…" and not any(re.fullmatch(pattern, other) for other in lines):
            return line
    return None


def test_shown_lines_must_be_printed_whole_and_in_order():
    shown = ("a 1\n…\nc …", "c 3\na 1", "a", "b 3")
    assert [first_missing(lines, "a  1\r\nb 2\r\nc 3") for lines in shown] == [None, "a 1", "a", "b 3"]


@pytest.mark.parametrize("page", PAGES)
def test_the_chinese_page_has_the_same_commands_files_and_output(page):
    assert blocks_of(f"{page}.zh") == blocks_of(page) != []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("page", PAGES)
def test_a_walkthrough_prints_what_it_shows(page, request, tmp_path):
    blocks = blocks_of(page)
    if any("train fit" in body for *_, body in blocks):
        request.getfixturevalue("real_encoder")
    with Terminal(tmp_path) as terminal:
        for language, title, body in blocks:
            if title:
                (terminal.folder / title).write_text(body, "utf-8")
            elif language == "sh":
                printed = "\n".join(map(terminal.type, body.splitlines()))
            elif language == "python":
                printed = terminal.run([sys.executable, "-c", body])
            else:
                assert language == "text"
                assert first_missing(body, printed) is None, printed[-4000:]


def test_examples_are_copied_without_replacing_edits(run, sample, tmp_path):
    (tmp_path / "films.jsonl").write_text("mine")
    assert "1 were there already" in run("wuku", "examples", tmp_path)
    assert (tmp_path / "films.jsonl").read_text() == "mine"
    assert (tmp_path / "sample.jsonl").read_bytes() == sample.read_bytes()
    assert not list(tmp_path.rglob("_*"))
