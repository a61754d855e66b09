"""Real servers on loopback."""

import shutil
import threading
from contextlib import ExitStack, contextmanager

import orjson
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
def recogniser(model, tmp_path_factory):
    folder = shutil.copytree(model, tmp_path_factory.mktemp("recogniser") / "model")
    manifest = orjson.loads((folder / "model.json").read_bytes())
    (folder / "model.json").write_bytes(orjson.dumps(manifest | {"finds_facts": False}))
    return wuku.load(folder)


@pytest.fixture(scope="module")
def texts(sample, read_json):
    return ["\n".join(entry["paragraphs"]) for entry in read_json(sample)[:12]]
