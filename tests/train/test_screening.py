"""The cheap pass that chooses what the network reads."""

import json
import random
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import wuku
from train.screening import fit_screen
from wuku.io.jsonl import write_records
from wuku.network.screen import BITS, Screen
from wuku.records import Document, Span
from wuku.text.sentences import split_sentences

CHAT = "今天会议双方表示继续加强交流合作"
CHATTER = "今天继续合作。" * 30
REPORT = "会议结束了。双方表示继续交流。轰-9不是运-8。今天继续合作。\n双方合作\n继续加强交流。"


def documents(count):
    generator = random.Random(0)
    for number in range(count):
        document = Document(number, None, "")
        for _ in range(20):
            document.text += "".join(generator.sample(CHAT, 8))
            if generator.random() < 0.5:
                name = f"{generator.choice('运歼轰')}-{generator.randint(1, 99)}"
                document.spans.append(Span(len(document.text), len(document.text) + len(name), name, "实体"))
                document.text += name
            document.text += "。"
        yield document


def read(screen, text):
    return "".join(text[start:end] for start, end in screen.choose(text))


def test_it_keeps_the_opening_the_headings_and_the_sentences_with_spans():
    screen = fit_screen(list(documents(700)), 0)
    assert read(screen, REPORT) == REPORT
    assert read(screen, REPORT + CHATTER) == "会议结束了。轰-9不是运-8。双方合作\n"


def test_it_loses_few_spans_of_new_text():
    corpus = list(documents(900))
    screen, new = fit_screen(corpus[:700], 0), corpus[700:]
    kept = [any(a <= span.start < b for a, b in screen.choose(item.text)) for item in new for span in item.spans]
    assert np.mean(kept) > 0.96
    assert sum(len(read(screen, item.text)) for item in new) < 0.7 * sum(len(item.text) for item in new)


def test_a_small_dataset_makes_none():
    assert fit_screen(list(documents(50)), 0) is None
    assert fit_screen([], 0) is None


@pytest.mark.parametrize("seed", range(20))
def test_it_chooses_whole_sentences_in_order(seed):
    generator = random.Random(seed)
    text = "".join(generator.choices("歼-10Fa，。。！\n ”𠀀", k=generator.choice([0, 3, 200, 900])))
    weights = np.random.default_rng(seed).normal(size=2**BITS).astype(np.float32)
    ranges = Screen(weights, 0).choose(text)
    edges = [edge for pair in ranges for edge in pair]
    assert edges == sorted(edges) and set(edges) <= {0, len(text), *(start for start, _ in split_sentences(text))}
    assert read(Screen(weights, -99), text).strip() == text.strip()


def test_a_stored_screen_chooses_as_it_did(repository):
    screen = Screen.from_arrays(load_file(repository / "tests/stored/screen-1.safetensors"))
    expected = json.loads((repository / "tests/stored/screen-1.expected.json").read_text())
    assert screen.scores(REPORT, split_sentences(REPORT)) == pytest.approx(expected, abs=1e-3)


def test_extraction_reads_all_when_asked_and_under_a_title(run, repository, tmp_path):
    model = shutil.copytree(repository / "tests/stored/model-3", tmp_path / "model")
    save_file(Screen(np.zeros(2**BITS), 0).arrays(), model / "screen.safetensors")  # nothing passes
    text = "轰-9不是运-8。前者由美国研制，后者装有山猫导弹，即运-8飞机。" + CHATTER
    assert "美国" not in run("wuku", "extract", model, text, "--triples")
    assert "美国" in run("wuku", "extract", model, text, "--triples", "--read-all")
    assert "美国" in [span.text for span in wuku.load(model).extract({"title": "轰-9", "text": text}, 0)[0].spans]

    spans = [span for span in wuku.load(model, read_all=True).extract(text)[0].spans if span.thing is not None]
    write_records(tmp_path / "labelled.jsonl", [Document(1, None, text, spans)])
    evaluate = ("train", "evaluate", model, tmp_path / "labelled.jsonl", "--facts", "--json")
    screened, whole = (json.loads(run(*evaluate, *flags))["overall"]["recall"] for flags in ([], ["--read-all"]))
    assert screened < whole
