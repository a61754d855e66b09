"""One run of `wuku extract`: from inputs, through a model, to an output."""

import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import click

from wuku.errors import WukuError
from wuku.extraction.batches import Batch, in_batches
from wuku.extraction.extractor import Extractor
from wuku.io.files import STANDARD_INPUT
from wuku.io.inputs import Inputs
from wuku.outputs.formats import write_documents
from wuku.records import Document

_MOST_WORKERS = 8  # each also spreads its network over all cores, which keeps them busy to the last batch
_MOST_KEPT, _DOCUMENT_OVERHEAD = 10_000_000, 200  # characters; a larger input is parsed twice, to spare memory


@dataclass
class Job:
    extractor: Extractor
    inputs: Inputs
    title: str | None
    min_confidence: float | None
    device: str | None
    line_by_line: bool
    ray: bool
    ray_address: str | None

    def run(self, form: str, output: Path | None) -> None:
        is_stored = output is not None and (output.is_file() or output.is_dir() or not output.exists())
        source, total = self._checked() if is_stored else (self.inputs, None)
        if form == "triples" and not self.extractor.finds_facts:
            raise WukuError(f"{self.extractor.path} finds entities, which make no triples; try --format facts")
        texts = (replace(document, title=document.title or self.title) for document in source)
        batches = ([text] for text in texts) if self.line_by_line else in_batches(texts)
        progress = None
        with ExitStack() as stack:
            if output and is_stored:
                from wuku.extraction.progress import model_stamp, open_progress

                settings = model_stamp(self.extractor.path), self.device, self.min_confidence, self.extractor.read_all
                progress = stack.enter_context(open_progress(output, settings))
            done = progress.read(self._read, batches) if progress else self._read(batches)
            # A bar would run into whatever else is written to the terminal.
            shows_progress = sys.stderr.isatty() and not self.line_by_line and bool(output or not sys.stdout.isatty())
            documents = _with_progress(done, total) if shows_progress else _flushing(done)
            stack.enter_context(closing(documents))
            live = self.line_by_line and not is_stored
            write_documents(output, documents, form, self.extractor.table, self.extractor.finds_facts, live)
        if progress and progress.reused:
            click.echo(f"Resumed: {progress.reused:,} documents were read by an earlier run.", err=True)

    def _checked(self) -> tuple[Iterable[Document], int | None]:
        """The documents and their size. Reading files through first finds a bad one now, and not hours later."""
        if not all(path.is_file() and path is not STANDARD_INPUT for path in self.inputs.files):
            return self.inputs, None
        kept, total, size = [], 0, 0
        for document in self.inputs:
            total += len(document.text)
            if (size := size + len(document.text) + len(str(document.extra)) + _DOCUMENT_OVERHEAD) <= _MOST_KEPT:
                kept.append(document)
        return kept if size <= _MOST_KEPT else self.inputs, total

    def _read(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        if self.ray:
            from wuku.extraction.cluster import read_on_ray

            return read_on_ray(self.extractor, self.min_confidence, self.ray_address, batches)
        read = partial(self.extractor.read, min_confidence=self.min_confidence)
        if self.line_by_line or not self.inputs.files or self.extractor.uses_torch:  # PyTorch does not survive a fork
            return map(read, batches)
        from wuku.parallel import map_anywhere

        # Threads spread only the network. The Python around it is half of a small model's work.
        return map_anywhere(read, batches, _MOST_WORKERS)


def _flushing(batches: Iterable[Batch]) -> Generator[Document, None, None]:
    for batch in batches:
        yield from batch
        sys.stdout.flush()  # before the wait for more input


def _with_progress(batches: Iterable[Batch], total: int | None) -> Generator[Document, None, None]:
    from tqdm import tqdm

    with tqdm(desc="extracting", total=total, unit=" characters", unit_scale=True, delay=1) as bar:
        for batch in batches:
            yield from batch
            bar.update(sum(len(document.text) for document in batch))
