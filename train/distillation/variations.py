"""Variations on the teacher's outputs that need no further run of the teacher."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from train.distillation.teacher_outputs import TaughtWindow, TeacherOutput

_RARE_SHARE, _MOST_COPIES = 0.01, 4
_SURE = 0.6


def rebalanced(outputs: Sequence[TeacherOutput]) -> list[TeacherOutput]:
    """The outputs, with those that show a rare label several times over."""
    shown = [[chunk.label for window in output.windows for chunk in window.chunks] for output in outputs]
    counts = Counter(label for labels in shown for label in labels)
    enough = _RARE_SHARE * counts.total()
    copies = {label: min(_MOST_COPIES, math.ceil(enough / count)) for label, count in counts.items()}
    times = (max((copies[label] for label in labels), default=1) for labels in shown)
    return [output for output, count in zip(outputs, times, strict=True) for _ in range(count)]


class SpanSwapper:
    """Swaps spans, with their targets, for others of the same label, so that a student cannot learn names by heart."""

    def __init__(self, outputs: Sequence[TeacherOutput], share: float) -> None:
        self._share = share
        self._spans: dict[int, list[TaughtWindow]] = defaultdict(list)
        for window in (window for output in outputs for window in output.windows):
            for start, end, label, confidence in window.chunks:
                if confidence > _SURE:
                    self._spans[label].append(_part(window, start, end))

    def vary(self, window: TaughtWindow, generator: random.Random) -> TaughtWindow:
        parts, chunks, position, shift = [], [], 0, 0
        for chunk in window.chunks:
            start = chunk.start + shift
            if chunk.confidence > _SURE and generator.random() < self._share:
                parts += [_part(window, position, chunk.start), generator.choice(self._spans[chunk.label])]
                position, shift = chunk.end, start + len(parts[-1].ids) - chunk.end
            chunks.append(chunk._replace(start=start, end=chunk.end + shift))
        parts.append(_part(window, position, len(window.ids)))
        ids, targets, _ = zip(*parts, strict=True)
        return TaughtWindow(np.concatenate(ids), np.concatenate(targets), chunks)


def _part(window: TaughtWindow, start: int, end: int) -> TaughtWindow:
    return TaughtWindow(window.ids[start:end], window.targets[start:end])
