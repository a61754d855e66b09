"""Opening a model folder. Nothing in it is unpickled or fetched."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from safetensors import safe_open
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from wuku.errors import InputError, WukuError
from wuku.extraction.owners import OwnerFinder, PairScorer
from wuku.extraction.spans import Backend, SpanFinder
from wuku.io.files import utf8_path
from wuku.linking.confidence import Evidence
from wuku.linking.pairs import FIRST_SPAN
from wuku.network import features
from wuku.network.decoding import Decoder
from wuku.network.screen import Screen
from wuku.network.tokens import Vocabulary
from wuku.table.manifest import MODEL, read_manifest

if TYPE_CHECKING:
    from wuku.network.tagger import Tagger

WEIGHTS = "weights.safetensors"
EXPORT = "network.onnx"
OWNERS_EXPORT = "owners.onnx"
VOCABULARY = "tokenizer.json"
SCREEN = "screen.safetensors"

_BUNDLED = Path(__file__).parents[1] / "models"


class ModelFolder:
    def __init__(self, path: Path) -> None:
        """`path` may be the name of a model that comes with wuku. A model folder of that name comes first."""
        if not (path / MODEL).is_file() and path.name == str(path) and (_BUNDLED / path / MODEL).is_file():
            path = _BUNDLED / path
        if not (path / MODEL).is_file():
            raise WukuError(f"{path} is not a model folder: it has no {MODEL}. `train fit` makes one")
        self.path = path
        self.table, self.manifest = read_manifest(path / MODEL)
        if self.manifest["format"] == 1 and isinstance(self.manifest.get("network"), dict):
            self.manifest["finds_facts"] = True  # it had only models of facts, with a BiLSTM
            self.manifest["network"]["context"] = "bilstm"
        if not self._is_sound():
            raise InputError(path / MODEL, None, "is damaged: its labels, window, tokens or network do not fit")

    def _is_sound(self) -> bool:
        match self.manifest:
            case {
                "labels": list(labels),
                "network": {"tags": int(tags), "context": str()},
                "special_tokens": {"unknown": int(), "open": int(), "close": int()},
                "window": int(window),
                "join_sentences": bool(),
                "finds_facts": bool(),
            }:
                is_listed = set(map(str, labels)) <= self.table.by_name.keys()
                return window > 0 and tags == 2 * len(labels) + 1 and is_listed and self._are_owners_sound()
        return False

    def _are_owners_sound(self) -> bool:
        match self.manifest["network"].get("owners"), self.manifest:
            case {"labels": labels, "relations": count}, {"relations": list(relations), "calibration": list(weights)}:
                return (
                    (labels, count) == (FIRST_SPAN + len(self.manifest["labels"]), len(relations))
                    and set(map(str, relations)) <= self.table.by_name.keys()
                    and [type(weight) for weight in weights] == [float] * len(Evidence._fields)
                )
        return not self.has_owners

    @property
    def has_owners(self) -> bool:
        return self.manifest["network"].get("owners") is not None

    @property
    def _is_plain_crf(self) -> bool:
        return self.manifest["network"]["context"] == features.CONTEXT

    @contextmanager
    def _part(self, name: str) -> Iterator[Path]:
        try:
            with utf8_path(self.path) as folder:
                yield folder / name
        except Exception as error:  # these libraries share no narrower class
            raise InputError(self.path / name, None, f"is missing or damaged ({str(error)[:200]})") from error

    def vocabulary(self) -> Vocabulary:
        with self._part(VOCABULARY) as path:
            return Vocabulary(Tokenizer.from_file(str(path)), self.manifest["special_tokens"])

    def tagger(self) -> "Tagger":
        from wuku.network.tagger import load_tagger

        if self._is_plain_crf:
            raise WukuError(f"{self.path} is a plain CRF, which cannot be tuned or distilled")
        with self._part(WEIGHTS) as path:
            return load_tagger(self.manifest["network"], path)

    def span_finder(self, device: str | None = None, threads: int | None = None) -> SpanFinder:
        with self._part(WEIGHTS) as path, safe_open(path, "numpy") as weights:
            decoder = Decoder(*(weights.get_tensor(f"crf.{part}transitions") for part in ("start_", "", "end_")))
        labels, window, join = (self.manifest[field] for field in ("labels", "window", "join_sentences"))
        backend, scorer = self._backends(device, threads)
        finder = SpanFinder(self.vocabulary(), labels, window, join, backend, decoder)
        if (self.path / SCREEN).exists():
            with self._part(SCREEN) as path:
                finder.screen = Screen.from_arrays(load_file(path))
        if scorer and self.has_owners:
            relations, calibration = self.manifest["relations"], self.manifest["calibration"]
            finder.owners = OwnerFinder(self.table, labels, relations, scorer, calibration)
        return finder

    def _backends(self, device: str | None, threads: int | None) -> tuple[Backend, PairScorer | None]:
        if self._is_plain_crf:
            with self._part(WEIGHTS) as path:
                return features.FeatureWeights(load_file(path)), None
        if device is None and (self.path / EXPORT).exists():
            from wuku.extraction.onnx_backend import OnnxBackend, OnnxPairScorer

            with self._part(EXPORT) as path:
                backend = OnnxBackend(path, threads)
            with self._part(OWNERS_EXPORT) as path:
                return backend, OnnxPairScorer(path) if self.has_owners else None
        from wuku.extraction.torch_backend import TorchBackend
        from wuku.network.tagger import choose_device

        chosen = choose_device(device or "auto")
        on_torch = TorchBackend(self.tagger(), chosen, bf16=chosen.type == "cuda")
        return on_torch, on_torch.score_pairs
