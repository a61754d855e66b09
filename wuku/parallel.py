"""Spreading work over the cores."""

import gc
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

from wuku.errors import WukuError

T = TypeVar("T")
R = TypeVar("R")

_CHUNK = 500
_job: Any = None  # workers inherit it by fork, which spares pickling the items and the function's tables


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _die_with_parent() -> None:
    """After kill -9, a worker would wait for work for ever, holding its memory and the lock on the output."""

    def watch() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _run_chunk(start: int) -> Any:
    function, items = _job
    return function(items[start : start + _CHUNK])


def map_chunks(function: Callable[[Sequence[T]], R], items: Sequence[T]) -> Iterator[R]:
    """Apply a function to successive chunks, in order. Only Linux forks safely; elsewhere one core does it all."""
    global _job
    starts = range(0, len(items), _CHUNK)
    workers = min(usable_cores(), len(starts) // 2)
    if workers < 2 or sys.platform != "linux":
        yield from (function(items[start : start + _CHUNK]) for start in starts)
        return
    _job = function, items
    gc.freeze()  # or each worker's collector would walk, and so copy, all that it inherits
    try:
        with ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _die_with_parent) as pool:
            yield from pool.map(_run_chunk, starts)
    except BrokenExecutor as error:
        raise WukuError("a worker process was killed, perhaps for lack of memory") from error
    finally:
        _job = None
        gc.unfreeze()
