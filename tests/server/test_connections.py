"""Clients that connect and then stall."""

import socket
import threading
from contextlib import ExitStack, suppress

import httpx
import pytest

HEAD = b"POST /extract HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
STALLS = [b"", HEAD, HEAD + b"Content-Length: 9\r\n\r\n{"]


def stall(url, sent):
    connection = socket.create_connection(("127.0.0.1", httpx.URL(url).port), timeout=20)
    connection.sendall(sent)
    return connection


def read_to_the_end(connection):
    received = b""
    with suppress(ConnectionError):
        while chunk := connection.recv(4096):
            received += chunk
    return received


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("wuku.server.connections.HEAD_SECONDS", 0.3)
    monkeypatch.setattr("wuku.server.guard.BODY_SECONDS", 0.3)


@pytest.mark.parametrize("sent", [*STALLS, b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\nGET /hea"])
def test_a_stalled_connection_is_closed(impatient, serve, lookup, sent):
    with stall(serve(lookup()), sent) as connection:
        received = read_to_the_end(connection)
    assert received.startswith(b"HTTP/1.1 408") == sent.endswith(b"{")


def test_a_slow_answer_is_waited_for(impatient, serve, lookup):
    slow = lookup()
    slow.extract = lambda documents, _: threading.Event().wait(1.6) or documents
    assert httpx.post(f"{serve(slow)}/extract", json={"texts": ["a"]}, trust_env=False, timeout=20).status_code == 200


def test_more_stalled_connections_than_there_is_room_for_keep_nobody_out(serve, lookup, monkeypatch):
    monkeypatch.setattr("wuku.server.connections.HEAD_SECONDS", 60)
    url = serve(lookup())
    with ExitStack() as stack:
        stalled = [stack.enter_context(stall(url, STALLS[number % 3])) for number in range(1100)]
        assert httpx.get(f"{url}/health", trust_env=False, timeout=20).status_code == 200
        assert read_to_the_end(stalled[0]) == b""
