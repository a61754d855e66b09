import itertools

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities
from torchcrf import CRF

from wuku.network.batching import batches_by_length
from wuku.network.decoding import Decoder, legal_transitions
from wuku.network.layers import Recurrent
from wuku.network.windows import windows


def spans_of(path):
    tags = ["O" if tag == 0 else f"{'IB'[tag % 2]}-{(tag - 1) // 2}" for tag in path]
    return [(start, end + 1, int(label)) for label, start, end in get_entities(tags)]


def random_crf(generator, tags):
    return generator.normal(size=tags), generator.normal(size=(tags, tags)), generator.normal(size=tags)


@given(st.integers(0, 10**6), st.lists(st.integers(1, 4), min_size=1, max_size=3))
def test_spans_and_confidence_equal_enumeration(seed, lengths):
    generator = np.random.default_rng(seed)
    start, transitions, end = random_crf(generator, 5)
    emissions = [2 * generator.normal(size=(length, 5)) for length in lengths]
    for scores, chunks in zip(emissions, Decoder(start, transitions, end).decode(emissions), strict=True):
        weights = {}
        for path in itertools.product(range(5), repeat=len(scores)):
            if all(tag in (0, 1, 3) or before in (tag - 1, tag) for before, tag in itertools.pairwise((0, *path))):
                steps = sum(transitions[pair] for pair in itertools.pairwise(path))
                weights[path] = np.exp(start[path[0]] + steps + scores[range(len(path)), path].sum() + end[path[-1]])
        assert [chunk[:3] for chunk in chunks] == spans_of(max(weights, key=weights.get))
        for chunk in chunks:
            share = sum(weight for path, weight in weights.items() if chunk[:3] in spans_of(path))
            assert chunk.confidence == pytest.approx(share / sum(weights.values()), abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_long_sequences_decode_as_in_pytorch_crf(seed):
    generator = np.random.default_rng(seed)
    parts = random_crf(generator, 21)
    crf, legal = CRF(21, batch_first=True), legal_transitions(21)
    crf.start_transitions.data = torch.tensor(np.where(legal[0], parts[0], -1e4))
    crf.transitions.data = torch.tensor(np.where(legal, parts[1], -1e4))
    crf.end_transitions.data = torch.tensor(parts[2])
    emissions = [3 * generator.normal(size=(length, 21)) for length in (40, 300, 1, 40)]
    for scores, chunks in zip(emissions, Decoder(*parts).decode(emissions), strict=True):
        assert [chunk[:3] for chunk in chunks] == spans_of(crf.decode(torch.tensor(scores)[None])[0])


def test_emissions_that_demand_an_illegal_path_get_a_legal_one():
    emissions = np.array([[0, 0, 900], [900, 0, 0], [0, 1, 900]], float)  # I O I
    (chunks,) = Decoder(np.zeros(3), np.zeros((3, 3)), np.zeros(3)).decode([emissions])
    assert chunks and all(0 <= chunk.confidence <= 1 for chunk in chunks)


@given(st.integers(0, 50), st.integers(1, 3000), st.integers(16, 200))
def test_windows_keep_every_token_once(start, length, size):
    layout = windows(start, start + length, size)
    assert [token for w in layout for token in range(w.keep_start, w.keep_end)] == list(range(start, start + length))
    assert all(start <= w.start <= w.keep_start < w.keep_end <= w.end <= w.start + size for w in layout)
    assert all(left.end > right.start for left, right in itertools.pairwise(layout))


@given(st.lists(st.integers(1, 99)), st.integers(1, 300))
def test_batches_keep_to_the_budget(lengths, budget):
    batches = batches_by_length(lengths, budget)
    assert sorted(sum(batches, [])) == list(range(len(lengths)))
    assert all(len(batch) == 1 or len(batch) * max(lengths[i] for i in batch) <= budget for batch in batches)


def test_padding_does_not_reach_the_bilstm():
    torch.manual_seed(0)
    layer, states = Recurrent(4, 3), torch.randn(2, 6, 4)
    mask = torch.arange(6) < torch.tensor([[6], [3]])
    torch.testing.assert_close(layer(states, mask)[1, :3], layer(states[1:, :3], None)[0])
