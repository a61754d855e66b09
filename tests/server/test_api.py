import json
import mimetypes
import queue
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import wuku
from wuku.server.schema import MAX_BYTES, MAX_CHARACTERS, MAX_FILE_BYTES, MAX_TEXTS, Answer

JSON = {"Content-Type": "application/json"}
FILE = {"Content-Type": "application/octet-stream"}


@pytest.fixture(scope="module")
def client(url):
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def extractor(model):
    return wuku.load(model)


@pytest.fixture(scope="module")
def real(serve, extractor):
    return serve(extractor)


@pytest.fixture(scope="module")
def texts(sample, read_json):
    return ["\n".join(entry["paragraphs"]) for entry in read_json(sample)[:12]]


def begin(url, headers, body=b"", route="/extract", media_type="application/json"):
    """Send the start of a request, and leave its connection open."""
    connection = socket.create_connection(("127.0.0.1", httpx.URL(url).port), timeout=60)
    head = f"POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {media_type}\r\n{headers}\r\n\r\n"
    connection.sendall(head.encode() + body)
    return connection


def test_the_answer_is_the_librarys(client, real, extractor, texts):
    asked = [texts[0], {"text": "🚀𠮷\u200b" + texts[1], "title": "甲", "id": 7}, "", " "]
    answer = client.post(f"{real}/extract", json={"texts": asked, "min_confidence": 0.3}).json()
    Answer.model_validate(answer, extra="forbid")
    for reading, document in zip(answer["documents"], extractor.extract(asked, 0.3), strict=True):
        assert reading == document.to_json() | {"facts": [fact.to_json() for fact in extractor.facts(document)]}
    assert answer["documents"][0]["facts"]


def test_concurrent_requests_get_their_own_answers(client, real, extractor, texts):
    with ThreadPoolExecutor(12) as pool:
        answers = pool.map(lambda text: client.post(f"{real}/extract", json={"texts": [text]}).json(), texts)
    for answer, document in zip(answers, extractor.extract(texts), strict=True):
        assert answer["documents"][0]["spans"] == document.to_json()["spans"]


def test_the_server_describes_itself(client, lookup):
    assert client.get("/health").json() == {"status": "ok"}
    model = client.get("/model").json()
    assert [label["name"] for label in model["labels"]] == lookup().labels and model["min_confidence"] == 0.5
    assert [label["name"] for label in model["labels"] if label["is_name"]] == ["实体"] and not model["has_kb"]
    assert set(client.get("/openapi.json").json()["paths"]) == {"/health", "/model", "/extract", "/extract-file"}
    assert client.get("/docs").status_code == client.get("/redoc").status_code == client.get("/kb").status_code == 404


def test_things_links_qualifiers_and_the_models_floor(client):
    def facts(**options):
        answer = client.post("/extract", json={"texts": ["云杉-20重约37吨，或42吨，带松针导弹。"], **options}).json()
        [document] = Answer.model_validate(answer, extra="forbid").documents
        assert (document.spans[-1].thing, document.spans[-1].links[0].thing) == (2, document.spans[0].thing)
        return [(fact.attribute, fact.text, fact.qualifier) for fact in document.facts]

    assert facts() == [("重量", "42吨", "约"), ("搭载", "松针导弹", None)]
    assert [text for _, text, _ in facts(min_confidence=0)] == ["37吨", "42吨", "松针导弹"]


def test_a_model_with_owners_fits_the_schema(serve, client, repository):
    url = serve(wuku.load(repository / "tests" / "stored" / "model-3"))
    asked = {"texts": ["轰-9不是运-8。前者由美国研制，后者装有山猫导弹，即运-8飞机。"], "min_confidence": 0}
    [document] = Answer.model_validate(client.post(f"{url}/extract", json=asked).json(), extra="forbid").documents
    linked = {link.relation for span in document.spans for link in span.links}
    assert linked & {fact.attribute for fact in document.facts}


def test_a_file_is_read_or_refused_by_its_name(client, word_file):
    def send(name, content, headers=FILE, **query):
        return client.post("/extract-file", params={"name": name, **query}, content=content, headers=headers)

    [document] = send("../报 告.docx", word_file("它于2011年首飞。"), title="云杉-20").json()["documents"]
    assert [(fact["subject"], fact["text"]) for fact in document["facts"]] == [("云杉-20", "2011年")]
    for name in ("坏.docx", "坏.pdf"):
        assert (refused := send(name, b"PK\0\1")).status_code == 422 and name in refused.json()["detail"]
    assert send("a.txt", ("字" * (MAX_CHARACTERS + 1)).encode()).status_code == 413
    assert send("a.txt", b"a", {"Content-Type": "text/plain"}).status_code == 415


def test_files_are_limited_singly_and_together(url, client, monkeypatch):
    with begin(url, f"Content-Length: {MAX_FILE_BYTES + 1}", b"", "/extract-file", FILE["Content-Type"]) as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"
    monkeypatch.setattr("wuku.server.guard.MOST_FILE_BYTES", 10)
    sent = [client.post("/extract-file?name=a.txt", content=b"a" * size, headers=FILE) for size in (8, 11, 8)]
    assert [response.status_code for response in sent] == [200, 503, 200]


def test_scripts_are_scripts_whatever_the_registry_says(client, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    assert mimetypes.guess_type("a.js")[0] == "text/plain"
    assert client.get("/page/extract.js").headers["content-type"].startswith("text/javascript")
    assert client.get("/page/..%2Fapp.py").status_code == client.get("/page/none.js").status_code == 404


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
def test_other_names_can_be_allowed(serve, lookup, client, hosts, statuses):
    url = serve(lookup(), hosts)
    names = ("wuku.test", "other.test")
    assert [client.get(f"{url}/health", headers={"Host": name}).status_code for name in names] == statuses


def test_a_full_queue_refuses_until_a_client_leaves(serve, lookup, client, monkeypatch):
    monkeypatch.setattr("wuku.server.batching.MOST_LONG", 1)
    started, release = queue.Queue(), threading.Event()

    def extract(documents, min_confidence):
        if documents[0].id == "held":
            started.put(None)
            release.wait(60)
        return documents

    held = lookup()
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
