"""The training loop."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import torch
from torch import Tensor
from tqdm import tqdm

from wuku.errors import WukuError
from wuku.network.batching import batches_by_length
from wuku.network.tagger import Tagger

_WARM_UP = 0.08
_LENGTH_JITTER = 3.0  # tokens; enough to vary the batches between passes


@dataclass
class Schedule:
    steps: int
    encoder_rate: float
    head_rate: float
    evaluations: int
    patience: int


def shuffled_batches(lengths: Sequence[int], budget: int, seed: int) -> Iterator[list[int]]:
    """Batches of indexes without end, each index once a pass."""
    generator = random.Random(seed)
    while True:
        batches = batches_by_length([length + generator.random() * _LENGTH_JITTER for length in lengths], budget)
        generator.shuffle(batches)
        yield from batches


def optimise(tagger: Tagger, losses: Iterator[Tensor], schedule: Schedule, evaluate: Callable[[], float] | None) -> int:
    """Take a step for each loss, leave the tagger at its best dev score, and return the number of steps taken."""
    tagger.encoder.requires_grad_(schedule.encoder_rate > 0)
    upper = [weight for name, weight in tagger.named_parameters() if not name.startswith("encoder.")]
    groups = [
        {"params": list(tagger.encoder.parameters()), "lr": schedule.encoder_rate},
        {"params": upper, "lr": schedule.head_rate},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    warm_steps = math.ceil(_WARM_UP * schedule.steps)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser,
        lambda step: min((step + 1) / warm_steps, (schedule.steps - step) / max(1, schedule.steps - warm_steps)),
    )
    checks = {math.ceil(schedule.steps * (index + 1) / schedule.evaluations) for index in range(schedule.evaluations)}
    best_score, best_weights, stale, step = 0.0, None, 0, 0
    tagger.train()
    with tqdm(total=schedule.steps, desc="training", unit="step", mininterval=1, smoothing=0.02) as progress:
        for step, loss in enumerate(islice(losses, schedule.steps), 1):
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
            rates.step()
            progress.update()
            if step % 20 == 0 or step in checks:  # reading a loss waits for the GPU
                if not math.isfinite(loss.item()):
                    raise WukuError(f"the loss is {loss.item()} at step {step}; lower the learning rates")
                progress.set_postfix(loss=f"{loss.item():.3f}", dev_f1=f"{best_score:.3f}", refresh=False)
            if evaluate and step in checks:
                score = evaluate()
                tagger.train()
                if score >= best_score:
                    best_score, stale = score, 0
                    best_weights = {
                        name: weight.detach().to("cpu", copy=True) for name, weight in tagger.state_dict().items()
                    }
                elif (stale := stale + 1) >= schedule.patience:
                    break
    if best_weights:
        tagger.load_state_dict(best_weights)
    return step
