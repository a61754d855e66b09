import copy
import json
import queue
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from wuku.server.schema import MAX_BYTES, MAX_CHARACTERS, MAX_TEXTS, Answer

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client(url):
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
        yield client


def begin(url, headers, body=b""):
    """Send the start of a request, and leave its connection open."""
    connection = socket.create_connection(("127.0.0.1", httpx.URL(url).port), timeout=60)
    head = f"POST /extract HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n{headers}\r\n\r\n"
    connection.sendall(head.encode() + body)
    return connection


def test_the_answer_is_the_librarys(client, extractor, texts):
    asked = [texts[0], {"text": "🚀𠮷\u200b" + texts[1], "title": "甲", "id": 7}, "", " "]
    answer = client.post("/extract", json={"texts": asked, "min_confidence": 0.3}).json()
    Answer.model_validate(answer, extra="forbid")
    for reading, document in zip(answer["documents"], extractor.extract(asked, 0.3), strict=True):
        assert reading == document.to_json() | {"facts": [fact._asdict() for fact in extractor.facts(document)]}
    assert answer["documents"][0]["facts"]


def test_concurrent_requests_get_their_own_answers(client, extractor, texts):
    with ThreadPoolExecutor(12) as pool:
        answers = pool.map(lambda text: client.post("/extract", json={"texts": [text]}).json(), texts)
    for answer, document in zip(answers, extractor.extract(texts), strict=True):
        assert answer["documents"][0]["spans"] == document.to_json()["spans"]


def test_the_server_describes_itself(client, extractor):
    assert client.get("/health").json() == {"status": "ok"}
    assert [label["name"] for label in client.get("/model").json()["labels"]] == extractor.labels
    assert set(client.get("/openapi.json").json()["paths"]) == {"/health", "/model", "/extract"}
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 422, "required"),
        (b'{"texts": ["a', 422, "JSON"),
        (b'{"texts": "a"}', 422, "texts"),
        (b'{"texts": ["a", 1]}', 422, "texts.1"),
        (b'{"texts": [{"title": "a"}]}', 422, "texts.0.text"),
        (b'{"texts": ["\\ud800"]}', 422, "unicode"),
        (b'{"texts": [{"text": "a", "id": 99999999999999999999999}]}', 422, "id"),
        (b'{"texts": [], "min_confidence": NaN}', 422, "min_confidence"),
        (b'{"texts": [], "min_confidense": 1}', 422, "min_confidense"),
        ('{"texts": ["歼-20"]}'.encode("gbk"), 400, "body"),
        (b"[" * 100_000, 400, "body"),
        (json.dumps({"texts": ["a" * MAX_CHARACTERS, "a"]}).encode(), 413, "100,000 characters"),
        (json.dumps({"texts": [""] * (MAX_TEXTS + 1)}).encode(), 413, "1,000 texts"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_told_why(client, body, status, cause):
    response = client.post("/extract", content=body, headers=JSON)
    assert response.status_code == status and cause in response.json()["detail"]


def test_a_form_is_refused(client):
    assert client.post("/extract", content='{"texts": []}', headers={"Content-Type": "text/plain"}).status_code == 415


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_request_is_refused_before_its_end(url, chunked):
    header = "Transfer-Encoding: chunked" if chunked else f"Content-Length: {10**12}"
    with begin(url, header, b"ffffffff\r\n" + b" " * (MAX_BYTES + 1) if chunked else b"") as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]:1", 200), ("other.test", 403), ("127.0.0.1.other.test", 403), ("[", 403)],
)
def test_only_loopback_names_are_answered(client, host, status):
    assert client.get("/health", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(("hosts", "statuses"), [(["Wuku.test"], [200, 403]), (None, [200, 200])])
def test_other_names_can_be_allowed(serve, extractor, client, hosts, statuses):
    url = serve(extractor, hosts)
    names = ("wuku.test", "other.test")
    assert [client.get(f"{url}/health", headers={"Host": name}).status_code for name in names] == statuses


def test_a_full_queue_refuses_until_a_client_leaves(serve, extractor, client, monkeypatch):
    monkeypatch.setattr("wuku.server.batching.MOST_LONG", 1)
    started, release = queue.Queue(), threading.Event()

    def extract(documents, min_confidence):
        if documents[0].id == "held":
            started.put(None)
            release.wait(60)
        return extractor.extract(documents, min_confidence)

    held = copy.copy(extractor)
    held.extract = extract
    url, long = serve(held), {"texts": ["a" * 1500] * 2}
    body = json.dumps({"texts": [{"id": "held", "text": "a" * 3000}]}).encode()
    with begin(url, f"Content-Length: {len(body)}", body):
        started.get(timeout=60)
        refused = client.post(f"{url}/extract", json=long)
        assert refused.status_code == 503 and refused.headers["Retry-After"]
        assert client.post(f"{url}/extract", json={"texts": ["a"]}).status_code == 200
    assert any(client.post(f"{url}/extract", json=long).status_code == 200 for _ in range(1000))
    release.set()


def test_the_command_serves_until_it_is_interrupted(model, run, client):
    command = [sys.executable, "-c", "from wuku.commands import main; main()", "serve", model, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = httpx.URL(process.stdout.readline().split()[2])
            assert url.host == "127.0.0.1"
            assert client.get(url.join("/health")).status_code == 200
            assert client.get(url, headers={"Host": "other.test"}).status_code == 403
            assert "already in use" in run("wuku", "serve", model, "--port", url.port, fails=True)
            process.send_signal(signal.SIGINT)
            assert (process.wait(60), process.stderr.read()) == (0, "")
        finally:
            process.kill()
