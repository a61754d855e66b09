import json
import shutil

import pytest
import tokenizers
import torch
import transformers
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import wuku
from train.datasets import read_dataset
from train.encoders import load_encoder
from train.fitting import Fit
from train.journal import Journal
from train.loop import Schedule, optimise
from train.settings import FitSettings
from wuku.errors import WukuError
from wuku.io.jsonl import read_entries


def short_fit(dataset, encoder, **settings):
    fit = Fit(read_dataset(dataset / "dev.tsv"), FitSettings(str(encoder), epochs=1, lstm_size=8, **settings))
    before = {name: weight.clone() for name, weight in fit.tagger.state_dict().items()}
    fit.run(Journal())
    return before, fit.tagger.state_dict()


def test_the_saved_model_scores_as_the_fitted_one(run, model, dataset):
    recorded = json.loads((model / "model.json").read_text("utf-8"))["scores"]["test"]["overall"]
    scores = json.loads(run("train", "evaluate", model, dataset / "test.tsv", "--json", "--device", "cpu"))
    assert recorded["f1"] > 0.5
    assert scores["overall"] == pytest.approx(recorded, abs=0.02)
    assert "国家" in run("train", "evaluate", model, dataset / "test.tsv")


def test_a_model_folder_is_self_contained(model, tiny_encoder):
    assert {path.name for path in model.iterdir()} == {
        "model.json",
        "weights.safetensors",
        "tokenizer.json",
        "network.onnx",
        "README.md",
        "curve.png",
    }
    for name in ("model.json", "README.md"):
        assert str(tiny_encoder) not in (model / name).read_text("utf-8")


def test_the_card_and_the_tensorboard_log_have_the_scores(model):
    scores = json.loads((model / "model.json").read_text("utf-8"))["scores"]
    card_row = "| overall | {precision:.3f} | {recall:.3f} | {f1:.3f} | {support} |".format(**scores["test"]["overall"])
    assert card_row in (model / "README.md").read_text("utf-8")
    log = EventAccumulator(str(model.with_name(f"{model.name}.training"))).Reload()
    assert max(event.value for event in log.Scalars("dev F1")) == pytest.approx(scores["dev"]["overall"]["f1"])
    losses = [event.value for event in log.Scalars("training loss")]
    assert losses[-1] < losses[0] / 2


def test_a_seed_repeats_a_fit(dataset, tiny_encoder):
    first, again, other = (short_fit(dataset, tiny_encoder, seed=seed)[1]["emission.weight"] for seed in (1, 1, 2))
    assert first.equal(again) and not first.equal(other)


def test_each_loss_weight_and_rate_reaches_its_own_layers(dataset, tiny_encoder):
    before, after = short_fit(dataset, tiny_encoder, beta=0, gamma=0, encoder_rate=0, owners=False)
    moved = {name.split(".")[0] for name in before if not torch.allclose(before[name], after[name], rtol=1e-3)}
    assert moved == {"head"}


def test_the_bilstm_reads_the_predicted_boundaries(dataset, tiny_encoder):
    before, after = short_fit(dataset, tiny_encoder, alpha=0, beta=0, owners=False)
    assert not torch.allclose(before["tail.weight"], after["tail.weight"], rtol=1e-3)


def test_early_stopping_keeps_the_best_weights():
    network, seen = torch.nn.ModuleDict({"encoder": torch.nn.Linear(1, 1), "top": torch.nn.Linear(1, 1)}), []

    def evaluate():
        seen.append(network["top"].bias.item())
        return [0.1, 0.5, 0.4, 0.3, 0.9][len(seen) - 1]

    def losses(factor):
        return lambda _: (factor * network["top"].bias.sum() for _ in range(5))

    optimise(network, losses(1), Schedule(5, 0.1, 0.1, 5, 2), Journal(), evaluate)
    assert len(seen) == 4 and network["top"].bias.item() == seen[1]
    with pytest.raises(WukuError, match="the loss is nan"):
        optimise(network, losses(float("nan")), Schedule(1, 0.1, 0.1), Journal())


def test_four_columns_bin_weights_and_a_settings_file(run, dataset, tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    encoder = shutil.copytree(tiny_encoder, tmp_path / "bin")
    torch.save(load_file(encoder / "model.safetensors"), encoder / "pytorch_model.bin")
    (encoder / "model.safetensors").unlink()
    rows = (dataset / "dev.tsv").read_text("utf-8").replace("-GJ", "-LAND").split("\n")
    (tmp_path / "dataset").mkdir()
    (tmp_path / "dataset/train.tsv").write_text("\n".join("\t".join(row.split("\t")[:4]) for row in rows), "utf-8")
    (tmp_path / "wuku.toml").write_text('[fit]\nencoder = "bin"\nepochs = 1\nalpha = 0.5\nboundary = false\n')
    run("train", "fit", "--alpha", 0.25)
    manifest = json.loads((tmp_path / "model/model.json").read_text("utf-8"))
    assert (manifest["settings"]["alpha"], manifest["network"]["boundary"]) == (0.25, False)
    assert {"实体", "LAND"} <= set(manifest["labels"])


@pytest.mark.parametrize("family", ["electra", "roberta", "distilbert", "albert", "roformer", "modernbert"])
def test_other_encoder_families(run, dataset, tiny_encoder, tmp_path, family):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    sizes = {
        "hidden_size": 16,
        "num_attention_heads": 2,
        "num_hidden_layers": 2,
        "intermediate_size": 16,
        "pad_token_id": 0,
    }
    words = transformers.AutoConfig.from_pretrained(folder).vocab_size
    transformers.AutoModel.from_config(
        transformers.AutoConfig.for_model(family, vocab_size=words, **sizes)
    ).save_pretrained(folder)
    run("train", "fit", dataset / "dev.tsv", "-o", tmp_path / "m", "--encoder", folder, "--epochs", 1, "--layers", 1)
    assert (tmp_path / "m/network.onnx").exists()
    fast, exact = (
        wuku.load(tmp_path / "m", device)._reader._finder.scores([torch.arange(5, 30).numpy()])[0]
        for device in (None, "cpu")
    )
    assert abs(fast - exact).max() < 0.05


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ("[fit]\nepoch = 1", "did you mean epochs"),
        ("[fit]\ngamma = 2", "gamma"),
        ("seed = 1", "under [fit]"),
        ("[", "TOML"),
    ],
)
def test_a_bad_setting_is_named(run, dataset, tmp_path, settings, problem):
    (tmp_path / "s.toml").write_text(settings)
    assert problem in run("train", "fit", dataset, "-o", tmp_path / "m", "--config", tmp_path / "s.toml", fails=True)


def test_the_layout_of_googles_release_is_read(tiny_encoder, tmp_path):
    config = json.loads((tiny_encoder / "config.json").read_text())
    (tmp_path / "bert_config.json").write_text(json.dumps({k: v for k, v in config.items() if k != "model_type"}))
    weights = load_file(tiny_encoder / "model.safetensors")
    torch.save({f"bert.{name}": weight for name, weight in weights.items()}, tmp_path / "pytorch_model.bin")
    ids = transformers.AutoTokenizer.from_pretrained(tiny_encoder).get_vocab()
    (tmp_path / "vocab.txt").write_text("".join(f"{word}\n" for word in sorted(ids, key=ids.get)), "utf-8")
    encoder, vocabulary = load_encoder(str(tmp_path))
    assert vocabulary.look_up("机") == ids["机"]
    assert encoder.get_input_embeddings().weight.equal(weights["embeddings.word_embeddings.weight"])


def test_a_tokenizer_of_bytes_is_refused_before_training(tiny_encoder, tmp_path):
    for name in ("config.json", "model.safetensors"):
        shutil.copy(tiny_encoder / name, tmp_path)
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())]
    transformers.RobertaTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}, merges=[]).save_pretrained(
        tmp_path
    )
    with pytest.raises(WukuError, match="into bytes"):
        load_encoder(str(tmp_path))


def test_an_encoder_that_cannot_be_had(tmp_path):
    with pytest.raises(WukuError, match=r"(?s)--encoder.*HF_ENDPOINT"):
        load_encoder(str(tmp_path))


def test_a_model_is_not_replaced_unasked(run, dataset, model):
    assert "--overwrite" in run("train", "fit", dataset, "-o", model, fails=True)


def test_a_student_follows_its_teacher(run, model, sample, tmp_path):
    run(
        "train", "distill", model, "--text", sample, "-o", tmp_path / "s", "--width", 64, "--epochs", 60, "--rate", 0.01
    )
    teacher, student, exact = (
        {(d.id, s.start, s.end, s.label) for d in wuku.load(*arguments).extract(read_entries(sample)) for s in d.spans}
        for arguments in ([model], [tmp_path / "s"], [tmp_path / "s", "cpu"])
    )
    assert len(teacher & student) > 0.7 * len(teacher | student)
    assert len(exact & student) > 0.95 * len(exact | student)
