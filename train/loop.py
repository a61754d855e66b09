"""The training loop."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import torch
from torch import Tensor, nn
from tqdm import tqdm

from train.memory import reusing_freed_memory
from wuku.errors import WukuError
from wuku.network.batching import batches_by_length

_WARM_UP = 0.08
_LENGTH_JITTER = 3.0  # tokens; enough to vary the batches between passes


@dataclass
class Schedule:
    steps: int
    encoder_rate: float
    head_rate: float
    evaluations: int = 1
    patience: int = 1


def shuffled_batches(lengths: Sequence[int], budget: int, seed: int) -> Iterator[list[int]]:
    """Batches of indexes without end, each index once a pass."""
    generator = random.Random(seed)
    while True:
        batches = batches_by_length([length + generator.random() * _LENGTH_JITTER for length in lengths], budget)
        generator.shuffle(batches)
        yield from batches


def optimise(
    network: nn.Module, losses: Iterator[Tensor], schedule: Schedule, evaluate: Callable[[], float] | None = None
) -> None:
    """Take a step for each loss, and leave the network at its best dev score. Its `encoder` has a rate of its own."""
    encoder = network.get_submodule("encoder")
    if not schedule.encoder_rate:
        encoder.requires_grad_(False)
    upper = [weight for name, weight in network.named_parameters() if not name.startswith("encoder.")]
    groups = [
        {"params": list(encoder.parameters()), "lr": schedule.encoder_rate},
        {"params": upper, "lr": schedule.head_rate},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    warm_steps = math.ceil(_WARM_UP * schedule.steps)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser,
        lambda step: min((step + 1) / warm_steps, (schedule.steps - step) / max(1, schedule.steps - warm_steps)),
    )
    checks = {math.ceil(schedule.steps * (index + 1) / schedule.evaluations) for index in range(schedule.evaluations)}
    best_score, best_weights, stale = 0.0, None, 0
    network.train()
    progress = tqdm(total=schedule.steps, desc="training", unit="step", mininterval=1, smoothing=0.02)
    with progress, reusing_freed_memory() as release_memory:
        for step, loss in enumerate(islice(losses, schedule.steps), 1):
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
            rates.step()
            progress.update()
            if step % 20 == 0 or step in checks:  # reading a loss waits for the GPU
                release_memory()
                if not math.isfinite(loss.item()):
                    raise WukuError(f"the loss is {loss.item()} at step {step}; lower the learning rates")
                shown = f", best dev F1 {best_score:.3f}" if best_weights else ""
                progress.set_postfix_str(f"loss {loss.item():.3f}{shown}", refresh=False)
            if evaluate and step in checks:
                score = evaluate()
                network.train()
                if score >= best_score:
                    best_score, stale = score, 0
                    best_weights = {
                        name: weight.detach().to("cpu", copy=True) for name, weight in network.state_dict().items()
                    }
                elif (stale := stale + 1) >= schedule.patience:
                    break
    if best_weights:
        network.load_state_dict(best_weights)
