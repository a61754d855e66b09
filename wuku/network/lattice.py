"""The lattice LSTM of Zhang and Yang (2018, arXiv 1805.02023), in both directions.

Each lexicon word that covers tokens b to e has a cell, and a gate through which that cell reaches token e:

    i, f, g = linear([word; h_b])        c_word = sigmoid(f) * c_b + sigmoid(i) * tanh(g)
    link = sigmoid(linear([x_e; c_word]))

Where words end, a token's cell is the mean of theirs and of its own candidate, weighted by the exponentials of the
links and of its input gate. Elsewhere it is that of a plain LSTM.
"""

from collections import deque
from typing import NamedTuple

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor, nn

from wuku.network.layers import reverse
from wuku.network.ngrams import hash_columns, look_up

CONTEXT = "lattice"
LONGEST_WORD = 8  # tokens


class Words(NamedTuple):
    """The lexicon's words in a batch, one to a row of each tensor."""

    sequences: Tensor
    ends: Tensor  # of the last token
    lengths: Tensor
    vectors: Tensor


def word_keys(words: np.ndarray) -> np.ndarray:
    """Keys of words of one length, whose token ids lie along the last axis."""
    return hash_columns(np.moveaxis(words, -1, 0), salt=words.shape[-1])


class Lexicon(nn.Module):
    """Sorted word keys, and the row of each word's vector. Rare words share rows."""

    keys: Tensor
    rows: Tensor

    def __init__(self, words: int, vectors: int, width: int) -> None:
        super().__init__()
        self.shape = {"words": words, "vectors": vectors, "width": width}
        self.register_buffer("keys", torch.zeros(words, dtype=torch.long))
        self.register_buffer("rows", torch.zeros(words, dtype=torch.long))
        self.embedding = nn.Embedding(vectors, width)

    def forward(self, ids: Tensor) -> Words:
        """Padding matches nothing, as no word holds its id."""
        tokens, keys, found = ids.cpu().numpy(), self.keys.cpu().numpy(), []
        for length in range(2, min(LONGEST_WORD, ids.size(1)) + 1):
            places = look_up(word_keys(sliding_window_view(tokens, length, axis=1)), keys)  # (batch, starts)
            sequences, starts = np.nonzero(places >= 0)
            found.append(np.stack([sequences, starts + length - 1, np.full_like(starts, length), places[places >= 0]]))
        columns = torch.from_numpy(np.concatenate(found, axis=1)).to(ids.device)
        return Words(columns[0], columns[1], columns[2], self.embedding(self.rows[columns[3]]))


class OneWayLattice(nn.Module):
    def __init__(self, width: int, word_width: int, size: int) -> None:
        super().__init__()
        self.token_input, self.token_hidden = nn.Linear(width, 4 * size), nn.Linear(size, 4 * size, bias=False)
        self.word_input, self.word_hidden = nn.Linear(word_width, 3 * size), nn.Linear(size, 3 * size, bias=False)
        self.link_input, self.link_cell = nn.Linear(width, size), nn.Linear(size, size, bias=False)

    def forward(self, states: Tensor, words: Words) -> Tensor:
        order = words.ends.argsort(stable=True)
        counts = words.ends.bincount(minlength=states.size(1)).tolist()
        inputs = (self.word_input(words.vectors), self.link_input(states[words.sequences, words.ends]))
        endings = zip(*(part[order].split(counts) for part in (words.sequences, words.lengths, *inputs)), strict=True)
        hidden = cell = states.new_zeros(len(states), self.link_cell.in_features)
        recent: deque[Tensor] = deque(maxlen=LONGEST_WORD - 1)  # [h; c] of the last tokens, latest first
        outputs = []
        for gates, (sequences, lengths, word_gates, link_gates) in zip(
            self.token_input(states).unbind(1), endings, strict=True
        ):
            enter, forget, leave, candidate = (gates + self.token_hidden(hidden)).chunk(4, dim=-1)
            enter, candidate = enter.sigmoid(), candidate.tanh()
            cell = forget.sigmoid() * cell + enter * candidate
            if len(sequences):
                first_hidden, first_cell = torch.stack(list(recent))[lengths - 2, sequences].chunk(2, dim=-1)
                word_enter, word_forget, word_new = (word_gates + self.word_hidden(first_hidden)).chunk(3, dim=-1)
                word_cells = word_forget.sigmoid() * first_cell + word_enter.sigmoid() * word_new.tanh()
                links, own = (link_gates + self.link_cell(word_cells)).sigmoid().exp(), enter.exp()
                total = (own * candidate).index_add(0, sequences, links * word_cells)
                has_word = sequences.bincount(minlength=len(states))[:, None] > 0
                cell = torch.where(has_word, total / own.index_add(0, sequences, links), cell)
            hidden = leave.sigmoid() * cell.tanh()
            recent.appendleft(torch.cat([hidden, cell], dim=-1))
            outputs.append(hidden)
        return torch.stack(outputs, dim=1)


class LatticeLSTM(nn.Module):
    def __init__(self, width: int, size: int, lexicon: Lexicon) -> None:
        super().__init__()
        self.lexicon = lexicon
        self.dropout = nn.Dropout(0.0)
        self.rightward = OneWayLattice(width, lexicon.shape["width"], size)
        self.leftward = OneWayLattice(width, lexicon.shape["width"], size)
        self.width = 2 * size

    def forward(self, states: Tensor, mask: Tensor | None, ids: Tensor) -> Tensor:
        with torch.autocast(states.device.type, enabled=False):  # matrices this small gain nothing from bf16
            states, words = states.float(), self.lexicon(ids)
            words = words._replace(vectors=self.dropout(words.vectors))
            sizes = ids.size(1) if mask is None else mask.sum(1)[words.sequences]
            mirrored = words._replace(ends=sizes - 2 - words.ends + words.lengths)
            leftward = reverse(self.leftward(reverse(states, mask), mirrored), mask)
            return torch.cat([self.rightward(states, words), leftward], dim=-1)
