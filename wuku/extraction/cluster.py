"""Reading batches on Ray Data."""

import logging
import os
import pickle
import socket
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

from wuku.errors import WukuError, needing_extra
from wuku.extraction.batches import Batch
from wuku.extraction.extractor import Extractor
from wuku.parallel import usable_cores

_BATCHES_A_CORE = 32  # in one dataset: Ray Data takes no stream, and the driver's memory must stay flat
_CONNECT_SECONDS = 10


@contextmanager
def connect(address: str | None) -> Iterator[Any]:
    """Join the cluster at an address, or start a Ray instance that listens on loopback and contacts nothing else."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address is None or address.startswith(("127.0.0.1:", "localhost:")):
        # Ray reads this on import, on any system. Without it, Ray takes the address of the route to 8.8.8.8.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    with needing_extra("ray"):
        import ray
        import ray.data
    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address is None:
            # With dashboard and usage reports off, this server still asks three clouds' metadata services where it
            # runs, and no setting stops that. So does the search for TPUs, if it finds one.
            with patch("ray._private.node.Node.start_api_server"):
                ray.init("local", num_cpus=usable_cores(), resources={"TPU": 0}, include_dashboard=False, **quiet)
        else:
            host, _, port = address.removeprefix("ray://").rpartition(":")
            if port.isdigit():  # Ray itself would go on trying a wrong address for many minutes
                socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
            ray.init(address, **quiet)
    except (OSError, ValueError, RuntimeError) as error:
        raise WukuError(f"cannot {f'reach Ray at {address}' if address else 'start Ray'}: {error}") from error
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    try:
        yield ray
    finally:
        ray.shutdown()


@lru_cache(maxsize=1)
def _extractor(model: Any, read_all: bool) -> Extractor:
    """A worker's copy of the model. It comes through Ray's object store, so the machines need share no disk."""
    import ray

    with tempfile.TemporaryDirectory() as folder:
        for name, content in ray.get(model).items():
            Path(folder, name).write_bytes(content)
        return Extractor(Path(folder), threads=1, read_all=read_all)


def _read(model: Any, read_all: bool, min_confidence: float | None, row: dict[str, Any]) -> dict[str, Any]:
    return {"item": pickle.dumps(_extractor(model, read_all).read(pickle.loads(row["item"]), min_confidence))}


def read_on_ray(
    model: Extractor, min_confidence: float | None, address: str | None, batches: Iterable[Batch]
) -> Iterator[Batch]:
    with connect(address) as ray:
        files = ray.put({path.name: path.read_bytes() for path in model.path.iterdir() if path.is_file()})
        pickled = map(pickle.dumps, batches)
        while part := list(islice(pickled, _BATCHES_A_CORE * max(1, int(ray.cluster_resources().get("CPU", 1))))):
            dataset = ray.data.from_items(part, override_num_blocks=len(part))
            try:
                for row in dataset.map(partial(_read, files, model.read_all, min_confidence), num_cpus=1).iter_rows():
                    yield pickle.loads(row["item"])
            except ray.exceptions.RayError as error:
                raise WukuError(f"Ray failed: {str(error).strip().splitlines()[-1]}") from error
