"""All the defaults of `train`. Each setting is a flag, and a key under [fit] or [distill] in wuku.toml."""

from dataclasses import dataclass

from train.architectures import ARCHITECTURES
from wuku.commands.cli import DEVICES
from wuku.commands.settings import setting

PATH_SETTINGS = ("encoder", "start_from", "vectors", "text", "lexicon")
_BERT = ("encoder", "layers")
_VECTORS = ("vectors", "vector_size", "text", "lexicon")
_SHAPE = ("model", "boundary", "lstm_size", "window", *_BERT, *_VECTORS)


@dataclass
class FitSettings:
    encoder: str = setting("hfl/chinese-roberta-wwm-ext", "A BERT-family model: its Hugging Face name, or a folder.")
    layers: int = setting(0, "Keep only this many of the encoder's layers; 0 keeps all.", least=0)
    model: str = setting("boundary", "The network. The default is the paper's.", choices=tuple(ARCHITECTURES))
    start_from: str = setting("", "Tune this fitted model, in place of a new network.")
    boundary: bool | None = setting(None, "Add or drop the head and tail layers, which only the default model has.")
    lstm_size: int = setting(128, "Hidden units of the context layer, in each direction.", least=1)
    vectors: str = setting("", "Without BERT: a word2vec file, text or .bin. With none, vectors are trained.")
    vector_size: int = setting(100, "Width of the vectors that are trained.", least=1)
    text: str = setting("", "More text to train them on: any file that `wuku extract` reads.")
    lexicon: str = setting("", "The lattice's words, one a line. With none, jieba's.")
    facts: bool | None = setting(None, "Whether spans have subjects, or are only entities. Unset, the data tells.")
    owners: bool = setting(True, "Learn whose each value is, and relations, where the data says so.")
    min_confidence: float | None = setting(
        None, "The floor that extraction takes by default. Unset, that of --start-from, or 0.5.", least=0, most=1
    )
    alpha: float = setting(1.0, "Weight of the head loss.", least=0, most=1)
    beta: float = setting(1.0, "Weight of the tail loss.", least=0, most=1)
    gamma: float = setting(1.0, "Weight of the CRF loss.", least=0, most=1)
    delta: float = setting(1.0, "Weight of the owner loss.", least=0, most=1)
    partial: bool = setting(True, "Leave what the dataset marks as doubtful open, rather than learn it as O.")
    doubt_cost: float = setting(0.5, "How strongly a doubtful stretch leans to O.", least=0, most=20)
    augment: bool = setting(True, "Also learn from the dataset's augment.tsv.")
    window: int = setting(160, "Tokens read at once.", least=16, most=510)
    join_sentences: bool | None = setting(None, "Read neighbouring sentences in one window. Unset, only with owners.")
    epochs: float = setting(0.0, "Passes over the data; 0 suits the model and the data's size.", least=0)
    tuning_epochs: float = setting(0.0, "Passes over --corrected, or with --start-from; 0 suits their size.", least=0)
    batch_tokens: int | None = setting(None, "Tokens in a batch. Unset, 1024, or up to 4096 a GPU.", least=16)
    encoder_rate: float | None = setting(None, "The encoder's peak rate; 0 freezes it. Unset, 6e-5 for BERT.", least=0)
    frozen_share: float | None = setting(
        None, "Share of BERT's layers, the lowest, that do not learn. Unset, a third with owners.", least=0, most=1
    )
    head_rate: float | None = setting(None, "Peak rate of the layers above it. Unset, 2e-3 for BERT.", least=0)
    dropout: float | None = setting(None, "Dropout on the encoder's output. Unset, 0.1 for BERT.", least=0, most=0.9)
    evaluations: int = setting(8, "How many times to score the dev split.", least=1)
    patience: int = setting(4, "Stop after this many evaluations without a better F1.", least=1)
    seed: int = setting(0, "Seed of the first weights and the batch order.", least=0)
    device: str = setting("auto", "Where to train.", choices=DEVICES)
    bf16: bool = setting(True, "Compute in bf16 where the hardware has it.")
    checkpoint_minutes: float = setting(5.0, "Time between checkpoints, from which the same command goes on.", least=0)

    @property
    def unused(self) -> tuple[str, ...]:
        """The settings of a network's shape that this model does not have."""
        embedding, context, _ = ARCHITECTURES[self.model]
        if self.start_from:
            return _SHAPE
        if embedding == "vectors":
            return _BERT if context == "lattice" else (*_BERT, "lexicon")
        return _VECTORS if embedding == "bert" else _BERT + _VECTORS


@dataclass
class DistillSettings:
    width: int = setting(192, "Width of the student's layers.", least=16)
    most_read: int = setting(1_500_000, "Tokens of the text that the teacher reads.", least=1)
    epochs: float = setting(40.0, "Passes over that text.", least=0.01)
    most_trained: int = setting(12_000_000, "Tokens trained on in all, if the passes come to more.", least=1)
    rate: float = setting(3e-3, "Peak learning rate.", least=0)
    swap: float = setting(0.3, "Share of spans swapped for others of their label in each pass.", least=0, most=1)
    state_weight: float = setting(1.0, "Weight of the loss on the teacher's encoder states.", least=0)
    dropout: float = setting(0.1, "Dropout on the encoder's output.", least=0, most=0.9)
    seed: int = setting(0, "Seed of the first weights and the batch order.", least=0)
    device: str = setting("auto", "Where to train.", choices=DEVICES)
    checkpoint_minutes: float = setting(5.0, "Time between checkpoints, from which the same command goes on.", least=0)
