"""Encoders as their authors publish them."""

import json
import shutil
import sys
import threading

import huggingface_hub
import pytest
import torch
import transformers
from safetensors.torch import load_file

import wuku
from train.encoders import load_encoder


def test_roformer_with_its_own_tokenizer_is_fitted_and_saved(run, entity_corpus, tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rjieba", None)  # its word cutter is not needed
    ids = transformers.AutoTokenizer.from_pretrained(tiny_encoder).get_vocab() | {"导弹": sys.maxsize}
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 1, "intermediate_size": 16}
    folder = tmp_path / "encoder"
    transformers.RoFormerModel(transformers.RoFormerConfig(vocab_size=len(ids), **sizes)).save_pretrained(folder)
    (folder / "vocab.txt").write_text("".join(f"{word}\n" for word in sorted(ids, key=ids.get)), "utf-8")
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "RoFormerTokenizer"}))
    assert load_encoder(str(folder))[1].tokenise("导弹").ids.tolist() == [ids["导"], ids["弹"]]
    run("train", "fit", entity_corpus, "-o", tmp_path / "m", "--encoder", folder, "--epochs", 1)
    assert not wuku.load(tmp_path / "m").uses_torch


@pytest.mark.parametrize("is_guarded", [True, False])
def test_bin_weights_on_the_hub_call_no_conversion_service(tiny_encoder, tmp_path, monkeypatch, is_guarded):
    """The unguarded case shows that this repository would have called it."""
    shutil.copy(tiny_encoder / "config.json", tmp_path)
    torch.save(load_file(tiny_encoder / "model.safetensors"), tmp_path / "pytorch_model.bin")
    calls, loading = [], transformers.modeling_utils

    def download(_, name, **__):
        return str(tmp_path / name) if (tmp_path / name).exists() else None

    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)  # so that nothing can really be fetched
    monkeypatch.setattr(loading, "is_offline_mode", lambda: False)
    monkeypatch.setattr(loading, "cached_file", download)
    monkeypatch.setattr(loading, "has_file", lambda *arguments, **_: bool(download(*arguments)))
    monkeypatch.setattr(loading, "auto_conversion", lambda name, **_: calls.append(name))
    if not is_guarded:
        monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION")
    transformers.BertModel.from_pretrained("some/encoder", config=transformers.BertConfig.from_pretrained(tmp_path))
    for thread in threading.enumerate():
        if "conversion" in thread.name:
            thread.join()
    assert calls == ([] if is_guarded else ["some/encoder"])
