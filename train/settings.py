"""All the defaults of `train`. Each setting is a flag, and a key under [fit] or [distill] in wuku.toml."""

from dataclasses import dataclass

from wuku.cli import DEVICES
from wuku.settings import setting


@dataclass
class FitSettings:
    encoder: str = setting("hfl/chinese-roberta-wwm-ext", "A BERT-family model: its Hugging Face name, or a folder.")
    layers: int = setting(0, "Keep only this many of the encoder's layers; 0 keeps all.", least=0)
    boundary: bool = setting(True, "Use the head and tail layers.")
    lstm_size: int = setting(128, "Hidden units in each direction of the BiLSTM.", least=1)
    alpha: float = setting(1.0, "Weight of the head loss.", least=0, most=1)
    beta: float = setting(1.0, "Weight of the tail loss.", least=0, most=1)
    gamma: float = setting(1.0, "Weight of the CRF loss.", least=0, most=1)
    partial: bool = setting(True, "Leave what the dataset marks as doubtful open, rather than learn it as O.")
    doubt_cost: float = setting(0.5, "How strongly a doubtful stretch leans to O.", least=0, most=20)
    augment: bool = setting(True, "Also learn from the dataset's augment.tsv.")
    window: int = setting(160, "Tokens read at once.", least=16, most=510)
    join_sentences: bool = setting(False, "Read neighbouring sentences in one window.")
    epochs: float = setting(0.0, "Passes over the data; 0 takes one, or enough for 700 steps.", least=0)
    batch_tokens: int = setting(1024, "Tokens in a batch, padding included.", least=16)
    encoder_rate: float = setting(6e-5, "Peak learning rate of the encoder; 0 freezes it.", least=0)
    head_rate: float = setting(2e-3, "Peak learning rate of the layers above it.", least=0)
    dropout: float = setting(0.1, "Dropout on the encoder's output.", least=0, most=0.9)
    evaluations: int = setting(8, "How many times to score the dev split.", least=1)
    patience: int = setting(4, "Stop after this many evaluations without a better F1.", least=1)
    seed: int = setting(0, "Seed of the first weights and the batch order.", least=0)
    device: str = setting("auto", "Where to train.", choices=DEVICES)
    bf16: bool = setting(True, "Compute in bf16 where the hardware has it.")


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
