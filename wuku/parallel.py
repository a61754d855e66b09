"""Spreading work over the cores."""

import atexit
import gc
import math
import multiprocessing
import os
import signal
import sys
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from itertools import chain, islice, pairwise
from pathlib import Path
from threading import Thread
from typing import Any, Protocol, TypeVar

from wuku.errors import WukuError


class _HasText(Protocol):
    @property
    def text(self) -> str: ...


D = TypeVar("D", bound=_HasText)
T = TypeVar("T")
R = TypeVar("R")

_CHUNK, _CHUNKS_FOR_A_WORKER = 30_000, 2  # characters
_RECORD = 20  # what a record costs besides its text, in characters
_ITEMS_WORTH_SPAWNING, _MOST_SPAWNED = 10, 4  # a spawned worker takes a second to start, and shares no memory
_ALLOCATIONS = 2_000_000  # between two runs of the garbage collector
_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
_function: Callable[[Any], Any]  # in a worker


def usable_cores() -> int:
    """The cores that this process may run on, or fewer if a container's quota pays for fewer."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *map(math.ceil, _cpu_quotas())])


def _cpu_quotas() -> Iterator[float]:
    """In cores, for this process's control group and each above it, in version 2 and in version 1."""
    groups = [Path()]
    with suppress(OSError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                groups += [Path(name.lstrip("/")), *Path(name.lstrip("/")).parents]
    for group in groups:
        for folder, names in ((_CGROUPS, ["cpu.max"]), (_CGROUPS / "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"])):
            with suppress(OSError, ValueError):  # with no quota, version 2 says "max", and version 1 says -1
                quota, period = (int(word) for name in names for word in (folder / group / name).read_text().split())
                if quota > 0:
                    yield quota / period


def end_with_parent() -> None:
    """After kill -9, a worker would wait for work for ever, holding its memory and the lock on the output."""

    def watch() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, with no traceback
    Thread(target=watch, daemon=True).start()


def _start_worker(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    gc.freeze()  # or the collector would walk, and so copy, all that was inherited
    end_with_parent()


def _call(item: Any) -> Any:
    return _function(item)


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """For a command that keeps many small objects and makes no cycles. Looking for cycles would take a tenth of it."""
    before = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS)
    atexit.register(gc.freeze)  # or Python looks once more as it exits
    try:
        yield
    finally:
        gc.freeze()  # with the next line, makes them old objects, so that no collection is due
        gc.unfreeze()
        gc.set_threshold(*before)


def _can_fork(workers: int) -> bool:
    """Only Linux forks safely; elsewhere one process does it all."""
    return workers > 1 and sys.platform == "linux"


@contextmanager
def _pool(function: Callable[[T], R], workers: int, start: str = "fork") -> Iterator[Callable[[T], Future[R]]]:
    """Give a function that submits an item to the workers."""
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(start), _start_worker, (function,))
    try:
        yield lambda item: pool.submit(_call, item)
    except BrokenExecutor as error:
        raise WukuError("a worker process was killed, perhaps for lack of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _with_warnings(function: Callable[[], R]) -> tuple[R, list[Warning | str]]:
    with warnings.catch_warnings(record=True) as caught:
        return function(), [warning.message for warning in caught]


def side_by_side(here: Callable[[], T], there: Callable[[], R]) -> tuple[T, R]:
    """Call two functions at once. Only what the first does to this process's objects is sure to last."""
    if not _can_fork(usable_cores()):
        return here(), there()
    with _pool(lambda _: _with_warnings(there), 1) as submit:
        future = submit(None)
        ours, (theirs, notes) = here(), future.result()
    for note in notes:
        warnings.warn(note, stacklevel=1)
    return ours, theirs


def map_forked(function: Callable[[T], R], items: Iterable[T], most_workers: int) -> Iterator[R]:
    """Apply a function in order, reading only a few items ahead. Workers inherit it, with its tables or its model."""
    items = iter(items)
    first = list(islice(items, min(usable_cores(), most_workers)))
    if not _can_fork(len(first)):
        yield from map(function, chain(first, items))
        return
    yield from _in_order(function, chain(first, items), len(first), "fork")


def map_anywhere(function: Callable[[T], R], items: Iterable[T], most_workers: int) -> Iterator[R]:
    """As `map_forked`, for a function that can be pickled, and so have workers on Windows and macOS too."""
    if sys.platform == "linux":
        yield from map_forked(function, items, most_workers)
        return
    items = iter(items)
    first = list(islice(items, _ITEMS_WORTH_SPAWNING))
    if len(first) < _ITEMS_WORTH_SPAWNING or (workers := min(usable_cores(), most_workers, _MOST_SPAWNED)) < 2:
        yield from map(function, chain(first, items))
    else:
        yield from _in_order(function, chain(first, items), workers, "spawn")


def _in_order(function: Callable[[T], R], items: Iterable[T], workers: int, start: str) -> Iterator[R]:
    pending: deque[Future[R]] = deque()
    with _pool(function, workers, start) as submit:
        for item in items:
            pending.append(submit(item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def map_chunks(function: Callable[[Sequence[D]], R], records: Sequence[D]) -> Iterator[R]:
    """Apply a function to successive chunks, of about as much text each. Workers inherit the records unpickled."""
    ends, size = [0], 0
    for end, record in enumerate(records, 1):
        size += len(record.text) + _RECORD
        if size >= _CHUNK or end == len(records):
            ends.append(end)
            size = 0
    chunks = [slice(*edges) for edges in pairwise(ends)]
    return map_forked(lambda chunk: function(records[chunk]), chunks, len(chunks) // _CHUNKS_FOR_A_WORKER)
