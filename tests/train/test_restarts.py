"""Fits that are killed, short of disk, or spread over processes."""

import resource
import signal
import subprocess
import sys
import time

import pytest
import torch
from safetensors.torch import load_file

from train.checkpoints import Checkpoint
from train.datasets import read_dataset
from train.fitting import fit
from train.journal import Journal
from train.settings import FitSettings

TRAIN = [sys.executable, "-m", "train", "fit"]
SMALL = ["--model", "bilstm-crf", "--vector-size", "8", "--lstm-size", "8", "--batch-tokens", "200"]


def weights(model):
    return load_file(model / "weights.safetensors")


def test_a_killed_fit_goes_on_to_the_same_weights(run, entity_corpus, tmp_path):
    options = [str(entity_corpus), *SMALL, "--epochs", "8", "--checkpoint-minutes", "0"]
    run("train", "fit", *options, "-o", tmp_path / "unbroken")
    with subprocess.Popen([*TRAIN, *options, "-o", tmp_path / "m"], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not list(tmp_path.glob("m.training/checkpoints/*.pt")):
            time.sleep(0.01)
        process.kill()
    (checkpoint,) = tmp_path.glob("m.training/checkpoints/*.pt")
    assert not (tmp_path / "m").exists()
    whole = checkpoint.read_bytes()
    checkpoint.write_bytes(whole[:100])
    assert "damaged" in run("train", "fit", *options, "-o", tmp_path / "m", fails=True)
    checkpoint.write_bytes(whole)
    run("train", "fit", *options, "-o", tmp_path / "m")
    torch.testing.assert_close(weights(tmp_path / "m"), weights(tmp_path / "unbroken"), rtol=0, atol=0)
    assert not checkpoint.exists()


@pytest.mark.parametrize("stop", [9, 16])
def test_no_step_is_repeated_or_lost_in_either_stage(entity_corpus, tiny_encoder, tmp_path, monkeypatch, stop):
    dataset = read_dataset(entity_corpus, [entity_corpus / "dev.bio"])
    settings = FitSettings(
        str(tiny_encoder), lstm_size=8, epochs=2, batch_tokens=256, checkpoint_minutes=0, evaluations=4
    )
    saves, save = [], Checkpoint.save

    def save_and_stop(self, state):
        save(self, state)
        saves.append((self.path.name.partition("-")[2], state["progress"]["step"]))
        if len(saves) == stop:
            raise KeyboardInterrupt

    unbroken, resumed = Journal(), Journal()
    monkeypatch.setattr(Checkpoint, "save", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        fit(dataset, settings, Journal(), tmp_path / "a")
    assert saves[-1][0] == {9: "training.pt", 16: "correcting.pt"}[stop]
    went_on = fit(dataset, settings, resumed, tmp_path / "a")[0]
    steps = len(saves)
    straight = fit(dataset, settings, unbroken, tmp_path / "b")[0]
    assert saves[:steps] == saves[steps:] and resumed.curves == unbroken.curves
    torch.testing.assert_close(went_on.state_dict(), straight.state_dict(), rtol=0, atol=0)
    settings.seed = 1
    fit(dataset, settings, Journal(), tmp_path / "a")
    assert saves[2 * steps] == ("training.pt", 1)


@pytest.mark.parametrize("minutes", ["0", "5"])
def test_a_full_disk_leaves_the_earlier_model(entity_corpus, tmp_path, minutes):
    pytest.importorskip("gensim")

    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    (tmp_path / "m").mkdir()
    (tmp_path / "m/model.json").write_text("earlier")
    options = [*SMALL, "--lstm-size", "100", "--epochs", "0.1", "--checkpoint-minutes", minutes, "--overwrite"]
    command = [*TRAIN, entity_corpus, "-o", tmp_path / "m", *options]
    result = subprocess.run(command, preexec_fn=small_disk, capture_output=True, text=True)
    assert result.returncode == 1 and "File too large" in result.stderr and "Traceback" not in result.stderr
    assert {path.name: path.read_text() for path in (tmp_path / "m").iterdir()} == {"model.json": "earlier"}


def test_two_processes_learn_what_one_does(run, entity_corpus, tiny_encoder, tmp_path):
    # Batches of one sentence are among these, which leave the second process without a share.
    options = [
        entity_corpus,
        "--encoder",
        tiny_encoder,
        *["--epochs", "1", "--batch-tokens", "40", "--dropout", "0", "--no-bf16"],
    ]
    options += ["--lstm-size", "8", "--evaluations", "1"]
    run("train", "fit", *options, "-o", tmp_path / "one")
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2", "--local-addr", "127.0.0.1"]
    torchrun += ["--rdzv-backend", "c10d", "--rdzv-endpoint", "127.0.0.1:0"]
    printed = subprocess.check_output([*torchrun, "-m", "train", "fit", *options, "-o", tmp_path / "two"], text=True)
    assert printed.count("Saved") == 1
    torch.testing.assert_close(weights(tmp_path / "two"), weights(tmp_path / "one"), rtol=0, atol=1e-3)
