"""What the teacher makes of unlabelled text. It is kept on disk in shards, so that a stopped run goes on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import load, save
from torch import Tensor
from tqdm import tqdm

from train.checkpoints import fingerprint
from train.examples import Segment, make_segments
from train.owners import pair_scores, span_vectors
from wuku.extraction.spans import SpanFinder
from wuku.io.files import draft_of
from wuku.linking.pairs import Pairs, make_pairs
from wuku.network.batching import batches_by_length
from wuku.network.decoding import Chunk
from wuku.network.tagger import Scores, Tagger, pad, precision
from wuku.network.tokens import Vocabulary
from wuku.records import Document, Span
from wuku.text.normalising import normalise

STATE_WIDTH = 128
_BATCH_TOKENS, _SEGMENT_TOKENS = 2048, 700
_WINDOWS_FOR_AXES = 100
_SEGMENTS_IN_A_SHARD = 200


class TaughtWindow(NamedTuple):
    ids: np.ndarray  # (length,): in the student's vocabulary
    targets: np.ndarray  # (length, tags + STATE_WIDTH): emissions, then the main components of the encoder's states
    chunks: Sequence[Chunk] = ()


class TaughtOwners(NamedTuple):
    """Of a segment's chunks, in order."""

    pairs: Pairs
    vectors: Tensor  # (chunks, size)
    log_probabilities: Tensor  # (chunks, candidates, 1 + relations)


class TeacherOutput(NamedTuple):
    windows: list[TaughtWindow]
    owners: TaughtOwners | None = None

    @property
    def size(self) -> int:
        return sum(len(window.ids) + 2 for window in self.windows)


def read_segments(documents: Iterable[Document], finder: SpanFinder, most_tokens: int) -> list[Segment]:
    """The distinct segments of the documents, up to a number of tokens. Without owners, each is one window."""
    found: dict[bytes, Segment] = {}
    for whole in make_segments(documents, finder.vocabulary, [], finder.window, finder.join_sentences, False):
        for segment in whole.split(_SEGMENT_TOKENS if finder.owners else 1):
            if found.setdefault(b"".join(example.ids.tobytes() for example in segment.examples), segment) is segment:
                most_tokens -= segment.size
            if most_tokens <= 0:
                return list(found.values())
    return list(found.values())


def principal_axes(rows: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The mean of the rows, and a (width, count) projection to their main components, at a mean variance of one."""
    mean = rows.mean(0)
    variances, axes = torch.linalg.eigh(torch.cov((rows - mean).T))
    axes = axes.flip(1)[:, :count] / variances[-count:].mean().sqrt()
    axes *= axes.sum(0).sign()  # an eigenvector's sign is arbitrary, and shards from different runs must agree
    return mean, torch.nn.functional.pad(axes, (0, count - axes.size(1)))


class Teacher:
    def __init__(self, tagger: Tagger, finder: SpanFinder, device: torch.device) -> None:
        self._tagger, self._finder, self._device = tagger.to(device), finder, device

    @torch.no_grad()
    def teach(self, segments: list[Segment], vocabulary: Vocabulary, folder: Path) -> list[TeacherOutput]:
        """`vocabulary` is the student's. `folder` is for this teacher alone."""
        windows = [example.ids for segment in segments for example in segment.examples]
        sample = windows[:: max(1, len(windows) // _WINDOWS_FOR_AXES)]
        axes = self._kept(folder / "axes", lambda: self._axes(sample))
        mean, projection = torch.tensor(axes["mean"]), torch.tensor(axes["projection"])
        outputs: list[TeacherOutput] = []
        for first in tqdm(range(0, len(segments), _SEGMENTS_IN_A_SHARD), "running the teacher", unit="shard"):
            shard = segments[first : first + _SEGMENTS_IN_A_SHARD]
            name = fingerprint([example.ids.tolist() for segment in shard for example in segment.examples])
            arrays = self._kept(folder / name, partial(self._read, shard, mean, projection))
            outputs += self._outputs(shard, vocabulary, **arrays)
        return outputs

    def _kept(self, path: Path, make: Callable[[], dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
        if not path.exists():
            content = save(make())
            with draft_of(path) as draft:
                draft.write_bytes(content)
        return load(path.read_bytes())

    def _run(self, windows: Sequence[np.ndarray]) -> Iterator[tuple[list[int], Scores]]:
        for batch in batches_by_length([len(ids) for ids in windows], _BATCH_TOKENS):
            with precision(self._device, True):
                scores = self._tagger(*pad([windows[index] for index in batch], self._device))
            yield batch, scores

    def _axes(self, windows: list[np.ndarray]) -> dict[str, np.ndarray]:
        states = [
            row[: len(windows[index]) - 2]
            for batch, scores in self._run(windows)
            for index, row in zip(batch, scores.states.float().cpu(), strict=True)
        ]
        mean, projection = principal_axes(torch.cat(states), STATE_WIDTH)
        return {"mean": mean.numpy(), "projection": projection.contiguous().numpy()}

    def _read(self, shard: list[Segment], mean: Tensor, projection: Tensor) -> dict[str, np.ndarray]:
        """Each token's targets; and each chunk as (window, start, end, label), with its confidence and vector."""
        examples = [example for segment in shard for example in segment.examples]
        targets: dict[int, np.ndarray] = {}
        chunks: list[tuple[float, ...]] = []
        vectors = []
        for batch, scores in self._run([example.ids for example in examples]):
            joined = torch.cat([scores.emissions.cpu(), (scores.states.float().cpu() - mean) @ projection], -1).numpy()
            rows = [row[: len(examples[index].tags)] for index, row in zip(batch, joined, strict=True)]
            targets.update((index, row.astype(np.float16)) for index, row in zip(batch, rows, strict=True))
            places = []
            for row, found in enumerate(self._finder.decoder.decode([row[:, :-STATE_WIDTH] for row in rows])):
                start, _, keep_start, keep_end = examples[batch[row]].window
                kept = [chunk for chunk in found if keep_start <= start + chunk.start < keep_end]
                chunks += [(batch[row], *chunk) for chunk in kept]
                places += [(row, chunk.start, chunk.end - 1) for chunk in kept]
            edges = scores.emissions[..., :0] if scores.edges is None else scores.edges
            vectors.append(span_vectors(edges.cpu(), torch.tensor(places, dtype=torch.long).view(-1, 3)).half().numpy())
        order = sorted(range(len(chunks)), key=chunks.__getitem__)
        return {
            "targets": np.concatenate([targets[index] for index in range(len(examples))]),
            "chunks": np.array(chunks, np.float32).reshape(-1, 5)[order],
            "vectors": np.concatenate(vectors)[order],
        }

    def _outputs(
        self, shard: list[Segment], vocabulary: Vocabulary, targets: np.ndarray, chunks: np.ndarray, vectors: np.ndarray
    ) -> Iterator[TeacherOutput]:
        lengths = [len(example.tags) for segment in shard for example in segment.examples]
        offsets = list(accumulate(lengths, initial=0))
        bounds = np.searchsorted(chunks[:, 0], range(len(offsets))).tolist()  # of each window's chunks
        index = 0
        for document, tokens, examples in shard:
            normalised = normalise(document.text)
            windows, spans, first_chunk = [], [], bounds[index]
            for start, end, _, _ in (example.window for example in examples):
                rows = chunks[bounds[index] : bounds[index + 1]].tolist()
                found = [Chunk(int(first), int(last), int(label), sure) for _, first, last, label, sure in rows]
                ids = vocabulary.tokenise(normalised[tokens.starts[start] : tokens.ends[end - 1]]).ids
                windows.append(TaughtWindow(ids, targets[offsets[index] : offsets[index + 1]], found))
                for first, last, label, _ in found:
                    edges = tokens.starts[start + first], tokens.ends[start + last - 1]
                    spans.append(Span(*edges, "", self._finder.labels[label]))
                index += 1
            yield TeacherOutput(
                windows, self._owners(document, normalised, spans, vectors[first_chunk : bounds[index]])
            )

    def _owners(self, document: Document, normalised: str, spans: list[Span], kept: np.ndarray) -> TaughtOwners | None:
        if not (spans and self._finder.owners and self._tagger.owners):
            return None
        title = document.title and normalise(document.title)
        pairs = make_pairs(title, normalised, spans, self._finder.labels, self._finder.owners.roles)
        vectors = torch.tensor(kept)
        scores = pair_scores(self._tagger.owners, vectors.float().to(self._device), pairs)
        return TaughtOwners(pairs._replace(features=pairs.features.astype(np.uint8)), vectors, scores.half().cpu())
