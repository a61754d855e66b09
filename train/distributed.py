"""The processes that torchrun starts. Each takes a share of every batch, so together they act as one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

import torch
from torch import distributed, nn

from wuku.errors import WukuError

T = TypeVar("T")


class ProcessGroup(NamedTuple):
    rank: int = 0
    size: int = 1

    @property
    def is_main(self) -> bool:
        """Only the main process scores, logs and saves."""
        return self.rank == 0

    def broadcast(self, value: T) -> T:
        """The main process's value, in every process."""
        values = [value]
        if self.size > 1:
            distributed.broadcast_object_list(values)
        return values[0]

    def averaging_gradients(self, network: nn.Module) -> nn.Module:
        if self.size == 1:
            return network
        # A lattice leaves its word cells unused on a batch without words.
        return nn.parallel.DistributedDataParallel(network, find_unused_parameters=True, gradient_as_bucket_view=True)


SINGLE_PROCESS = ProcessGroup()


@contextmanager
def join_group(device: torch.device) -> Iterator[ProcessGroup]:
    if not distributed.is_torchelastic_launched():
        yield SINGLE_PROCESS
        return
    if device.type == "mps":
        raise WukuError("processes cannot share gradients on a Mac's GPU; run without torchrun, or add --device cpu")
    if device.type == "cuda":
        if (processes := int(os.environ["LOCAL_WORLD_SIZE"])) > (count := torch.cuda.device_count()):
            raise WukuError(f"each of the {processes} processes needs a GPU, but this machine has {count}")
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if device.type == "cuda" and distributed.is_nccl_available() else "gloo")
    try:
        yield ProcessGroup(distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
