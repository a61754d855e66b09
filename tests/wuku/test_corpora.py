import json
import re
import xml.etree.ElementTree as ElementTree
from collections import Counter
from contextlib import suppress
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities

from wuku.corpora import FORMATS, find_splits, label_studio_config, read_corpus, write_corpus
from wuku.corpora.cutting import into_sentences
from wuku.corpora.reading import OVERLAP
from wuku.corpora.tags import UNCLOSED
from wuku.corpora.tsv import STRAY
from wuku.errors import InputError, WukuError
from wuku.records import Document, Doubt, Span
from wuku.text.sentences import split_sentences

WITH_IDS = set(FORMATS) - {"bio", "bioes", "bmes", "conll"}
TEXT = "美国的F-16"
CLEAN = [(TEXT, [("美国", "C"), ("F-16", "W")])]


def found(documents):
    assert all(span.text == document.text[span.start : span.end] for document in documents for span in document.spans)
    return [(document.text, [(span.text, span.label) for span in document.spans]) for document in documents]


def ccks(start, end, label):
    return {"start_pos": start, "end_pos": end, "label_type": label}


def quoting(start, end, label, words):
    return {"start_idx": start, "end_idx": end, "type": label, "entity": words}


def placed(documents):
    return [(d.text, [(span.start, span.end, span.label) for span in d.spans]) for d in documents]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(content, name="corpus.txt", encoding="utf-8", **options):
        path = tmp_path_factory.mktemp("语 料") / name
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        path.write_bytes(text.encode(encoding))
        return read_corpus(path, codes={}, **options)

    return read


@st.composite
def corpora(draw):
    documents = []
    for number in range(draw(st.integers(1, 3))):
        text = draw(st.text("美国歼機 F1aO#\"',;|=-{[\\n\t\n\u3000\u200b😀𠀀。", min_size=1, max_size=12)) + "完"
        cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=6)))
        labels = st.sampled_from(["O", "武器", "A-B", None])
        ranges = [(start, end, draw(labels)) for start, end in zip(cuts, cuts[1:], strict=False)]
        spans = [Span(a, b, text[a:b], label) for a, b, label in ranges if label and text[a:b] == text[a:b].strip()]
        documents.append(Document(f"{number}/../甲:%41", draw(st.sampled_from([None, "=歼-20"])), text, spans))
    return documents


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=15)
@given(documents=corpora())
def test_a_round_trip_keeps_what_the_format_has_room_for(tmp_path_factory, format, documents):
    path = tmp_path_factory.mktemp("语 料") / "corpus"
    write_corpus(path, documents, format, codes={})
    back = read_corpus(path, codes={})
    assert placed(back) == placed(documents)
    if format in WITH_IDS:
        assert [document.id for document in back] == [document.id for document in documents]
    if format in WITH_IDS - {"brat"}:
        assert [document.title for document in back] == [document.title for document in documents]


@pytest.mark.parametrize(
    "content",
    [
        "美 B-C\n国 I-C\n的 O\nF B-W\n- I-W\n1 I-W\n6 I-W\n",
        "\n\n美\tB-C\n国\tE-C\n的\tO\nF\tB-W\n-\tM-W\n16\tE-W\n\n\n",
        "-DOCSTART- -X- O O\n\n# sent_id = 1\n美国 NR B-NP U-C\n的 DE O O\nF-16 NN B-NP U-W",
        "1\t美国\tS-C\tx\n2\t的\tO\tx\n3\tF-16\tS-W\tx\n",
        "美国  b_C \n 的 o\nF-16  B_W",
        '"美国"\t"B-C"\n"的"\t"O"\n"F-16"\t"B-W"\n',
        "美国,B-C\n的,O\nF-16,B-W\n,\n",
        "我的语料\nWord;Tag\n美国;B-C\n的;O\nF-16;B-W\n",
        "Sentence #,Word,POS,Tag\nSentence: 1,美国,NR,B-C\n,的,DE,O\n\n,F-16,NN,B-W\n",
        "text,labels\n美国的F-16,B-C I-C O B-W I-W I-W I-W\n",
        "text_a\tlabel\n美国\x02的\x02F-16\tB-C\x02O\x02B-W\n",
        "tokens,ner_tags\n\"['美国', '的', 'F-16']\",\"['B-C', 'O', 'B-W']\"\n",
        "text,start,end,label\n美国的F-16,0,2,C\n美国的F-16,3,7,W\n",
        'text,label\n美国的F-16,"[[0, 2, ""C""], {""start"": 3, ""end"": 7, ""labels"": [""W""]}]"\n',
        {"text": TEXT, "label": [[3, 7, "W"], [0, 2, "C"]]},
        {"data": TEXT, "labels": [[0, 2, "C"], [3, 7, "W"]]},
        [{"text": TEXT, "label": {"C": {"美国": [[0, 1]]}, "W": {"F-16": [[3, 6]]}}}],
        "美0 B-C\n国1 I-C\n的0 O\nF0 B-W\n-1 I-W\n12 I-W\n63 I-W\n",
        "美 C-B\n国 C-E\n的 O\nF-16 W_S\n",
        "B-C 美国\nO 的\nB-W F-16\n",
        "美国/C 的/o F-16/W\n",
        "美/B-C 国/I-C 的/O F-16/B-W\n",
        "[@美国#C*]的[$[@F#L*]-16#W*]\n",
        "{{C:美国}}的{{W:F-16}}",
        "<C>美国</C>的<W>F-16</W>",
        {"tokens": ["美国", "的", "F-16"], "ner_tags": ["B-C", "O", "B-W"]},
        [{"text": TEXT, "label": "B-C I-C O B-W I-W I-W I-W"}],
        [{"originalText": TEXT, "entities": [ccks(1, 2, "C"), ccks(4, 7, "W")]}],
        {"originalText": TEXT, "entities": [ccks(0, 2.0, "C"), ccks("3", "7", "W")]},
        {"text": TEXT, "entities": [quoting(0, 1, "C", "美国"), quoting(3, 6, "W", "F-16")]},
        {"text": TEXT, "entities": [quoting(1, 2, "C", "美国"), quoting(4, 7, "W", "F-16")]},
    ],
)
def test_each_layout_gives_the_same_corpus(read, content):
    assert found(read(content)) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_columns_as_windows_saves_them(read, encoding):
    assert found(read("美国 B-C\r\n的 O\r\nF-16 B-W\r\n\r\n", encoding=encoding)) == CLEAN


def test_layouts_that_look_like_others(read):
    assert found(read("青 L-B\n石 L-I\n的 O\n"))[0][1] == [("青石", "L")]
    assert found(read("歼10 B-W\n运20 B-W\n"))[0][0] == "歼10运20"
    assert found(read("[@青石#地名*]很远。", "a.txt.ann")) == [("青石很远。", [("青石", "地名")])]
    assert found(read({"data": "😀青石很远", "label": [[2, 4, "L"]]}))[0][1] == [("青石", "L")]
    assert found(read({"originalText": "他说，青石很远", "entities": [ccks(3, 5, "L")]}))[0][1] == [("青石", "L")]


def test_a_folder_with_a_file_for_each_text(tmp_path):
    for number in (10, 2):
        (tmp_path / f"t{number}.json").write_text(json.dumps({"originalText": TEXT, "entities": [ccks(1, 2, "C")]}))
    assert [(item.id, item.spans[0].text) for item in read_corpus(tmp_path)] == [("t2", "美国"), ("t10", "美国")]


@given(st.text("国家aB_x0-!<|. 😀", min_size=1, max_size=8) | st.just("_x56FD_"))
def test_brat_gets_types_that_it_accepts(tmp_path_factory, label):
    folder = tmp_path_factory.mktemp("brat")
    write_corpus(folder, [Document("a", None, TEXT, [Span(0, 2, "美国", label)])], "brat", names=())
    written = (folder / "a.ann").read_text("utf-8").split()[1]
    assert (
        re.fullmatch("[a-zA-Z0-9_-]+", written) and written in (folder / "annotation.conf").read_text("utf-8").split()
    )
    assert f"\n{written} | " in (folder / "visual.conf").read_text("utf-8")
    assert read_corpus(folder)[0].spans[0].label == label


def test_awkward_tokens(read):
    assert found(read("# B-O\n  I-O\n\u3000 O\n国 O")) == [("# \u3000国", [("# ", "O")])]
    assert found(read('word\ttag\n"\tO\n国\tB-C\n"\tO')) == [('"国"', [("国", "C")])]
    assert found(read("在 O\nNew B-L\nYork I-L"))[0] == ("在New York", [("New York", "L")])
    assert found(read("In O\n1996 B-T\n. O"))[0][0] == "In 1996 ."


@given(st.lists(st.sampled_from(["O", *(f"{p}-{label}" for p in "BIES" for label in "XY")]), min_size=1, max_size=8))
def test_any_tags_are_read_as_seqeval_reads_them(read, tags):
    [document] = read("".join(f"字 {tag}\n" for tag in tags))
    assert [(span.label, span.start, span.end - 1) for span in document.spans] == get_entities(tags)


def test_repairs_are_counted(read):
    counts = Counter()
    read("甲 I-X\n乙 E-X\n丙 B-Y\n丁 O\n", counts=counts)
    read("甲\tO\t0\t0\n乙\tI-X\t0\t1\n", counts=counts)
    nested = {"text": TEXT, "label": [[0, 2, "C"], [1, 7, "W"], [3, 4, "L"]]}
    assert found(read(nested, counts=counts))[0][1] == [("国的F-16", "W")]
    assert counts == {STRAY: 2, UNCLOSED: 1, OVERLAP: 2}
    assert found(read(nested, renames={"W": "", "C": "X", "L": "X"}))[0][1] == [("美国", "X"), ("F", "X")]


def test_offsets_after_an_emoji_count_as_each_tool_counts_them(read, tmp_path):
    text, wanted = "😀美国的飞机", [("美国", "C")]
    assert found(read({"text": text, "label": [[2, 4, "C"]], "Comments": []}))[0][1] == wanted
    assert found(read({"text": text, "label": [[1, 3, "C"]]}))[0][1] == wanted
    for start in (1, 2):
        rows = [{"text": text, "label": [{"start": start, "end": start + 2, "text": "美国", "labels": ["C"]}]}]
        assert found(read(rows))[0][1] == wanted
    write_corpus(tmp_path / "out", [Document(1, None, text, [Span(1, 3, "美国", "C")])], "doccano")
    assert json.loads((tmp_path / "out").read_bytes())["label"] == [[2, 4, "C"]]


def test_label_studio_prefers_people(read):
    def work(label, **fields):
        values = [{"start": 0, "end": 2, "labels": [label]}, {"choices": ["news"]}]
        return {"result": [{"value": value} for value in values], **fields}

    cancelled, predictions = work("cancelled", was_cancelled=True), [work("predicted")]
    tasks = [
        {"annotations": [work("old"), work("person"), cancelled], "predictions": predictions},
        {"annotations": [work("truth", ground_truth=True), work("later")]},
        {"annotations": [{"result": []}], "predictions": predictions},
        {"annotations": [cancelled], "predictions": predictions},
        {"annotations": [cancelled], "predictions": [7]},
    ]
    counts = Counter()
    documents = read([{"data": {"ner": TEXT}, **task} for task in tasks], counts=counts)
    assert [[span.label for span in d.spans] for d in documents] == [["person"], ["truth"], [], ["predicted"]]
    assert counts["tasks without labels left out"] == 1


def test_label_studio_tasks_fit_the_config(tmp_path):
    label = '<a & "b">'
    document = Document("1", None, TEXT, [Span(0, 2, "美国", label, confidence=0.5)])
    write_corpus(tmp_path / "tasks", [document], "label-studio-predictions")
    [task] = json.loads((tmp_path / "tasks").read_bytes())
    [result] = task["predictions"][0]["result"]
    labels, text = ElementTree.fromstring(label_studio_config([label]))
    assert (result["from_name"], result["to_name"]) == (labels.get("name"), text.get("name"))
    assert result["value"]["labels"] == [labels[0].get("value")] and result["score"] == 0.5
    assert task["data"][text.get("value")[1:]] == TEXT and "annotations" not in task


@pytest.mark.parametrize("shift", [0, 1])
def test_brat_with_crlf_and_pieces(tmp_path, shift):
    (tmp_path / "a.txt").write_bytes("美国\r\n海军和空军".encode())
    (tmp_path / "a.ann").write_text(
        f"T1\tO 0 2;{3 + shift} {4 + shift}\t美国 海\nT2\tX {4 + shift} {5 + shift};{7 + shift} {8 + shift}\t军 军\n"
        "R1\tPart Arg1:T1 Arg2:T2\n",
        "utf-8",
    )
    for path in (tmp_path, tmp_path / "a.ann", tmp_path / "a.txt"):
        counts = Counter()
        assert found(read_corpus(path, counts=counts))[0][1] == [("美国\n海", "O"), ("军", "X"), ("军", "X")]
        assert counts.total() == 2
    with pytest.raises(InputError, match="holds other documents"):
        write_corpus(tmp_path, [Document("b", None, TEXT)], "brat")


def test_own_formats_keep_subjects_codes_and_doubts(tmp_path):
    document = Document("7", "题", TEXT, [Span(0, 2, "美国", "国家", "题", 0.5, "美国")], [Doubt(3, 7, ("实体",))])
    write_corpus(tmp_path / "a.jsonl", [document])
    write_corpus(tmp_path / "a.tsv", [document])
    assert read_corpus(tmp_path / "a.jsonl")[0].to_json() == document.to_json()
    assert (tmp_path / "a.tsv").read_text("utf-8").startswith("美\tB-GJ\t1\t0")
    assert read_corpus(tmp_path / "a.tsv", renames={"实体": "名"})[0].doubts == [Doubt(3, 7, ("名",))]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("美 B-C\n国 I-C\n的", "line 3: needs 2 columns"),
        ("美 B-C\n国 I-C\n的 B-", "line 3: 'B-' is not a tag"),
        ("一句没有标签的话。\n", "line 1: needs 2 columns"),
        ("美 B-C\n\n国 I-C\n\n", "every token stands alone"),
        ('token,tag\n美,B-C\n"国', "is not valid CSV"),
        ("text,tags\n美国的,B-C I-C\n", "line 2: has 2 tags for 3 characters"),
        ('{"text": "美", "label": [[0, 2, "C"]]}', "line 1: the span 0:2 is empty or outside"),
        ('{"text": "美国", "label": {"C": {"国": [[0, 0]]}}}', "line 1: the span '国' is not at 0:1"),
        ('{"text": "美国"}', 'needs a list of "spans"'),
        ('[\n{"data": {"text": "美', "line 2: is not JSON"),
        ('[{"data": {"n": 1}, "annotations": [{}]}]', "item 1: has no text"),
        ("青石很远，路难走。 -X- _ B-L\n", "line 1: has whole sentences as tokens"),
        ("青石市今天下了大雪 -X- _ B-L\n", "line 1: has whole sentences as tokens"),
        ('[{"id": 1, "text": "s3://a/b.txt", "label": [{"start": 0, "end": 2, "labels": ["C"]}]}]', "only the address"),
        ('{"tokens": ["青", "石"], "ner_tags": [1, 2]}', "replace the numbers"),
        ('{"tokens": ["青", "石"], "tags": ["B-L"]}', "1 tags for 2 words"),
        ('{"tokens": ["青", "石"], "ner": [[0, 1, "L"]]}', "spans that count tokens"),
        ('{"text": "在青石市", "entities": [{"start_idx": 1, "end_idx": 2, "type": "L"}]}', "count from 0 or 1"),
        ("青石/ns 下/v 雪/n 。/w", "parts of speech"),
        ("[@青石#L*]很远#L*]", "line 1: '#L.*was not opened"),
        ("\x00\x01\x02\x03" * 50, "not a text file"),
    ],
)
def test_a_fault_is_named(read, content, problem):
    with pytest.raises(InputError, match=problem):
        read(content)


_KEYS = st.sampled_from(
    [
        "text",
        "data",
        "label",
        "labels",
        "spans",
        "entities",
        "annotations",
        "result",
        "value",
        "start",
        "end",
        "id",
        "relations",
        "tokens",
        "originalText",
        "title",
    ]
)
_JSON = st.recursive(
    st.none() | st.integers(-1, 3) | st.sampled_from(["", "美国😀"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=4),
    max_leaves=10,
)
_PIECES = [
    "text,tag\n",
    "text,start,end,label\n",
    "word\ttag\n",
    "[[",
    "B-X",
    "I-X",
    "U+D800",
    "/o ",
    "[@",
    "#X*]",
    *'美O01,\t \n"#]',
]


@given(st.dictionaries(_KEYS, _JSON, max_size=4) | st.lists(st.sampled_from(_PIECES), max_size=12).map("".join))
def test_no_input_crashes_a_reader(tmp_path_factory, content):
    path = tmp_path_factory.mktemp("fuzz") / "corpus"
    path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    for format in (
        None,
        "jsonl",
        "conll",
        "csv",
        "tsv",
        "doccano",
        "label-studio",
        "cluener",
        "token-lists",
        "span-lists",
        "slash",
        "inline",
    ):
        with suppress(WukuError):
            found(read_corpus(path, format, codes={}))


EXPORTED = '{"id": 1, "text": "美国的", "label": [[0, 2, "国家"]], "Comments": []}\n'


def zipped(folder, files):
    with ZipFile(folder / "export.zip", "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return folder / "export.zip"


def test_doccanos_archive_is_read_as_it_is(tmp_path):
    (document,) = read_corpus(zipped(tmp_path, {"admin.jsonl": EXPORTED, "idle.jsonl": "", "__MACOSX/._admin": "x"}))
    assert document.spans == [Span(0, 2, "美国", "国家")]


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"a.jsonl": EXPORTED, "b.jsonl": EXPORTED}, r"several files \(a.jsonl, b.jsonl\)"),
        ({"a.jsonl": ""}, "holds no text"),
        ({"a.jsonl": EXPORTED + "{"}, "export.zip/a.jsonl, line 2"),
        ({"a.jsonl": EXPORTED * 100}, "more than the limit"),
        ({"a.zip": "PK"}, "another archive"),
    ],
)
def test_a_fault_in_an_archive_is_named(tmp_path, monkeypatch, files, problem):
    monkeypatch.setattr("wuku.corpora.archives.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match=problem):
        read_corpus(zipped(tmp_path, files))


def test_a_cut_off_archive_is_named(tmp_path):
    path = zipped(tmp_path, {"a.jsonl": EXPORTED})
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="cannot be unpacked"):
        read_corpus(path)


def test_splits_are_found_by_name(tmp_path):
    for name in ("msra_train.char.bmes", "valid.txt", "test.tsv", "test.sentences.jsonl", "latest.txt", "train.py"):
        (tmp_path / name).touch()
    names = {split: path.name for split, path in find_splits(tmp_path).items()}
    assert names == {"train": "msra_train.char.bmes", "dev": "valid.txt", "test": "test.tsv"}
    (tmp_path / "val.bio").touch()
    with pytest.raises(InputError, match="two dev files"):
        find_splits(tmp_path)
    (tmp_path / "train.ann").touch()
    assert find_splits(tmp_path) == {}


def test_sentences_can_end_at_commas():
    text = "航程1,500公里，很远；“好，”他说。"
    assert split_sentences(text) == [(0, len(text))]
    pieces = [text[start:end] for start, end in split_sentences(text, commas=True)]
    assert pieces == ["航程1,500公里，", "很远；", "“好，”", "他说。"]


@given(corpora(), st.booleans())
def test_cutting_into_sentences_keeps_every_span(documents, commas):
    sentences = found(list(into_sentences(documents[0], commas)))
    assert [span for _, spans in sentences for span in spans] == found(documents)[0][1]
    assert "".join("".join(text for text, _ in sentences).split()) == "".join(documents[0].text.split())


@pytest.mark.parametrize(
    ("name", "texts", "spans"),
    [
        ("ner/resume", 4761, 16567),
        ("ner/nd-ner", 10035, 38339),
        ("ner/ccks2020.jsonl", 400, 3161),
        ("ner/news.jsonl", 6423, 14592),
        ("formats/brat", 4, 450),
        ("formats/doccano/label_triples.jsonl", 20, 33),
        ("formats/doccano/entities_relations_military.jsonl", 4, 23),
    ],
)
def test_real_corpora(shared_data, tmp_path, name, texts, spans):
    counts = Counter()
    paths = find_splits(shared_data / name).values() or [shared_data / name]
    documents = [document for path in paths for document in read_corpus(path, counts=counts)]
    assert (len(documents), sum(len(d.spans) for d in documents) + counts[OVERLAP]) == (texts, spans)
    some = documents[:: max(1, texts // 20)]
    for format in FORMATS:
        write_corpus(tmp_path / format, some, format, codes={})
        assert sorted(placed(read_corpus(tmp_path / format, codes={}))) == sorted(placed(some))
