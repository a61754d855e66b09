"""What the teacher makes of unlabelled text, and variations on it that need no further run of the teacher."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from wuku.extraction.spans import SpanFinder
from wuku.network.batching import batches_by_length
from wuku.network.decoding import Chunk
from wuku.network.tagger import Tagger, pad, precision
from wuku.network.windows import passages, windows
from wuku.text.normalising import normalise

STATE_WIDTH = 128
_BATCH_TOKENS = 2048
_BATCHES_FOR_AXES = 8
_RARE_SHARE, _MOST_COPIES = 0.02, 8


class TeacherOutput(NamedTuple):
    ids: np.ndarray  # (length,)
    targets: np.ndarray  # (length, tags + STATE_WIDTH): emissions, then the main components of the encoder's states
    chunks: Sequence[Chunk] = ()


def read_windows(texts: Iterable[str], finder: SpanFinder, most_tokens: int) -> list[np.ndarray]:
    """The distinct windows of the texts, up to a number of tokens."""
    found: dict[bytes, np.ndarray] = {}
    for text in texts:
        tokens = finder.vocabulary.tokenise(normalise(text))
        for passage in passages(text, tokens, finder.window, finder.join_sentences):
            for start, end, _, _ in windows(*passage, finder.window):
                ids = tokens.ids[start:end]
                most_tokens -= 0 if ids.tobytes() in found else len(ids)
                found[ids.tobytes()] = ids
                if most_tokens <= 0:
                    return list(found.values())
    return list(found.values())


def principal_axes(rows: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The mean of the rows, and a (width, count) projection to their main components, at a mean variance of one."""
    mean = rows.mean(0)
    variances, axes = torch.linalg.eigh(torch.cov((rows - mean).T))
    axes = axes.flip(1)[:, :count] / variances[-count:].mean().sqrt()
    return mean, torch.nn.functional.pad(axes, (0, count - axes.size(1)))


@torch.no_grad()
def teach(teacher: Tagger, finder: SpanFinder, inputs: list[np.ndarray], device: torch.device) -> list[TeacherOutput]:
    def run(batch: list[int]) -> tuple[Tensor, Tensor, Tensor]:
        ids, mask = pad([finder.vocabulary.frame(inputs[index]) for index in batch], device)
        with precision(device, True):
            scores = teacher(ids, mask)
        return scores.emissions.cpu(), scores.states.float().cpu(), mask[:, 2:].cpu()

    batches = batches_by_length([len(ids) + 2 for ids in inputs], _BATCH_TOKENS)
    sample = batches[:: max(1, len(batches) // _BATCHES_FOR_AXES)]
    mean, axes = principal_axes(torch.cat([states[mask] for _, states, mask in map(run, sample)]), STATE_WIDTH)
    outputs = []
    for batch in tqdm(batches, "running the teacher", unit="batch", mininterval=1):
        emissions, states, _ = run(batch)
        targets = torch.cat([emissions, (states - mean) @ axes], dim=-1).half().numpy()
        chunks = finder.decoder.decode(
            [emissions[row, : len(inputs[index])].numpy() for row, index in enumerate(batch)]
        )
        outputs += [
            TeacherOutput(inputs[index], targets[row, : len(inputs[index])], chunks[row])
            for row, index in enumerate(batch)
        ]
    return outputs


def rebalanced(outputs: Sequence[TeacherOutput]) -> list[TeacherOutput]:
    """The lessons, with those that show a rare label several times over."""
    counts = Counter(chunk.label for output in outputs for chunk in output.chunks)
    enough = _RARE_SHARE * counts.total()
    copies = {label: min(_MOST_COPIES, math.ceil(enough / count)) for label, count in counts.items()}
    return [output for output in outputs for _ in range(max((copies[c.label] for c in output.chunks), default=1))]


class Variations:
    """Swaps spans, with their targets, for others of the same label, so that a student cannot learn names by heart."""

    def __init__(self, outputs: Sequence[TeacherOutput], share: float, seed: int) -> None:
        self._share = share
        self._generator = random.Random(seed)
        self._spans: dict[int, list[TeacherOutput]] = defaultdict(list)
        for output in outputs:
            for chunk in filter(_is_sure, output.chunks):
                self._spans[chunk.label].append(_part(output, chunk.start, chunk.end))

    def vary(self, output: TeacherOutput) -> TeacherOutput:
        parts, position = [], 0
        for chunk in filter(_is_sure, output.chunks):
            if self._generator.random() < self._share:
                parts += [_part(output, position, chunk.start), self._generator.choice(self._spans[chunk.label])]
                position = chunk.end
        parts.append(_part(output, position, len(output.ids)))
        return TeacherOutput(
            np.concatenate([part.ids for part in parts]), np.concatenate([part.targets for part in parts])
        )


def _is_sure(chunk: Chunk) -> bool:
    return chunk.confidence > 0.6


def _part(output: TeacherOutput, start: int, end: int) -> TeacherOutput:
    return TeacherOutput(output.ids[start:end], output.targets[start:end])
