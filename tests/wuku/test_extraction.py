import json
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wuku
from train.encoders import load_encoder
from wuku.io.jsonl import read_entries
from wuku.network.decoding import Chunk, Decoder
from wuku.text.normalising import normalise

SENTENCE = "F-16战斗机是美国研制的战斗机，1974年2月2日首飞。"


@pytest.fixture(scope="module")
def extractor(model):
    return wuku.load(model)


def places(documents):
    return {(index, s.start, s.end, s.label) for index, document in enumerate(documents) for s in document.spans}


def test_text_becomes_triples(extractor):
    (document,) = extractor.extract({"id": 7, "title": "F-16", "text": SENTENCE})
    assert document.id == 7
    assert ("F-16", "国家", "美国") in document.triples
    # Which event the date is of takes a pretrained encoder; the demo's test checks that.
    assert (document.spans[-1].subject, document.spans[-1].value) == ("F-16", "1974-02-02")


@given(
    st.lists(
        st.text(max_size=5) | st.sampled_from([SENTENCE, "  ", "\n", "Ｆ－１６", "𠀀😀\u200b", "美國", "\ud800"]),
        max_size=6,
    )
)
def test_offsets_are_true_for_any_text(extractor, pieces):
    text, reached = "".join(pieces), 0
    for span in extractor.extract(text)[0].spans:
        assert reached <= span.start < span.end
        assert span.text == text[span.start : span.end] == span.text.strip()
        assert 0 <= span.confidence <= 1
        reached = span.end


def test_emoji_and_zero_width_marks_change_no_name_or_value(extractor, monkeypatch):
    name, length = (extractor.labels.index(label) for label in ("实体", "长度"))
    chunks = [Chunk(0, 4, name, 1.0), Chunk(5, 8, length, 1.0)]  # of tokens
    monkeypatch.setattr(Decoder, "decode", lambda *_: [chunks])
    (document,) = extractor.extract("🔥运-20长4\u200b7米。")
    assert [(span.subject, span.value) for span in document.spans] == [("运-20", "运-20"), ("运-20", 47)]


def test_a_long_text_without_stops_is_read_to_its_end(extractor):
    text = SENTENCE.replace("。", "，") * 300
    assert sum(span.text == "美国" for span in extractor.extract(text)[0].spans) == 300


def test_min_confidence_drops_spans_and_their_triples(extractor):
    (document,) = extractor.extract(SENTENCE)
    least = max(span.confidence for span in document.spans[1:])
    (sure,) = extractor.extract(SENTENCE, min_confidence=least)
    assert sure.spans == [span for span in document.spans if span.confidence >= least]
    assert 0 < len(sure.triples) == len(extractor.facts(sure)) < len(document.triples)


def test_a_text_past_the_limit_is_refused(extractor):
    with pytest.raises(wuku.WukuError, match="text 2: the text is longer"):
        extractor.extract([SENTENCE, "甲" * 1_000_001])


def test_onnx_runtime_is_told_not_to_report():
    code = "import os, sys, wuku; print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], env={}, text=True).split() == ["1", "False"]


def test_facts_do_not_depend_on_neighbours(extractor, sample):
    entries = list(read_entries(sample))[:40]
    assert extractor.extract(entries) == [extractor.extract(entry)[0] for entry in entries]


def test_int8_agrees_with_pytorch(extractor, model, sample):
    entries = list(read_entries(sample))
    fast, exact = places(extractor.extract(entries)), places(wuku.load(model, "cpu").extract(entries))
    assert len(fast & exact) > 0.97 * len(fast | exact)


def test_capitals_and_quotation_marks_are_known_to_the_encoder(real_encoder):
    _, vocabulary = load_encoder(real_encoder, 1)
    text = "“F-22” ＡＮ/APG Ⅱ МиГ é 2005年𠀀"
    ids, starts, ends = vocabulary.tokenise(normalise(text))
    tokens = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    assert tokens == ["“", "F", "-", "22", "”", "ＡＮ", "/", "APG", "Ⅱ", "МиГ", "é", "2005", "年", "𠀀"]
    assert [token for token, number in zip(tokens, ids, strict=True) if number == vocabulary.special["unknown"]] == [
        "𠀀"
    ]


def test_every_kind_of_input_gives_the_same_spans(run, model, tmp_path):
    (tmp_path / "a.txt").write_bytes(f"{SENTENCE}\r\n\r\n".encode("gbk"))
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "x", "text": SENTENCE}))
    outputs = [run("wuku", "extract", model, source) for source in (SENTENCE, tmp_path / "a.txt", tmp_path / "a.jsonl")]
    spans = [json.loads(output)["spans"] for output in outputs]
    assert spans[0] and spans[0] == spans[1] == spans[2]
    assert '["F","国家","美国"]' in run("wuku", "extract", model, "是美国研制的战斗机。", "--triples", "--title", "F")


def test_standard_input_needs_no_torch(model):
    code = "import sys, wuku.commands as c; c.main(standalone_mode=False); assert 'torch' not in sys.modules"
    command = [sys.executable, "-c", code, "extract", model, "-"]
    result = subprocess.run(command, input=SENTENCE.encode(), capture_output=True, check=True)
    assert json.loads(result.stdout)["text"] == SENTENCE


@pytest.mark.parametrize("program", ["wuku", "annotate", "train"])
def test_help_imports_nothing_heavy(program):
    code = (
        f"import sys, {program}.commands; print({{'torch', 'numpy', 'jieba', 'pandas', 'pint'}} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_mistakes_lose_nothing(run, model, tmp_path):
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text('{"text": "甲"}\n{"text": 3}\n', "utf-8")
    output.write_text("earlier")
    assert "in.jsonl, line 2" in run("wuku", "extract", model, source, "-o", output, "--overwrite", fails=True)
    assert "both input and output" in run("wuku", "extract", model, source, "-o", source, fails=True)
    assert "does not exist" in run("wuku", "extract", model, "文章.txt", "-o", output, fails=True)
    assert output.read_text() == "earlier"


@pytest.mark.parametrize("name", ["model.json", "weights.safetensors", "tokenizer.json", "network.onnx"])
def test_a_damaged_model_is_named(run, model, tmp_path, name):
    damaged = shutil.copytree(model, tmp_path / "model") / name
    damaged.write_bytes(damaged.read_bytes()[:100])
    assert name in run("wuku", "extract", damaged.parent, SENTENCE, fails=True)
