"""Constrained Viterbi decoding and span confidence for a linear-chain CRF, for every back end.

Tag 0 is O; label k has B = 2k + 1 and I = 2k + 2. A path y over emissions e scores

    start[y_0] + sum_t e[t, y_t] + sum_t transitions[y_(t-1), y_t] + end[y_last]

and only paths in which each I follows its own B or I count. A span's confidence is the probability, over those paths,
of exactly that span: its tags in place, and no I after them. With scaled forward and backward messages a and b,

    P(y_i .. y_j) = a[i, y_i] * prod_(t = i+1 .. j) (T[y_(t-1), y_t] * E[t, y_t] / scale[t]) * b[j, y_j]
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

_LEAST_EMISSION = -200.0  # keeps scaled probabilities above zero


class Chunk(NamedTuple):
    start: int
    end: int
    label: int
    confidence: float


def legal_transitions(tags: int) -> np.ndarray:
    """(from, to) → whether BIO allows the step."""
    legal = np.ones((tags, tags), bool)
    inside = np.arange(2, tags, 2)
    legal[:, inside] = False
    legal[inside - 1, inside] = legal[inside, inside] = True
    return legal


@cache
def _openblas() -> ThreadpoolController:
    return ThreadpoolController().select(internal_api="openblas")


class Decoder:
    def __init__(self, start: np.ndarray, transitions: np.ndarray, end: np.ndarray) -> None:
        legal = legal_transitions(len(start))
        self._start = np.where(legal[0], start, -np.inf).astype(np.float32)
        self._transitions = np.where(legal, transitions, -np.inf).astype(np.float32)
        self._end = end.astype(np.float32)

    def decode(self, emissions: Sequence[np.ndarray]) -> list[list[Chunk]]:
        """The best spans of each (length, tags) array. No array is empty."""
        if not emissions:
            return []
        # Packed by time step, longest first: no padding, and the sequences alive at a step are a prefix.
        lengths = np.array([len(sequence) for sequence in emissions])
        order = np.argsort(-lengths, kind="stable")
        alive = np.searchsorted(-lengths[order], -np.arange(lengths.max()), side="left")
        offsets = np.concatenate(([0], np.cumsum(alive)))
        rows = [offsets[:length] + rank for length, rank in zip(lengths, np.argsort(order), strict=True)]
        packed = np.empty((offsets[-1], len(self._start)), np.float32)  # (tokens, tags)
        for places, sequence in zip(rows, emissions, strict=True):
            packed[places] = sequence
        packed[: alive[0]] += self._start
        packed[[places[-1] for places in rows]] += self._end
        steps = list(zip(offsets[:-1].tolist(), alive.tolist(), strict=True))
        tags = self._best_tags(packed, steps)
        with _openblas().limit(limits=1):  # its threads would spin on after each small product, on the network's cores
            messages = self._messages(packed, steps)
        return [self._chunks(places, tags[places], *messages) for places in rows]

    def _best_tags(self, packed: np.ndarray, steps: list[tuple[int, int]]) -> np.ndarray:
        best = packed.copy()
        openings = np.r_[0, 1 : len(self._start) : 2]  # O and the Bs; an I has only two tags to follow
        into_openings = self._transitions[:, openings]
        from_b, from_i = np.diagonal(self._transitions, 1)[1::2], np.diagonal(self._transitions)[2::2]
        for (before, _), (now, count) in zip(steps, steps[1:], strict=False):
            previous, current = best[before : before + count], best[now : now + count]  # (count, tags)
            current[:, openings] += (previous.T[:, :, None] + into_openings[:, None, :]).max(axis=0)
            current[:, 2::2] += np.maximum(previous[:, 1::2] + from_b, previous[:, 2::2] + from_i)
        tags = np.empty(len(packed), np.int64)
        after, going_on = 0, 0
        for now, count in reversed(steps):
            best[now : now + going_on] += self._transitions.T[tags[after : after + going_on]]
            tags[now : now + count] = best[now : now + count].argmax(axis=1)
            after, going_on = now, count
        return tags

    def _messages(self, packed: np.ndarray, steps: list[tuple[int, int]]) -> tuple[np.ndarray, ...]:
        """Forward and backward messages, E / scale, and T."""
        transitions = np.exp(self._transitions.astype(np.float64))
        relative = packed - packed.max(axis=1, keepdims=True)
        weights = np.exp(np.maximum(relative, _LEAST_EMISSION), dtype=np.float64) * np.isfinite(packed)
        forward, backward = np.empty_like(weights), np.ones_like(weights)
        before = -1
        for now, count in steps:
            arriving = forward[before : before + count] @ transitions if before >= 0 else 1.0
            here = weights[now : now + count]
            here /= (arriving * here).sum(axis=1, keepdims=True)
            forward[now : now + count], before = arriving * here, now
        for (before, _), (now, count) in reversed(list(zip(steps, steps[1:], strict=False))):
            backward[before : before + count] = (
                weights[now : now + count] * backward[now : now + count]
            ) @ transitions.T
        return forward, backward, weights, transitions

    def _chunks(self, places: np.ndarray, tags: np.ndarray, *messages: np.ndarray) -> list[Chunk]:
        forward, backward, weights, transitions = messages
        starts = np.flatnonzero(tags % 2).tolist()
        if not starts:
            return []
        factors = (transitions[tags[:-1], tags[1:]] * weights[places[1:], tags[1:]]).tolist()
        path, rows = [*tags.tolist(), 0], places.tolist()
        chunks = []
        for start in starts:
            inside, end = path[start] + 1, start + 1
            probability = forward[rows[start], path[start]]
            while path[end] == inside:
                probability *= factors[end - 1]
                end += 1
            last = path[end - 1]
            ending = backward[rows[end - 1], last]
            if end < len(rows):
                ending -= transitions[last, inside] * weights[rows[end], inside] * backward[rows[end], inside]
            chunks.append(Chunk(start, end, path[start] // 2, min(1.0, max(0.0, float(probability * ending)))))
        return chunks
