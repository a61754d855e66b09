"""The training loop."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import torch
from torch import Tensor, nn
from tqdm import tqdm

from train.checkpoints import Checkpoint
from train.distributed import SINGLE_PROCESS, ProcessGroup
from train.journal import DEV_F1, LOSS, Journal
from train.memory import reusing_freed_memory
from train.optimisers import Optimisers
from wuku.errors import WukuError
from wuku.network.batching import batches_by_length

_WARM_UP = 0.08
_LENGTH_JITTER = 3.0  # tokens; enough to vary the batches between passes
_STEPS_PER_REPORT = 20  # reading a loss waits for the GPU


@dataclass
class Schedule:
    steps: int
    encoder_rate: float
    head_rate: float
    evaluations: int = 1
    patience: int = 1
    name: str = "training"
    frozen_share: float = 0.0

    def rates(self, done: int) -> tuple[float, float]:
        """A linear rise, and a linear fall."""
        warm_steps = math.ceil(_WARM_UP * self.steps)
        share = min((done + 1) / warm_steps, (self.steps - done) / max(1, self.steps - warm_steps))
        return share * self.encoder_rate, share * self.head_rate


@dataclass
class _Progress:
    step: int = 0
    best_score: float = 0.0
    best_weights: dict[str, Tensor] = field(default_factory=dict)
    stale: int = 0

    def judge(self, score: float, network: nn.Module) -> None:
        if score < self.best_score:
            self.stale += 1
            return
        self.best_score, self.stale = score, 0
        for name, weight in network.state_dict().items():  # one by one, so that memory never holds two sets
            self.best_weights[name] = weight.to("cpu", copy=True)


def shuffled_batches(lengths: Sequence[int], budget: int, seed: int) -> Iterator[list[int]]:
    """Batches of indexes without end, each index once a pass."""
    generator = random.Random(seed)
    while True:
        batches = batches_by_length([length + generator.random() * _LENGTH_JITTER for length in lengths], budget)
        generator.shuffle(batches)
        yield from batches


def _freeze_lowest(encoder: nn.Module, share: float) -> None:
    """Freeze a share of a transformer's layers, and what lies under them. The backward pass then stops there."""
    stack = next((part for part in encoder.modules() if isinstance(part, nn.ModuleList)), nn.ModuleList())
    if lowest := int(share * len(stack)):
        encoder.requires_grad_(False)
        stack[lowest:].requires_grad_(True)


def optimise(
    network: nn.Module,
    losses_after: Callable[[int], Iterator[Tensor]],
    schedule: Schedule,
    journal: Journal,
    evaluate: Callable[[], float] | None = None,
    checkpoint: Checkpoint | None = None,
    processes: ProcessGroup = SINGLE_PROCESS,
) -> None:
    """Take a step for each loss, and leave the network at its best dev score. Its `encoder` has a rate of its own.

    `losses_after` is given the number of steps that a checkpoint has behind it.
    """
    encoder = network.get_submodule("encoder").requires_grad_(bool(schedule.encoder_rate))
    if schedule.encoder_rate:
        _freeze_lowest(encoder, schedule.frozen_share)
    optimisers = Optimisers(network)
    progress = _Progress()
    if checkpoint and (saved := checkpoint.load()):
        network.load_state_dict(saved.pop("weights"))
        optimisers.restore(saved)
        journal.restore(saved.pop("journal"))
        progress = _Progress(**saved.pop("progress"))
    if processes.broadcast(progress.step) != progress.step:
        raise WukuError("the machines see different checkpoints; give -o a folder that they share")

    checks = {math.ceil(schedule.steps * (index + 1) / schedule.evaluations) for index in range(schedule.evaluations)}
    bar = tqdm(
        None,
        schedule.name,
        schedule.steps,
        initial=progress.step,
        unit="step",
        mininterval=1,
        smoothing=0.02,
        disable=not processes.is_main,
    )
    recent: list[Tensor] = []
    network.train()
    with bar, reusing_freed_memory() as release_memory:
        for loss in islice(losses_after(progress.step), schedule.steps - progress.step):
            loss.backward()
            optimisers.step(*schedule.rates(progress.step))
            recent.append(loss.detach())
            progress.step += 1
            bar.update()
            saves = checkpoint and processes.is_main and checkpoint.is_due()
            if saves or progress.step % _STEPS_PER_REPORT == 0 or progress.step in checks:
                release_memory()
                mean, recent = torch.stack(recent).mean().item(), []
                if not math.isfinite(mean):
                    raise WukuError(f"the loss is {mean} at step {progress.step}; lower the learning rates")
                journal.add(f"{schedule.name} {LOSS}", progress.step, mean)
                shown = f", best {DEV_F1} {progress.best_score:.3f}" if progress.best_weights else ""
                bar.set_postfix_str(f"{LOSS} {mean:.3f}{shown}", refresh=False)
            if evaluate and progress.step in checks:
                score = processes.broadcast(evaluate() if processes.is_main else 0.0)
                journal.add(DEV_F1, progress.step, score)
                release_memory()
                progress.judge(score, network)
                network.train()
                if progress.stale >= schedule.patience:
                    break
            if checkpoint and saves:
                state = {"weights": network.state_dict(), **optimisers.state()}
                checkpoint.save(state | {"journal": journal.state(), "progress": vars(progress)})
    if progress.best_weights:
        network.load_state_dict(progress.best_weights)
    if not all(weight.isfinite().all() for weight in network.parameters()):
        raise WukuError("the last step left weights that are not numbers; lower the learning rates")
