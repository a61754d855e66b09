"""Sharing one extractor among requests, fairly and in batches.

A request is cut into short pieces, and has one of them queued at a time, so requests take turns. A text too long for a
piece cannot be cut without changing its subjects; it goes to a second lane, where it holds up no short one.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from wuku.records import Document

Read = Callable[[list[Document], float | None], list[Any]]  # documents and a floor → a result for each

PIECE_CHARACTERS = 2000
_BATCH_CHARACTERS = 8000
MOST_SHORT, MOST_LONG = 512, 64  # requests in hand


class BusyError(Exception):
    """The queue is full."""


class _Job(NamedTuple):
    documents: list[Document]
    min_confidence: float | None
    result: asyncio.Future[list[Any]]


def _size(documents: list[Document]) -> int:
    return sum(len(document.text) + 1 for document in documents)


def _pieces(documents: list[Document]) -> Iterator[list[Document]]:
    piece: list[Document] = []
    size = 0
    for document in documents:
        if piece and size + _size([document]) > PIECE_CHARACTERS:
            yield piece
            piece, size = [], 0
        piece.append(document)
        size += _size([document])
    if piece:
        yield piece


class _Lane:
    """Reads, in one thread, whatever has gathered while it read the batch before. Nothing waits for company."""

    def __init__(self, read: Read, batch_characters: int) -> None:
        self._read, self._batch_characters = read, batch_characters
        self._jobs: deque[_Job] = deque()
        self._worker: asyncio.Task[None] | None = None

    def submit(self, documents: list[Document], min_confidence: float | None) -> asyncio.Future[list[Any]]:
        self._jobs.append(_Job(documents, min_confidence, asyncio.Future()))
        if not self._worker or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return self._jobs[-1].result

    async def _work(self) -> None:
        while self._jobs:
            batches: dict[float | None, list[_Job]] = {}
            size = 0
            while self._jobs and size < self._batch_characters:
                if not (job := self._jobs.popleft()).result.cancelled():
                    batches.setdefault(job.min_confidence, []).append(job)
                    size += _size(job.documents)
            for batch in batches.values():
                await self._run(batch)

    async def _run(self, batch: list[_Job]) -> None:
        documents = [document for job in batch for document in job.documents]
        try:
            results = iter(await asyncio.to_thread(self._read, documents, batch[0].min_confidence))
        except Exception as error:
            if len(batch) > 1:
                for job in batch:  # alone, so that only the one at fault fails
                    await self._run([job])
            elif not batch[0].result.cancelled():
                batch[0].result.set_exception(error)
            return
        for job in batch:
            with suppress(asyncio.InvalidStateError):  # its client has left
                job.result.set_result([next(results) for _ in job.documents])


class Batcher:
    def __init__(self, read: Read) -> None:
        self._short, self._long = _Lane(read, _BATCH_CHARACTERS), _Lane(read, PIECE_CHARACTERS)
        self._room = {False: MOST_SHORT, True: MOST_LONG}

    async def read(self, documents: list[Document], min_confidence: float | None) -> list[Any]:
        is_long = _size(documents) > PIECE_CHARACTERS
        if not self._room[is_long]:
            raise BusyError
        self._room[is_long] -= 1
        try:
            results = []
            for piece in _pieces(documents):
                lane = self._long if _size(piece) > PIECE_CHARACTERS else self._short
                results += await lane.submit(piece, min_confidence)
            return results
        finally:
            self._room[is_long] += 1
