"""The settings that are left unset, as each kind of encoder needs them."""

from typing import NamedTuple

from train.settings import FitSettings
from wuku.network.embeddings import SMALL, VECTORS
from wuku.network.tagger import Tagger


class Recipe(NamedTuple):
    encoder_rate: float
    head_rate: float
    dropout: float
    least_steps: int
    most_epochs: int
    frozen_share: float = 0.0

    def epochs(self, steps_per_epoch: int) -> float:
        """One pass, or more on a small dataset. On a large one, further passes mostly learn the labels' faults."""
        return min(max(1, self.least_steps / steps_per_epoch), self.most_epochs)


_CPU_BATCH, _GPU_BATCH = 1024, 4096  # tokens
_LARGE = 500  # steps in a pass
_PRETRAINED = Recipe(6e-5, 2e-3, 0.1, 700, 20)
_OWN = {VECTORS: Recipe(8e-3, 8e-3, 0.5, 6000, 30), SMALL: Recipe(1.5e-3, 1.5e-3, 0.2, 700, 20)}


def recipe_for(tagger: Tagger, settings: FitSettings) -> Recipe:
    given = {name: getattr(settings, name) for name in ("encoder_rate", "head_rate", "dropout", "frozen_share")}
    usual = _OWN.get(tagger.encoder.config.model_type, _PRETRAINED)
    if tagger.owners and tagger.is_pretrained:  # whole documents are much text, and this saves a fifth of the time
        usual = usual._replace(frozen_share=0.34)
    return usual._replace(**{name: value for name, value in given.items() if value is not None})


def batch_tokens(tokens: int, gpus: int) -> int:
    """A GPU needs larger batches than a CPU to be busy, but they grow only while a pass keeps enough steps."""
    return max(_CPU_BATCH, min(gpus * _GPU_BATCH, tokens // _PRETRAINED.least_steps))


def tuning_epochs(steps_per_epoch: int) -> int:
    """Passes over corrections. One fewer over a large set, which would take most of an hour."""
    return 4 if steps_per_epoch < _LARGE else 3


def tuning_share(steps_per_epoch: int) -> float:
    """Weights that are fitted already take a third of the rates, or up to all of them as the data grows."""
    return min(1, max(1 / 3, steps_per_epoch / _LARGE))
