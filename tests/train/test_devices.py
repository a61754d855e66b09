"""The GPU paths, as far as a CPU can force them. The "meta" device, which has shapes and no data, stands in for one."""

import itertools

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torchcrf import CRF

from train import distributed, losses
from train.examples import Example, Segment
from train.settings import FitSettings
from wuku.errors import WukuError
from wuku.network.embeddings import VECTORS, EncoderConfig, VectorEncoder
from wuku.network.layers import CONTEXTS
from wuku.network.tagger import Tagger, pad


def by_halving(crf, emissions, mask):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(losses, "_log_sum_by_steps", losses._log_sum_by_halving)
        return losses.log_partition(crf, emissions, mask)


@pytest.mark.parametrize("longest", range(1, 8))
def test_halving_equals_enumeration(longest):
    torch.manual_seed(longest)
    crf, emissions = CRF(3, batch_first=True), 3 * torch.randn(longest, longest, 3)
    for weight in crf.parameters():
        weight.data.normal_()
    expected = []
    for length, row in enumerate(emissions, 1):
        paths = torch.tensor(list(itertools.product(range(3), repeat=length)))
        inner = row[range(length), paths].sum(1) + crf.transitions[paths[:, :-1], paths[:, 1:]].sum(1)
        expected.append((crf.start_transitions[paths[:, 0]] + inner + crf.end_transitions[paths[:, -1]]).logsumexp(0))
    mask = torch.ones(longest, longest).tril().bool()
    torch.testing.assert_close(by_halving(crf, emissions, mask), torch.stack(expected))


@pytest.mark.parametrize("spread", [1, 5, 8])
def test_halving_gives_the_loss_and_gradients_of_pytorch_crf_on_long_sharp_windows(spread):
    torch.manual_seed(spread)
    crf = Tagger(VectorEncoder(EncoderConfig(4, 4, VECTORS)), 21, 4, False).crf  # with its illegal transitions
    emissions = (spread * torch.randn(3, 161, 21)).requires_grad_()
    mask = torch.arange(161) < torch.tensor([[161], [100], [1]])
    ours = by_halving(crf, emissions, mask)
    gradients = torch.autograd.grad(ours.sum(), [emissions, *crf.parameters()])
    theirs = crf.double()._compute_normalizer(emissions.double().transpose(0, 1), mask.T)
    torch.testing.assert_close(ours, theirs.float())
    expected = torch.autograd.grad(theirs.sum(), [emissions, *crf.parameters()])
    torch.testing.assert_close(gradients, expected, atol=1e-4, rtol=1e-4, check_dtype=False)


def test_off_the_cpu_the_loss_launches_no_kernel_for_each_token():
    class Counting(TorchDispatchMode):
        count = 0

        def __torch_dispatch__(self, function, types, arguments=(), options=None):
            self.count += 1
            return function(*arguments, **options or {})

    def operations(length):
        tagger = Tagger(VectorEncoder(EncoderConfig(4, 4, VECTORS)), 3, 4, True, "none").to("meta")
        tags = np.zeros(length, np.int64)
        example = Example(np.ones(length + 2, np.int64), tags, np.eye(3, dtype=bool)[tags], np.eye(2)[tags], None)
        with Counting() as mode, pytest.MonkeyPatch.context() as patch:
            patch.setattr(losses, "precision", lambda *_: torch.enable_grad())
            losses.Objective(tagger, FitSettings(), False)([Segment(None, None, [example])]).backward()
        return mode.count

    assert operations(256) - operations(128) < 30


@pytest.mark.parametrize("name", ["lstm", "bilstm", "bigru", "cnn-bilstm"])
def test_recurrent_layers_run_outside_cudas_autocast(name):
    layer, seen = CONTEXTS[name](4, 4).to("meta"), set()
    for cell in filter(None, (layer.rightward, layer.leftward)):
        cell.register_forward_pre_hook(lambda _, given: seen.add((torch.is_autocast_enabled("cuda"), given[0].dtype)))
    torch.set_autocast_enabled("cuda", True)
    try:
        layer(torch.zeros(1, 2, 4, device="meta", dtype=torch.float32 if "cnn" in name else torch.bfloat16), None)
        assert torch.is_autocast_enabled("cuda")
    finally:
        torch.set_autocast_enabled("cuda", False)
    assert seen == {(False, torch.float32)}


@pytest.mark.parametrize(("device", "queued"), [("cuda", True), ("mps", False)])
def test_only_copies_to_cuda_are_queued(monkeypatch, device, queued):
    monkeypatch.setattr(torch.Tensor, "to", lambda _, device, non_blocking=False: (device.type, non_blocking))
    assert pad([np.arange(3), np.arange(2)], torch.device(device)) == ((device, queued),) * 2


@pytest.fixture
def under_torchrun(monkeypatch):
    """The second of two processes, on a machine with two GPUs. Gives the GPU and the back end that were chosen."""
    chosen = []
    for name, value in {"TORCHELASTIC_RUN_ID": "1", "LOCAL_RANK": "1", "LOCAL_WORLD_SIZE": "2"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "set_device", chosen.append)
    monkeypatch.setattr(torch.distributed, "init_process_group", chosen.append)
    for name in ("get_rank", "get_world_size", "destroy_process_group"):
        monkeypatch.setattr(torch.distributed, name, int)
    return chosen


@pytest.mark.parametrize(
    ("device", "has_nccl", "expected"),
    [("cuda", True, [1, "nccl"]), ("cuda", False, [1, "gloo"]), ("cpu", True, ["gloo"])],
)
def test_nccl_is_chosen_only_where_it_works(under_torchrun, monkeypatch, device, has_nccl, expected):
    monkeypatch.setattr(torch.distributed, "is_nccl_available", lambda: has_nccl)
    with distributed.join_group(torch.device(device)):
        assert under_torchrun == expected


@pytest.mark.parametrize(("device", "problem"), [("mps", "--device cpu"), ("cuda", "3 processes needs a GPU.* has 2")])
def test_processes_that_cannot_each_have_a_gpu_are_refused(under_torchrun, monkeypatch, device, problem):
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "3")
    with pytest.raises(WukuError, match=problem), distributed.join_group(torch.device(device)):
        pass
