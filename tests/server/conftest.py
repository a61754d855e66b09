"""Real servers on loopback."""

import copy
import threading
from contextlib import ExitStack, contextmanager

import pytest

import wuku
from wuku.server.listening import listen, server_for, url_of


@contextmanager
def _serving(extractor, hosts):
    with listen("127.0.0.1", 0) as listener:
        server = server_for(extractor, hosts)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        url = url_of(listener)
        thread.start()
        yield url
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def serve():
    with ExitStack() as servers:
        yield lambda extractor, hosts=(): servers.enter_context(_serving(extractor, hosts))


@pytest.fixture(scope="module")
def extractor(model):
    return wuku.load(model)


@pytest.fixture(scope="module")
def url(serve, extractor):
    return serve(extractor)


@pytest.fixture(scope="module")
def recogniser(extractor):
    recogniser = copy.copy(extractor)
    recogniser.finds_facts = False
    return recogniser


@pytest.fixture(scope="module")
def texts(sample, read_json):
    return ["\n".join(entry["paragraphs"]) for entry in read_json(sample)[:12]]
