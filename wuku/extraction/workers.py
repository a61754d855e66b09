"""Reading batches in several processes.

The network alone spreads over threads. The Python around it does not, and is half of a small model's work.
"""

import gc
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from itertools import chain, islice
from threading import Thread

from wuku.errors import WukuError
from wuku.extraction.batches import Batch
from wuku.parallel import usable_cores

_MOST_WORKERS = 8  # each also spreads its network over all cores, which keeps them busy to the last batch
_read: Callable[[Batch], Batch]


def _start_worker(read: Callable[[Batch], Batch]) -> None:
    def end_with_parent() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    global _read
    _read = read
    gc.freeze()  # or the collector would walk, and so copy, all that was inherited
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, with no traceback
    Thread(target=end_with_parent, daemon=True).start()


def _read_in_worker(batch: Batch) -> Batch:
    return _read(batch)


def read_in_processes(read: Callable[[Batch], Batch], batches: Iterable[Batch]) -> Iterator[Batch]:
    """Forked workers share the loaded model. Only Linux forks safely; elsewhere one process does it all."""
    batches = iter(batches)
    first = list(islice(batches, min(usable_cores(), _MOST_WORKERS)))
    if len(first) < 2 or sys.platform != "linux":
        yield from map(read, chain(first, batches))
        return
    pool = ProcessPoolExecutor(len(first), multiprocessing.get_context("fork"), _start_worker, (read,))
    pending: deque[Future[Batch]] = deque()
    try:
        for batch in chain(first, batches):
            pending.append(pool.submit(_read_in_worker, batch))
            if len(pending) > 2 * len(first):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool as error:
        raise WukuError("a worker process was killed, perhaps for lack of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)
