"""Saving the spans of each batch beside an output, so that a run that was stopped need not find them again.

The output itself is always written from its start, which serves every format. A line of the journal is used only for
the very texts, model and options that made it.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import orjson
from filelock import FileLock, Timeout

from wuku.errors import InputError
from wuku.extraction.batches import Batch, BatchReader
from wuku.records import Span


class Progress:
    def __init__(self, file: BinaryIO, settings: object) -> None:
        self._file, self._settings = file, repr((version("wuku"), settings))
        self.reused = 0  # documents

    def read(self, reader: BatchReader, batches: Iterable[Batch]) -> Iterator[Batch]:
        batches = iter(batches)
        for batch in batches:
            if not self._restore(batch):
                for done in reader(chain([batch], batches)):
                    self._file.write(self._digest(done) + orjson.dumps([item.spans for item in done]) + b"\n")
                    self._file.flush()
                    yield done
                return
            self.reused += len(batch)
            yield batch

    def _digest(self, batch: Batch) -> bytes:
        content = orjson.dumps([self._settings, [(document.title, document.text) for document in batch]])
        return hashlib.sha256(content).hexdigest().encode()

    def _restore(self, batch: Batch) -> bool:
        """Give a batch the spans on the next line, or else cut the journal off there."""
        position, line, digest = self._file.tell(), self._file.readline(), self._digest(batch)
        if not line.startswith(digest) or not line.endswith(b"\n") or b"\0" in line:  # a power cut can leave zeros
            self._file.seek(position)
            self._file.truncate()
            return False
        for document, spans in zip(batch, orjson.loads(line[len(digest) :]), strict=True):
            document.spans = [Span(**span) for span in spans]
        return True


def model_stamp(model: Path) -> list[tuple[str, int, int, int]]:
    """What changes whenever a file of the model does."""
    files = ((path.name, path.stat()) for path in sorted(model.iterdir()) if path.is_file())
    return [(name, status.st_size, status.st_mtime_ns, status.st_ino) for name, status in files]


@contextmanager
def open_journal(output: Path, settings: object) -> Iterator[Progress]:
    """The journal for an output. It is removed when the block ends well."""
    target = output.resolve()
    path = target.with_name(f".{target.name}.resume")
    lock = FileLock(path.with_name(f"{path.name}.lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(output, None, "is being written by another run") from error
    except OSError as error:
        raise InputError(output, None, f"cannot be written ({error.strerror})") from error
    try:
        with path.open("a+b") as file:
            file.seek(0)
            yield Progress(file, settings)
        path.unlink()
    finally:
        if path.exists() and not path.stat().st_size:
            path.unlink()
        Path(lock.lock_file).unlink(missing_ok=True)
        lock.release()
