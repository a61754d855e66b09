"""The bundled sample, and small models fitted on it."""

import json
import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import annotate.commands
import train.commands
import wuku.commands
from wuku.errors import WukuError
from wuku.io.jsonl import read_entries
from wuku.table import load_table
from wuku.text.normalising import normalise

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = {"annotate": annotate.commands.main, "train": train.commands.main, "wuku": wuku.commands.main}

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def skipping_without_gensim():
    """It has no release for Python 3.14."""
    with pytest.MonkeyPatch.context() as patch:
        if not find_spec("gensim"):
            patch.setattr("train.vectors._gensim", lambda: pytest.skip("gensim is not installed"))
        yield


@pytest.fixture(scope="session")
def repository():
    return ROOT


@pytest.fixture(scope="session")
def shared_data():
    path = ROOT.parent / "shared" / "data"
    if not path.is_dir():
        pytest.skip("../shared/data is absent")
    return path


@pytest.fixture(scope="session")
def sample():
    return ROOT / "examples" / "sample.jsonl"


@pytest.fixture(scope="session")
def table():
    return load_table("equipment")


@pytest.fixture(scope="session")
def run():
    """Run a command in this process, and give what it printed. With `fails`, it must end in a clean error."""

    def run(program, *arguments, fails=False):
        result = CliRunner().invoke(PROGRAMS[program], list(map(str, arguments)), catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.stderr if fails else result.stdout

    return run


@pytest.fixture(scope="session")
def read_json():
    return lambda path: [json.loads(line) for line in Path(path).read_text("utf-8").split("\n") if line]


@pytest.fixture(scope="session")
def real_encoder():
    from train.encoders import load_encoder

    name = "google-bert/bert-base-chinese"
    try:
        load_encoder(name, 1)
    except WukuError:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"{name} cannot be downloaded")
    return name


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, sample):
    """An untrained BERT over the sample's characters."""
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("encoder")
    characters = {
        character for entry in read_entries(sample) for character in entry.text + normalise(entry.text).lower()
    }
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted((characters | set("「」")) - set(" \n"))]
    transformers.BertTokenizer(vocab={word: number for number, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **shape)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def dataset(tmp_path_factory, run, sample):
    folder = tmp_path_factory.mktemp("work") / "数据 集"
    run("annotate", "build-dataset", sample, "-o", folder, "--held-out", 0.1)
    return folder


@pytest.fixture(scope="session")
def model(run, dataset, tiny_encoder):
    folder = dataset.with_name("模 型")
    rates = ["--encoder-rate", 3e-3, "--head-rate", 1e-2, "--epochs", 14, "--batch-tokens", 512, "--lstm-size", 48]
    run("train", "fit", dataset, "-o", folder, "--encoder", tiny_encoder, "--window", 64, "--no-owners", *rates)
    return folder
