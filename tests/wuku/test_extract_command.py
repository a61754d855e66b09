import json
import os
import pty
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import pandas
import psutil
import pytest

SENTENCE = "F-16战斗机是美国研制的战斗机，1974年2月2日首飞。"
WUKU = [sys.executable, "-c", "import wuku.commands; wuku.commands.main()", "extract"]
# Padding makes each line a batch of its own, at little cost.
LINES = [f"F-{number}战斗机是美国研制的战斗机。{' ' * 30_000}\n" for number in range(24)]
READERS = {"csv": pandas.read_csv, "tsv": pandas.read_table, "XLSX": pandas.read_excel, "parquet": pandas.read_parquet}


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "texts.txt").write_text("".join(LINES), "utf-8")
    return tmp_path / "texts.txt"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def kill_midway(model, output, *options, meanwhile=lambda: None):
    """Start a run on a pipe that never ends, and kill it once it has saved some batches."""
    progress = output.with_name(f".{output.name}.resume")
    with subprocess.Popen([*WUKU, model, "-", "-o", output, *options], stdin=subprocess.PIPE) as process:
        try:
            process.stdin.write("".join(LINES[:20]).encode())
            process.stdin.flush()
            wait_until(lambda: progress.exists() and progress.read_bytes().count(b"\n") >= 3)
            meanwhile()
            workers = psutil.Process(process.pid).children()
        finally:
            process.kill()
    wait_until(lambda: all(map(has_ended, workers)))
    return progress


def extract(*arguments):
    """What the command says on standard error."""
    return subprocess.run([*WUKU, *arguments], capture_output=True, text=True, check=True).stderr


def content(path):
    if path.suffix == ".xlsx":  # it holds the time of saving
        return pandas.read_excel(path).to_csv()
    return [file.read_bytes() for file in (sorted(path.iterdir()) if path.is_dir() else [path])]


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.xlsx", "out.parquet", "out.ttl", "neo4j"])
def test_a_killed_run_resumes_to_the_same_output(run, model, texts, tmp_path, name):
    options = ["--format", name] if name == "neo4j" else []
    output, unbroken = tmp_path / "输 出" / name, tmp_path / name
    progress = kill_midway(model, output, *options)
    assert not output.exists()
    with progress.open("ab") as file:
        file.write(b"a torn line")
    assert "Resumed" in extract(model, texts, "--lines", "-o", output, *options)
    run("wuku", "extract", model, texts, "--lines", "-o", unbroken, *options)
    assert content(output) == content(unbroken)
    assert [path for path in output.parent.iterdir() if path.suffix != ".sha256"] == [output]


def test_only_the_same_work_is_resumed(run, model, texts, tmp_path):
    model, output = shutil.copytree(model, tmp_path / "model"), tmp_path / "out.jsonl"
    output.write_text("earlier")

    def second_run():
        assert "another run" in run("wuku", "extract", model, SENTENCE, "-o", output, "--overwrite", fails=True)

    progress = kill_midway(model, output, "--overwrite", meanwhile=second_run)
    assert output.read_text() == "earlier"
    saved = progress.read_bytes().replace("美国".encode(), "旧的".encode())

    def reused(*options):
        progress.write_bytes(saved)
        run("wuku", "extract", model, texts, "--lines", "-o", output, "--overwrite", *options)
        return sum("旧的" in line for line in output.read_text("utf-8").splitlines())

    assert reused() >= 3
    assert reused("--min-confidence", 0.01) == reused("--title", "甲") == 0
    texts.write_text("".join([LINES[0], LINES[1].replace("是", "为"), *LINES[2:]]), "utf-8")
    assert reused() == 1
    (model / "model.json").write_bytes((model / "model.json").read_bytes() + b" ")
    assert reused() == 0


def test_processes_and_ray_give_what_one_process_does(run, model, texts, sample, tmp_path):
    arguments = [model, texts, sample, "--lines", "--min-confidence", "0.5"]
    alone = run("wuku", "extract", *arguments, "--line-by-line")
    assert "美国" in alone and run("wuku", "extract", *arguments) == alone
    with tempfile.TemporaryDirectory() as short:  # Ray's sockets need a short path
        environment = os.environ | {"RAY_TMPDIR": short, "HOME": str(tmp_path)}
        on_ray = subprocess.run([*WUKU, *arguments, "--ray"], env=environment, stdout=subprocess.PIPE, check=True)
        logs = os.listdir(f"{short}/ray/session_latest/logs")
    assert on_ray.stdout.decode() == alone
    assert "raylet.out" in logs and "dashboard.log" not in logs  # that server would ask the clouds' metadata services


def test_a_wrong_ray_address_is_refused(model):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(subprocess.CalledProcessError) as failure:
            extract(model, SENTENCE, "--ray-address", f"127.0.0.1:{silent.getsockname()[1]}")
    assert failure.value.stderr.startswith("Error: cannot reach Ray")


def test_every_format_has_the_same_facts(run, model, tmp_path):
    def lines(form):
        return list(map(json.loads, run("wuku", "extract", model, SENTENCE, "--format", form).splitlines()))

    triples = lines("triples")
    assert triples and [[fact["subject"], fact["attribute"], fact["text"]] for fact in lines("facts")] == triples
    for suffix, read in READERS.items():
        run("wuku", "extract", model, SENTENCE, "-o", tmp_path / f"out.{suffix}")
        assert read(tmp_path / f"out.{suffix}").iloc[:, :3].values.tolist() == triples
    for name in ("out.nt", "out.other"):
        run("wuku", "extract", model, SENTENCE, "-o", tmp_path / name)
    assert (tmp_path / "out.nt").read_text("utf-8").count("#Statement>") == len(triples)
    assert [json.loads((tmp_path / "out.other").read_bytes())] == lines("documents")


def test_a_sheet_is_not_replaced_unasked(run, model, tmp_path):
    sheet = tmp_path / "a.csv"
    sheet.write_text(f"text\n{SENTENCE}\n", "utf-8")
    assert "--overwrite" in run("wuku", "extract", model, SENTENCE, "-o", sheet, fails=True)
    assert "both input and output" in run("wuku", "extract", model, tmp_path, "-o", sheet, "--overwrite", fails=True)
    assert sheet.read_text("utf-8").startswith("text")
    run("wuku", "extract", model, SENTENCE, "-o", sheet, "--overwrite")
    assert sheet.read_text("utf-8-sig").startswith("subject")


def test_an_entity_recogniser_gives_a_row_for_each_entity(run, model, tmp_path):
    manifest = shutil.copytree(model, tmp_path / "model") / "model.json"
    fields = json.loads(manifest.read_bytes()) | {"format": 2, "finds_facts": False}
    fields["network"].setdefault("context", "bilstm")
    manifest.write_text(json.dumps(fields))
    arguments = ["wuku", "extract", manifest.parent, SENTENCE, "--format"]
    spans = json.loads(run(*arguments, "documents"))["spans"]
    assert len(run(*arguments, "csv").splitlines()) == len(spans) + 1
    assert "document:1 attribute:国家 entity:美国" in run(*arguments, "turtle")
    assert "confidence" in run(*arguments, "view") and "subject" not in run(*arguments, "view")
    assert "no triples" in run(*arguments, "triples", fails=True)


def test_a_terminal_gets_a_view_of_each_line_as_it_is_typed(model):
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)
    screen = bytearray()

    def shows_table():
        with suppress(BlockingIOError):
            screen.extend(os.read(ours, 10_000))
        return b"1974-02-02" in screen

    environment = {"TERM": "xterm", "PYTHONUTF8": "1"}
    with subprocess.Popen([*WUKU, model, "-"], stdin=theirs, stdout=theirs, env=environment) as process:
        try:
            os.write(ours, json.dumps({"title": "[red]\x1b[2J\x9b", "text": f"{SENTENCE}\x1b]0;"}).encode() + b"\n")
            wait_until(shows_table)
        finally:
            os.write(ours, b"\x04")
    os.close(ours)
    os.close(theirs)
    shown = screen.decode()
    assert process.returncode == 0 and "[red]\ufffd[2J\ufffd" in shown and "美国\x1b[0m" in shown
    assert "\x1b[2J" not in shown and "\x1b]" not in shown
