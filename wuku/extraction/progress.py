"""Saving the spans of each batch beside an output, so that a run that was stopped need not find them again.

The output itself is always written from its start, which serves every format. A saved line is used only for the
very texts, model and options that made it.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import orjson

from wuku import __version__
from wuku.extraction.batches import Batch, BatchReader
from wuku.io.files import locked, stamp
from wuku.records import Link, Span


class Progress:
    def __init__(self, file: BinaryIO, settings: object) -> None:
        self._file, self._settings = file, repr((__version__, settings))
        self.reused = 0  # documents

    def read(self, reader: BatchReader, batches: Iterable[Batch]) -> Iterator[Batch]:
        batches = iter(batches)
        for batch in batches:
            if not self._restore(batch):
                for done in reader(chain([batch], batches)):
                    self._file.write(
                        self._digest(done) + orjson.dumps([item.spans for item in done], default=list) + b"\n"
                    )
                    self._file.flush()
                    yield done
                return
            self.reused += len(batch)
            yield batch

    def _digest(self, batch: Batch) -> bytes:
        content = orjson.dumps([self._settings, [(document.title, document.text) for document in batch]])
        return hashlib.sha256(content).hexdigest().encode()

    def _restore(self, batch: Batch) -> bool:
        """Give a batch the spans on the next line, or else cut the file off there."""
        position, line, digest = self._file.tell(), self._file.readline(), self._digest(batch)
        if not line.startswith(digest) or not line.endswith(b"\n") or b"\0" in line:  # a power cut can leave zeros
            self._file.seek(position)
            self._file.truncate()
            return False
        for document, spans in zip(batch, orjson.loads(line[len(digest) :]), strict=True):
            document.spans = [Span(**span | {"links": [Link(*link) for link in span["links"]]}) for span in spans]
        return True


def model_stamp(model: Path) -> list[object]:
    """What changes whenever a file of the model does."""
    return [(path.name, stamp(path)) for path in sorted(model.iterdir()) if path.is_file()]


@contextmanager
def open_progress(output: Path, settings: object) -> Iterator[Progress]:
    """The saved progress towards an output. It is removed when the block ends well."""
    target = output.resolve()
    path = target.with_name(f".{target.name}.resume")
    with locked(path.with_name(f"{path.name}.lock"), output):
        try:
            with path.open("a+b") as file:
                file.seek(0)
                yield Progress(file, settings)
            path.unlink()
        finally:
            if path.exists() and not path.stat().st_size:
                path.unlink()
