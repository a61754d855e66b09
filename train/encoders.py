"""Loading a pretrained encoder."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import transformers

from wuku.errors import WukuError
from wuku.io.files import utf8_path
from wuku.network.tagger import without_pooler
from wuku.network.tokens import Vocabulary

_CHARACTERS = [chr(point) for point in range(0x4E00, 0x5000)]


def load_encoder(name: str, layers: int = 0) -> tuple[Any, Vocabulary]:
    """An encoder cut to its first `layers` layers, and its vocabulary."""
    transformers.logging.set_verbosity_error()  # it would list the unused language-model head
    transformers.logging.disable_progress_bar()
    try:
        # Auto classes follow the checkpoint's own config: hfl's "RoBERTa" is a BERT, and Roberta classes misload it.
        with utf8_path(Path(name)) if Path(name).is_dir() else nullcontext(name) as source:
            config = _read_config(source, layers)
            _drop_inner_dropout(config)
            tokenizer = _read_tokenizer(source, config)
            tokenizer.backend_tokenizer.to_str()  # fails now, not after training, if a part of it is Python code
            encoder, report = transformers.AutoModel.from_pretrained(
                source, config=config, dtype="float32", trust_remote_code=False, output_loading_info=True
            )
    except Exception as error:  # the hub, the file readers and transformers share no narrower class
        cause = "The folder does not hold a whole model" if Path(name).is_dir() else "It could not be downloaded"
        raise WukuError(
            f"cannot load the encoder {name!r}. {cause}: {str(error).strip().splitlines()[0][:200]}\n"
            "Give another name or a folder with --encoder (google-bert/bert-base-chinese has the default's shape), "
            "or set HF_ENDPOINT to a mirror of huggingface.co."
        ) from error
    if missing := [key for key in report["missing_keys"] if "pooler" not in key]:
        raise WukuError(f"the weights of the encoder {name!r} lack {sorted(missing)[0]}; choose another --encoder")
    special = {"unknown": tokenizer.unk_token_id, "open": tokenizer.cls_token_id, "close": tokenizer.sep_token_id}
    if None in special.values() or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise WukuError(f"{name!r} has no BERT-family vocabulary; choose another --encoder")
    vocabulary = Vocabulary(tokenizer.backend_tokenizer, special)
    ids = [number for number in map(vocabulary.look_up, _CHARACTERS) if number != special["unknown"]]
    if len(set(ids)) < 0.9 * len(ids):
        raise WukuError(
            f"the tokenizer of {name!r} cuts Chinese characters into bytes, and wuku needs one token for each; "
            "choose another --encoder"
        )
    return without_pooler(encoder), vocabulary


def _read_config(source: str | Path, layers: int) -> Any:
    original = Path(source, "bert_config.json")  # Google's layout, in which the default's authors also publish
    if original.is_file() and not Path(source, "config.json").exists():
        config = transformers.BertConfig.from_json_file(original)
    else:
        config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
    config.num_hidden_layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[: config.num_hidden_layers]
    return config


def _read_tokenizer(source: str | Path, config: Any) -> Any:
    # RoFormer's is BERT's behind a word cutter in Python, which cannot be saved. wuku looks up no words.
    if config.model_type == "roformer":
        return transformers.BertTokenizer.from_pretrained(source)
    return transformers.AutoTokenizer.from_pretrained(source, config=config, trust_remote_code=False)


def _drop_inner_dropout(config: Any) -> None:
    """Attention dropout forgoes the fused kernel on a GPU, and random masks are slow to draw on a CPU."""
    for name in ("attention_probs_dropout_prob", "hidden_dropout_prob", "attention_dropout", "dropout"):
        if hasattr(config, name):
            setattr(config, name, 0.0)
