import os
from pathlib import Path

from wuku.io.files import write_file
from wuku.io.guard import OutputGuard


def test_the_null_device_needs_no_folder(monkeypatch):
    """On Windows it resolves to a root, beside which nothing can lie."""
    monkeypatch.setattr(Path, "resolve", lambda _: Path("/"))
    with OutputGuard("wuku extract", Path(os.devnull), False), write_file(Path(os.devnull)) as file:
        assert file.write("事实") == 2
